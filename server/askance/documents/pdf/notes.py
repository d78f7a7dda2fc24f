"""A PDF's footnotes and endnotes, which are only lines that open with a number which stood raised in the text."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from askance.documents.pdf.page import SMALLER
from askance.text.sentences import raised_marks

_NUMBERED = re.compile(r"(?m)^(\d{1,3})(?!\d|(?:st|nd|rd|th)\b)(?:[.)]\s+|[ \t]+|(?=[^\W\d]{2}|[A-Z]\.|[“\"]))")
# In full-size type, "12 people" opens a sentence, and "4 minutes.docx" a note.
_COUNT = re.compile(r"\d+ +[a-z]++(?!\S*[./]\w)")


class PrintedBlock(NamedTuple):
    """A paragraph with the size of its type, or a table with a row on each line."""

    text: str
    size: float


def find(blocks: Sequence[PrintedBlock]) -> dict[int, list[tuple[str, str]]]:
    """Return the numbers and the words of the notes, by the place of the block that holds them.

    A numbered list can open as a note does. So a mark leads to the first such line in smaller type than its own, or
    else to the last one before the number is raised again.
    """
    found: dict[int, list[tuple[str, str]]] = {}
    waiting, chosen, settled = dict[str, float](), dict[str, int](), set[int]()
    for at, block in enumerate(blocks):
        openings = _openings(block, waiting)
        is_small = bool(openings) and block.size < SMALLER * waiting[openings[0][1]]
        if is_small or (openings and not openings[0].start() and not _COUNT.match(block.text)):
            found[at] = _notes(block.text, openings)
            for number in (each[1] for each in openings):
                chosen[number] = at
                if is_small:
                    del waiting[number]
        for _, number in raised_marks(block.text):
            settled |= {chosen.pop(number)} if number in chosen else set()
            waiting[number] = block.size
    return {at: found[at] for at in {*settled, *chosen.values()}}


def _openings(block: PrintedBlock, waiting: dict[str, float]) -> list[re.Match[str]]:
    """A heading can open with a number too, and so can a line inside a note."""
    found = list[re.Match[str]]()
    for line in _NUMBERED.finditer(block.text):
        if SMALLER * block.size < waiting.get(line[1], 0) and (not found or int(line[1]) > int(found[-1][1])):
            found.append(line)
    return found


def _notes(text: str, openings: Sequence[re.Match[str]]) -> list[tuple[str, str]]:
    """What comes before the first is the rest of the last page's note, and gets no number."""
    starts = [*(each.start() for each in openings), len(text)]
    found = [(each[1], text[each.end() : end].strip()) for each, end in zip(openings, starts[1:], strict=True)]
    return [("", text[: starts[0]].strip())] * bool(starts[0]) + found

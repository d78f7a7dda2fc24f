"""A PDF's footnotes and endnotes, which are only lines that open with a number which stood raised in the text."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from askance.text.sentences import raised_marks

# In "12 people", "3rd" and "4.5%" the number is part of the text. In "4 minutes.docx" it is not.
_NUMBERED = re.compile(
    r"(?m)^(\d{1,3})(?!\d|(?:st|nd|rd|th)\b)(?:[.)]\s+|\t| +(?=[^\sa-z]|\S+[./]\w)|(?=[^\W\d]{2}|[A-Z]\.|[“\"]))"
)


class PrintedBlock(NamedTuple):
    """A paragraph, or a table with a row on each line."""

    text: str
    is_small: bool


def find(pieces: Sequence[PrintedBlock]) -> dict[int, list[tuple[int, str]]]:
    """Return the numbers and the words of the notes, by the place of the piece that holds them.

    A numbered list or heading can open as a note does. So a mark leads to the first such line in small type, or else to
    the last one before the number is raised again.
    """
    found: dict[int, list[tuple[int, str]]] = {}
    waiting, chosen, settled = set[int](), dict[int, int](), set[int]()
    for at, piece in enumerate(pieces):
        if notes := _notes(piece.text, waiting):
            found[at] = notes
            chosen |= {number: at for number, _ in notes}
            waiting -= {number for number, _ in notes if piece.is_small}
        for _, number in raised_marks(piece.text):
            settled |= {chosen.pop(number)} if number in chosen else set()
            waiting.add(number)
    return {at: found[at] for at in {*settled, *chosen.values()}}


def _notes(text: str, waiting: set[int]) -> list[tuple[int, str]]:
    """A line inside a note can open with a number too, so each note's must be higher than the last."""
    openings = list[re.Match[str]]()
    for line in _NUMBERED.finditer(text):
        if int(line[1]) in waiting and (int(line[1]) > int(openings[-1][1]) if openings else not line.start()):
            openings.append(line)
    ends = [*(each.start() for each in openings[1:]), len(text)]
    return [(int(each[1]), text[each.end() : end].strip()) for each, end in zip(openings, ends, strict=False)]

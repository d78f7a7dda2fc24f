"""Telling a PDF's running heads and page numbers from its text."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from askance.documents.pdf.page import Phrase
from askance.text.sentences import has_ended, is_labelled

_NUMBER = re.compile(r"(?:page |p\. ?|[-–] ?)?(\d{1,4})(?: ?[-–]| ?(?:of|/) ?\d{1,4})?", re.IGNORECASE)
_WITH_NUMBER = re.compile(r"^(\d{1,4})\b(?![.,]\d)|(?<![\d.,])\b(\d{1,4})(?: ?(?:of|/) ?\d+)?$")
# A running head and a page number may be two lines at one edge.
_AT_EACH_EDGE = 2


def running(pages: Sequence[Sequence[Phrase]], body: float) -> list[Phrase]:
    """A line that states something is never one, however often it recurs, and nor is a heading in large type."""
    edges = [
        (number, line, is_apart)
        for number, lines in enumerate(pages, 1)
        for line, is_apart in _edges(lines)
        if line.size < 1.15 * body and not (has_ended(line.text) or is_labelled(line.text))
    ]
    repeats = Counter(text for _, text in {(number, line.text) for number, line, _ in edges})
    shifts = Counter(shift for _, shift in {(at, each) for at, line, _ in edges for each in _shifts(line.text, at)})
    found = []
    for number, line, is_apart in edges:
        counts = max((shifts[each] + (each == 0) for each in _shifts(line.text, number)), default=0)
        is_number = counts >= 2 and _NUMBER.fullmatch(line.text) and abs(_shifts(line.text, number)[0]) < 1500
        is_repeated = repeats[line.text] > max(1, len(pages) / 2) or (is_apart and repeats[line.text] > 2)
        if is_number or (is_repeated and not line.text.endswith(":")) or (is_apart and counts > max(2, len(pages) / 3)):
            found.append(line)
    return found


def is_page_number(text: str) -> bool:
    return bool(_NUMBER.fullmatch(text))


def _edges(lines: Sequence[Phrase]) -> Iterator[tuple[Phrase, bool]]:
    """Yield the highest and lowest lines, each with whether a gap parts it from the text."""
    ordered = sorted(lines, key=lambda line: line.box.top)
    for at, line in enumerate(ordered):
        if at < _AT_EACH_EDGE or at >= len(ordered) - _AT_EACH_EDGE:
            inward = ordered[at + 1 :] if at < len(ordered) / 2 else ordered[:at][::-1]
            nearest = next((each for each in inward if not each.box.is_level_with(line.box)), None)
            is_outer = line.box.is_level_with(ordered[0].box) or line.box.is_level_with(ordered[-1].box)
            yield line, is_outer and (not nearest or abs(nearest.box.middle - line.box.middle) > 2 * line.size)


def _shifts(text: str, page: int) -> list[int]:
    """Return how far each number that could be the page's own is from its place in the file."""
    if whole := _NUMBER.fullmatch(text):
        return [int(whole[1]) - page]
    return [shift for match in _WITH_NUMBER.finditer(text) if (shift := int(match[1] or match[2]) - page) < 1500]

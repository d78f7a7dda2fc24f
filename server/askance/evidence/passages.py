"""A document's passages: verbatim sentences and table rows, each small enough to judge."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from askance.documents.document import Block, Document, Origin
from askance.text import english
from askance.text.sentences import Span, sentence_spans, trim

# With a claim and a title, this much always fits the verifier unless it is mostly digits.
MAX_CHARACTERS = 700
_MAX_GAP = 80


@dataclass(frozen=True, slots=True)
class Passage:
    origin: Origin
    # Both count within one source, and the passages of a document are numbered in a row.
    document: int
    number: int
    text: str
    # What stands between it and the passage before, or None where a paragraph starts.
    gap: str | None = None
    page: int | None = None
    section: str | None = None
    reading: str | None = None
    # Where it stands in a file that has no pages.
    place: str | None = None
    # All the headings and lead-ins above it, a line each, where `section` does not say the same.
    above: str | None = None


def passages_of(document: Document, document_number: int, first: int) -> Iterator[Passage]:
    """Return the document's passages, numbered from `first`."""
    number, origin, follows = first, document.origin, False
    for block in document.blocks:
        above = "\n".join(each for each in (*block.headings, *block.parents) if each != origin.title)
        place, kept = block.place, above if above and above != block.section else None
        start = number
        for text, gap, reading in _pieces(block, origin.is_review) if block.is_asserted else ():
            gap = block.gap if number == start and follows else gap
            yield Passage(
                origin, document_number, number, text, gap, place.page, block.section, reading, place.label, kept
            )
            number += 1
        follows = number > start


def around(passages: Sequence[Passage], quote: str, reach: int) -> Sequence[Passage]:
    """Return the passage that the quote opens with, among its neighbours."""
    opening = [at for at, each in enumerate(passages) if quote.startswith(each.text)]
    at = max(opening, key=lambda at: sum(each.text in quote for each in passages[at : at + 3]), default=None)
    return () if at is None else passages[max(at - reach, 0) : at + reach + 1]


def _pieces(block: Block, whole: bool) -> Iterator[tuple[str, str | None, str | None]]:
    text = block.text
    if whole or block.reading:
        yield text, None, block.reading
        return
    previous, lead = None, block.parents[-1] if block.kind == "item" and block.parents else ""
    for sentence in sentence_spans(text):
        for start, end in _windows(text, sentence):
            gap = text[previous:start] if previous is not None and 0 <= start - previous <= _MAX_GAP else None
            reading = english.continued(lead, text[start:end]) if previous is None else None
            yield text[start:end], None if gap is None or gap.count("\n") > 1 else gap, reading
            previous = end


def _windows(text: str, sentence: Span) -> Iterator[Span]:
    """Return an overlong sentence in pieces that overlap, so that no short statement is cut in all of them."""
    start, end = sentence
    while end - start > MAX_CHARACTERS:
        cut = _space_before(text, start + MAX_CHARACTERS)
        yield trim(text, start, cut)
        start = _space_before(text, cut - MAX_CHARACTERS // 4)
    yield trim(text, start, end)


def _space_before(text: str, position: int) -> int:
    space = text.rfind(" ", position - 40, position)
    return space if space > 0 else position

"""A document as it was read, and its passages: verbatim sentences and table rows, each small enough to judge."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from askance.text.sentences import Span, sentence_spans, trim

# With a claim and a title, this much always fits the entailment model unless it is mostly digits.
MAX_CHARACTERS = 700
_MAX_GAP = 80


@dataclass(frozen=True, slots=True)
class Origin:
    """What is known of a document besides its text."""

    # Shown where there is no title. Only a title says what the sentences are about; a file's name is no such promise.
    name: str
    title: str | None = None
    url: str | None = None
    date: str | None = None
    # The id that a JSON line gave itself.
    record: str | None = None
    # A fact-check's text is the claim that it reviewed, so it never counts for or against one.
    is_review: bool = False
    publisher: str | None = None
    rating: str | None = None
    # The file that it was read from.
    path: str | None = None
    # The address that a fetched page gives as its own.
    alias: str | None = None


@dataclass(frozen=True, slots=True)
class Block:
    """Running text, or with a `reading` one row of a table."""

    text: str
    page: int | None = None
    # The heading that it stands under.
    section: str | None = None
    # The row with its labels, for the models.
    reading: str | None = None


@dataclass(frozen=True, slots=True)
class Document:
    origin: Origin
    blocks: Sequence[Block]
    # What the reader should know of the parts that could not be read.
    warning: str | None = None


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


def passages_of(document: Document, document_number: int, first: int) -> Iterator[Passage]:
    """The document's passages, numbered from `first`."""
    pieces = ((block, *piece) for block in document.blocks for piece in _pieces(block, document.origin.is_review))
    for number, (block, text, gap, reading) in enumerate(pieces, first):
        yield Passage(document.origin, document_number, number, text, gap, block.page, block.section, reading)


def _pieces(block: Block, whole: bool) -> Iterator[tuple[str, str | None, str | None]]:
    text = block.text
    if whole or (block.reading and len(block.reading) <= MAX_CHARACTERS):
        yield text, None, block.reading
        return
    previous = None
    for sentence in sentence_spans(text):
        for start, end in _windows(text, sentence):
            gap = text[previous:start] if previous is not None and 0 <= start - previous <= _MAX_GAP else None
            yield text[start:end], None if gap is None or gap.count("\n") > 1 else gap, None
            previous = end


def _windows(text: str, sentence: Span) -> Iterator[Span]:
    """An overlong sentence in pieces that overlap, so that no short statement is cut in all of them."""
    start, end = sentence
    while end - start > MAX_CHARACTERS:
        cut = _space_before(text, start + MAX_CHARACTERS)
        yield trim(text, start, cut)
        start = _space_before(text, cut - MAX_CHARACTERS // 4)
    yield trim(text, start, end)


def _space_before(text: str, position: int) -> int:
    space = text.rfind(" ", position - 40, position)
    return space if space > 0 else position

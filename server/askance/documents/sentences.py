"""The first step of a check reads its text into blocks, as a source is read, and those into sentences."""

import functools
from bisect import bisect_right
from collections.abc import Iterator
from itertools import pairwise

from askance.claims import Claim, Request, Segment
from askance.documents import plain
from askance.documents.document import Block, Origin
from askance.text import markup
from askance.text.citations import as_claim
from askance.text.sentences import Span, sentence_spans, trim

# This much of what stands before a text is read with it, for its headings and a table's header.
BEFORE = 3000


def read(request: Request) -> tuple[Claim, ...]:
    """Return a pending claim for each sentence or row, or for the whole text if the request forbids splitting."""
    text = request.text
    found = _spans(request) if request.split else ()
    spans = [(start, end) for start, end in found if markup.without_asides(text[start:end]).strip(". ")] or [
        trim(text, 0, len(text))
    ]
    return tuple(
        Claim(str(number), as_claim(text[start:end]) or text[start:end], start, end, sentence=number)
        for number, (start, end) in enumerate(spans, 1)
    )


def blocks(request: Request) -> list[tuple[int, Block]]:
    """Return the blocks that reach into the text, each after where it starts there. The first may start before it."""
    return _segmented((request.before or "")[-BEFORE:], request.text, request.segments)


def block_at(request: Request, offset: int) -> Block | None:
    found = blocks(request)
    at = bisect_right(found, offset, key=lambda each: each[0])
    return found[at - 1][1] if at else None


@functools.lru_cache(4)
def _segmented(before: str, text: str, segments: tuple[Segment, ...]) -> list[tuple[int, Block]]:
    """Each post or turn is read apart, so that its headings reach no further than it does."""
    edges = sorted({0, len(text), *(edge for each in segments for edge in (each.start, each.end))})
    return [
        (start + offset, block)
        for start, end in pairwise(edges)
        for offset, block in _blocks("" if start else before, text[start:end])
    ]


def _blocks(before: str, text: str) -> list[tuple[int, Block]]:
    whole, found = markup.blanked(before + text), dict[int, Block]()
    for block in plain.outlined(whole).document(Origin("")).blocks:
        start = whole.find(block.text, block.place.offset or 0) - len(before)
        if start + len(block.text) > 0:
            found.setdefault(start, block)
    return sorted(found.items(), key=lambda each: each[0])


def _spans(request: Request) -> Iterator[Span]:
    for start, block in blocks(request):
        first, end = max(start, 0), start + len(block.text)
        if block.cells:
            yield first, end
        else:
            spans = sentence_spans(block.text[first - start :])
            # A bare figure is no sentence, unless it is all of a chatbot's answer.
            turn = None if spans else request.segment_at(first)
            is_answer = turn and turn.prompt and request.text[turn.start : turn.end].strip() == block.text
            yield from [(first, end)] if is_answer else ((first + opens, first + closes) for opens, closes in spans)

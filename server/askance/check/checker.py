"""The whole method: each step is a call into the file of that name."""

import threading
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from askance.check import split
from askance.check.judging import Judging, Wanted
from askance.check.understanding import Understanding
from askance.claims import Claim, Request
from askance.events import Event, Finding, Found, Status, update
from askance.evidence.search import Search
from askance.evidence.source import Source
from askance.models.loaded import Models

Cancel = threading.Event | None

_UNSOURCED = ("not_checkable", "needs_context", "failed")


@dataclass(frozen=True)
class Checker:
    """For one thread at a time."""

    models: Models
    sources: Sequence[Source]

    def check(self, request: Request, cancel: Cancel = None) -> Iterator[Event]:
        return Inquiry(self, request, cancel).start()


class Inquiry:
    """One text's check. A question never blocks: its claim ends as `needs_context` until `answer` is run.

    The streams of `start` and of any answers may take turns. A sentence belongs to the latest stream that took it up,
    and the others say no more of it.
    """

    def __init__(self, checker: Checker, request: Request, cancel: Cancel = None, claims: Sequence[Claim] = ()) -> None:
        """With `claims`, it goes on from a saved check."""
        search = Search(request, checker.sources, checker.models, cancel)
        self._request = request
        self._understood = Understanding(request, checker.models, search, cancel, claims)
        self._judging = Judging(request, checker.models, search, cancel)
        self._streams: dict[str, object] = {}

    def start(self) -> Iterator[Event]:
        sentences = split.sentences(self._request)
        yield Found(sentences)
        yield from self._stream(sentences, unread=True)

    def _method(self, sentences: Sequence[Claim], is_ours: Wanted, *, unread: bool) -> Iterator[Event]:
        """Understand each sentence, judge it by the sources, and then question the model."""
        request, understood, judging = self._request, self._understood, self._judging
        if not unread:
            yield from (Found((understood.worded(each),), each.key) for each in sentences)
        yield from judging.load("reranker", "entailment")
        if unread and request.whole_page:
            yield from understood.survey(sentences)
            sentences, unread = sorted(sentences, key=understood.worth, reverse=True), False
        sourced: list[Claim] = []
        for event in judging.by_sources(sentences, understood, is_ours, unread=unread):
            sourced += [event.claim] if isinstance(event, Finding) and event.claim.verdict not in _UNSOURCED else []
            yield event
        if sourced and request.depth != "quick":
            yield from judging.load("generator")
        if request.depth != "quick" or request.samples:
            order = {sentence.key: at for at, sentence in enumerate(sentences)}
            yield from judging.by_model(sorted(sourced, key=lambda claim: order[claim.sentence]), is_ours)

    def answer(self, claim: Claim, answer: str, gap_id: str | None = None) -> Iterator[Event]:
        """Reply to the claim's question, or correct its gap `gap_id`. An empty answer says "I don't know"."""
        sentences = self._understood.answer(claim, answer, gap_id)
        yield from self._stream(sentences, unread=False)

    def again(self, earlier: Sequence[Claim]) -> Iterator[Event]:
        """As `start`, and then with the answers that the reader gave in an earlier check of the same text."""
        claims: list[Claim] = []

        def followed(stream: Iterator[Event]) -> Iterator[Event]:
            for event in stream:
                update(claims, event)
                yield event

        yield from followed(self.start())
        for old in earlier:
            for gap in (gap for gap in old.gaps if gap.answer is not None):
                # "Today" was another day then.
                answer = (gap.meant if gap.question.category == "date" else None) or gap.answer or ""
                new = next((claim for claim in claims if claim.sentence == old.sentence), None)
                if new and any(its.id == gap.id and its.answer not in (answer, gap.answer) for its in new.gaps):
                    yield from followed(self.answer(new, answer, gap.id))

    def review(self, claim: Claim) -> Iterator[Event]:
        """Judge one claim anew at the request's depth. Its old result stands until the new one is whole."""
        return self._judging.anew(claim)

    def _stream(self, sentences: Sequence[Claim], *, unread: bool) -> Iterator[Event]:
        stream = object()
        self._streams |= {sentence.key: stream for sentence in sentences}

        def is_ours(claim: Claim) -> bool:
            return self._streams[claim.sentence] is stream

        for event in self._method(sentences, is_ours, unread=unread):
            if isinstance(event, Status) or is_ours(event.claim if isinstance(event, Finding) else event.claims[0]):
                yield event

"""The whole method: each step is a call into the file of that name."""

import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import count, islice

from askance.check import checkable, heads, rating, split, verify, worth
from askance.check.context import clarify, lookup, rewrite
from askance.check.interrogate import Interrogation
from askance.claims import Claim, Request
from askance.errors import ModelError, stop_if_set
from askance.events import Claims, Event, Finding, Found, Status, apply
from askance.evidence.search import Search
from askance.evidence.source import Source
from askance.models.catalog import ROLES, Role
from askance.models.loaded import Models

Cancel = threading.Event | None

# Down to this margin, a sentence is read again with its gaps filled before it is set aside.
_DOUBTFUL = -0.2
# Claims that share the generator's passes. More would save little, and keep other checks waiting.
_TOGETHER = 6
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
        self._models, self._request, self._cancel = checker.models, request, cancel
        self._search = Search(request, checker.sources, checker.models, cancel)
        self._clarifier = clarify.Clarifier(request, checker.models, cancel)
        # The sentences read so far, in order, with their gaps.
        self._read = split.rejoined(claims)
        self._streams: dict[str, object] = {}
        # By key, how far each sentence reads as a fact.
        self._factual: dict[str, float] = {}

    def start(self) -> Iterator[Event]:
        sentences = split.sentences(self._request)
        yield Found(sentences)
        yield from self._stream(sentences, self._first_reading)

    def answer(self, claim: Claim, answer: str, gap_id: str | None = None) -> Iterator[Event]:
        """Reply to the claim's question, or correct its gap `gap_id`. An empty answer says "I don't know"."""
        if not claim.gaps:
            # A saved check may hold a question without its gap.
            claim = self._clarifier.read(self._read[claim.sentence], [], 0)
            self._read[claim.key] = claim
        gap = next((gap for gap in claim.gaps if gap.id == gap_id), None) or clarify.to_ask(claim.gaps, self._request)
        sharing = [other for other in self._read.values() if gap and any(its.id == gap.id for its in other.gaps)]
        if gap and gap.origin and gap.question.category != "date":
            # Where a guess at "he" was right at first and wrong later, the earlier claims must keep it.
            sharing = [other for other in sharing if int(other.key) >= int(claim.sentence)]
        for other in sharing:
            gaps = (
                clarify.answered(its, answer, other.original or "")
                if gap and its.id == gap.id
                else lookup.reopened(its)
                for its in other.gaps
            )
            self._read[other.key] = replace(other, gaps=tuple(gaps))
        yield from self._stream(sharing or [self._read[claim.sentence]], None)

    def again(self, earlier: Sequence[Claim]) -> Iterator[Event]:
        """As `start`, and then with the answers that the reader gave in an earlier check of the same text."""
        claims: Claims = ()

        def followed(stream: Iterator[Event]) -> Iterator[Event]:
            nonlocal claims
            for event in stream:
                claims = apply(claims, event)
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
        yield from self._load("reranker", "entailment", "generator")
        yield Status("Questioning the model in depth…")
        context = clarify.worded(claim).notes
        bare = replace(claim, p_true=None, basis=None, uncertainty=None, scores={}, probes=(), notes=context)
        interrogation = Interrogation(self._request, self._models, self._cancel)
        heard = interrogation.question(verify.verify(bare, self._search))
        heard = next(interrogation.finish(), heard)
        noted = replace(heard, notes=(*heard.notes, f"Questioned again at {self._request.depth} depth."))
        yield Finding(rating.rate(noted, self._models))

    def _stream(self, sentences: Sequence[Claim], read: Callable[[Claim], Claim] | None) -> Iterator[Event]:
        stream = object()
        self._streams |= {sentence.key: stream for sentence in sentences}

        def is_ours(claim: Claim) -> bool:
            return self._streams[claim.sentence] is stream

        for event in self._judge(sentences, read, is_ours):
            if isinstance(event, Status) or is_ours(event.claim if isinstance(event, Finding) else event.claims[0]):
                yield event

    def _first_reading(self, sentence: Claim) -> Claim:
        sentence = checkable.screen(sentence, self._request.text)
        if sentence.verdict:
            return sentence
        if self._request.own:
            # The interrogation paper scores all that a model says, however vague.
            return self._clarifier.read(sentence, list(self._read.values()), lacking=0)
        reading = heads.read(sentence.text, self._models, self._cancel)
        self._factual[sentence.key] = reading.factual
        weighed = checkable.weigh(sentence, reading.factual)
        if weighed.verdict and reading.factual < _DOUBTFUL:
            return weighed
        sentence = self._clarifier.read(sentence, list(self._read.values()), reading.lacking)
        if weighed.verdict and any(gap.certain and gap.meant for gap in sentence.gaps):
            # "He disliked the press" can pass for a remark until it is known who he is.
            named = heads.read(clarify.worded(sentence).text, self._models, self._cancel)
            return sentence if named.factual > 0 else weighed
        return weighed if weighed.verdict else sentence

    def _judge(
        self, sentences: Sequence[Claim], read: Callable[[Claim], Claim] | None, is_ours: Callable[[Claim], bool]
    ) -> Iterator[Event]:
        if not read:
            yield from (Found((clarify.worded(self._read[each.key]),), each.key) for each in sentences)
        yield from self._load("reranker", "entailment")
        if read and self._request.whole_page:
            yield from self._survey(sentences, read)
            sentences, read = sorted(sentences, key=self._worth, reverse=True), None
        sourced: list[Claim] = []
        for event in self._source(sentences, read, is_ours):
            sourced += [event.claim] if isinstance(event, Finding) and event.claim.verdict not in _UNSOURCED else []
            yield event
        if sourced and self._request.depth != "quick":
            yield from self._load("generator")
        if self._request.depth != "quick" or self._request.samples:
            order = {sentence.key: at for at, sentence in enumerate(sentences)}
            yield from self._interrogate(sorted(sourced, key=lambda claim: order[claim.sentence]), is_ours)

    def _source(
        self, sentences: Sequence[Claim], read: Callable[[Claim], Claim] | None, is_ours: Callable[[Claim], bool]
    ) -> Iterator[Event]:
        """Sentences that the generator must split wait until the others have their verdicts."""
        compound, judged = list[Claim](), False
        for sentence in filter(is_ours, sentences):
            stop_if_set(self._cancel)
            try:
                if read:
                    self._read[sentence.key] = read(sentence)
                sentence = self._clarified(self._read[sentence.key])
                if sentence.verdict in ("not_checkable", "needs_context"):
                    sentence = verify.with_reviews(sentence, self._search)
            except ModelError as error:
                sentence = _failed(sentence, error)
            if sentence.verdict:
                yield Finding(sentence)
            elif self._needs_splitting(sentence):
                compound.append(sentence)
            else:
                judged = True
                yield self._verify(sentence)
        # With no verdict shown yet, the first does not wait for the others' parts.
        alone = int(not judged)
        for batch in (*_batches(compound[:alone]), *_batches(compound[alone:])):
            if ours := list(filter(is_ours, batch)):
                yield from self._verify_parts(ours)

    def _survey(self, sentences: Sequence[Claim], read: Callable[[Claim], Claim]) -> Iterator[Event]:
        """Read every sentence before any is judged, and in order, since each may lean on those before it."""
        for number, sentence in enumerate(sentences, 1):
            yield Status(f"Finding the claims: sentence {number} of {len(sentences)}…")
            try:
                self._read[sentence.key] = read(sentence)
            except ModelError as error:
                self._read[sentence.key] = _failed(sentence, error)
            if self._read[sentence.key].verdict:
                yield Finding(self._read[sentence.key])
        yield Status("Checking the most check-worthy claims first…")

    def _worth(self, sentence: Claim) -> tuple[bool, bool, float]:
        """What waits for an answer comes after all that can be judged at once."""
        read = self._read[sentence.key]
        asks = clarify.to_ask(read.gaps, self._request) is not None
        return not read.verdict, not asks, worth.worth(read.text, self._factual.get(sentence.key, 0))

    def _clarified(self, sentence: Claim) -> Claim:
        if sentence.verdict:
            return sentence
        # "I don't know", said to a question or to an assumption, comes after the search and must stand.
        skipped = self._request.answer is None and any(not (gap.is_open or gap.meant) for gap in sentence.gaps)
        settled = sentence if skipped else lookup.settle(sentence, self._search)
        if len(settled.gaps) < len(sentence.gaps):
            self._read[sentence.key] = settled
        return clarify.worded(settled, clarify.to_ask(settled.gaps, self._request))

    def _needs_splitting(self, sentence: Claim) -> bool:
        # Context in brackets holds for the whole sentence, and a part would lose it.
        splitting = self._request.depth != "quick" and self._request.split and not rewrite.remarks(sentence.gaps)
        return splitting and split.is_compound(sentence.text)

    def _verify(self, claim: Claim) -> Finding:
        try:
            return Finding(rating.rate(verify.verify(claim, self._search), self._models))
        except ModelError as error:
            return Finding(_failed(claim, error))

    def _verify_parts(self, sentences: Sequence[Claim]) -> Iterator[Event]:
        yield from self._load("generator")
        yield Status("Splitting a sentence into claims…")
        parts = split.atomic_all(sentences, self._request.text, self._models, self._cancel)
        for sentence, claims in zip(sentences, parts, strict=True):
            yield Found(tuple(claims), sentence.key)
            yield from map(self._verify, claims)

    def _interrogate(self, claims: Sequence[Claim], is_ours: Callable[[Claim], bool]) -> Iterator[Event]:
        interrogation = Interrogation(self._request, self._models, self._cancel)
        step = "Reading the samples" if self._request.depth == "quick" else "Questioning the model"
        numbers = count(1)
        for batch in _batches(filter(is_ours, claims)):
            for claim in filter(is_ours, batch):
                yield Status(f"{step}: claim {next(numbers)} of {len(claims)}…")
                if claim is batch[0] and len(batch) > 1:
                    interrogation.prepare(batch)
                try:
                    yield Finding(rating.rate(interrogation.question(claim), self._models))
                except ModelError as error:
                    yield Finding(_failed(claim, error))
        for claim in interrogation.finish():
            yield Finding(rating.rate(claim, self._models))

    def _load(self, *roles: Role) -> Iterator[Event]:
        """A model that cannot load fails the check as a whole, not claim after claim."""
        for role in (*roles, *(self._models.chosen.keys() - {*ROLES})):
            if not self._models.is_loaded(role):
                yield Status(f"Loading {self._models.chosen[role].name}…")
                self._models.load(role)


def _batches(claims: Iterable[Claim]) -> Iterator[list[Claim]]:
    waiting = iter(claims)
    while batch := list(islice(waiting, _TOGETHER)):
        yield batch


def _failed(claim: Claim, error: ModelError) -> Claim:
    """A verdict that sources gave still stands when the interrogation after it fails."""
    return replace(claim, verdict=claim.verdict if claim.basis else "failed", notes=(*claim.notes, str(error)))

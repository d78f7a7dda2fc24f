"""The sentences of one text as they are understood so far: which state a fact, and what each still lacks."""

import threading
from collections.abc import Iterator, Sequence
from dataclasses import replace

from askance.check import checkable, heads, split, worth
from askance.check.context import clarify, lookup
from askance.claims import Claim, Request
from askance.errors import ModelError
from askance.events import Event, Finding, Status
from askance.evidence.search import Search
from askance.models.loaded import Models

# Down to this margin, a sentence is read again with its gaps filled before it is set aside.
_DOUBTFUL = -0.2


class Understanding:
    def __init__(
        self, request: Request, models: Models, search: Search, cancel: threading.Event | None, claims: Sequence[Claim]
    ) -> None:
        self._request, self._models, self._search, self._cancel = request, models, search, cancel
        self._clarifier = clarify.Clarifier(request, models, cancel)
        # The sentences read so far, in order, with their gaps.
        self._read = split.rejoined(claims)
        # By key, how far each sentence reads as a fact.
        self._factual: dict[str, float] = {}

    def read(self, sentence: Claim) -> None:
        self._read[sentence.key] = self._first_reading(sentence)

    def worded(self, sentence: Claim) -> Claim:
        return clarify.worded(self._read[sentence.key])

    def answer(self, claim: Claim, answer: str, gap_id: str | None) -> list[Claim]:
        """Returns the sentences that the answer bears on."""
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
        return sharing or [self._read[claim.sentence]]

    def survey(self, sentences: Sequence[Claim]) -> Iterator[Event]:
        """Read every sentence before any is judged, and in order, since each may lean on those before it."""
        for number, sentence in enumerate(sentences, 1):
            yield Status(f"Finding the claims: sentence {number} of {len(sentences)}…")
            try:
                self.read(sentence)
            except ModelError as error:
                self._read[sentence.key] = failed(sentence, error)
            if self._read[sentence.key].verdict:
                yield Finding(self._read[sentence.key])
        yield Status("Checking the most check-worthy claims first…")

    def worth(self, sentence: Claim) -> tuple[bool, bool, float]:
        """What waits for an answer comes after all that can be judged at once."""
        read = self._read[sentence.key]
        asks = clarify.to_ask(read.gaps, self._request) is not None
        return not read.verdict, not asks, worth.worth(read.text, self._factual.get(sentence.key, 0))

    def clarified(self, sentence: Claim) -> Claim:
        """With its gaps filled from the page or the sources, or else with the question to ask."""
        sentence = self._read[sentence.key]
        if sentence.verdict:
            return sentence
        # "I don't know", said to a question or to an assumption, comes after the search and must stand.
        skipped = self._request.answer is None and any(not (gap.is_open or gap.meant) for gap in sentence.gaps)
        settled = sentence if skipped else lookup.settle(sentence, self._search)
        if len(settled.gaps) < len(sentence.gaps):
            self._read[sentence.key] = settled
        return clarify.worded(settled, clarify.to_ask(settled.gaps, self._request))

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


def failed(claim: Claim, error: ModelError) -> Claim:
    """A verdict that sources gave still stands when the interrogation after it fails."""
    return replace(claim, verdict=claim.verdict if claim.basis else "failed", notes=(*claim.notes, str(error)))

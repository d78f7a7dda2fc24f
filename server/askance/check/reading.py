"""What one document says of a claim.

Its best sentences are judged together, since a claim often spans several and one alone is easily misread. A stance
then needs a quote: as few of those sentences as bear it out by themselves.
"""

import threading
from collections.abc import Sequence
from dataclasses import dataclass, field

from askance.check import assertion, guards, subjects
from askance.claims import Stance
from askance.evidence.excerpts import as_read, said
from askance.evidence.search import Hit
from askance.models.encoders import Judgement, Pair
from askance.models.loaded import Models
from askance.text import figures, words


@dataclass(frozen=True)
class Care:
    """How much of a document is read, and how sure the model must be of it."""

    sentences: int
    characters: int
    supports: float
    contradicts: float


# Every further document is one more chance of a wrong red mark, which is the worst fault.
BEST, OTHER = Care(5, 1000, 0.95, 0.8), Care(3, 700, 0.98, 0.995)
# What the quote must reach alone, and what the claim must reach against a quote that contradicts it.
_ALONE, _MUTUAL = 0.5, 0.1
# Below this reranker logit a sentence is beside the point, whatever its document is about.
_TO_THE_POINT = -2.0
# A sentence this close has nearly every word of the claim, and is heard by itself too.
_RESTATES = 0.85
_SINGLY = 3


@dataclass(frozen=True)
class Reading:
    stance: Stance
    hits: Sequence[Hit]


@dataclass(frozen=True)
class Reader:
    claim: str
    models: Models
    cancel: threading.Event | None
    judged: dict[Pair, Judgement] = field(default_factory=dict)

    def read(self, hits: Sequence[Hit], care: Care) -> list[Reading]:
        """From one document's hits, best first. It can both support and contradict."""
        claim = self.claim
        heard = [hit for hit in hits if assertion.asserts(claim, hit.excerpt) and guards.may_hear(claim, hit.excerpt)]
        restating = [[hit] for hit in heard if hit.closeness >= _RESTATES][:_SINGLY]
        readings: dict[Stance, Reading] = {}
        for chosen in (self._fitting(heard, care), *(restating if len(restating) > 1 else ())):
            if reading := self._stance(chosen, OTHER if readings else care):
                readings.setdefault(reading.stance, reading)
        return list(readings.values())

    def _stance(self, chosen: Sequence[Hit], care: Care) -> Reading | None:
        if not chosen or subjects.is_unnamed(self.claim, _read(chosen)):
            return None
        together = self._judge(chosen)
        if together.entails >= care.supports and (quoted := self._support(chosen)):
            return Reading("supports", quoted)
        if together.contradicts < care.contradicts or figures.adds_up(self.claim, _read(chosen)):
            return None
        hit = next(filter(self._contradicts, chosen), None)
        return Reading("contradicts", [hit]) if hit else None

    def _judge(self, hits: Sequence[Hit], claim: str | None = None) -> Judgement:
        claim = claim or self.claim
        return self._judged((_read(hits, claim), claim))

    def _judged(self, pair: Pair) -> Judgement:
        if pair not in self.judged:
            [self.judged[pair]] = self.models.entailment.judge([pair], self.cancel)
        return self.judged[pair]

    def _fitting(self, hits: Sequence[Hit], care: Care) -> list[Hit]:
        chosen = list(hits[:1])
        for hit in hits[1 : care.sentences]:
            wider = _read([*chosen, hit], self.claim)
            if len(wider) <= care.characters and self.models.entailment.fits(wider, self.claim):
                chosen.append(hit)
        return chosen

    def _support(self, chosen: Sequence[Hit]) -> Sequence[Hit]:
        for hits in (chosen[:1], self._covering(chosen), chosen):
            if guards.may_support(self.claim, _read(hits)) and self._judge(hits).entails >= _ALONE:
                return hits
        return ()

    def _covering(self, chosen: Sequence[Hit]) -> list[Hit]:
        """The best sentence, and the two that add most of the claim's words to it."""
        kept = list(chosen[:1])
        for _ in range(2):
            missing = words.stems(self.claim) - words.stems(_read(kept))
            others = [hit for hit in chosen if hit not in kept]
            best = max(others, key=lambda hit: len(missing & words.stems(hit.excerpt.text)), default=None)
            if best and (len(kept) == 1 or missing & words.stems(best.excerpt.text)):
                kept.append(best)
        return kept

    def _contradicts(self, hit: Hit) -> bool:
        return (
            hit.relevance > _TO_THE_POINT
            and guards.may_contradict(self.claim, hit.excerpt, _read([hit]))
            and self._judge([hit]).contradicts >= _ALONE
            and self._is_mutual(hit)
            and (not guards.may_measure_another_thing(self.claim, _read([hit])) or self._corrects(hit))
        )

    def _is_mutual(self, hit: Hit) -> bool:
        """A real clash holds both ways. One that the model sees in a mere change of topic seldom does."""
        pair = self.claim, hit.excerpt.text
        return self.models.entailment.fits(*pair) and self._judged(pair).contradicts >= _MUTUAL

    def _corrects(self, hit: Hit) -> bool:
        """Whether the sentence supports the claim once a figure of its own takes the place of the claim's."""
        corrected = list(figures.corrections(self.claim, hit.excerpt.text))[:2]
        return any(self._judge([hit], claim).entails >= _ALONE for claim in corrected)


def _read(hits: Sequence[Hit], claim: str = "") -> str:
    """In the document's order. Figures that agree with the claim's are spelled as it spells them."""
    passages = sorted({passage for hit in hits for passage in hit.excerpt.passages}, key=lambda passage: passage.number)
    return as_read(passages, [figures.respell(said(passage), claim) for passage in passages])

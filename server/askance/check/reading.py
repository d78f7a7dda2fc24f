"""What one document says of a claim.

Its best sentences are judged together, since a claim often spans several and one alone is easily misread. A stance
then needs a quote: as few of those sentences as bear it out by themselves.
"""

import threading
from collections.abc import Sequence
from dataclasses import dataclass, field

from askance.check import assertion, guards
from askance.claims import Stance
from askance.evidence.excerpts import Excerpt, as_read, said
from askance.evidence.search import Hit
from askance.models.encoders import Judgement, Pair
from askance.models.loaded import Models
from askance.text import figures, words

_SUPPORTS = 0.5
# Higher, because a red mark on a true claim is the worst fault.
_CONTRADICTS = 0.7
# What the quote must reach alone.
_QUOTE_SUPPORTS, _QUOTE_CONTRADICTS = 0.5, 0.9
_CORRECTED = 0.9
# A sentence this close has nearly every word of the claim, and is heard by itself too.
_RESTATES = 0.85
_SINGLY = 3


@dataclass(frozen=True)
class Reading:
    stance: Stance
    hits: Sequence[Hit]
    # Of the document's sentences together, whatever the stance.
    judgement: Judgement


@dataclass(frozen=True)
class Reader:
    claim: str
    models: Models
    cancel: threading.Event | None
    judged: dict[Pair, Judgement] = field(default_factory=dict)

    def read(self, hits: Sequence[Hit], sentences: int, characters: int) -> list[Reading]:
        """From one document's hits, best first. It can both support and contradict."""
        heard = [
            hit
            for hit in hits
            if assertion.asserts(self.claim, hit.excerpt) and guards.may_hear(self.claim, hit.excerpt)
        ]
        chosen = self._fitting(heard, sentences, characters)
        if not chosen or not guards.names_the_subject(self.claim, _read(chosen)):
            return []
        together = self.judge(chosen)
        readings = [Reading("related", chosen[:1], together)]
        if together.entails >= _SUPPORTS and (quoted := self._support(chosen)):
            readings.append(Reading("supports", quoted, together))
        elif quoted := self._contradiction(chosen, together):
            readings.append(Reading("contradicts", quoted, together))
        restating = [hit for hit in heard if hit.closeness >= _RESTATES][:_SINGLY]
        if len(restating) > 1:
            for hit in (hit for hit in restating if not any(hit in reading.hits for reading in readings[1:])):
                readings += [
                    each
                    for each in self.read([hit], 1, characters)[1:]
                    if each.stance not in {other.stance for other in readings}
                ]
        return readings

    def judge(self, hits: Sequence[Hit], claim: str | None = None) -> Judgement:
        claim = claim or self.claim
        pair = _read(hits, claim), claim
        if pair not in self.judged:
            [self.judged[pair]] = self.models.entailment.judge([pair], self.cancel)
        return self.judged[pair]

    def _fitting(self, hits: Sequence[Hit], sentences: int, characters: int) -> list[Hit]:
        chosen = list(hits[:1])
        for hit in hits[1:sentences]:
            wider = _read([*chosen, hit], self.claim)
            if len(wider) <= characters and self.models.entailment.fits(wider, self.claim):
                chosen.append(hit)
        return chosen

    def _support(self, chosen: Sequence[Hit]) -> Sequence[Hit]:
        possible = [
            hits
            for hits in (chosen[:1], self._covering(chosen), chosen)
            if guards.may_support(self.claim, _excerpts(hits), _read(hits))
        ]
        return next((hits for hits in possible if self.judge(hits).entails >= _QUOTE_SUPPORTS), ())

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

    def _contradiction(self, chosen: Sequence[Hit], together: Judgement) -> Sequence[Hit]:
        if together.contradicts < _CONTRADICTS:
            return ()
        for hit in chosen:
            if (
                guards.may_contradict(self.claim, hit.excerpt, _read([hit]))
                and self.judge([hit]).contradicts >= _QUOTE_CONTRADICTS
            ):
                return [hit]
        return ()

    def corrects(self, hit: Hit) -> bool:
        """Whether the sentence supports the claim once a figure of its own takes the place of the claim's."""
        corrected = list(figures.corrections(self.claim, hit.excerpt.text))[:2]
        return any(self.judge([hit], claim).entails >= _CORRECTED for claim in corrected)


def _excerpts(hits: Sequence[Hit]) -> list[Excerpt]:
    return [hit.excerpt for hit in hits]


def _read(hits: Sequence[Hit], claim: str = "") -> str:
    """In the document's order. Figures that agree with the claim's are spelled as it spells them."""
    passages = sorted({passage for hit in hits for passage in hit.excerpt.passages}, key=lambda passage: passage.number)
    return as_read(passages, [figures.respell(said(passage), claim) for passage in passages])

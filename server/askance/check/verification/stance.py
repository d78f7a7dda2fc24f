"""Stance detection: whether one document supports a claim or contradicts it.

The document's best sentences are judged together, since a claim often spans several and one alone is easily misread.
A stance then needs a quote, which is as few of those sentences as bear it out by themselves.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field

from askance.check.run import Run
from askance.check.verification import guards, subjects
from askance.claims import Stance
from askance.evidence.excerpts import as_read, said
from askance.evidence.retrieval import Hit
from askance.models.protocols import Judgement, Pair
from askance.models.store import fits
from askance.text import figures, words

# The most sentences and characters that are read of the best document, and of any other.
_BEST_PREMISE, _OTHER_PREMISE = (5, 1000), (3, 700)
# A sentence this similar has nearly every word of the claim, and is judged by itself too.
_RESTATES = 0.85
_SINGLY = 3


@dataclass(frozen=True)
class Testimony:
    """A stance, with the sentences that are quoted for it."""

    stance: Stance
    hits: Sequence[Hit]


@dataclass(frozen=True)
class StanceDetector:
    claim: str
    run: Run
    # The names of the guards that have stopped a stance so far.
    fired: list[str] = field(default_factory=list)

    def read(self, hits: Sequence[Hit], *, is_best: bool) -> list[Testimony]:
        """Judge one document's hits, which come best first. A document can both support and contradict."""
        objections = [guards.against_reading(self.claim, hit.excerpt) for hit in hits]
        self.passes(objections[0])
        allowed = [hit for hit, objection in zip(hits, objections, strict=True) if not objection]
        restating = [[hit] for hit in allowed if hit.similarity >= _RESTATES][:_SINGLY]
        premise = self._premise(allowed, *(_BEST_PREMISE if is_best else _OTHER_PREMISE))
        found: dict[Stance, Testimony] = {}
        for chosen in (premise, *(restating if len(restating) > 1 else ())):
            needed = self._thresholds.best_document if is_best and not found else self._thresholds.other_documents
            if testimony := self._stance(chosen, needed):
                found.setdefault(testimony.stance, testimony)
        return list(found.values())

    def passes(self, objection: str | None) -> bool:
        """Record the guard that objects, if one does."""
        self.fired.extend(filter(None, [objection]))
        return objection is None

    @property
    def _thresholds(self) -> fits.VerifierThresholds:
        return fits.thresholds(self.run.models.chosen["entailment"])

    def _stance(self, chosen: Sequence[Hit], needed: fits.StanceThresholds) -> Testimony | None:
        if not chosen or not self.passes("unnamed" if subjects.is_unnamed(self.claim, _text(chosen)) else None):
            return None
        together = self._judge(chosen)
        if together.entails >= needed.supports and (quoted := self._supporting(chosen)):
            return Testimony("supports", quoted)
        if together.contradicts < needed.contradicts:
            return None
        if not self.passes("figures_add_up" if figures.adds_up(self.claim, _text(chosen)) else None):
            return None
        hit = next((hit for hit in chosen if self.passes(self._against_contradiction(hit))), None)
        return Testimony("contradicts", [hit]) if hit else None

    def _judge(self, hits: Sequence[Hit], claim: str | None = None) -> Judgement:
        claim = claim or self.claim
        return self._judge_pair((_text(hits, claim), claim))

    def _judge_pair(self, pair: Pair) -> Judgement:
        run = self.run
        if pair not in run.judgements:
            [run.judgements[pair]] = run.models.verifier.judge([pair], run.cancel)
        return run.judgements[pair]

    def _premise(self, hits: Sequence[Hit], sentences: int, characters: int) -> list[Hit]:
        chosen = list(hits[:1])
        for hit in hits[1:sentences]:
            wider = _text([*chosen, hit], self.claim)
            if len(wider) <= characters and self.run.models.verifier.fits(wider, self.claim):
                chosen.append(hit)
        return chosen

    def _supporting(self, chosen: Sequence[Hit]) -> Sequence[Hit]:
        for hits in (chosen[:1], self._covering(chosen), chosen):
            objection = guards.against_support(self.claim, _text(hits))
            if not objection and self._judge(hits).entails >= self._thresholds.quote:
                return hits
        self.passes(objection)
        return ()

    def _covering(self, chosen: Sequence[Hit]) -> list[Hit]:
        """Take the best sentence, and the two that add most of the claim's words to it."""
        kept = list(chosen[:1])
        for _ in range(2):
            missing = words.stems(self.claim) - words.stems(_text(kept))
            others = [hit for hit in chosen if hit not in kept]
            best = max(others, key=lambda hit: len(missing & words.stems(hit.excerpt.text)), default=None)
            if best and (len(kept) == 1 or missing & words.stems(best.excerpt.text)):
                kept.append(best)
        return kept

    def _against_contradiction(self, hit: Hit) -> str | None:
        if hit.relevance <= fits.of_reranker(self.run.models.chosen["reranker"]).sentence:
            return "beside_the_point"
        if objection := guards.against_contradiction(self.claim, hit.excerpt, _text([hit])):
            return objection
        if self._judge([hit]).contradicts < self._thresholds.quote:
            return "weak_quote"
        if not self._is_mutual(hit):
            return "not_mutual"
        doubtful = guards.may_measure_another_thing(self.claim, _text([hit]))
        return "another_measure" if doubtful and not self._corrects(hit) else None

    def _is_mutual(self, hit: Hit) -> bool:
        """A real clash holds both ways. One that the model sees in a mere change of topic seldom does."""
        pair = self.claim, hit.excerpt.text
        return self.run.models.verifier.fits(*pair) and self._judge_pair(pair).contradicts >= self._thresholds.mutual

    def _corrects(self, hit: Hit) -> bool:
        """Say whether the sentence supports the claim once a figure of its own takes the place of the claim's."""
        corrected = list(figures.corrections(self.claim, hit.excerpt.text))[:2]
        return any(self._judge([hit], claim).entails >= self._thresholds.quote for claim in corrected)


def _text(hits: Sequence[Hit], claim: str = "") -> str:
    """Join the hits in the document's order. Figures that agree with the claim's are spelled as it spells them."""
    passages = sorted({passage for hit in hits for passage in hit.excerpt.passages}, key=lambda passage: passage.number)
    return as_read(passages, [figures.respell(said(passage), claim) for passage in passages])

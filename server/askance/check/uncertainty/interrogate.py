"""The seventh step of a check questions the generator about each claim, as far as the depth allows."""

import contextlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from askance.check.run import Run
from askance.check.uncertainty import answers, formulas, iuq, responses, samples, shown
from askance.check.uncertainty.answers import ProbeResult
from askance.check.uncertainty.samples import Sample
from askance.check.uncertainty.scores import Scored, Scores
from askance.check.uncertainty.supplied import Supplied
from askance.claims import Claim, Note
from askance.errors import ModelError
from askance.models.protocols import Judgement
from askance.notes import Code
from askance.text.sentences import normalize

_PROBES = {"standard": 1, "deep": 3}
_MAX_TOPIC = 300


@dataclass(frozen=True)
class Round:
    """One way of scoring claims. Every claim takes it before any takes the next."""

    doing: str
    # It is given a claim as the round before left it, and the claims that share the generator's passes with that one.
    step: Callable[[Scored, Sequence[Claim]], Scored]
    # Doubt passes from each claim to the next in some rounds, and only the others may take claims in any order.
    is_in_order: bool = True


class Interrogator:
    """Scores the claims of one text, in rounds from the quickest to the slowest."""

    def __init__(self, run: Run) -> None:
        request = run.request
        self._run, self._request, self._models, self._cancel = run, request, run.models, run.cancel
        self._topic = request.prompt and normalize(request.prompt[:_MAX_TOPIC])
        self._supplied = Supplied(run)
        self._generated: dict[str, list[Sample]] = {}
        self._iuq = iuq.Scorer(run)
        self._sampled: dict[str, list[Judgement]] = {}
        self._batched: dict[str, list[ProbeResult] | None] = {}
        self._deep: list[tuple[Claim, Scores]] = []

    def rounds(self) -> Iterator[Round]:
        request = self._request
        if request.depth != "quick" and not request.own and shown.has_heads(self._models):
            yield Round("Rating the claims", self._show)
        if request.samples and not request.own:
            yield Round("Reading the samples", self._hold_to_samples)
            yield Round("Weighing the samples", self._weigh_whole)
        if request.depth != "quick":
            yield Round("Questioning the model", self._question, is_in_order=request.depth == "deep")

    def interrogate(self, claim: Claim) -> Scored:
        """Take one claim through every round."""
        scored = Scored(claim)
        for each in self.rounds():
            scored = each.step(scored, ())
        return next(self.revised(), scored)

    def revised(self) -> Iterator[Scored]:
        """At `deep` depth, yield each claim again with the score that rests on all of them."""
        for (claim, scores), distance in zip(self._deep, self._iuq.graph(), strict=True):
            yield Scored(claim, replace(scores, iuq=scores.iuq and replace(scores.iuq, U_GC=distance)))

    def _show(self, scored: Scored, _: Sequence[Claim]) -> Scored:
        scores = scored.scores or Scores(is_own=self._request.own)
        found = scores.shown or shown.scores(scored.claim.text, self._models, self._cancel)
        return Scored(scored.claim, replace(scores, shown=found))

    def _hold_to_samples(self, scored: Scored, _: Sequence[Claim]) -> Scored:
        claim = scored.claim.noted(*self._supplied.left_out())
        if not self._supplied.related:
            return replace(scored, claim=claim)
        judged = self._sampled[claim.key] = self._judged(claim, self._supplied.related)
        found, most = self._supplied.scores(claim, self._said(claim), self._prompt(claim), judged)
        scores = replace(_tallied(scored.scores or Scores(), [], judged), samples=found, doubted_before=most)
        return Scored(claim.noted(*self._tally(judged)), scores)

    def _weigh_whole(self, scored: Scored, _: Sequence[Claim]) -> Scored:
        if not (scored.scores and scored.scores.samples):
            return scored
        whole = replace(scored.scores.samples, standing=self._supplied.standing())
        return Scored(scored.claim, replace(scored.scores, samples=whole))

    def _question(self, scored: Scored, batch: Sequence[Claim]) -> Scored:
        results = self._probe(scored.claim, batch)
        if results == [] and not shown.has_heads(self._models):
            raise ModelError("The model gave no answer when it was questioned.")
        scored = self._show(scored, batch)
        claim, scores = scored.claim, scored.scores
        if not (results and scores):
            return Scored(claim.noted(Code.UNPROBED()), scores)
        answered = [judgement for result in results for judgement in result.judgements]
        sampled = self._sampled.get(claim.key)
        if sampled is None:
            sampled = self._judged(claim, self._own_samples(claim))
            claim = claim.noted(*self._tally(sampled))
        scores = replace(_tallied(scores, answered, sampled), answers=answers.scores(results))
        claim = replace(claim, probes=tuple(answers.as_probe(each, claim, self._request.text) for each in results))
        if self._request.depth == "deep":
            # Where every response was a refusal, the answers stand in for the samples.
            consistency, published = self._iuq.add(claim.text, results, self._prompt(claim), sampled or answered)
            scores = replace(scores, consistency=consistency, iuq=published)
            if self._request.prompt and not scores.samples:
                earlier = [(each.text, 1 - (its.consistency or 0)) for each, its in self._deep]
                scores = replace(scores, doubted_before=formulas.most_passed_on(earlier))
            self._deep.append((claim, scores))
        return Scored(claim, scores)

    def _probe(self, claim: Claim, batch: Sequence[Claim]) -> list[ProbeResult] | None:
        """The claims of a batch are all probed at once, which is quicker."""
        arguments = _PROBES[self._request.depth], self._topic, self._run
        if len(batch) > 1 and claim is batch[0]:
            # If the batch fails, each claim has its own try, and only the one at fault fails.
            with contextlib.suppress(ModelError):
                texts = [each.text for each in batch]
                self._batched = dict(zip(texts, answers.probe(texts, *arguments), strict=True))
        return self._batched[claim.text] if claim.text in self._batched else answers.probe([claim.text], *arguments)[0]

    def _prompt(self, claim: Claim) -> str:
        return self._request.prompt or responses.neutral_prompt(claim.text)

    def _said(self, claim: Claim) -> str:
        """Samples say "she" as the text does, and the judge cannot tell that she is the one whom we named."""
        return claim.text if claim.part else normalize(self._request.text[claim.start : claim.end])

    def _judged(self, claim: Claim, others: Sequence[Sample]) -> list[Judgement]:
        return (
            samples.judge(self._said(claim), others, self._request.prompt, self._models, self._cancel) if others else []
        )

    def _own_samples(self, claim: Claim) -> list[Sample]:
        if self._supplied.related or self._request.depth != "deep":
            return self._supplied.related
        if (prompt := self._prompt(claim)) not in self._generated:
            self._generated[prompt] = list(map(Sample.of, responses.sample(prompt, self._models, self._cancel)))
        return self._generated[prompt]

    def _tally(self, sampled: Sequence[Judgement]) -> Iterator[Note]:
        if sampled:
            supplied = Code.SAMPLES_AGREE_ROUGHLY if len(sampled) > samples.READ else Code.SAMPLES_AGREE
            code = supplied if self._supplied.related else Code.RESPONSES_AGREE
            yield code(sum(judgement.entails > formulas.MAJORITY for judgement in sampled), len(sampled))


def _tallied(scores: Scores, answered: Sequence[Judgement], sampled: Sequence[Judgement]) -> Scores:
    return replace(
        scores,
        supportness=formulas.supportness([each.entails for each in sampled or answered]),
        consistency=formulas.consistency([each.contradicts for each in answered or sampled]),
        sample_count=len(sampled),
    )

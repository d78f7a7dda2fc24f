"""The seventh step of a check questions the generator about each claim, as far as the depth allows."""

import contextlib
import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from statistics import fmean

from askance.check import prompts
from askance.check.run import Run
from askance.check.uncertainty import answers, formulas, iuq, responses, samples
from askance.check.uncertainty.answers import ProbeResult
from askance.check.uncertainty.samples import Sample
from askance.check.uncertainty.scores import AnswerScores, SampleScores, Scored, Scores
from askance.claims import Claim, Note, Probe, Stance
from askance.errors import ModelError
from askance.models.protocols import Judgement
from askance.notes import Code
from askance.text.sentences import normalize
from askance.text.words import stems

_PROBES = {"quick": 0, "standard": 1, "deep": 3}
_MAX_TOPIC = 300
# With less of the probability than this on "True" and "False", the model is saying something else.
_ON_TOPIC = 0.2
# The judge's log-odds run to about 7 either way, and this spreads them over the scale.
_SOFTENING = 3


class Interrogator:
    """Interrogates the claims of one text in order, because doubt passes from each claim to the next."""

    def __init__(self, run: Run) -> None:
        request = run.request
        self._request, self._models, self._cancel = request, run.models, run.cancel
        self._probe_count = _PROBES[request.depth]
        self._topic = request.prompt and normalize(request.prompt[:_MAX_TOPIC])
        self._supplied = [Sample.of(text) for text in request.samples]
        self._generated: dict[str, list[Sample]] = {}
        self._iuq = iuq.Scorer(run.models, run.cancel)
        self._batched: dict[str, list[ProbeResult]] = {}
        self._done: list[tuple[Claim, Scores]] = []

    def interrogate(self, claim: Claim, batch: Sequence[Claim] = ()) -> Scored:
        """Score the next claim. The claims of its `batch` are all probed at once, which is quicker."""
        request, results = self._request, self._probe(claim, batch)
        answered = [judgement for result in results for judgement in result.judgements]
        answer_scores = self._answer_scores(claim.text, results, answered) if results else None
        prompt = request.prompt or responses.neutral_prompt(claim.text)
        # Samples say "she" as the text does, and the judge cannot tell that she is the one whom we named.
        said = claim.text if claim.part else normalize(request.text[claim.start : claim.end])
        others = self._samples(prompt)
        sampled = samples.judge(said, others, request.prompt, self._models, self._cancel) if others else []
        scores = Scores(
            # Where every response was a refusal, the answers stand in for the samples.
            supportness=formulas.supportness([each.entails for each in sampled or answered]),
            consistency=formulas.consistency([each.contradicts for each in answered or sampled]),
            answers=answer_scores,
            samples=self._sample_scores(said, prompt, sampled) if self._supplied and not request.own else None,
            sample_count=len(sampled),
            is_own=request.own,
        )
        if request.depth == "deep":
            consistency, published = self._iuq.add(claim.text, results, prompt, sampled or answered)
            scores = replace(scores, consistency=consistency, iuq=published)
        if scores.samples or (scores.iuq and request.prompt):
            scores = replace(scores, doubted_before=self._most_doubted())
        claim = replace(claim, probes=tuple(map(_as_probe, results))).noted(*self._tally(sampled))
        self._done.append((claim, scores))
        return Scored(claim, scores)

    def revised(self) -> Iterator[Scored]:
        """At `deep` depth, yield each claim again with the score that rests on all of them."""
        for (claim, scores), distance in zip(self._done, self._iuq.graph(), strict=False):
            yield Scored(claim, replace(scores, iuq=scores.iuq and replace(scores.iuq, U_GC=distance)))

    def _probe(self, claim: Claim, batch: Sequence[Claim]) -> list[ProbeResult]:
        if not self._probe_count:
            return []
        arguments = self._probe_count, self._topic, self._models, self._cancel
        if len(batch) > 1 and claim is batch[0]:
            # If the batch fails, each claim has its own try, and only the one at fault fails.
            with contextlib.suppress(ModelError):
                texts = [each.text for each in batch]
                self._batched = dict(zip(texts, answers.probe(texts, *arguments), strict=True))
        if results := self._batched.get(claim.text) or answers.probe([claim.text], *arguments)[0]:
            return results
        raise ModelError("The model gave no answer when it was questioned.")

    def _answer_scores(self, claim: str, results: Sequence[ProbeResult], judged: Sequence[Judgement]) -> AnswerScores:
        true, false = self._models.generator.probabilities(prompts.belief(claim), ["True", "False"], self._cancel)
        if true + false < _ON_TOPIC:
            raise ModelError("The model would not call the claim true or false.")
        return AnswerScores(
            agreement=formulas.supportness([judgement.entails for judgement in judged]),
            siding=formulas.sigmoid(_margin(judged) / _SOFTENING),
            steadiness=fmean(
                formulas.steadiness([stems(reply.text) - stems(result.probe.text) for reply in result.replies])
                for result in results
            ),
            belief=true / (true + false),
        )

    def _samples(self, prompt: str) -> list[Sample]:
        if self._supplied or self._request.depth != "deep":
            return self._supplied
        if prompt not in self._generated:
            self._generated[prompt] = list(map(Sample.of, responses.sample(prompt, self._models, self._cancel)))
        return self._generated[prompt]

    def _sample_scores(self, claim: str, prompt: str, sampled: Sequence[Judgement]) -> SampleScores:
        """One chatbot wrote these claims in order, so doubt passes from each to the next, as in the paper."""
        overlap, novelty, grounding = samples.word_scores(claim, self._request.text, self._supplied, prompt)
        clash, backing = fmean(each.contradicts for each in sampled), formulas.sigmoid(_margin(sampled))
        carried = formulas.impact([*(_doubt(scores) for _, scores in self._done), 0.0])
        return SampleScores(overlap, novelty, grounding, clash, backing, carried)

    def _most_doubted(self) -> str | None:
        shares = [
            (math.exp(-back) * _doubt(scores), claim.text) for back, (claim, scores) in enumerate(reversed(self._done))
        ]
        return max(shares, key=lambda share: share[0])[1] if shares else None

    def _tally(self, sampled: Sequence[Judgement]) -> Iterator[Note]:
        if sampled:
            supplied = Code.SAMPLES_AGREE_ROUGHLY if len(sampled) > samples.READ else Code.SAMPLES_AGREE
            code = supplied if self._supplied else Code.RESPONSES_AGREE
            yield code(sum(judgement.entails > formulas.MAJORITY for judgement in sampled), len(sampled))


def _doubt(scores: Scores) -> float:
    return 1 - (scores.samples.backing if scores.samples else scores.consistency)


def _margin(judged: Sequence[Judgement]) -> float:
    """Return the mean log-odds of entailing over contradicting, which rank even where neither is likely."""
    return fmean(math.log(judgement.entails / judgement.contradicts) for judgement in judged)


def _as_probe(result: ProbeResult) -> Probe:
    said = (reply.text + ("" if reply.complete or reply.text.endswith(".") else "…") for reply in result.replies)
    return Probe(result.probe.text, tuple(said), tuple(map(_stance, result.judgements)))


def _stance(judgement: Judgement) -> Stance:
    if judgement.entails > formulas.MAJORITY:
        return "supports"
    return "contradicts" if judgement.contradicts > formulas.MAJORITY else "related"

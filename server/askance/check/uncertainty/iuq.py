"""The IUQ paper's eight scores and its ablations, for the claims of one text in order."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import combinations
from statistics import fmean

from askance.check import prompts
from askance.check.run import Run
from askance.check.uncertainty import formulas
from askance.check.uncertainty.answers import ProbeResult
from askance.check.uncertainty.scores import IuqScores
from askance.models.protocols import Judgement
from askance.text.words import stems

_DIGITS = [str(digit) for digit in range(10)]
# With less of the probability than this on the digits, the model is saying something else.
_ON_SCALE = 0.2
_MAX_EARLIER = 400


@dataclass
class Scorer:
    run: Run
    _claims: list[str] = field(default_factory=list)
    _inconsistencies: list[float] = field(default_factory=list)
    _entailing: list[set[object]] = field(default_factory=list)

    def add(
        self, claim: str, results: Sequence[ProbeResult], prompt: str, sampled: Sequence[Judgement]
    ) -> tuple[float, IuqScores]:
        """Return the consistency and every score but U_GC. As in the paper, the text is one of the responses."""
        inconsistency = fmean(value for result in results for value in self._contradictions(claim, result))
        so_far = [*self._inconsistencies, inconsistency]
        supported = formulas.supportness([1.0, *(judgement.entails for judgement in sampled)])
        tokens = [[reply.log_probabilities for reply in result.replies] for result in results]
        scores = IuqScores(
            impact=formulas.impact(so_far),
            U_S=formulas.propagated(supported, so_far),
            U_R=1 - supported,
            U_A=fmean(map(self._disagreement, results)),
            U_S_none=formulas.uncertainty(supported, 1 - inconsistency),
            U_S_linear=formulas.propagated(supported, so_far, "linear"),
            U_S_cumulative=formulas.propagated(supported, so_far, "cumulative"),
        )
        if all(map(all, tokens)):
            entropy, perplexity = (
                fmean(fmean(map(measure, replies)) for replies in tokens)
                for measure in (formulas.entropy, formulas.perplexity)
            )
            scores = replace(scores, U_E=entropy, U_P=perplexity)
        if (stated := self._stated(claim)) is not None:
            scores = replace(scores, U_V=1 - stated, U_RV=formulas.uncertainty(supported, stated))
        self._claims.append(claim)
        self._inconsistencies.append(inconsistency)
        entailing = {(prompt, at) for at, judgement in enumerate(sampled) if judgement.entails > formulas.MAJORITY}
        self._entailing.append({"the text", *entailing})
        return 1 - inconsistency, scores

    def graph(self) -> list[float]:
        """U_GC of each claim that was added. It rests on all of them, so it comes last."""
        return [1 - value for value in formulas.closeness(self._entailing)]

    def _contradictions(self, claim: str, result: ProbeResult) -> list[float]:
        """Judge each answer against the claim, and against the earlier claim that is most about the same, if one is."""
        own = [judgement.contradicts for judgement in result.judgements]
        asked = stems(result.probe.text)
        earlier = max(self._claims, key=lambda text: len(asked & stems(text)), default="")
        if not earlier or not asked & stems(claim) <= stems(earlier):
            return own
        pairs = [(statement, earlier[:_MAX_EARLIER]) for statement in result.statements]
        judged = self.run.compare(*pairs)
        return [max(value, judgement.contradicts) for value, judgement in zip(own, judged, strict=True)]

    def _disagreement(self, result: ProbeResult) -> float:
        """Return the mean chance that one of a probe's answers does not bear out another."""
        pairs = list(combinations(result.statements, 2))
        differing = [(one, other) for one, other in pairs if one != other]
        judged = self.run.compare(*differing)
        return sum(1 - judgement.entails for judgement in judged) / max(len(pairs), 1)

    def _stated(self, claim: str) -> float | None:
        """Return the mean of the digit that the model would give, as a share of the highest."""
        probabilities = self.run.models.generator.probabilities(prompts.confidence(claim), _DIGITS, self.run.cancel)
        if sum(probabilities) < _ON_SCALE:
            return None
        return fmean(range(len(_DIGITS)), probabilities) / (len(_DIGITS) - 1)

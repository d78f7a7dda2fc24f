"""The paper's eight scores and its ablations, for the claims of one text in order. Higher is worse in all of them."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import combinations
from statistics import fmean

from askance.check import answers, prompts, uncertainty
from askance.check.answers import Hearing
from askance.models.encoders import Judgement
from askance.models.loaded import Models
from askance.text.words import stems

_DIGITS = [str(digit) for digit in range(10)]
# With less of the probability than this on the digits, the model is saying something else.
_ON_SCALE = 0.2
_MAX_EARLIER = 400


@dataclass
class Scorer:
    models: Models
    cancel: threading.Event | None
    _claims: list[str] = field(default_factory=list)
    _inconsistencies: list[float] = field(default_factory=list)
    _entailing: list[set[object]] = field(default_factory=list)

    def add(
        self, claim: str, hearings: Sequence[Hearing], prompt: str, sampled: Sequence[Judgement]
    ) -> dict[str, float]:
        """Every score but U_GC. As in the paper, the text is one of the responses, and entails its own claims."""
        inconsistency = fmean(value for hearing in hearings for value in self._contradictions(claim, hearing))
        so_far = [*self._inconsistencies, inconsistency]
        supported = uncertainty.supportness([1.0, *(judgement.entails for judgement in sampled)])
        tokens = [[reply.log_probabilities for reply in hearing.replies] for hearing in hearings]
        scores = {
            "consistency": 1 - inconsistency,
            "impact": uncertainty.impact(so_far),
            "U_S": uncertainty.propagated(supported, so_far),
            "U_R": 1 - supported,
            "U_A": fmean(map(self._disagreement, hearings)),
            "U_S_none": uncertainty.uncertainty(supported, 1 - inconsistency),
            "U_S_linear": uncertainty.propagated(supported, so_far, "linear"),
            "U_S_cumulative": uncertainty.propagated(supported, so_far, "cumulative"),
        }
        if all(map(all, tokens)):
            scores["U_E"] = fmean(fmean(map(uncertainty.entropy, drawn)) for drawn in tokens)
            scores["U_P"] = fmean(fmean(map(uncertainty.perplexity, drawn)) for drawn in tokens)
        if (stated := self._stated(claim)) is not None:
            scores |= {"U_V": 1 - stated, "U_RV": uncertainty.uncertainty(supported, stated)}
        self._claims.append(claim)
        self._inconsistencies.append(inconsistency)
        entailing = {(prompt, at) for at, judgement in enumerate(sampled) if judgement.entails > uncertainty.MAJORITY}
        self._entailing.append({"the text", *entailing})
        return scores

    def graph(self) -> list[float]:
        """U_GC of each claim that was added. It rests on all of them, so it comes last."""
        return [1 - value for value in uncertainty.closeness(self._entailing)]

    def _contradictions(self, claim: str, hearing: Hearing) -> list[float]:
        """Each answer against the claim, and against the earlier claim that is most about the same, if one is."""
        own = [judgement.contradicts for judgement in hearing.judgements]
        asked = stems(hearing.probe)
        earlier = max(self._claims, key=lambda text: len(asked & stems(text)), default="")
        if not earlier or not asked & stems(claim) <= stems(earlier):
            return own
        pairs = [(statement, earlier[:_MAX_EARLIER]) for statement in hearing.statements]
        judged = answers.judge(pairs, self.models, self.cancel)
        return [max(value, judgement.contradicts) for value, judgement in zip(own, judged, strict=True)]

    def _disagreement(self, hearing: Hearing) -> float:
        """The mean chance that one of a probe's answers does not bear out another."""
        pairs = list(combinations(hearing.statements, 2))
        differing = [(one, other) for one, other in pairs if one != other]
        judged = answers.judge(differing, self.models, self.cancel)
        return sum(1 - judgement.entails for judgement in judged) / max(len(pairs), 1)

    def _stated(self, claim: str) -> float | None:
        """The mean of the digit that the model would give, as a share of the highest."""
        chances = self.models.generator.chances(prompts.confidence(claim), _DIGITS, self.cancel)
        if sum(chances) < _ON_SCALE:
            return None
        return fmean(range(len(_DIGITS)), chances) / (len(_DIGITS) - 1)

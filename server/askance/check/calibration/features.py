"""The fitted formulas that turn scores into a probability. Fitting and checking read the same features."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from askance.check.calibration import generality
from askance.check.uncertainty.formulas import logit, sigmoid
from askance.check.uncertainty.scores import SampleScores
from askance.models.store.fits import InterrogationWeights

_SCATTERED = 0.1
# The model says "True" too readily, so it takes more of that to be firm.
_UNSURE = (0.1, 0.96)
# This keeps an ignorant model's rating inside the band that is shown as "does not know".
_IGNORANT = 0.45
_FLAT_CLASH, _UNSUPPORTED = 0.8, 0.4
_LEAST_FAMILIAR = 5e-4


@dataclass(frozen=True)
class Signals:
    """The scores that the generator's lean is rated from."""

    agreement: float
    siding: float
    steadiness: float
    belief: float
    generality: float
    supportness: float

    def features(self, *, deep: bool) -> list[float]:
        return [1.0, logit(self.belief) / 2, 2 * self.siding - 1, *([self.supportness] if deep else [])]

    @property
    def is_scattered(self) -> bool:
        """The answers share next to nothing, and none of them is for the claim."""
        return self.steadiness < _SCATTERED and not self.agreement

    @property
    def is_ignorant(self) -> bool:
        """The answers are scattered, and there is no firm call of true or false."""
        return self.is_scattered and _UNSURE[0] < self.belief < _UNSURE[1]


def lean(signals: Signals, weights: InterrogationWeights, *, deep: bool) -> float:
    """Return the log-odds from what the model said, drawn towards even by as much as it seems not to know."""
    said = _dot(weights.evidence, signals.features(deep=deep))
    value = said * sigmoid(logit(signals.generality) + weights.reach) * (weights.trust if said > 0 else weights.caution)
    return logit(0.5 + (sigmoid(value) - 0.5) * _IGNORANT) if signals.is_ignorant else value


def sample_features(scores: SampleScores) -> list[float]:
    novel = -math.log(max(1 - scores.novelty, _LEAST_FAMILIAR))
    return [1.0, logit(scores.backing) / 4, scores.overlap, novel, 2 * scores.grounding, scores.carried]


def from_samples(scores: SampleScores, entailing: float, weights: Sequence[float]) -> float:
    """Return the probability of a chatbot's claim from its other answers alone, of which `entailing` entail it."""
    value = sigmoid(_dot(weights, sample_features(scores)))
    if value > 0.5:
        # Shared words are no support. A lean towards true takes a sample that entails the claim, and sureness many.
        value = 0.5 + (value - 0.5) * (entailing + _UNSUPPORTED) / (entailing + 1)
    # One wrong date leaves most words and names in place, so they must not outvote samples that all contradict it.
    return min(value, 1 - _FLAT_CLASH * scores.clash**2)


def own_features(u_s_none: float) -> list[float]:
    return [1.0, 4 * (0.5 - u_s_none)]


def of_own_claim(u_s_none: float, weights: Sequence[float]) -> float:
    """A model believes what it wrote itself, so such claims have weights of their own."""
    return sigmoid(_dot(weights, own_features(u_s_none)))


def general_knowledge(claim: str, weights: Sequence[float]) -> float:
    """Return the probability that the claim is general knowledge rather than a detail, going by its wording."""
    return 0.0 if generality.is_recent(claim) else sigmoid(_dot(weights, generality.features(claim)))


def _dot(weights: Sequence[float], values: Sequence[float]) -> float:
    return sum(weight * value for weight, value in zip(weights, values, strict=True))

"""The fitted formulas that turn scores into a probability. Fitting and checking read the same features."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

from askance.check.uncertainty.formulas import beyond_guessing, logit, sigmoid
from askance.check.uncertainty.scores import SampleScores
from askance.models.store.fits import InterrogationWeights

_SCATTERED, _FAMILIAR = 0.1, 0.5
# The model says "True" too readily, so it takes more of that to be firm.
_UNSURE = (0.1, 0.96)
# This keeps an ignorant model's rating inside the band that is shown as "does not know".
_IGNORANT = 0.45
_FLAT_CLASH, _UNSUPPORTED = 0.8, 0.4
_LEAST_FAMILIAR = 5e-4
# The chances of claims that no sample shares are pressed between these, in their order, if they lie above the first.
_UNSHARED = (0.2, 0.25)


@dataclass(frozen=True)
class Signals:
    """The scores that the generator's lean is rated from. Each that a claim lacks has the value that says nothing."""

    belief: float
    recall: float | None = None
    familiarity: float | None = None
    agreement: float = 0.0
    siding: float = 0.5
    steadiness: float | None = None
    supportness: float = 0.0
    generality: float = 0.0

    def features(self, *, deep: bool) -> list[float]:
        recalled = 0.0 if self.recall is None else logit(self.recall) / 2
        # Guesses that differ from each other say less against a claim than one steady answer does.
        sided = (2 * self.siding - 1) * (1 if self.siding > 0.5 else min(0.5 + (self.steadiness or 0), 1))
        return [1.0, logit(self.belief) / 2, sided, self.supportness * deep, recalled]

    def signs_of_knowing(self) -> list[float]:
        """Whether its answers agree with each other and with the claim, its firmness, and what its states say."""
        familiar = 0.0 if self.familiarity is None else logit((1 + self.familiarity) / 2)
        return [1.0, self.steadiness or 0.0, self.agreement, abs(logit(self.belief)) / 2, familiar]

    def unprobed(self) -> "Signals":
        """Return what the one pass alone showed."""
        return Signals(self.belief, self.recall, self.familiarity, generality=self.familiarity or 0.0)

    def headless(self) -> "Signals":
        return replace(self, recall=None, familiarity=None)

    @property
    def is_scattered(self) -> bool:
        """The answers share next to nothing, and none of them is for the claim."""
        return self.steadiness is not None and self.steadiness < _SCATTERED and not self.agreement

    @property
    def is_ignorant(self) -> bool:
        """The answers are scattered, and neither its call nor its states show that it knows."""
        return self.is_scattered and _UNSURE[0] < self.belief < _UNSURE[1] and (self.familiarity or 0) < _FAMILIAR


def generality(signals: Signals, weights: Sequence[float]) -> float:
    """Return the chance that the model knows the matter. Until it has answered a probe, only its states tell."""
    if signals.steadiness is None and signals.familiarity is not None:
        return signals.familiarity
    return beyond_guessing(sigmoid(_dot(weights, signals.signs_of_knowing())))


def lean(signals: Signals, weights: InterrogationWeights, *, deep: bool) -> float:
    """Return the log-odds from what the model said, drawn towards even by as much as it seems not to know.

    Answers that match a claim which they never saw are no accident, so they count even then.
    """
    said = _dot(weights.evidence, signals.features(deep=deep)[: len(weights.evidence)])
    known = sigmoid(logit(signals.generality) + weights.reach)
    value = said * known * (weights.trust if said > 0 else weights.caution)
    value += weights.match * signals.agreement * (1 - known)
    return logit(0.5 + (sigmoid(value) - 0.5) * _IGNORANT) if signals.is_ignorant else value


def sample_features(scores: SampleScores) -> list[float]:
    novel = -math.log(max(1 - scores.novelty, _LEAST_FAMILIAR))
    return [
        1.0,
        logit(scores.backing) / 4,
        scores.overlap,
        novel,
        2 * scores.grounding,
        scores.carried,
        2 * scores.standing,
    ]


def from_samples(scores: SampleScores, entailing: float, weights: Sequence[float]) -> float:
    """Return the probability of a chatbot's claim from its other answers alone, of which `entailing` entail it."""
    value = sigmoid(_dot(weights, sample_features(scores)))
    if value > 0.5:
        # Shared words are no support. A lean towards true takes a sample that entails the claim, and sureness many.
        value = 0.5 + (value - 0.5) * (entailing + _UNSUPPORTED) / (entailing + 1)
    # One wrong date leaves most words and names in place, so they must not outvote samples that all contradict it.
    value = min(value, 1 - _FLAT_CLASH * scores.clash**2)
    low, high = _UNSHARED
    return value if scores.sharing or value < low else low + (high - low) * (value - low) / (1 - low)


def own_features(u_s_none: float) -> list[float]:
    return [1.0, 4 * (0.5 - u_s_none)]


def of_own_claim(u_s_none: float, weights: Sequence[float]) -> float:
    """A model believes what it wrote itself, so such claims have weights of their own."""
    return sigmoid(_dot(weights, own_features(u_s_none)))


def _dot(weights: Sequence[float], values: Sequence[float]) -> float:
    return sum(weight * value for weight, value in zip(weights, values, strict=True))

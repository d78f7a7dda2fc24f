"""From a verdict or an interrogation to `p_true`, by the numbers that `askance.evaluation.fit` wrote."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from askance.check import calibration, generality
from askance.check.calibration import CALIBRATION as CALIBRATION
from askance.check.calibration import fitted as fitted
from askance.check.uncertainty import MAJORITY
from askance.claims import Claim
from askance.models.catalog import Model
from askance.models.loaded import Models

Scores = Mapping[str, float]

# No score is surer than this, so that one of them cannot outvote the rest.
_EDGE = 5e-4
_SCATTERED, _STEADY, _CLASHING, _DETAIL = 0.1, 0.5, 0.25, 0.2
# The model says "True" too readily, so it takes more of that to be firm.
_UNSURE = (0.1, 0.96)
# This keeps an ignorant model's rating inside the band that is shown as "does not know".
_IGNORANT = 0.45
_FLAT_CLASH, _UNSUPPORTED = 0.8, 0.4


@dataclass(frozen=True)
class Weights:
    """Log-odds from what the model said, drawn towards even by as much as it seems not to know."""

    evidence: Sequence[float]
    # Added to the log-odds that the claim is general knowledge.
    reach: float
    # What a lean towards true, and one towards false, are scaled by.
    trust: float
    caution: float

    def log_odds(self, scores: Scores) -> float:
        said = _dot(self.evidence, evidence(scores))
        value = said * chance(log_odds(scores["generality"]) + self.reach) * (self.trust if said > 0 else self.caution)
        return log_odds(0.5 + (chance(value) - 0.5) * _IGNORANT) if is_ignorant(scores) else value


def rate(claim: Claim, models: Models) -> Claim:
    """Sources rate a claim where they give a verdict, and the model only where they give none."""
    if claim.verdict == "disputed":
        return replace(claim, p_true=0.5, basis="sources")
    if claim.verdict in ("supported", "contradicted"):
        judge = models.chosen["entailment"]
        return _cautioned(replace(claim, p_true=calibration.numbers(judge)[claim.verdict], basis="sources"), judge)
    if "own" in claim.scores:
        own = replace(claim, p_true=round(claim.scores["own"], 3), basis="model")
        return _cautioned(own, models.chosen["generator"])
    odds = [log_odds(claim.scores["sampled"])] if "sampled" in claim.scores else []
    if "belief" in claim.scores:
        weights = calibration.numbers(models.chosen["generator"])["deep" if "U_S" in claim.scores else "standard"]
        odds.append(Weights(**weights).log_odds(claim.scores))
    if not odds:
        return claim
    # The samples and the model offset each other where they differ, and do not count twice where they agree.
    p_true = round(chance(max(0, *odds) + min(0, *odds)), 3)
    rated = replace(claim, p_true=p_true, basis="model", notes=(*claim.notes, *_reasons(claim.scores)))
    return _cautioned(rated, models.chosen["generator" if "belief" in claim.scores else "entailment"])


def _cautioned(claim: Claim, model: Model) -> Claim:
    caveat = calibration.caveat(model)
    return replace(claim, notes=(*claim.notes, caveat)) if caveat and caveat not in claim.notes else claim


def from_samples(scores: Scores, count: int, models: Models) -> float:
    """The chance that a chatbot's claim is true, going by `count` other answers of its alone."""
    value = chance(_dot(calibration.numbers(models.chosen["entailment"])["samples"], sample_evidence(scores)))
    if value > 0.5:
        # Shared words are no support. A lean towards true takes a sample that entails the claim, and sureness many.
        entailing = scores["supportness"] * count
        value = 0.5 + (value - 0.5) * (entailing + _UNSUPPORTED) / (entailing + 1)
    # One wrong date leaves most words and names in place, so they must not outvote samples that all contradict it.
    return min(value, 1 - _FLAT_CLASH * scores["clash"] ** 2)


def of_own_claim(scores: Scores) -> float:
    """A model believes what it wrote itself, so such claims have weights of their own."""
    return chance(_dot(fitted()["own"], own_evidence(scores)))


def own_evidence(scores: Scores) -> list[float]:
    return [1.0, 4 * (0.5 - scores["U_S_none"])]


def sample_evidence(scores: Scores) -> list[float]:
    novel = -math.log(max(1 - scores["novelty"], _EDGE))
    return [1.0, log_odds(scores["backing"]) / 4, scores["overlap"], novel, 2 * scores["grounding"], scores["carried"]]


def evidence(scores: Scores) -> list[float]:
    signals = [1.0, log_odds(scores["belief"]) / 2, 2 * scores["siding"] - 1]
    return [*signals, scores["supportness"]] if "U_S" in scores else signals


def general_chance(claim: str) -> float:
    """The chance that the claim is general knowledge rather than a detail, going by its wording."""
    return 0.0 if generality.is_recent(claim) else chance(_dot(fitted()["generality"], generality.features(claim)))


def is_ignorant(scores: Scores) -> bool:
    """Scattered answers, and no firm call of true or false."""
    return _is_scattered(scores) and _UNSURE[0] < scores["belief"] < _UNSURE[1]


def _is_scattered(scores: Scores) -> bool:
    """Answers that share next to nothing, none of them for the claim."""
    return scores["steadiness"] < _SCATTERED and not scores["agreement"]


def _reasons(scores: Scores) -> list[str]:
    if "belief" not in scores:
        return []
    if is_ignorant(scores):
        return ["The model's answers are scattered: it does not know, and that is no sign that the claim is false."]
    reasons = []
    if _is_scattered(scores):
        called = "true" if scores["belief"] > MAJORITY else "false"
        reasons.append(f"The model's answers are scattered, but shown the claim it firmly calls it {called}.")
    elif scores["steadiness"] >= _STEADY and scores["siding"] < _CLASHING:
        reasons.append("The model's answers agree with each other, and clash with the claim.")
    if scores["generality"] < _DETAIL:
        reasons.append("A small model seldom knows such details or recent events, so its answers count for little.")
    return reasons


def chance(value: float) -> float:
    return 0.5 + math.tanh(value / 2) / 2


def log_odds(value: float) -> float:
    value = min(max(value, _EDGE), 1 - _EDGE)
    return math.log(value / (1 - value))


def _dot(weights: Sequence[float], values: Sequence[float]) -> float:
    return sum(weight * value for weight, value in zip(weights, values, strict=True))

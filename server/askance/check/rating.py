"""From a verdict or an interrogation to `p_true`, by the numbers that `askance.evaluation.fit` wrote."""

import functools
import json
import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from askance.claims import Claim
from askance.models.loaded import Models

CALIBRATION = Path(__file__).with_name("calibration.json")


def rate(claim: Claim, models: Models) -> Claim:
    """Sources rate a claim where they give a verdict, and the model only where they give none."""
    if claim.verdict == "disputed":
        return replace(claim, p_true=0.5, basis="sources")
    if claim.verdict in ("supported", "contradicted"):
        return replace(claim, p_true=_fitted()[models.chosen["entailment"].name][claim.verdict], basis="sources")
    if "belief" not in claim.scores:
        return claim
    weights = _fitted()[models.chosen["generator"].name]["weights"]
    return replace(claim, p_true=round(chance(weights, claim.scores), 3), basis="model")


def features(scores: Mapping[str, float]) -> list[float]:
    belief = min(max(scores["belief"], 1e-3), 1 - 1e-3)
    clash = 1 - scores["consistency"]
    return [1.0, math.log(belief / (1 - belief)), scores["agreement"], clash, clash * scores["steadiness"]]


def chance(weights: Sequence[float], scores: Mapping[str, float]) -> float:
    return 1 / (1 + math.exp(-sum(weight * value for weight, value in zip(weights, features(scores), strict=True))))


@functools.cache
def _fitted() -> Any:
    return json.loads(CALIBRATION.read_text(encoding="utf-8"))

"""The arithmetic of interrogation (Fan, Duan and Xu, arXiv 2604.15109), as pure functions."""

import math
from collections import defaultdict
from collections.abc import Collection, Hashable, Sequence
from itertools import combinations
from statistics import fmean
from typing import Literal

from askance.models.protocols import Judgement

Propagation = Literal["exponential", "linear", "cumulative"]

# A judgement counts for whichever side has more than half of the probability.
MAJORITY = 0.5
# The paper's lambda.
DECAY = 1.0
# No probability counts as surer than this, so that one score cannot outvote the rest.
_EDGE = 5e-4
_LEAST_KNOWN = 0.01


def sigmoid(value: float) -> float:
    return 0.5 + math.tanh(value / 2) / 2


def logit(probability: float) -> float:
    clipped = min(max(probability, _EDGE), 1 - _EDGE)
    return math.log(clipped / (1 - clipped))


def beyond_guessing(right: float) -> float:
    """Return the share of claims that are known, where calls are right this often and the rest are guessed."""
    return max(2 * right - 1, _LEAST_KNOWN)


def supportness(entailments: Sequence[float]) -> float:
    """Return the share of answers or samples that entail the claim."""
    return fmean(chance > MAJORITY for chance in entailments)


def consistency(contradictions: Sequence[float]) -> float:
    """Return one minus the mean chance that an answer contradicts the claim."""
    return 1 - fmean(contradictions)


def margin(judged: Sequence[Judgement]) -> float:
    """Return the mean log-odds of entailing over contradicting, which rank even where neither is likely."""
    return fmean(math.log(judgement.entails / judgement.contradicts) for judgement in judged)


def most_passed_on(earlier: Sequence[tuple[str, float]]) -> str | None:
    """Of the claims before one, each with its doubt, return the claim that passes most of it on."""
    shares = {text: math.exp(-DECAY * back) * doubt for back, (text, doubt) in enumerate(reversed(earlier))}
    return max(shares, key=shares.__getitem__, default=None)


def impact(inconsistencies: Sequence[float], propagation: Propagation = "exponential") -> float:
    """Return the last claim's own inconsistency, plus what each claim before it passes on."""
    count = len(inconsistencies)
    weights = {
        "exponential": [math.exp(-DECAY * (count - place)) for place in range(1, count + 1)],
        "linear": [place / count for place in range(1, count + 1)],
        "cumulative": [1.0] * count,
    }
    return sum(weight * value for weight, value in zip(weights[propagation], inconsistencies, strict=True))


def uncertainty(supported: float, consistent: float) -> float:
    """Return one minus the authors' confidence, in its form without propagation from claim to claim."""
    return 1 - supported * consistent


def propagated(supported: float, inconsistencies: Sequence[float], propagation: Propagation = "exponential") -> float:
    """U_S of the last claim. The paper prints S × I, which cannot rank; its authors' code has S × exp(−I)."""
    return uncertainty(supported, math.exp(-impact(inconsistencies, propagation)))


def entropy(log_probabilities: Sequence[float]) -> float:
    """Equation 12, over the tokens of one answer."""
    return -sum(math.exp(value) * value for value in log_probabilities)


def perplexity(log_probabilities: Sequence[float]) -> float:
    return math.exp(-fmean(log_probabilities))


def closeness(entailing: Sequence[Collection[Hashable]]) -> list[float]:
    """Return each claim's closeness in the graph that joins it to the responses that entail it.

    A node that reaches only part of the graph is scaled by that share, as Wasserman and Faust do.
    """
    claims_of: dict[Hashable, set[int]] = defaultdict(set)
    for claim, responses in enumerate(entailing):
        for response in responses:
            claims_of[response].add(claim)
    others = len(entailing) + len(claims_of) - 1
    found = []
    for start in range(len(entailing)):
        claims, reached, distance, total = {start}, set[Hashable](), 0, 0
        newest = {start}
        while responses := {response for claim in newest for response in entailing[claim]} - reached:
            newest = {claim for response in responses for claim in claims_of[response]} - claims
            total += (distance + 1) * len(responses) + (distance + 2) * len(newest)
            claims, reached, distance = claims | newest, reached | responses, distance + 2
        count = len(claims) + len(reached) - 1
        found.append(count * count / (total * others) if total else 0.0)
    return found


def steadiness(answers: Sequence[set[str]]) -> float:
    """Return how alike a probe's answers are, each given as its words.

    Scattered answers are ignorance, not disagreement.
    """
    overlaps = [1 if one == other else len(one & other) / len(one | other) for one, other in combinations(answers, 2)]
    return fmean(overlaps) if overlaps else 0.0

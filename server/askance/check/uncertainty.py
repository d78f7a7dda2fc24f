"""The arithmetic of interrogation (Fan, Duan and Xu, arXiv 2604.15109), as pure functions."""

from collections.abc import Sequence
from itertools import combinations
from statistics import fmean

# A judgement counts for whichever side has more than half of the probability.
MAJORITY = 0.5


def supportness(entailments: Sequence[float]) -> float:
    """The share of answers or samples that entail the claim."""
    return fmean(chance > MAJORITY for chance in entailments)


def consistency(contradictions: Sequence[float]) -> float:
    """One minus the mean chance that an answer contradicts the claim."""
    return 1 - fmean(contradictions)


def steadiness(answers: Sequence[set[str]]) -> float:
    """How alike a probe's answers are, each given as its words. Scattered answers are ignorance, not disagreement."""
    overlaps = [len(one & other) / max(len(one | other), 1) for one, other in combinations(answers, 2)]
    return fmean(overlaps) if overlaps else 0.0


def uncertainty(supported: float, consistent: float) -> float:
    """One minus the authors' confidence, in its form without propagation from claim to claim."""
    return 1 - supported * consistent

"""The arithmetic of interrogation (Fan, Duan and Xu, arXiv 2604.15109), as pure functions."""

from collections.abc import Sequence
from statistics import fmean

# A judgement counts for whichever side has more than half of the probability.
MAJORITY = 0.5


def supportness(entailments: Sequence[float]) -> float:
    """The share of answers or samples that entail the claim."""
    return fmean(chance > MAJORITY for chance in entailments)


def consistency(contradictions: Sequence[float]) -> float:
    """One minus the mean chance that an answer contradicts the claim."""
    return 1 - fmean(contradictions)


def uncertainty(supported: float, consistent: float) -> float:
    """One minus the authors' confidence, in its form without propagation from claim to claim."""
    return 1 - supported * consistent

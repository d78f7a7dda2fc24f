"""Which of a page's sentences to check first."""

from askance.check.run import Run
from askance.claims import Claim
from askance.text import figures

# Beside the head's margin, which is about 1 wider for a fact than for a remark.
_FIGURE, _NAME = 0.2, 0.1
_MAX_COUNTED = 2


def check_worthiness(sentence: Claim, factual: float, run: Run) -> float:
    """The score is higher for what reads as a fact, and has figures and names that a source could bear out."""
    if sentence.verdict:
        return factual
    found = figures.figures(sentence.text), run.analysis(sentence.text).names
    counts = (min(len(each), _MAX_COUNTED) for each in found)
    return factual + sum(weight * count for weight, count in zip((_FIGURE, _NAME), counts, strict=True))

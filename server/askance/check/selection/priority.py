"""Which of a page's sentences to check first."""

from askance.text import figures, words

# Beside the head's margin, which is about 1 wider for a fact than for a remark.
_FIGURE, _NAME = 0.2, 0.1
_MAX_COUNTED = 2


def check_worthiness(sentence: str, factual: float) -> float:
    """The score is higher for what reads as a fact, and has figures and names that a source could bear out."""
    counts = (min(len(found), _MAX_COUNTED) for found in (figures.figures(sentence), words.sure_names(sentence)))
    return factual + sum(weight * count for weight, count in zip((_FIGURE, _NAME), counts, strict=True))

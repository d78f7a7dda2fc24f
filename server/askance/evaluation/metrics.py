"""The statistics of ranking and calibration, on plain values. One that its rows cannot define is NaN."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

BINS = 10
_DRAWS = 1000


@dataclass(frozen=True)
class Figure:
    """A statistic, its 95% interval, and how many rows it rests on."""

    value: float
    low: float
    high: float
    rows: int


def auroc(scores: ArrayLike, labels: ArrayLike) -> float:
    """Return the chance that a positive row outscores a negative one, with ties counting half."""
    positive, negative = _tallies(scores, labels)
    pairs = positive.sum() * negative.sum()
    return float((negative * (positive.cumsum() - positive / 2)).sum() / pairs) if pairs else math.nan


def average_precision(scores: ArrayLike, labels: ArrayLike) -> float:
    """Return the area under the precision-recall curve, taken in steps: a trapezoid would flatter tied scores."""
    positive, negative = _tallies(scores, labels)
    if not (positive.sum() and negative.sum()):
        return math.nan
    return float((positive * positive.cumsum() / (positive + negative).cumsum()).sum() / positive.sum())


def f1(calls: ArrayLike, labels: ArrayLike) -> float:
    """Return the harmonic mean of precision and recall for the positive rows."""
    called, positive = np.asarray(calls, bool), np.asarray(labels, bool)
    return float(2 * (called & positive).sum() / (called.sum() + positive.sum())) if positive.any() else math.nan


def macro_f1(calls: ArrayLike, labels: ArrayLike) -> float:
    """Return the mean of the F1 for positive rows and that for negative ones."""
    return (f1(calls, labels) + f1(np.logical_not(calls), np.logical_not(labels))) / 2


def balanced_accuracy(calls: ArrayLike, labels: ArrayLike) -> float:
    """The mean of the share of positive rows that are called, and the share of negative rows that are not."""
    called, positive = np.asarray(calls, bool), np.asarray(labels, bool)
    if positive.all() or not positive.any():
        return math.nan
    return float(called[positive].mean() + 1 - called[~positive].mean()) / 2


def roc_curve(scores: ArrayLike, labels: ArrayLike) -> tuple[list[float], list[float]]:
    """Return the shares of negative and of positive rows at or above each score."""
    positive, negative = _tallies(scores, labels)
    return [0, *negative.cumsum() / negative.sum()], [0, *positive.cumsum() / positive.sum()]


def reliability(chances: ArrayLike, labels: ArrayLike) -> list[tuple[float, float, int]]:
    """Return the mean chance, the share that is true and the number of rows in each tenth that has any."""
    given, true = np.asarray(chances, float), np.asarray(labels, bool)
    bins = np.minimum((given * BINS).astype(int), BINS - 1)
    return [(given[bins == at].mean(), true[bins == at].mean(), int((bins == at).sum())) for at in np.unique(bins)]


def calibration_error(chances: ArrayLike, labels: ArrayLike) -> float:
    """Return the mean gap between the chance given and the share that is true."""
    bins = reliability(chances, labels)
    rows = sum(count for _, _, count in bins)
    return float(sum(abs(given - true) * count for given, true, count in bins) / rows) if rows else math.nan


def bootstrap(statistic: Callable[..., float], groups: Sequence[int], *columns: ArrayLike) -> Figure | None:
    """Rows of one group, such as a passage's sentences, are drawn together, because they err together."""
    arrays = [np.asarray(column) for column in columns]
    value = statistic(*arrays) if groups else math.nan
    if math.isnan(value):
        return None
    _, group_of = np.unique(groups, return_inverse=True)
    count, random = group_of.max() + 1, np.random.default_rng(0)
    drawn = []
    for _ in range(_DRAWS):
        times = np.bincount(random.integers(count, size=count), minlength=count)
        rows = np.repeat(np.arange(len(groups)), times[group_of])
        drawn.append(statistic(*(array[rows] for array in arrays)))
    low, high = np.nanpercentile(drawn, [2.5, 97.5])
    return Figure(round(value, 4), round(float(low), 4), round(float(high), 4), len(groups))


def share(hits: Sequence[bool], groups: Sequence[int]) -> Figure | None:
    """With no hit, or no miss, every draw is alike, so the interval is the exact binomial one."""
    figure = bootstrap(lambda drawn: float(drawn.mean()), groups, hits)
    if figure is None or 0 < sum(hits) < len(hits):
        return figure
    edge = 0.025 ** (1 / len(hits))
    return Figure(1.0, round(edge, 4), 1.0, len(hits)) if all(hits) else Figure(0.0, 0.0, round(1 - edge, 4), len(hits))


def _tallies(scores: ArrayLike, labels: ArrayLike) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """Return how many positive and negative rows have each distinct score, highest first."""
    distinct, rank = np.unique(-np.asarray(scores, float), return_inverse=True)
    positive = np.asarray(labels, bool)
    return np.bincount(rank[positive], minlength=len(distinct)), np.bincount(rank[~positive], minlength=len(distinct))

"""Fitting the few numbers that turn scores into log-odds."""

import math
from collections import Counter
from collections.abc import Hashable, Sequence
from itertools import product

import numpy as np
from msgspec.structs import replace
from numpy.typing import ArrayLike, NDArray

from askance.check.calibration.features import Signals, lean
from askance.evaluation.summary import LOW
from askance.models.store.fits import InterrogationWeights

Vector = NDArray[np.float64]

_NEWTON_STEPS = 25
_REACHES = (0.0, 0.5, 1.0, 1.5, 2.0)
_SCALES = (0.4, 0.6, 0.8, 0.9, 1.0, 1.1, 1.2, 1.3, 1.4)
# At most this share of any kind's true claims may be expected to get a low rating.
_DOUBTED = 0.025
# Deep rows are slow to make, and so few: they move the standard weights only as far as they must.
_DEEP_RIDGE = 4.0


def balanced(kinds: Sequence[Hashable], labels: Sequence[bool]) -> Vector:
    """Row weights under which each kind of text is half true, so that no fit learns how common truth is in a set."""
    rows = list(zip(kinds, labels, strict=True))
    sizes, sides = Counter(kinds), Counter(rows)
    return np.array([sizes[kind] / (2 * sides[kind, label]) for kind, label in rows])


def logistic(
    features: ArrayLike, labels: Sequence[bool], balance: Vector, ridge: float = 1.0, prior: ArrayLike = 0.0
) -> list[float]:
    """Logistic regression with weighted rows, drawn towards the `prior` weights."""
    inputs, centre = np.array(features), np.asarray(prior, float)
    weights = np.zeros(inputs.shape[1])
    for _ in range(_NEWTON_STEPS):
        chances = _sigmoid(inputs @ weights)
        gradient = inputs.T @ (balance * (chances - np.array(labels))) + ridge * (weights - centre)
        curvature = (inputs.T * balance * chances * (1 - chances)) @ inputs + ridge * np.eye(len(weights))
        weights -= np.linalg.solve(curvature, gradient)
    return [round(float(weight), 3) for weight in weights]


def standard(scores: Sequence[Signals], labels: Sequence[bool], kinds: Sequence[Hashable]) -> InterrogationWeights:
    """Weigh the evidence on the claims that the model could know, then temper it to suit every kind of text at once.

    One regression over all rows would be right on average, and too sure on the kinds that the model knows least.
    """
    signals, balance = np.array([row.features(deep=False) for row in scores]), balanced(kinds, labels)
    evidence = logistic(signals, labels, balance * [row.generality for row in scores])
    said, true = np.column_stack([np.ones(len(scores)), signals @ evidence]), np.array(labels)
    members = [np.array([kind == other for other in kinds]) for kind in dict.fromkeys(kinds)]
    # What each row's chance would be if its kind of text were known.
    ideals = [_sigmoid(said[rows] @ logistic(said[rows], list(true[rows]), balance[rows], 2.0)) for rows in members]

    def fault(weights: InterrogationWeights) -> tuple[float, float]:
        chances = _sigmoid(np.array([lean(row, weights, deep=False) for row in scores]))
        doubted = gap = 0.0
        for rows, ideal in zip(members, ideals, strict=True):
            doubted = max(doubted, float(np.average(chances[rows] < LOW, weights=balance[rows] * ideal)))
            gap += math.sqrt(rows.sum()) * float(np.average(abs(chances[rows] - ideal), weights=balance[rows])) ** 2
        return max(doubted, _DOUBTED), gap

    return min(
        (InterrogationWeights(tuple(evidence), *tempering) for tempering in product(_REACHES, _SCALES, _SCALES)),
        key=fault,
    )


def deep(
    scores: Sequence[Signals], labels: Sequence[bool], kinds: Sequence[Hashable], shallow: InterrogationWeights
) -> InterrogationWeights:
    """Return the standard weights, refitted with the support of long responses as one more signal."""
    balance = balanced(kinds, labels) * [row.generality for row in scores]
    signals = [row.features(deep=True) for row in scores]
    return replace(shallow, evidence=tuple(logistic(signals, labels, balance, _DEEP_RIDGE, [*shallow.evidence, 0.0])))


def _sigmoid(values: Vector) -> Vector:
    return 0.5 + np.tanh(values / 2) / 2

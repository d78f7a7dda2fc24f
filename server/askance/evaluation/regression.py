"""Fitting the few numbers that turn scores into log-odds."""

import dataclasses
from collections import Counter
from collections.abc import Hashable, Sequence
from itertools import product

import numpy as np
from msgspec.structs import replace
from numpy.typing import ArrayLike, NDArray

from askance.check.calibration import features
from askance.check.calibration.features import Signals, lean
from askance.evaluation.summary import LOW
from askance.models.store.fits import InterrogationWeights

Vector = NDArray[np.float64]

_NEWTON_STEPS = 25
_REACHES = (0.0, 0.5, 1.0, 1.5, 2.0)
_SCALES = (0.4, 0.6, 0.8, 0.9, 1.0, 1.1, 1.2, 1.3, 1.4)
# At most this share of any kind's true claims may get a low rating.
_DOUBTED = 0.03
# Deep rows are slow to make, and so few: they move the standard weights only as far as they must.
_DEEP_RIDGE = 4.0
_SIGNS_RIDGE = 2.0
_MATCHES = (0.0, 0.5, 1.0, 1.5, 2.0, 2.5)


def balanced(kinds: Sequence[Hashable], labels: Sequence[bool]) -> Vector:
    """Row weights under which each kind of text is half true, so that no fit learns how common truth is in a set."""
    rows = list(zip(kinds, labels, strict=True))
    sizes, sides = Counter(kinds), Counter(rows)
    return np.array([sizes[kind] / (2 * sides[kind, label]) for kind, label in rows])


def logistic(
    signals: ArrayLike, labels: Sequence[float], balance: Vector, ridge: float = 1.0, prior: ArrayLike = 0.0
) -> list[float]:
    """Logistic regression with weighted rows, drawn towards the `prior` weights."""
    inputs, centre = np.array(signals), np.asarray(prior, float)
    weights = np.zeros(inputs.shape[1])
    for _ in range(_NEWTON_STEPS):
        chances = _sigmoid(inputs @ weights)
        gradient = inputs.T @ (balance * (chances - np.array(labels))) + ridge * (weights - centre)
        curvature = (inputs.T * balance * chances * (1 - chances)) @ inputs + ridge * np.eye(len(weights))
        weights -= np.linalg.solve(curvature, gradient)
    return [round(float(weight), 3) for weight in weights]


def generality(scores: Sequence[Signals], labels: Sequence[bool], kinds: Sequence[Hashable]) -> list[float]:
    """Weigh the signs of knowing by how well they foretell that the model's call is right."""
    signals, balance = np.array([row.features(deep=False) for row in scores]), balanced(kinds, labels)
    right = (signals @ logistic(signals, labels, balance) > 0) == np.array(labels)
    # Unless the rows say otherwise, the head for familiarity is taken at its word.
    return logistic([row.signs_of_knowing() for row in scores], list(right), balance, _SIGNS_RIDGE, [0, 0, 0, 0, 1])


def knowing(scores: Sequence[Signals], weights: Sequence[float]) -> list[Signals]:
    return [dataclasses.replace(row, generality=features.generality(row, weights)) for row in scores]


def standard(scores: Sequence[Signals], labels: Sequence[bool], kinds: Sequence[Hashable]) -> InterrogationWeights:
    """Weigh the evidence on the claims that the model could know, then temper it to suit every kind of text at once.

    One regression over all rows would be right on average, and too sure on the kinds that the model knows least.
    """
    signals, balance = np.array([row.features(deep=False) for row in scores]), balanced(kinds, labels)
    evidence = logistic(signals, labels, balance * [row.generality for row in scores])
    true, members = np.array(labels), [np.array([kind == other for other in kinds]) for kind in dict.fromkeys(kinds)]

    def fault(weights: InterrogationWeights) -> tuple[float, float]:
        odds = np.array([lean(row, weights, deep=False) for row in scores])
        doubted = max(float(np.mean(_sigmoid(odds[rows & true]) < LOW)) for rows in members)
        losses = balance * np.logaddexp(0, np.where(true, -odds, odds))
        return max(doubted, _DOUBTED), sum(float(losses[rows].mean()) for rows in members)

    tempered = (InterrogationWeights(tuple(evidence), *tempering) for tempering in product(_REACHES, _SCALES, _SCALES))
    best = min(tempered, key=fault)
    return min((replace(best, match=match) for match in _MATCHES), key=fault)


def deep(
    scores: Sequence[Signals], labels: Sequence[bool], kinds: Sequence[Hashable], shallow: InterrogationWeights
) -> InterrogationWeights:
    """Return the standard weights, refitted with the support of long responses as one more signal."""
    balance = balanced(kinds, labels) * [row.generality for row in scores]
    signals = [row.features(deep=True) for row in scores]
    return replace(shallow, evidence=tuple(logistic(signals, labels, balance, _DEEP_RIDGE, shallow.evidence)))


def _sigmoid(values: Vector) -> Vector:
    return 0.5 + np.tanh(values / 2) / 2

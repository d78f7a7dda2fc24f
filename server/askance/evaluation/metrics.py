"""The statistics of fitting and ranking, on plain values."""

from collections.abc import Sequence

import numpy as np

_RIDGE = 1.0
_NEWTON_STEPS = 25


def auroc(scores: Sequence[float], labels: Sequence[bool]) -> float:
    """The chance that a true row outscores a false one, with ties counting half."""
    values, true = np.array(scores), np.array(labels)
    return float((np.sign(values[true, None] - values[~true]).mean() + 1) / 2)


def fit_logistic(features: Sequence[Sequence[float]], labels: Sequence[bool]) -> list[float]:
    """Ridge logistic regression in which the true rows together weigh as much as the false ones."""
    inputs, true = np.array(features), np.array(labels)
    balance = 0.5 / np.where(true, true.mean(), 1 - true.mean())
    weights = np.zeros(inputs.shape[1])
    for _ in range(_NEWTON_STEPS):
        chances = 1 / (1 + np.exp(-inputs @ weights))
        gradient = inputs.T @ (balance * (chances - true)) + _RIDGE * weights
        curvature = (inputs.T * balance * chances * (1 - chances)) @ inputs + _RIDGE * np.eye(len(weights))
        weights -= np.linalg.solve(curvature, gradient)
    return [float(weight) for weight in weights]

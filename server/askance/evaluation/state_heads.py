"""Fitting a generator's two heads: whether a claim is true, and whether the model knows enough for that call."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np

from askance.check.calibration.features import Signals
from askance.check.uncertainty import formulas
from askance.evaluation import metrics, regression
from askance.evaluation.regression import Vector
from askance.models.protocols import PromptStates
from askance.models.store.fits import StateHeads

# For inputs whose mean square length is 1.
_RIDGES = (0.3, 1.0, 3.0, 10.0, 30.0)
# One call is noisy, so its target is drawn this far towards that of its kind of text.
_POOLING = 0.7


@dataclass(frozen=True)
class ShownClaim:
    kind: Hashable
    # None for a claim about an invented subject, which nobody can know.
    label: bool | None
    shown: PromptStates


@dataclass(frozen=True)
class StateFit:
    heads: StateHeads
    # The labelled claims, and each one's signals from fits that left it out.
    rows: Sequence[ShownClaim]
    unseen: Sequence[Signals]


class _Ridge:
    """Ridge regression in its dual form, since a state has more numbers than there are rows."""

    def __init__(self, states: Vector) -> None:
        self._mean, self._scale = states.mean(0), (states.std(0) + 1e-3) * np.sqrt(states.shape[1])
        self._inputs = (states - self._mean) / self._scale
        self._values, self._vectors = np.linalg.eigh(self._inputs @ self._inputs.T)

    def solve(self, targets: Vector, ridge: float) -> tuple[Vector, Vector]:
        """Return the weights with their bias, and each row's output from the fit that leaves out that row alone."""
        inverse = 1 / (self._values + ridge)
        dual = self._vectors @ (inverse * (self._vectors.T @ (targets - targets.mean())))
        weights = self._inputs.T @ dual / self._scale
        return np.append(weights, targets.mean() - weights @ self._mean), targets - dual / (self._vectors**2 @ inverse)


def fit(rows: Sequence[ShownClaim]) -> StateFit:
    """The layer and both ridges are chosen by leaving one row out."""
    known = np.array([row.label is not None for row in rows])
    labelled = [row for row in rows if row.label is not None]
    labels = [bool(row.label) for row in labelled]
    balance, signs = regression.balanced([row.kind for row in labelled], labels), np.where(labels, 1.0, -1.0)
    # Each kind's mean is taken out, so that the head does not learn which kind of text is more often true.
    targets = np.zeros(len(rows))
    targets[known] = signs * balance
    solvers = [
        _Ridge(np.array([row.shown.states[layer] for row in rows], float)) for layer in range(len(rows[0].shown.states))
    ]
    tried = {
        (layer, ridge): solvers[layer].solve(targets, ridge) for layer, ridge in product(range(len(solvers)), _RIDGES)
    }
    layer, ridge = max(tried, key=lambda choice: metrics.auroc(tried[choice][1][known], labels))
    truth, recalled = _as_log_odds(*tried[layer, ridge], np.array(labels, float), balance, known)
    # How far the call leant to the right side says more than whether it did. On an invented subject it is a guess.
    right = np.full(len(rows), 0.5)
    right[known] = 0.5 + np.tanh(signs * recalled[known]) / 2
    kinds = np.array([f"{row.kind} {row.label is None}" for row in rows])
    right += _POOLING * (np.array([right[kinds == kind].mean() for kind in kinds]) - right)
    knowing = min(
        (solvers[layer].solve(right, each) for each in _RIDGES), key=lambda its: np.square(its[1] - right).sum()
    )
    knows, familiar = _as_log_odds(*knowing, (signs * recalled[known] > 0).astype(float), balance, known)
    unseen = [
        Signals(
            row.shown.chances[0] / sum(row.shown.chances),
            formulas.sigmoid(recall),
            formulas.beyond_guessing(formulas.sigmoid(sure)),
        ).unprobed()
        for row, recall, sure in zip(labelled, recalled[known], familiar[known], strict=True)
    ]
    return StateFit(StateHeads(layer, np.array([truth, knows], "<f4").tobytes()), labelled, unseen)


def report(fitted: StateFit) -> Iterator[str]:
    for kind in dict.fromkeys(row.kind for row in fitted.rows):
        own = [(row.label, each) for row, each in zip(fitted.rows, fitted.unseen, strict=True) if row.kind == kind]
        labels = [bool(label) for label, _ in own]
        belief, recall, familiarity = (
            [getattr(each, name) for _, each in own] for name in ("belief", "recall", "familiarity")
        )
        yield (
            f"{kind}, {len(own)} rows: AUROC of belief {metrics.auroc(belief, labels):.3f}, "
            f"of recall {metrics.auroc(recall, labels):.3f}; mean familiarity {np.mean(familiarity):.2f}"
        )


def _as_log_odds(
    weights: Vector, unseen: Vector, labels: Vector, balance: Vector, known: np.typing.NDArray[np.bool_]
) -> tuple[Vector, Vector]:
    centre, spread = unseen.mean(), unseen.std()
    inputs = np.column_stack([np.ones(len(unseen)), (unseen - centre) / spread])
    bias, slope = regression.logistic(inputs[known], list(labels), balance)
    scaled = weights * slope / spread
    scaled[-1] += bias - centre * slope / spread
    return scaled, inputs @ [bias, slope]

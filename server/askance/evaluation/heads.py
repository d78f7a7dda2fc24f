"""Fitting a sentence's heads. Only its wording, `checkable` and `possibility` are read."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from askance.evaluation import metrics

Vector = NDArray[np.float64]
Kind = Literal["statements", "speech", "examples", "facts"]

_FOLDS = 10
# The share of the `possible` statements that may bring a question, those with a word that points outside included.
_NUISANCE = 0.135
# What the head for missing context chooses among, beside its layer: ridges, and weights for the rows of plain facts.
_RIDGES, _OF_FACTS = (300, 1000, 3000), (0.1, 0.3)
# The examples are few, and alone show everyday prose.
_OF_EXAMPLES = 2
# Under a half, because setting a fact aside is worse than checking an opinion.
_FACTUAL, _OBJECTIVE = 0.44, 0.42


@dataclass(frozen=True)
class HeadExample:
    text: str
    kind: Kind
    checkable: bool
    possibility: str | None
    # Whether a word of it surely points outside it.
    is_pointing: bool = False


@dataclass(frozen=True)
class Head:
    # The weights, and then the bias.
    numbers: Vector
    # Each row's output from a fit that left it out.
    unseen: Vector
    layer: int = -1

    def above(self, threshold: float) -> "Head":
        return Head(np.append(self.numbers[:-1], self.numbers[-1] - threshold), self.unseen - threshold, self.layer)

    def to_json(self) -> dict[str, Any]:
        return {
            "bias": round(float(self.numbers[-1]), 4),
            "weights": [round(float(weight), 5) for weight in self.numbers[:-1]],
            "layer": self.layer,
        }


def fit(rows: Sequence[HeadExample], vectors: NDArray[Any]) -> dict[str, Head]:
    """Debates count most opinions as no fact and some as one, so a second head learns opinions from the examples."""
    kinds, checkable = np.array([row.kind for row in rows]), np.array([row.checkable for row in rows])
    speech, examples = kinds == "speech", kinds == "examples"
    opinion_weights = np.where(speech, 0.3 * checkable, np.where(examples, 3, 1))
    return {
        "factual": _ridge(vectors, checkable, np.where(examples, 4, 1), 2000).above(_FACTUAL),
        "objective": _ridge(vectors, checkable, opinion_weights, 1000).above(_OBJECTIVE),
    }


def report(rows: Sequence[HeadExample], heads: dict[str, Head]) -> Iterator[str]:
    """Cross-validated figures for whole lines."""
    kinds, checkable = np.array([row.kind for row in rows]), np.array([row.checkable for row in rows])
    kept, examples = np.minimum(heads["factual"].unseen, heads["objective"].unseen) > 0, kinds == "examples"
    yield f"facts, set aside: {_share(~kept, kinds == 'facts')}"
    yield f"speech, F1 for factual sentences: {metrics.f1(kept[kinds == 'speech'], checkable[kinds == 'speech']):.3f}"
    facts, others = (_share(~kept, examples & each) for each in (checkable, ~checkable))
    yield f"examples, set aside: facts {facts}, others {others}"


def fit_context(rows: Sequence[HeadExample], layers: NDArray[Any]) -> Head:
    """Choose the layer, the ridge, the rows' weights and the threshold by cross-validation on these rows alone."""
    kinds, possibility = np.array([row.kind for row in rows]), np.array([row.possibility or "" for row in rows])
    pointing, impossible = np.array([row.is_pointing for row in rows]), possibility == "impossible"
    decided = np.isin(possibility, ("possible", "impossible"))
    weights = decided * np.where(kinds == "examples", _OF_EXAMPLES, 1)
    judged = (kinds == "statements") & decided

    def scores(head: Head) -> Vector:
        return np.where(pointing, head.unseen.max(), head.unseen)

    heads = (
        replace(
            _ridge(layers[:, layer], impossible, np.where(kinds == "facts", weight * ~pointing, weights), ridge, 5),
            layer=layer,
        )
        for layer, ridge, weight in product(range(layers.shape[1]), _RIDGES, _OF_FACTS)
    )
    best = max(heads, key=lambda head: metrics.auroc(scores(head)[judged], impossible[judged]))
    return best.above(float(np.quantile(scores(best)[judged & ~impossible], 1 - _NUISANCE)))


def report_context(rows: Sequence[HeadExample], layers: NDArray[Any]) -> Iterator[str]:
    """Each fifth of the rows is judged by a head for which every choice was made on the others."""
    kinds, possibility = np.array([row.kind for row in rows]), np.array([row.possibility or "" for row in rows])
    pointing = np.array([row.is_pointing for row in rows])
    asked, folds = pointing.copy(), np.random.default_rng(0).permutation(len(rows)) % 5
    for fold in range(5):
        head = fit_context([row for row, own in zip(rows, folds, strict=True) if own != fold], layers[folds != fold])
        asked[folds == fold] |= layers[folds == fold, head.layer] @ head.numbers[:-1] + head.numbers[-1] > 0
    for name, hits in (("pointing words alone", pointing), ("with the head", asked)):
        among = {each: (kinds == "statements") & (possibility == each) for each in ("impossible", "hard", "possible")}
        shares = (f"{each} {_share(hits, own)}" for each, own in (among | {"facts": kinds == "facts"}).items())
        yield f"a question, {name}: {', '.join(shares)}"


def _share(hits: NDArray[np.bool_], among: NDArray[np.bool_]) -> str:
    return f"{hits[among].mean():.1%} of {among.sum()}" if among.any() else "no rows"


def _ridge(
    vectors: NDArray[Any], targets: NDArray[Any], weights: NDArray[Any], ridge: float, count: int = _FOLDS
) -> Head:
    """Weighted least squares on standardised inputs, with the standardising folded into the result."""
    used = weights > 0
    mean, spread = vectors[used].mean(0, dtype=float), vectors[used].std(0, dtype=float) + 1e-3
    inputs = np.column_stack([(vectors - mean) / spread, np.ones(len(vectors))])
    folds = [np.arange(len(vectors)) % count == fold for fold in range(count)]
    grams = [(inputs[fold & used].T * weights[fold & used]) @ inputs[fold & used] for fold in folds]
    moments = [inputs[fold].T @ (weights * targets)[fold] for fold in folds]
    gram, moment = sum(grams) + np.diag([ridge] * len(mean) + [0]), sum(moments)
    unseen = np.zeros(len(vectors))
    for fold, own_gram, own_moment in zip(folds, grams, moments, strict=True):
        unseen[fold] = inputs[fold] @ np.linalg.solve(gram - own_gram, moment - own_moment)
    *solved, bias = np.linalg.solve(gram, moment)
    return Head(np.append(solved / spread, bias - solved @ (mean / spread)), unseen)

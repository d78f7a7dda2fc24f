"""Fitting the heads of `check.selection.heads`. Only a sentence's wording, `checkable` and `possibility` are read."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from askance.check.context.pointers import pointers
from askance.evaluation import metrics

Vector = NDArray[np.float64]
Kind = Literal["statements", "speech", "examples", "facts"]

_FOLDS = 10
# The share of the `possible` statements that may bring a question, word rules included.
_NUISANCE = 0.135
# Under a half, because setting a fact aside is worse than checking an opinion.
_FACTUAL, _OBJECTIVE = 0.44, 0.42


@dataclass(frozen=True)
class HeadExample:
    text: str
    kind: Kind
    checkable: bool
    possibility: str | None


@dataclass(frozen=True)
class Head:
    # The weights, and then the bias.
    numbers: Vector
    # Each row's output from a fit that left it out.
    unseen: Vector

    def above(self, threshold: float) -> "Head":
        return Head(np.append(self.numbers[:-1], self.numbers[-1] - threshold), self.unseen - threshold)

    def to_json(self) -> dict[str, Any]:
        return {
            "bias": round(float(self.numbers[-1]), 4),
            "weights": [round(float(weight), 5) for weight in self.numbers[:-1]],
        }


def fit(rows: Sequence[HeadExample], vectors: NDArray[Any]) -> dict[str, Head]:
    """Debates count most opinions as no fact and some as one, so a second head learns opinions from the examples."""
    kinds, checkable = np.array([row.kind for row in rows]), np.array([row.checkable for row in rows])
    possibility = np.array([row.possibility or "" for row in rows])
    speech, examples, facts = kinds == "speech", kinds == "examples", kinds == "facts"
    pointing = _pointing(rows)
    context_weights = np.where(facts, 0.3 * ~pointing, np.isin(possibility, ("possible", "impossible")))
    lacking = _ridge(vectors, possibility == "impossible", context_weights, 1000)
    possible = (kinds == "statements") & (possibility == "possible")
    threshold = np.quantile(np.where(pointing, lacking.unseen.max(), lacking.unseen)[possible], 1 - _NUISANCE)
    opinion_weights = np.where(speech, 0.3 * checkable, np.where(examples, 3, 1))
    return {
        "factual": _ridge(vectors, checkable, np.where(examples, 4, 1), 2000).above(_FACTUAL),
        "objective": _ridge(vectors, checkable, opinion_weights, 1000).above(_OBJECTIVE),
        "lacking": lacking.above(float(threshold)),
    }


def report(rows: Sequence[HeadExample], heads: dict[str, Head]) -> Iterator[str]:
    """Cross-validated figures for whole lines, from the heads and the words that point outside a sentence."""
    kinds, checkable = np.array([row.kind for row in rows]), np.array([row.checkable for row in rows])
    possibility = np.array([row.possibility or "" for row in rows])
    kept = np.minimum(heads["factual"].unseen, heads["objective"].unseen) > 0
    asked = kept & (_pointing(rows) | (heads["lacking"].unseen > 0))

    def share(hits: NDArray[np.bool_], among: NDArray[np.bool_]) -> str:
        return f"{hits[among].mean():.1%} of {among.sum()}" if among.any() else "no rows"

    for kind in ("statements", "examples"):
        shares = (
            f"{name} {share(asked, (kinds == kind) & (possibility == name))}"
            for name in ("impossible", "hard", "possible")
        )
        yield f"{kind}, a question: {', '.join(shares)}"
    yield f"facts, a question or set aside: {share(asked | ~kept, kinds == 'facts')}"
    yield f"speech, F1 for factual sentences: {metrics.f1(kept[kinds == 'speech'], checkable[kinds == 'speech']):.3f}"
    examples = kinds == "examples"
    facts, others = share(~kept, examples & checkable), share(~kept, examples & ~checkable)
    yield f"examples, set aside: facts {facts}, others {others}"


def _pointing(rows: Sequence[HeadExample]) -> NDArray[np.bool_]:
    return np.array([bool(pointers(row.text)) for row in rows])


def _ridge(vectors: NDArray[Any], targets: NDArray[Any], weights: NDArray[Any], ridge: float) -> Head:
    """Weighted least squares on standardised inputs, with the standardising folded into the result."""
    used = weights > 0
    mean, spread = vectors[used].mean(0, dtype=float), vectors[used].std(0, dtype=float) + 1e-3
    inputs = np.column_stack([(vectors - mean) / spread, np.ones(len(vectors))])
    folds = [np.arange(len(vectors)) % _FOLDS == fold for fold in range(_FOLDS)]
    grams = [(inputs[fold & used].T * weights[fold & used]) @ inputs[fold & used] for fold in folds]
    moments = [inputs[fold].T @ (weights * targets)[fold] for fold in folds]
    gram, moment = sum(grams) + np.diag([ridge] * len(mean) + [0]), sum(moments)
    unseen = np.zeros(len(vectors))
    for fold, own_gram, own_moment in zip(folds, grams, moments, strict=True):
        unseen[fold] = inputs[fold] @ np.linalg.solve(gram - own_gram, moment - own_moment)
    *solved, bias = np.linalg.solve(gram, moment)
    return Head(np.append(solved / spread, bias - solved @ (mean / spread)), unseen)

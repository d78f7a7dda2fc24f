"""Fitting the verifier's two heads, its decision and its two cuts, and counting what each guard is worth."""

import zlib
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from askance.check.verification import finding, reading, stance
from askance.check.verification.reading import Exhibit, Reading
from askance.evaluation import metrics, regression
from askance.evaluation.calibrate import chance_true
from askance.evaluation.examples import Example
from askance.models.protocols import TokenStates
from askance.models.store.fits import Decision, LinearHead, WordHead
from askance.text import words

Vector = NDArray[np.float64]

_FOLDS = 5
_WORD_RIDGE, _CLAIM_RIDGE, _DECISION_RIDGE = 300.0, 20_000.0, 5.0
# The lexical inputs are few and sound, so they are scaled up to be held back less.
_LEXICAL_SCALE = 10.0
_NEWTON_STEPS = 7
# The cuts are the lowest at which the kinds of text have at most these shares of wrong marks on average, out of fold.
_WRONG_GREEN, _WRONG_RED = 0.055, 0.015
_CUTS = np.arange(0.6, 0.99, 0.01)


@dataclass(frozen=True)
class HeldOut:
    """An example as a fit that left out its document reads it, with the objections to each stance that it nears."""

    example: Example
    reading: Reading
    against_support: tuple[str, ...] | None
    against_contradiction: tuple[str, ...] | None


def fit(examples: Sequence[Example]) -> tuple[Decision, list[HeldOut]]:
    """The decision is fitted on what heads make of documents that they did not see, as it will meet them in use."""
    rows = [(each, each.case, each.states) for each in examples if each.case and each.states]
    read, folds = [row[0] for row in rows], np.array([zlib.crc32(row[0].group.encode()) % _FOLDS for row in rows])
    head, *heads = _word_heads(rows, folds)
    doubts, attended = [], []
    for (_, case, tokens), fold in zip(rows, folds, strict=True):
        states = case.tokens_of_words(tokens.offsets) @ tokens.states.astype(float)
        doubts.append(reading.word_doubts(case, states @ heads[fold].states, heads[fold]))
        attended.append(reading.attention(doubts[-1]) @ states)
    whole, *parts = (_claim_head(np.array(attended), read, folds != fold) for fold in range(-1, _FOLDS))
    signals = np.array(
        [
            reading.features(case, tokens.judgement, its, state @ parts[fold].weights + parts[fold].bias)
            for (_, case, tokens), its, state, fold in zip(rows, doubts, attended, folds, strict=True)
        ]
    )

    def decision(used: NDArray[np.bool_]) -> Decision:
        labels = ([each.backed for each in read], [each.refuted for each in read])
        support, refutation = (_weights(signals, read, each, used) for each in labels)
        return Decision(head, whole, support, refutation, supports=1.0, contradicts=1.0, unread=0.0)

    unseen = [decision(folds != fold) for fold in range(_FOLDS)]
    trials = [
        trial(example, reading.decided(case, its_doubts, its_signals, unseen[fold]))
        for (example, case, _), its_doubts, its_signals, fold in zip(rows, doubts, signals, folds, strict=True)
    ]
    unread = [bool(each.backed) for each in examples if not each.case]
    cuts = {
        "supports": _cut(trials, examples, green=True),
        "contradicts": _cut(trials, examples, green=False),
        "unread": round((sum(unread) + 1) / (len(unread) + 2), 3),
    }
    return replace(decision(folds >= 0), **cuts), trials


def trial(example: Example, read: Reading) -> HeldOut:
    heard = [
        finding.in_context(testify(read, example.run), read, example.claim, example.run).objections
        if chance >= _CUTS[0]
        else None
        for testify, chance in ((stance.supporting, read.support), (stance.contradicting, read.refutation))
    ]
    return HeldOut(example, read, *heard)


def chances(decision: Decision, trials: Sequence[HeldOut]) -> dict[str, float]:
    """Return how often a claim with each verdict holds, which a reader's own calibration is set against."""
    known = [each for each in trials if each.example.backed or each.example.refuted]
    holds = [bool(each.example.backed) for each in known]
    return {
        verdict: chance_true([_mark(each, decision) == colour for each in known], holds)
        for verdict, colour in (("supported", "green"), ("contradicted", "red"))
    }


def report(decision: Decision, trials: Sequence[HeldOut]) -> Iterator[str]:
    """Give cross-validated figures for each kind of text, beside the plainest baseline, which is entailment alone."""
    yield f"Supports at {decision.supports}, and contradicts at {decision.contradicts}."
    for kind in dict.fromkeys(each.example.kind for each in trials):
        its = [each for each in trials if each.example.kind == kind and each.example.backed is not None]
        backed = [bool(each.example.backed) for each in its]
        plain = [each.example.states.judgement.entails for each in its if each.example.states]
        ranks = (metrics.auroc(scores, backed) for scores in ([each.reading.support for each in its], plain))
        marks = Counter((each.example.backed, _mark(each, decision)) for each in its)
        worst = [(max(each.reading.words, key=lambda word: word.doubt), each.example.wrong) for each in its]
        found = [words.stem(word.text) in wrong for word, wrong in worst if wrong]
        shares = (
            f"{name} {marks[side, 'green']} green and {marks[side, 'red']} red of {backed.count(side)}"
            for name, side in (("backed", True), ("others", False))
        )
        yield (
            f"{kind}: AUROC {next(ranks):.3f}, entailment alone {next(ranks):.3f}; {'; '.join(shares)}; "
            f"the worst word is a wrong one in {sum(found)} of {len(found)}"
        )


def ablation(decision: Decision, trials: Sequence[HeldOut]) -> Iterator[str]:
    """For each guard, count the wrong marks and the right ones that it alone stops."""
    counts: dict[tuple[str, str], Counter[bool]] = {}
    for each in trials:
        for colour, chance, cut, objections, right in (
            ("green", each.reading.support, decision.supports, each.against_support, each.example.backed),
            ("red", each.reading.refutation, decision.contradicts, each.against_contradiction, each.example.refuted),
        ):
            if chance >= cut and objections and len(objections) == 1 and right is not None:
                counts.setdefault((colour, objections[0]), Counter())[right] += 1
    for (colour, name), stopped in sorted(counts.items()):
        yield f"{colour}, {name}: stops {stopped[False]} wrong and {stopped[True]} right"


def _mark(each: HeldOut, decision: Decision) -> str | None:
    if each.reading.support >= decision.supports:
        return "green" if each.against_support == () else None
    return "red" if each.reading.refutation >= decision.contradicts and each.against_contradiction == () else None


def _cut(trials: Sequence[HeldOut], examples: Sequence[Example], *, green: bool) -> float:
    """A text is wrongly green if all its claims are and one is not backed, and wrongly red if a backed claim is."""
    chances = {
        id(each.example): each.reading.support if green else each.reading.refutation
        for each in trials
        if (each.against_support if green else each.against_contradiction) == ()
    }
    texts: dict[str, list[float]] = {}
    for _, claims in groupby(examples, key=lambda each: id(each.run)):
        text = list(claims)
        if all(each.backed for each in text) != green:
            marked = (min if green else max)(chances.get(id(each), 0.0) for each in text)
            texts.setdefault(text[0].kind, []).append(marked)
    for cut in _CUTS:
        shares = [np.mean(np.array(its) >= cut) for its in texts.values()]
        if np.mean(shares) <= (_WRONG_GREEN if green else _WRONG_RED):
            break
    return round(float(cut), 2)


def _weights(
    signals: Vector, examples: Sequence[Example], labels: Sequence[bool | None], used: NDArray[np.bool_]
) -> tuple[float, ...]:
    rows = [at for at, label in enumerate(labels) if label is not None and used[at]]
    sides = [bool(labels[at]) for at in rows]
    balance = regression.balanced([examples[at].kind for at in rows], sides)
    return tuple(regression.logistic(signals[rows], sides, balance, _DECISION_RIDGE))


def _claim_head(states: Vector, examples: Sequence[Example], used: NDArray[np.bool_]) -> LinearHead:
    """Ridge regression, with the standardising folded in."""
    rows = [at for at, each in enumerate(examples) if each.backed is not None and used[at]]
    mean, spread = states[rows].mean(0), states[rows].std(0) + 1e-3
    inputs, sides = (states[rows] - mean) / spread, np.array([1.0 if examples[at].backed else -1.0 for at in rows])
    weights = np.linalg.solve(inputs.T @ inputs + _CLAIM_RIDGE * np.eye(len(mean)), inputs.T @ sides) / spread
    return LinearHead(round(float(sides.mean() - weights @ mean), 4), tuple(np.round(weights, 6).tolist()))


def _word_heads(rows: Sequence[tuple[Example, Exhibit, TokenStates]], folds: NDArray[np.int64]) -> list[WordHead]:
    """Fit one head on all rows, and then one without each fold. The standardising is folded into each."""
    states, lexical, labels, word_folds = [], [], [], []
    distinct = {(case.premise.text, case.claim): at for at, (_, case, _) in enumerate(rows)}
    for at in distinct.values():
        example, case, tokens = rows[at]
        if example.wrong is not None:
            states.append(case.tokens_of_words(tokens.offsets) @ tokens.states.astype(float))
            lexical += case.lexical
            labels += [words.stem(case.claim[start:end]) in example.wrong for start, end in case.places]
            word_folds += [folds[at]] * len(case.places)
    stacked = np.concatenate(states)
    mean, spread = stacked.mean(0), stacked.std(0) + 1e-3
    inputs = np.column_stack([(stacked - mean) / spread, _LEXICAL_SCALE * np.array(lexical, float)]).astype(np.float32)
    wrong, heads, start = np.array(labels), [], np.zeros(inputs.shape[1])
    for fold in range(-1, _FOLDS):
        used = np.array(word_folds) != fold
        weights = _newton(inputs[used], wrong[used], start, _NEWTON_STEPS if fold < 0 else _NEWTON_STEPS // 2)
        start = weights if fold < 0 else start
        of_states, of_lexical = weights[: len(mean)] / spread, weights[len(mean) :] * _LEXICAL_SCALE
        of_lexical[0] -= of_states @ mean
        heads.append(WordHead(tuple(np.round(of_states, 5).tolist()), tuple(np.round(of_lexical, 4).tolist())))
    return heads


def _newton(inputs: NDArray[np.float32], labels: NDArray[np.bool_], start: Vector, steps: int) -> Vector:
    """Logistic regression in 32 bits and from a warm start, since it has a thousand inputs."""
    weights = start.copy()
    for _ in range(steps):
        chances = 0.5 + np.tanh(inputs @ weights.astype(np.float32) / 2) / 2
        scaled = inputs * np.sqrt(chances * (1 - chances))[:, None]
        curvature = scaled.T @ scaled + _WORD_RIDGE * np.eye(len(weights))
        weights -= np.linalg.solve(curvature, inputs.T @ (chances - labels) + _WORD_RIDGE * weights)
    return weights

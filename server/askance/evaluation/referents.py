"""Judging what a check took a labelled pronoun to mean, and fitting the weights with which it chooses."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from askance.check.context import candidates, referents
from askance.check.context.pointers import pointers
from askance.check.run import Run
from askance.claims import Claim
from askance.documents import sentences
from askance.evaluation.labelled import LabelledLine, Pronoun
from askance.models.protocols import Models
from askance.text.words import WORD

# "asked" is a gap that was left for the reader, and "untouched" a pronoun in which no gap was seen.
Resolution = Literal["right", "wrong", "asked", "untouched"]

_READ, _FOLDS = 5, 5
_STEPS, _RATE, _RIDGE = 600, 0.4, 1.0


@dataclass(frozen=True)
class Readings:
    """The candidates for one pronoun: the verifier's log-odds and the other signals of each, and which are right."""

    signals: NDArray[np.float64]
    right: NDArray[np.bool_]


def readings(line: LabelledLine, models: Models) -> Readings | None:
    """Return None where no pronoun or no candidate is seen."""
    run, claims, pronoun = Run(line.request, models), sentences.read(line.request), line.pronoun
    claim = next((each for each in reversed(claims) if pronoun and each.start <= pronoun.offset), None)
    if not (pronoun and claim):
        return None
    setting = referents.Setting(run.analysis(claim.text), run.page.lines(claim, claims[: claim.sentence - 1]), ())
    before = len(re.findall(rf"\b{pronoun.word}\b", line.request.text[claim.start : pronoun.offset]))
    alike = [each for each in pointers(setting.own) if each.words == pronoun.word][before:]
    found = candidates.gather(alike[0], setting.own, setting.lines, (), run)[:_READ] if alike else []
    if not found:
        return None
    judged = run.compare(*referents.hypotheses(alike[0], setting, found))
    signals = [
        [referents.log_odds(judgement.entails), *candidates.signals(each)]
        for each, judgement in zip(found, judged, strict=True)
    ]
    return Readings(np.array(signals), np.array([_is_right(each.name, pronoun) for each in found]))


def fit(found: Sequence[Readings | None]) -> list[float]:
    """Conditional logistic regression, on the pronouns that have a right candidate and another."""
    rows = [each for each in found if each and each.right.any() and not each.right.all()]
    weights = np.zeros(rows[0].signals.shape[1])
    for _ in range(_STEPS):
        gradient = _RIDGE * weights
        for row in rows:
            chances = _chances(row, weights)
            gradient += (chances - chances * row.right / chances[row.right].sum()) @ row.signals
        weights -= _RATE * gradient / len(rows)
    return [round(float(each), 3) for each in weights]


def report(found: Sequence[Readings | None]) -> Iterator[str]:
    """Cross-validated shares, beside those of the plainest baselines."""
    fitted = [np.array(fit([each for at, each in enumerate(found) if at % _FOLDS != fold])) for fold in range(_FOLDS)]
    alone = np.eye(len(fitted[0]))[0]
    seen = [(at, each) for at, each in enumerate(found) if each]
    yield f"the right name is a candidate for {sum(each.right.any() for _, each in seen) / len(found):.0%}"
    yield f"the nearest name: right {sum(each.right[0] for _, each in seen) / len(found):.0%}, and never unsure"
    for name, weights in (("the verifier alone", [alone] * _FOLDS), ("fitted", fitted)):
        chosen = [
            (chances.max(), each.right[chances.argmax()])
            for at, each in seen
            for chances in [_chances(each, weights[at % _FOLDS])]
        ]
        for least in (0.6, 0.7, 0.75, 0.8, 0.85, 0.9):
            right, wrong = (
                sum(chance >= least and is_right == side for chance, is_right in chosen) for side in (True, False)
            )
            yield f"{name}, from {least}: right {right / len(found):.0%}, wrong {wrong / len(found):.1%}"


def _chances(row: Readings, weights: NDArray[np.float64]) -> NDArray[np.float64]:
    odds: NDArray[np.float64] = np.exp(row.signals @ weights)
    return odds / float(odds.sum())


def _is_right(name: str, pronoun: Pronoun) -> bool:
    return _likeness(name, pronoun.meant) > _likeness(name, pronoun.not_meant)


def resolution(pronoun: Pronoun, text: str, claims: Sequence[Claim]) -> Resolution:
    """A gap counts into its sentence with the footnotes and line breaks gone, so it is found as the same nth word."""
    word = re.compile(rf"\b{re.escape(pronoun.word)}\b")
    starts = {claim.sentence: claim for claim in reversed(claims)}
    claim = max(
        (each for each in starts.values() if each.start <= pronoun.offset), key=lambda each: each.start, default=None
    )
    if claim is None:
        return "untouched"
    before = len(word.findall(text, claim.start, pronoun.offset))
    for gap in claim.gaps:
        if gap.words == pronoun.word and len(word.findall(claim.original or "", 0, gap.offset)) == before:
            if not gap.meant:
                return "asked"
            return "right" if _is_right(gap.meant, pronoun) else "wrong"
    return "untouched"


def _likeness(one: str, other: str) -> int:
    """Return 2 for the same name, 1 where one is a shorter form of the other, and 0 otherwise."""
    ours, theirs = ({word.casefold() for word in WORD.findall(name)} for name in (one, other))
    return (ours <= theirs) + (theirs <= ours) if ours and theirs else 0

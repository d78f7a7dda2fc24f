"""`askance evaluate --fit`: calibrating the chosen models on the reader's own labelled lines."""

from collections.abc import Iterator, Sequence

import msgspec

from askance.check.calibration.features import Signals
from askance.errors import BadInput
from askance.evaluation import regression
from askance.evaluation.summary import Row
from askance.models.protocols import Models
from askance.models.store import fits

# Of true rows, and of false ones. Fewer would fit noise.
MIN_ROWS = 10


def fit(rows: Sequence[Row], models: Models) -> list[str]:
    """Fit and keep whatever these rows allow, and say what that was."""
    done = [*_generator(rows, models), *_entailment(rows, models)]
    if not done:
        raise BadInput(
            f"Nothing was fitted. The odd lines need at least {MIN_ROWS} true and {MIN_ROWS} false claims that the "
            "model was questioned on, or as many that a source gave a verdict on."
        )
    return done


def chance_true(marked: Sequence[bool], labels: Sequence[bool]) -> float:
    """Take true and false claims as equally common, and add one of each so that no chance is 0 or 1."""
    given = {
        side: [mark for mark, label in zip(marked, labels, strict=True) if label == side] for side in (True, False)
    }
    true, false = ((sum(given[side]) + 1) / max(len(given[side]), 1) for side in (True, False))
    return round(true / (true + false), 3)


def signals(row: Row) -> Signals:
    return msgspec.convert(row.claim.scores, Signals)


def is_fit_for_lean(row: Row) -> bool:
    """It has more than a first rating from the heads, and is on a matter from before the model's cut-off."""
    return bool(row.claim.scores.get("generality") and (row.claim.probed or "recall" not in row.claim.scores))


def _generator(rows: Sequence[Row], models: Models) -> Iterator[str]:
    model = models.chosen["generator"]
    probed = list(filter(is_fit_for_lean, rows))
    if _suffice(probed):
        columns = [signals(row) for row in probed], [row.label for row in probed], [0] * len(probed)
        weights = {"standard": regression.standard(*columns)}
        if all(each.familiarity for each in columns[0]):
            weights["first"] = regression.standard([each.unprobed() for each in columns[0]], *columns[1:])
        if all(row.claim.probed == "deep" for row in probed):
            weights["deep"] = regression.deep(*columns, weights["standard"])
        file = fits.save_own(model, weights)
        yield f"Fitted {model.name} on {len(probed)} claims, in {file}."


def _entailment(rows: Sequence[Row], models: Models) -> Iterator[str]:
    model, verdicts = models.chosen["entailment"], ("supported", "contradicted")
    sourced = [row for row in rows if row.in_library]
    if _suffice([row for row in sourced if row.claim.verdict in verdicts]):
        given, labels = [row.claim.verdict for row in sourced], [row.label for row in sourced]
        chances = {verdict: chance_true([each == verdict for each in given], labels) for verdict in verdicts}
        file = fits.save_own(model, chances)
        yield f"Fitted {model.name} on {len(sourced)} claims, in {file}."


def _suffice(rows: Sequence[Row]) -> bool:
    return all(sum(row.label == label for row in rows) >= MIN_ROWS for label in (True, False))

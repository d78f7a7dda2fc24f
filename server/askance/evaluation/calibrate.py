"""`askance evaluate --fit`: calibrating the chosen models on the reader's own labelled lines."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict

from askance.check import calibration, rating
from askance.errors import BadInput
from askance.evaluation import regression
from askance.evaluation.summary import Row
from askance.models.loaded import Models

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


def chance_true(rows: Sequence[Row], verdict: str) -> float:
    """As if true and false claims were equally common, with one of each added so that no chance is 0 or 1."""
    given = {label: [row.claim.verdict == verdict for row in rows if row.label == label] for label in (True, False)}
    true, false = ((sum(given[label]) + 1) / len(given[label]) for label in (True, False))
    return round(true / (true + false), 3)


def _generator(rows: Sequence[Row], models: Models) -> Iterator[str]:
    model = models.chosen["generator"]
    heard = [row for row in rows if "belief" in row.claim.scores and row.claim.scores["generality"]]
    if _suffice(heard):
        scores, labels, kinds = [row.claim.scores for row in heard], [row.label for row in heard], [0] * len(heard)
        shallow = [{name: score for name, score in each.items() if name != "U_S"} for each in scores]
        weights: dict[str, rating.Weights] = {"standard": regression.standard(shallow, labels, kinds)}
        if all("U_S" in each for each in scores):
            weights["deep"] = regression.deep(scores, labels, kinds, weights["standard"])
        file = calibration.save(model, {depth: asdict(each) for depth, each in weights.items()})
        yield f"Fitted {model.name} on {len(heard)} claims, in {file}."


def _entailment(rows: Sequence[Row], models: Models) -> Iterator[str]:
    model, verdicts = models.chosen["entailment"], ("supported", "contradicted")
    sourced = [row for row in rows if row.in_library]
    if _suffice([row for row in sourced if row.claim.verdict in verdicts]):
        file = calibration.save(model, {verdict: chance_true(sourced, verdict) for verdict in verdicts})
        yield f"Fitted {model.name} on {len(sourced)} claims, in {file}."


def _suffice(rows: Sequence[Row]) -> bool:
    return all(sum(row.label == label for row in rows) >= MIN_ROWS for label in (True, False))

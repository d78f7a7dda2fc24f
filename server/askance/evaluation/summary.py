"""From outcomes to figures, each with its interval, and to the worst mistakes."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass, fields, replace
from typing import Any

from askance.check.uncertainty.scores import IuqScores
from askance.claims import Claim, Evidence
from askance.evaluation import metrics
from askance.evaluation.labelled import POSSIBILITIES
from askance.evaluation.metrics import Figure
from askance.evaluation.outcomes import Outcome
from askance.evaluation.strategies import Result
from askance.presentation.marks import LEAN, headline, mark

LOW, HIGH = 0.2, 0.8
TITLES = {
    "rated": "Given a p_true",
    "auroc": "AUROC of p_true",
    "auc_pr": "AUC-PR of p_true, for false claims",
    "calibration_error": "Calibration error",
    "true_rated_low": f"True claims with p_true under {LOW}",
    "false_rated_high": f"False claims with p_true over {HIGH}",
    "unknown": "Shown as “does not know”",
    "true_leaning_true": "True claims that lean true",
    "true_doubted": "True claims that are doubted",
    "uncertainty_auroc": "AUROC of uncertainty",
    "uncertainty_auc_pr": "AUC-PR of uncertainty, for false claims",
    "coverage": "Coverage: given a verdict by sources",
    "precision": "Precision: verdicts that are right",
    "true_marked_red": "True marked red",
    "false_marked_green": "False marked green",
    "verdict_without_source": "Any verdict where the source was left out",
    "backed_confirmed": "Backed texts that are confirmed",
    "unbacked_marked_green": "Other texts marked green",
    "backed_marked_red": "Backed texts marked red",
    "unbacked_marked_red": "Other texts marked red",
    "balanced_accuracy": "Balanced accuracy, green against not green",
    "support_auroc": "AUROC of support",
    "backed_set_aside": "Backed texts set aside as not checkable",
    "edit_located": "Planted errors with a span on an edited word",
    "assumed_right": "Pronouns assumed rightly",
    "assumed_wrong": "Pronouns assumed wrongly",
    "assumption_asked": "Pronouns left to a question",
    "quotes_verbatim": "Quotes found verbatim in their file",
    "fact_check_first": "The right fact-check ranked first",
    "asked": "Left waiting for context",
    "set_aside": "Set aside as not checkable",
    "failed": "Failed",
    **{f"asked_{name}": f"A question on statements marked {name}" for name in POSSIBILITIES},
    "factual_f1": "F1 for sentences that state a fact",
    "claims_entailed": "Our claims that their text entails",
    "facts_covered": "Listed facts that our claims entail",
}
_DOUBTS = (*(each.name for each in fields(IuqScores)), "inherited", "carried", "novelty", "clash")
_MISTAKES = 20


@dataclass(frozen=True)
class Row:
    # The number of the line, which its other rows share.
    group: int
    id: Any
    claim: Claim
    label: bool
    # False where the set left its source out.
    in_library: bool = True
    # Whether the label says that the line's own sources bear it out, rather than that it is true.
    is_backing: bool = False


@dataclass(frozen=True)
class Summary:
    rows: Sequence[Row]
    counts: dict[str, int]
    figures: dict[str, Figure | None]
    # For each score: its AUROC, and its AUC-PR for false claims.
    scores: dict[str, tuple[Figure, Figure]]
    mistakes: Sequence[Row]
    strategies: Sequence[Result]

    def to_json(self) -> dict[str, Any]:
        return {
            "counts": self.counts,
            "metrics": {name: figure and asdict(figure) for name, figure in self.figures.items()},
            "scores": {name: {"auroc": asdict(roc), "auc_pr": asdict(pr)} for name, (roc, pr) in self.scores.items()},
            "mistakes": [
                {"id": row.id, "label": row.label, "headline": headline(row.claim), "claim": asdict(row.claim)}
                for row in self.mistakes
            ],
            "strategies": [asdict(result) for result in self.strategies],
        }


def labelled_rows(outcomes: Sequence[Outcome]) -> list[Row]:
    return [
        Row(group, outcome.id, claim, label, outcome.in_library is not False)
        for group, outcome in enumerate(outcomes)
        for claim, label in outcome.rated
        if label is not None
    ]


def summarise(
    outcomes: Sequence[Outcome], strategies: Sequence[Result] = (), verbatim: Mapping[Evidence, bool] | None = None
) -> Summary:
    rows = labelled_rows(outcomes)
    true = sum(row.label for row in rows)
    counts = {"lines": len(outcomes), "true": true, "false": len(rows) - true}
    of_truth = (outcome for outcome in outcomes if not (outcome.backed or outcome.resolution))
    counts["unlabelled"] = sum(label is None for outcome in of_truth for _, label in outcome.rated)
    counts["refused"] = sum(not outcome.rated for outcome in outcomes)
    backing = [Row(at, each.id, *each.backed, is_backing=True) for at, each in enumerate(outcomes) if each.backed]
    counts |= {"backed": sum(row.label for row in backing), "unbacked": sum(not row.label for row in backing)}
    figures = _ratings(rows) | _verdicts(rows) | _backing(backing) | _pronouns(outcomes) | _screening(outcomes)
    quoted = verbatim or {}
    figures["quotes_verbatim"] = _pooled(
        [[quoted[item] for item in its.evidence if item in quoted] for its in outcomes]
    )
    figures["fact_check_first"] = _pooled([[outcome.matched] for outcome in outcomes if outcome.matched is not None])
    figures["edit_located"] = _pooled([[outcome.located] for outcome in outcomes if outcome.located is not None])
    figures["claims_entailed"] = _pooled([outcome.faithful for outcome in outcomes])
    figures["facts_covered"] = _pooled([outcome.covered for outcome in outcomes])
    wrong = sorted((row for row in (*rows, *backing) if _gravity(row) >= 0), key=_gravity, reverse=True)
    return Summary(rows, counts, figures, _scores(rows), wrong[:_MISTAKES], strategies)


def _ratings(rows: Sequence[Row]) -> dict[str, Figure | None]:
    rated = [row for row in rows if row.claim.p_true is not None]
    chances, labels = [row.claim.p_true or 0.0 for row in rated], [row.label for row in rated]
    true = [row for row in rated if row.label]
    by_chance = _ranking(rows, lambda claim: None if claim.p_true is None else -claim.p_true)
    by_doubt = _ranking(rows, lambda claim: claim.uncertainty)
    return {
        "rated": _share(rows, lambda row: row.claim.p_true is not None),
        "auroc": by_chance[0],
        "auc_pr": by_chance[1],
        "calibration_error": metrics.bootstrap(metrics.calibration_error, [r.group for r in rated], chances, labels),
        "true_rated_low": _share(true, lambda row: (row.claim.p_true or 0) < LOW),
        "false_rated_high": _share([row for row in rated if not row.label], lambda row: (row.claim.p_true or 0) > HIGH),
        "unknown": _share(rated, lambda row: mark(row.claim) == "unknown"),
        "true_leaning_true": _share(true, lambda row: mark(row.claim) == "leans_true"),
        "true_doubted": _share(true, lambda row: mark(row.claim) == "doubted"),
        "uncertainty_auroc": by_doubt[0],
        "uncertainty_auc_pr": by_doubt[1],
    }


def _verdicts(rows: Sequence[Row]) -> dict[str, Figure | None]:
    def has(*verdicts: str) -> Callable[[Row], bool]:
        return lambda row: row.claim.verdict in verdicts

    decided = has("supported", "contradicted")
    sourced, left_out = ([row for row in rows if row.in_library == held] for held in (True, False))
    return {
        "coverage": _share(sourced, decided),
        "precision": _share(list(filter(decided, sourced)), lambda row: has("supported")(row) == row.label),
        "true_marked_red": _share([row for row in sourced if row.label], has("contradicted")),
        "false_marked_green": _share([row for row in sourced if not row.label], has("supported")),
        "verdict_without_source": _share(left_out, has("supported", "contradicted", "disputed")),
        "asked": _share(rows, has("needs_context")),
        "set_aside": _share(rows, has("not_checkable")),
        "failed": _share(rows, has("failed")),
    }


def _backing(rows: Sequence[Row]) -> dict[str, Figure | None]:
    """A text is green when every claim of it that could be checked is supported, and red when any is contradicted."""
    backed, others = ([row for row in rows if row.label == label] for label in (True, False))
    green, red = (lambda row: row.claim.verdict == "supported"), (lambda row: row.claim.verdict == "contradicted")
    columns = [row.group for row in rows], list(map(green, rows)), [row.label for row in rows]
    confirmed, wrong = _share(backed, green), _share(others, green)
    accuracy = metrics.bootstrap(metrics.balanced_accuracy, *columns)
    if accuracy and confirmed and wrong and accuracy.low == accuracy.high:
        # Every draw was alike, so the interval comes from the exact ones of the two shares.
        low, high = (confirmed.low + 1 - wrong.high) / 2, (confirmed.high + 1 - wrong.low) / 2
        accuracy = replace(accuracy, low=round(low, 4), high=round(high, 4))
    return {
        "backed_confirmed": confirmed,
        "unbacked_marked_green": wrong,
        "backed_marked_red": _share(backed, red),
        "unbacked_marked_red": _share(others, red),
        "balanced_accuracy": accuracy,
        "support_auroc": metrics.bootstrap(
            metrics.auroc, columns[0], [row.claim.support or 0.0 for row in rows], columns[2]
        ),
        "backed_set_aside": _share(backed, lambda row: row.claim.verdict == "not_checkable"),
    }


def _pronouns(outcomes: Sequence[Outcome]) -> dict[str, Figure | None]:
    found = [outcome.resolution for outcome in outcomes if outcome.resolution]
    names = {"assumed_right": "right", "assumed_wrong": "wrong", "assumption_asked": "asked"}
    return {name: _pooled([[each == kind] for each in found]) for name, kind in names.items()}


def _screening(outcomes: Sequence[Outcome]) -> dict[str, Figure | None]:
    figures = {
        f"asked_{name}": _pooled([[outcome.asked] for outcome in outcomes if outcome.possibility == name])
        for name in POSSIBILITIES
    }
    judged = [outcome for outcome in outcomes if outcome.checkable is not None]
    columns = [outcome.factual for outcome in judged], [bool(outcome.checkable) for outcome in judged]
    return figures | {"factual_f1": metrics.bootstrap(metrics.f1, range(len(judged)), *columns)}


def _scores(rows: Sequence[Row]) -> dict[str, tuple[Figure, Figure]]:
    """The paper's scores and the doubts rise with falsehood, and the others with truth."""
    found = {}
    for name in sorted({name for row in rows for name in row.claim.scores}):
        sign = 1 if name in _DOUBTS else -1

        def doubt(claim: Claim, name: str = name, sign: int = sign) -> float | None:
            return sign * claim.scores[name] if name in claim.scores else None

        roc, pr = _ranking(rows, doubt)
        if roc and pr:
            found[name] = roc, pr
    return found


def _ranking(rows: Sequence[Row], doubt: Callable[[Claim], float | None]) -> tuple[Figure | None, Figure | None]:
    """AUROC and AUC-PR of a doubt at finding false claims, among the rows that have it."""
    kept = [row for row in rows if doubt(row.claim) is not None]
    columns = [row.group for row in kept], [doubt(row.claim) or 0.0 for row in kept], [not row.label for row in kept]
    return metrics.bootstrap(metrics.auroc, *columns), metrics.bootstrap(metrics.average_precision, *columns)


def _share(rows: Sequence[Row], counts: Callable[[Row], bool]) -> Figure | None:
    return metrics.share(list(map(counts, rows)), [row.group for row in rows])


def _pooled(lines: Sequence[Sequence[bool]]) -> Figure | None:
    return metrics.share([hit for line in lines for hit in line], [at for at, line in enumerate(lines) for _ in line])


def _gravity(row: Row) -> float:
    """Red on a true claim is worst, then green on a false one, then a lean by how far wrong it is."""
    if row.claim.verdict == ("contradicted" if row.label else "supported"):
        return 2 if row.label else 1
    return -1 if row.claim.p_true is None or row.is_backing else abs(row.claim.p_true - row.label) - LEAN

"""A summary in words: the rows of its tables, and one HTML file."""

from collections.abc import Iterator, Mapping
from itertools import groupby
from pathlib import Path

from jinja2 import Environment, StrictUndefined

from askance.evaluation import strategies
from askance.evaluation.metrics import Figure
from askance.evaluation.summary import TITLES, Summary
from askance.presentation import lines
from askance.presentation.card import card

_NOT_SHARES = ("auroc", "auc_pr", "calibration_error", "f1", "balanced_accuracy")
_FEW = 20
_COUNTS = {"unlabelled": "labelled null and left out", "refused": "that the model gave no claim for"}


def counts(summary: Summary) -> str:
    found = summary.counts
    if not summary.rows and any(summary.figures.values()):
        backing = f" Texts: {found['backed']} backed by their sources, {found['unbacked']} not."
        return f"Lines: {found['lines']}.{backing * bool(found['backed'] + found['unbacked'])}"
    others = "".join(f"; {found[name]} {words}" for name, words in _COUNTS.items() if found[name])
    few = min(found["true"], found["false"]) < _FEW
    warning = f" With under {_FEW} of either, even the intervals are not to be trusted." if few else ""
    return f"Lines: {found['lines']}. Claims: {found['true']} true, {found['false']} false{others}.{warning}"


def figure_rows(summary: Summary) -> Iterator[tuple[str, str, str, str]]:
    """Return each figure that the rows define: its title, value, interval and number of rows."""
    for name, figure in summary.figures.items():
        if figure:
            yield TITLES[name], *_cells(figure, ".3f" if name.endswith(_NOT_SHARES) else ".1%"), str(figure.rows)


def score_rows(summary: Summary) -> Iterator[tuple[str, ...]]:
    """Return each score's AUROC and AUC-PR with their intervals, best first."""
    for name, (roc, pr) in sorted(summary.scores.items(), key=lambda item: -item[1][0].value):
        yield name, *_cells(roc, ".3f"), *_cells(pr, ".3f")


def html(summary: Summary, title: str, setup: Mapping[str, object]) -> str:
    template = Path(__file__).with_name("report.html").read_text(encoding="utf-8")
    return (
        Environment(autoescape=True, undefined=StrictUndefined)
        .from_string(template)
        .render(
            title=title,
            setup=setup,
            counts=counts(summary),
            figures=list(figure_rows(summary)),
            scores=list(score_rows(summary)),
            strategies=list(strategies.rows(summary.strategies)),
            differences=strategies.DIFFERENCES,
            pictures=list(_pictures(summary)),
            mistakes=[(row, card(row.claim)) for row in summary.mistakes],
            lines=lines,
        )
    )


def _cells(figure: Figure, style: str) -> tuple[str, str]:
    return f"{figure.value:{style}}", f"{figure.low:{style}} to {figure.high:{style}}"


def _pictures(summary: Summary) -> Iterator[tuple[str, str]]:
    """Return a description and an address for each picture that the rows allow."""
    from askance.evaluation import plots

    rated = [(row.claim.p_true, row.label) for row in summary.rows if row.claim.p_true is not None]
    doubted = [(row.claim.uncertainty, row.label) for row in summary.rows if row.claim.uncertainty is not None]
    if rated:
        chances, labels = zip(*rated, strict=True)
        yield "Calibration", plots.as_address(plots.reliability(chances, labels))
        yield "Ratings of true and of false claims", plots.as_address(plots.spread(chances, labels))
    curves = {
        name: ([sign * value for value, _ in pairs], [not label for _, label in pairs])
        for name, sign, pairs in (("p_true", -1, rated), ("uncertainty", 1, doubted))
        if len({label for _, label in pairs}) == 2
    }
    if curves:
        yield "ROC curves", plots.as_address(plots.roc(curves))
    deep = [row for row in summary.rows if row.claim.probed == "deep"]
    texts = [list(rows) for _, rows in groupby(deep, lambda row: row.group)]
    if len(texts) < len(deep):
        named = [(str(rows[0].id), [row.claim.scores["consistency"] for row in rows]) for rows in texts[:50]]
        yield "Consistency landscape", plots.as_address(plots.landscape("Consistency, claim by claim", named))

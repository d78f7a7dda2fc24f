"""`askance evaluate`."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

import click

from askance import wiring
from askance.claims import Depth
from askance.cli import options, saving
from askance.cli.output import complain, print_json, tell
from askance.cli.progress import counted
from askance.cli.writing import check_writable, writing
from askance.errors import BadInput
from askance.evidence.choices import SWITCHES
from askance.settings import load_settings

if TYPE_CHECKING:
    from askance.evaluation.summary import Summary

Item = TypeVar("Item")


@click.command()
@click.argument("path", type=options.FILE)
@options.checking
@click.option("--rows", type=click.IntRange(1), help="Take only this many lines.")
@click.option("--skip", type=click.IntRange(0), default=0, help="Leave out this many lines first.")
@click.option("--claims-only", is_flag=True, help="Stop before the model is questioned.")
@click.option(
    "--own-answers", is_flag=True, help='Interrogate the answer to each "prompt", and hold it to "reference".'
)
@options.max_tokens
@click.option("--fit", is_flag=True, help="Calibrate the chosen models on the odd lines, and measure on the even ones.")
@click.option("--html", type=options.FILE, help="Also write a report with plots and the worst mistakes to this file.")
@click.option("--json", "as_json", is_flag=True, help="Print one line of JSON in place of the tables.")
def evaluate(
    path: Path,
    depth: Depth,
    no_split: bool,
    no_ask: bool,
    sources: tuple[Path, ...],
    rows: int | None,
    skip: int,
    claims_only: bool,
    own_answers: bool,
    max_tokens: int,
    fit: bool,
    html: Path | None,
    as_json: bool,
) -> None:
    """Check each line of PATH, such as {"text", "label"} or {"text", "sources", "backed"}, and measure the results.

    What the models say is kept, so a run that was stopped goes on where it was.
    """
    from askance.evaluation import calibrate, labelled, outcomes, quotes, report, strategies
    from askance.evaluation.summary import labelled_rows, summarise

    if own_answers and (no_split or sources or claims_only or depth == "quick"):
        raise BadInput("--own-answers runs the whole method with no source, and no option can change that.")
    if fit and (own_answers or claims_only):
        raise BadInput("--fit needs labelled claims that are checked to the end.")
    if html:
        check_writable(html, reading=[path, *sources])
    if own_answers:
        subjects = _usable(labelled.read_subjects(path), path, skip, rows)
    else:
        lines = _usable(labelled.read_lines(path, depth=depth, split=not no_split, ask=not no_ask), path, skip, rows)
        if fit and len(lines) < 4 * calibrate.MIN_ROWS and all(len(line.parts) <= 1 for line in lines):
            raise BadInput(f"--fit needs at least {4 * calibrate.MIN_ROWS} labelled lines, about half of them true.")
    settings = load_settings()
    service = saving.ready(settings, sources, depth, keep="outputs")
    tell(f"The models' outputs are kept in {settings.outputs}. After a stop, the same command goes on from there.")
    trials = []
    if own_answers:
        setup: dict[str, object] = {"depth": "deep", "labels": "model-labelled", "max_tokens": max_tokens}
        found = [outcomes.of_subject(item, service, max_tokens) for item in counted(subjects)]
    else:
        setup = {"depth": depth, "split": not no_split, "ask": not no_ask, "claims_only": claims_only}
        setup["sources"] = len(sources) + wiring.open_library(settings).count()
        if others := [name for name in SWITCHES if getattr(settings, name)]:
            setup["also_searched"] = ", ".join(others)
        if fit:
            fitting = labelled_rows([outcomes.of_line(line, service) for line in counted(lines[::2])])
            for sentence in calibrate.fit(fitting, service.models()):
                tell(sentence)
            setup["fitted_on"], lines = len(lines[::2]), lines[1::2]
            tell("The figures are of the even lines, which the fit did not see.")
        found = [outcomes.of_line(line, service, claims_only=claims_only) for line in counted(lines)]
        if not (no_ask or claims_only) and (suitable := strategies.suitable(lines)):
            trials = [strategies.trials(line, service) for line in counted(suitable)]
    setup |= {role: model.name for role, model in service.registry().chosen.items()}
    files = [*sources, *(Path(entry.path) for entry in wiring.open_library(settings).entries())]
    verbatim = quotes.verbatim(found, files)
    summary = summarise(found, strategies.table(trials), verbatim)
    if as_json:
        print_json({"file": path.name, "setup": setup, **summary.to_json()})
    else:
        _print_tables(summary)
    if trials:
        tell(strategies.DIFFERENCES)
        if depth == "quick":
            tell("At quick depth only a source resolves a statement; leave out --depth for the model to rate too.")
    if own_answers:
        tell("The labels are the verifier's: a claim that its reference does not support counts as false.")
    if html:
        with writing(html) as stream:
            stream.write(report.html(summary, path.name, setup).encode(errors="replace"))


def _usable(read: Iterable[Item | BadInput], path: Path, skip: int, rows: int | None) -> Sequence[Item]:
    """Figures on part of a file would mislead, so one broken line refuses it before any model runs."""
    chosen = list(read)[skip:][:rows]
    if broken := [item for item in chosen if isinstance(item, BadInput)]:
        for error in broken[:10]:
            complain(error)
        raise BadInput(
            f"Nothing was evaluated. Every line must be one JSON object with a label; broken: {len(broken)}."
        )
    if not chosen:
        raise BadInput(f"{path} has no lines to evaluate{f' after the first {skip}' if skip else ''}.")
    return [item for item in chosen if not isinstance(item, BadInput)]


def _print_tables(summary: Summary) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Column, Table

    from askance.evaluation import report, strategies

    click.echo(report.counts(summary))
    tables = (
        (("Measure", "Value", "95% interval", "Out of"), list(report.figure_rows(summary))),
        (("Score alone", "AUROC", "95% interval", "AUC-PR", "95% interval"), list(report.score_rows(summary))),
        (("Strategy", "Macro F1", "95% interval", "Resolved", "Answered"), list(strategies.rows(summary.strategies))),
    )
    for (first, *others), cells in tables:
        table = Table(first, *(Column(other, justify="right") for other in others), box=box.SIMPLE_HEAD, pad_edge=False)
        for row in cells:
            table.add_row(*row)
        if cells:
            Console().print(table)

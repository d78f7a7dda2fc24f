"""Fit `calibration.json` for the models that the settings choose, and report on rows that the fit did not see.

Each labelled file has one {"text", "label"} a line. Even rows are fitted on and odd rows reported on.
"""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import click
import numpy as np
from rich.console import Console
from rich.progress import track

from askance import events, wiring
from askance.check import rating
from askance.check.checker import Checker
from askance.claims import Claim, Depth, Request
from askance.evaluation import metrics
from askance.evidence.documents import Documents
from askance.marks import LEAN
from askance.settings import load_settings
from askance.text import files

Rated = tuple[Claim, bool]

_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
_ROWS = click.option("--rows", default=400, show_default=True, help="Labelled rows to take from each file.")


@click.group(help=__doc__)
def main() -> None:
    pass


@main.command()
@click.option("--set", "sets", type=(_FILE, _FILE), multiple=True, required=True, metavar="CLAIMS LIBRARY")
@_ROWS
def sources(sets: Sequence[tuple[Path, Path]], rows: int) -> None:
    """The chance that a supported claim, and that a contradicted one, is true."""
    settings = load_settings()
    models = wiring.open_models(settings)
    rated = {path: list(_run(Checker(models, [Documents([library])]), path, rows, "quick")) for path, library in sets}
    fitting = [row for results in rated.values() for row in results[::2]]
    _store(settings.entailment, {verdict: _chance_true(fitting, verdict) for verdict in ("supported", "contradicted")})
    for path, results in rated.items():
        held = [(claim.verdict, label) for claim, label in results[1::2]]
        given = [
            (verdict == "supported") == label for verdict, label in held if verdict in ("supported", "contradicted")
        ]
        click.echo(
            f"{path}: {len(held)} held out, {len(given) / len(held):.1%} given a verdict, {np.mean(given):.1%} right, "
            f"true marked red {_share([v == 'contradicted' for v, label in held if label])}, "
            f"false marked green {_share([v == 'supported' for v, label in held if not label])}"
        )


@main.command()
@click.argument("paths", type=_FILE, nargs=-1, required=True)
@_ROWS
def model(paths: Sequence[Path], rows: int) -> None:
    """The weights that turn an interrogation's scores into a probability."""
    settings = load_settings()
    checker = Checker(wiring.open_models(settings), [])
    rated = {path: [row for row in _run(checker, path, rows, "standard") if row[0].scores] for path in paths}
    fitting = [row for results in rated.values() for row in results[::2]]
    weights = metrics.fit_logistic([rating.features(claim.scores) for claim, _ in fitting], [row[1] for row in fitting])
    _store(settings.generator, {"weights": [round(weight, 3) for weight in weights]})
    for path, results in rated.items():
        labels = [label for _, label in results[1::2]]
        chances = [rating.chance(weights, claim.scores) for claim, _ in results[1::2]]
        pairs = list(zip(chances, labels, strict=True))
        click.echo(
            f"{path}: {len(labels)} held out, AUROC {metrics.auroc(chances, labels):.3f}, "
            f"true but doubted {_share([chance <= 1 - LEAN for chance, label in pairs if label])}, "
            f"false but leaning true {_share([chance >= LEAN for chance, label in pairs if not label])}"
        )


def _run(checker: Checker, path: Path, rows: int, depth: Depth) -> Iterator[Rated]:
    lines = (files.parse_object(line) for _, line in files.json_lines(path))
    for fields in track(
        [fields for fields in lines if isinstance(fields.get("label"), bool)][:rows],
        str(path),
        console=Console(stderr=True),
    ):
        [claim] = events.collect(checker.check(Request(fields["text"], depth=depth, split=False, ask=False)))
        yield claim, fields["label"]


def _chance_true(rated: Sequence[Rated], verdict: str) -> float:
    """As if true and false claims were equally common, with one of each added so that no chance is 0 or 1."""
    given = {label: [claim.verdict == verdict for claim, truth in rated if truth == label] for label in (True, False)}
    true, false = ((sum(given[label]) + 1) / len(given[label]) for label in (True, False))
    return round(true / (true + false), 3)


def _share(hits: Sequence[bool]) -> str:
    return f"{sum(hits)} of {len(hits)}"


def _store(name: str, fitted: dict[str, Any]) -> None:
    stored = json.loads(rating.CALIBRATION.read_text(encoding="utf-8")) | {name: fitted}
    rating.CALIBRATION.write_text(json.dumps(stored, indent=2) + "\n", encoding="utf-8")
    click.echo(f"{name}: {json.dumps(fitted)}")


if __name__ == "__main__":
    main()

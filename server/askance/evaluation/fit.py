"""Fit the numbers in the shipped records of the models that the settings choose.

Labelled files are as `askance evaluate` takes them, and the two share what the models said. Report with that command,
on rows that the fit did not see.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar

import click
import msgspec
import numpy as np
from numpy.typing import NDArray
from rich.console import Console
from rich.progress import track

from askance import wiring
from askance.check import prompts
from askance.check.analysis import Analysis
from askance.check.calibration import features
from askance.check.context import pointers
from askance.check.uncertainty.scores import SampleScores
from askance.check.uncertainty.shown import CALLS
from askance.claims import RESPONSE_TOKENS, Depth
from askance.documents import sentences
from askance.errors import BadInput
from askance.evaluation import decision, examples, heads, labelled, outcomes, referents, regression, state_heads, tagger
from askance.evaluation.calibrate import is_fit_for_lean, signals
from askance.evaluation.summary import Row, labelled_rows
from askance.evidence.sources.documents import Documents
from askance.evidence.sources.protocol import Source
from askance.models.runtime import sentence_heads
from askance.models.store import fits
from askance.models.store.catalog import Role
from askance.service import Service
from askance.settings import load_settings
from askance.text import files

Item = TypeVar("Item")

_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
_ROWS = click.option("--rows", default=400, show_default=True, help="Labelled lines to take from each file.")


@click.group(help=__doc__)
def main() -> None:
    pass


@main.command()
@click.option("--backed", type=_FILE, multiple=True, help="Lines with sources and backed. Repeatable.")
@click.option("--set", "sets", type=(_FILE, _FILE), multiple=True, metavar="CLAIMS LIBRARY", help="Repeatable.")
def sources(backed: Sequence[Path], sets: Sequence[tuple[Path, Path]]) -> None:
    """The two heads, the decision and its cuts. It prints cross-validated figures, and what each guard stops."""
    models, found = _service().models(), list[examples.Example]()
    for path, library in (*((path, None) for path in backed), *sets):
        lines = _sound(labelled.read_lines(path, depth="quick", split=library is None, ask=False))
        searched = [Documents([library])] if library else []
        for line in track(lines, str(path), console=Console(stderr=True)):
            found += examples.of_line(path.name, line, models, searched)
    if len({each.backed for each in found if each.case}) < 2 or not any(each.wrong for each in found):
        raise click.UsageError('It needs texts that are backed, and others with "unbacked_words" or "unedited".')
    fitted, trials = decision.fit(found)
    _store("entailment", decision=fitted, **decision.chances(fitted, trials))
    click.echo("\n".join([*decision.report(fitted, trials), *decision.ablation(fitted, trials)]))


@main.command()
@click.argument("paths", type=_FILE, nargs=-1, required=True)
def states(paths: Sequence[Path]) -> None:
    """The generator's heads and its first rating. A file is one kind of text; a null label, an invented subject."""
    generator = _service().models().generator
    lines = [(path.name, line) for path in paths for line in _sound(labelled.read_lines(path, split=False))]
    fitted = state_heads.fit(
        [
            state_heads.ShownClaim(kind, line.label, generator.prompt_states(prompts.belief(line.request.text), CALLS))
            for kind, line in _tracked(lines)
        ]
    )
    first = regression.standard(
        fitted.unseen, [bool(row.label) for row in fitted.rows], [row.kind for row in fitted.rows]
    )
    _store("generator", heads=fitted.heads, first=first)
    click.echo("\n".join(state_heads.report(fitted)))


@main.command()
@click.argument("paths", type=_FILE, nargs=-1, required=True)
@click.option("--depth", type=click.Choice(["standard", "deep"]), default="standard", help="Fit standard first.")
@_ROWS
def model(paths: Sequence[Path], depth: Depth, rows: int) -> None:
    """The weights that turn an interrogation's scores into a probability. Use other lines than for `states`."""
    service = _service()
    found = [(row, path) for path in paths for row in _run(service, path, rows, depth) if is_fit_for_lean(row)]
    scored, columns = [signals(row) for row, _ in found], ([row.label for row, _ in found], [path for _, path in found])
    shipped = fits.of_generator(replace(service.registry().chosen["generator"], fits=None))

    def refitted(scores: Sequence[features.Signals], fit: fits.LeanFit) -> fits.LeanFit:
        if depth == "deep":
            deep = regression.deep(regression.knowing(scores, fit.generality), *columns, fit.standard)
            return fits.LeanFit(fit.standard, deep, fit.generality)
        generality = tuple(regression.generality(scores, *columns))
        standard = regression.standard(regression.knowing(scores, generality), *columns)
        return fits.LeanFit(standard, standard, generality)

    headless = refitted([each.headless() for each in scored], shipped.headless)
    _store("generator", **msgspec.structs.asdict(refitted(scored, shipped)), headless=headless)


@main.command()
@click.argument("path", type=_FILE)
@_ROWS
def samples(path: Path, rows: int) -> None:
    """The weights for a chatbot's answer that comes with samples. Lines have labelled sentences."""
    found = [row for row in _run(_service(), path, rows, "quick", splitting=True) if row.claim.sampled]
    scored = [(msgspec.convert(row.claim.scores, SampleScores), row.label) for row in found]
    _store("entailment", samples=_weights([(features.sample_features(scores), label) for scores, label in scored]))


@main.command()
@click.argument("path", type=_FILE)
@click.option("--max-tokens", default=RESPONSE_TOKENS, show_default=True)
def own(path: Path, max_tokens: int) -> None:
    """The weights for the generator's own claims. Lines have a prompt and a reference."""
    service, subjects = _service(), _sound(labelled.read_subjects(path))
    found = labelled_rows([outcomes.of_subject(subject, service, max_tokens) for subject in subjects])
    _store(
        "generator", own=_weights([(features.own_features(row.claim.scores["U_S_none"]), row.label) for row in found])
    )


@main.command("tagger")
@click.argument("path", type=_FILE)
def fit_tagger(path: Path) -> None:
    """The labels of words. The lines are those of `parsing.py`. It prints figures on a tenth that it keeps out."""
    model, lines = _service().models().verifier, [files.parse_object(line) for _, line in files.json_lines(path)]
    found = [tagger.of_sentence(model.sentence_states(line["text"]), line["words"]) for line in _tracked(lines)]
    weights = tagger.fit(found)
    _store("entailment", tagger=fits.Tagger(weights.astype("<f2").tobytes()))
    click.echo("\n".join(tagger.report(found, weights)))


_STATEMENTS = click.option("--statements", type=_FILE, required=True, help="Lines with a possibility.")
_EXAMPLES = click.option("--examples", type=_FILE, required=True, help="Everyday lines with checkable or possibility.")
_FACTS = click.option(
    "--facts", type=_FILE, required=True, multiple=True, help="Statements that stand alone. Repeatable."
)


@main.command("heads")
@_STATEMENTS
@click.option("--speech", type=_FILE, required=True, help="Lines with checkable.")
@_EXAMPLES
@_FACTS
def fit_heads(statements: Path, speech: Path, examples: Path, facts: Sequence[Path]) -> None:
    """What states a fact. It reads no label of truth, and prints cross-validated figures."""
    rows, layers = _head_examples(
        {"statements": [statements], "speech": [speech], "examples": [examples], "facts": facts}
    )
    fitted = heads.fit(rows, layers[:, -1])
    _store_heads(fitted)
    click.echo("\n".join(heads.report(rows, fitted)))


@main.command()
@_STATEMENTS
@_EXAMPLES
@_FACTS
def context(statements: Path, examples: Path, facts: Sequence[Path]) -> None:
    """What lacks context. Fit the tagger first. It prints figures from nested cross-validation."""
    rows, layers = _head_examples({"statements": [statements], "examples": [examples], "facts": facts})
    _store_heads({"lacking": heads.fit_context(rows, layers)})
    click.echo("\n".join(heads.report_context(rows, layers)))


@main.command("referents")
@click.argument("path", type=_FILE)
def fit_referents(path: Path) -> None:
    """The weights for what a pronoun stands for. Lines have `meant`. It prints cross-validated figures."""
    models, lines = _service().models(), _sound(labelled.read_lines(path, depth="quick", ask=False))
    found = [referents.readings(line, models) for line in _tracked(lines) if line.pronoun]
    _store("entailment", referents=referents.fit(found))
    click.echo("\n".join(referents.report(found)))


def _head_examples(sets: Mapping[heads.Kind, Sequence[Path]]) -> tuple[list[heads.HeadExample], NDArray[Any]]:
    """Return the rows, and the mean of each one's states in every layer."""
    models, rows, means = _service().models(), [], []
    lines = [
        (kind, line) for kind in sets for path in sets[kind] for line in _sound(labelled.read_lines(path, split=False))
    ]
    for kind, line in _tracked(lines):
        states = models.verifier.sentence_states(text := sentences.read(line.request)[0].text)
        is_pointing = pointers.is_pointing(
            Analysis(text, sentence_heads.scored(states, models.chosen["entailment"].name))
        )
        rows.append(heads.HeadExample(text, kind, line.checkable is not False, line.possibility, is_pointing))
        means.append(states.states.astype(np.float32).mean(1))
    return rows, np.array(means)


def _store_heads(fitted: Mapping[str, heads.Head]) -> None:
    others, _ = fits.of_sentences(load_settings().entailment)
    _store("entailment", heads=msgspec.to_builtins(others) | {name: head.to_json() for name, head in fitted.items()})


def _weights(rows: Sequence[tuple[list[float], bool]]) -> list[float]:
    """Logistic weights for rows of one kind of text, each given as its signals and its label."""
    inputs, labels = zip(*rows, strict=True)
    return regression.logistic(inputs, labels, regression.balanced([0] * len(rows), labels))


def _service(*sources: Source) -> Service:
    return Service(load_settings(), keep="outputs", sources=sources)


def _tracked(items: Sequence[Item]) -> Iterable[Item]:
    return track(items, "Reading", console=Console(stderr=True))


def _sound(read: Iterable[Item | BadInput]) -> list[Item]:
    lines = []
    for line in read:
        if isinstance(line, BadInput):
            raise click.UsageError(str(line))
        lines.append(line)
    return lines


def _run(service: Service, path: Path, rows: int, depth: Depth, *, splitting: bool = False) -> list[Row]:
    lines = _sound(labelled.read_lines(path, depth=depth, split=splitting, ask=False))
    chosen = [line for line in lines if any(part.label is not None for part in line.parts)][:rows]
    found = labelled_rows(
        [outcomes.of_line(line, service) for line in track(chosen, str(path), console=Console(stderr=True))]
    )
    if len({row.label for row in found}) < 2:
        raise click.UsageError(f"{path} needs both true and false rows.")
    return found


def _store(role: Role, **fitted: object) -> None:
    model = wiring.open_models(load_settings()).chosen[role]
    fits.save_shipped(model, fitted)
    click.echo(f"{model.name}: wrote {', '.join(fitted)}.")


if __name__ == "__main__":
    main()

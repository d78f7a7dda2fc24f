"""`askance models`."""

import sys
import tempfile
from dataclasses import replace
from pathlib import Path

import click

from askance import model_choice
from askance.cli import progress
from askance.cli.output import json_option, plain, print_json, require_yes, tell, yes_option
from askance.errors import AskanceError, BadInput
from askance.models.store.catalog import CATALOG, REMOTE, Model, find
from askance.models.store.folder import Progress, Report, Store
from askance.settings import change_settings, load_settings
from askance.text.files import well_formed
from askance.wiring import open_models

_WITHOUT = {
    "n": "It gives one sample at a time, so Askance asks for several side by side.",
    "logprobs": "It gives no log-probabilities, so Askance counts replies instead, and leaves out U_E and U_P.",
}


@click.group()
def models() -> None:
    """The models on this machine."""


@models.command("list")
@json_option
def list_models(as_json: bool) -> None:
    """Show the catalog and what you added, and which of it is chosen and downloaded."""
    settings = load_settings()
    # This refuses settings that choose a model which there is not.
    open_models(settings)
    offered = model_choice.offered(settings)
    width = max(len(model.name) for model in offered) + 1
    for model in offered:
        row = model_choice.described(settings, model)
        if as_json:
            print_json(row)
            continue
        state = [f"{progress.size(row['size_bytes'])} on disk" if row["downloaded"] else "not downloaded"]
        state = [f"{model.revision} at {model.repository}"] if model.endpoint else state
        state += ["untested, for a GPU"] * model.untested + ["no fitted calibration"] * (not row["calibrated"])
        size = "" if model.added or model.endpoint else f"{progress.size(model.download_bytes):>7} download, "
        click.echo(
            f"{model.name:<{width}} {model.role:<11} {'chosen' if row['chosen'] else '':<7} "
            f"{plain(model.licence):<10} {size}{plain(', '.join(state))}"
        )


@models.command()
@click.argument("names", metavar="[NAME]...", nargs=-1)
def pull(names: tuple[str, ...]) -> None:
    """Download and convert these models, or else the chosen ones."""
    settings = load_settings()
    store = Store(settings.store)
    wanted = [model_choice.named(settings, name) for name in dict.fromkeys(names)] or open_models(settings).missing()
    progress.pull(store, [model for model in wanted if not store.has(model)])
    tell(f"The models are ready in {store.root}.")


@models.command()
@click.argument("source", type=well_formed)
@click.option("--name", help="What to call it. By default, the last part of SOURCE.")
@click.option("--revision", default="main", show_default=True, help="A branch, tag or commit on Hugging Face.")
@click.option("--labels", default="", help="A verifier's labels in order, if its config.json lacks them.")
@click.option("--use", "choose", is_flag=True, help="Also choose it.")
@json_option
def add(source: str, name: str | None, revision: str, labels: str, choose: bool, as_json: bool) -> None:
    """Add a chat model, a reranker or a verifier, from a Hugging Face name or a folder."""
    from askance.models.store import adding

    settings = load_settings()
    store = Store(settings.store)
    planned = adding.plan(store, source, name, revision, labels.replace(",", " ").split())
    if planned.folder:
        tell(f"Converting {planned.folder} into {store.root}…")
    with progress.progress_bars(store, [] if planned.folder else [planned.model]) as report:
        warnings = adding.add(store, planned, report)
    model = planned.model
    for warning in warnings:
        tell(f"Warning: {warning}")
    if choose:
        _choose(model.name)
    else:
        tell(f"Added {model.name} as {'an' if model.role == 'entailment' else 'a'} {model.role} model.")
        tell(f"To choose it: askance models use {model.name}")
        _caution(model)
    if as_json:
        print_json(model_choice.described(load_settings(), model) | {"warnings": warnings})


@models.command()
@click.argument("name")
def use(name: str) -> None:
    """Choose a model, in place of the one that does its job now."""
    _choose(name)


@models.command()
@click.argument("url", type=well_formed)
@click.option("--model", default="", type=well_formed, help="Its name on the server, if that has several.")
@click.option("--key", "with_key", is_flag=True, help="Ask for the server's key, or read it from standard input.")
def remote(url: str, model: str, with_key: bool) -> None:
    """Question a model on a server with OpenAI's chat API, in place of one here. Your claims are then sent to it."""
    key = ""
    if with_key:
        key = click.prompt("Key", hide_input=True, err=True) if sys.stdin.isatty() else sys.stdin.readline()
    for lacking in model_choice.connect(load_settings(), url, model, key):
        tell(_WITHOUT[lacking])
    _choose(REMOTE)


@models.command()
@click.argument("name")
@yes_option
def remove(name: str, yes: bool) -> None:
    """Delete a model's files, or forget the model server."""
    settings = load_settings()
    model = model_choice.named(settings, name)
    if model.added and Path(model.repository).is_absolute() and not Path(model.repository).exists():
        require_yes(f"{model.repository} is gone, so the store has the only copy of {model.name}. Delete it?", yes)
    tell(f"Removed {model.name}." if model_choice.remove(settings, model) else f"{model.name} was not downloaded.")
    if (now := getattr(load_settings(), model.role)) != getattr(settings, model.role):
        tell(f"New checks use {now}.")


@models.command()
@click.argument("names", metavar="[NAME]...", nargs=-1)
@click.option("--output", type=click.Path(file_okay=False, path_type=Path), default="graphs", show_default=True)
def export(names: tuple[str, ...], output: Path) -> None:
    """Trace these encoders, or else all, into graphs without weights, such as the one that ships for the reranker."""
    from askance.models.store.adding import require_export

    encoders = [find(name) for name in dict.fromkeys(names)] or [m for m in CATALOG if m.role != "generator"]
    if any(model.role == "generator" for model in encoders):
        raise BadInput("A generator needs no export: `askance models pull` builds its graph directly.")
    require_export()
    try:
        output.mkdir(parents=True, exist_ok=True)
        for model in encoders:
            with tempfile.TemporaryDirectory() as scratch:
                with progress.progress_bars(Store(Path(scratch)), [model]) as report:
                    _fetch(model, Path(scratch), report)
                from askance.models.convert.export import export_graph

                export_graph(Path(scratch), output / f"{model.name}.onnx")
            click.echo(output / f"{model.name}.onnx")
    except OSError as error:
        raise AskanceError(f"Could not export to {output} ({error.strerror or error}).") from error


def _choose(name: str) -> None:
    settings = load_settings()
    model = model_choice.named(settings, name)
    change_settings(settings, {model.role: model.name})
    tell(f"New checks use {model.name} as the {model.role} model.")
    if model.endpoint:
        tell(f"Claims and the questions about them are now sent to {model.repository}.")
    if model.role == "generator" and settings.highlight_depth == "quick":
        tell('Highlights and the clipboard will not use it until you set highlight_depth = "standard".')
    if model.untested:
        tell(f"{model.name} is untested, and needs a GPU with about 8 GB of memory.")
    _caution(model)


def _caution(model: Model) -> None:
    if caveat := model_choice.caveat(replace(model, fits=load_settings().fits)):
        tell(caveat)


def _fetch(model: Model, folder: Path, report: Report) -> None:
    from askance.models.store.fetching import fetch_all

    fetch_all(model, folder, lambda done: report(Progress(model, "downloading", done)))

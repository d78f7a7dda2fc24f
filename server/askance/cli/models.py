"""`askance models`."""

import importlib.util
import tempfile
from pathlib import Path

import click

from askance.cli import progress
from askance.cli.output import json_option, print_json, tell
from askance.errors import AskanceError, BadInput
from askance.models.catalog import CATALOG, Model, find
from askance.models.store import Progress, Report, Store
from askance.settings import load_settings
from askance.wiring import open_models


@click.group()
def models() -> None:
    """The models on this machine."""


@models.command("list")
@json_option
def list_models(as_json: bool) -> None:
    """Show the catalog, and which of it is chosen and downloaded."""
    current = open_models(load_settings())
    for model in CATALOG:
        chosen, downloaded = current.chosen[model.role] == model, current.store.has(model)
        if as_json:
            fields = ("name", "role", "repository", "revision", "licence", "download_bytes")
            print_json({key: getattr(model, key) for key in fields} | {"chosen": chosen, "downloaded": downloaded})
        else:
            state = f"{progress.size(current.store.size_bytes(model))} on disk" if downloaded else "not downloaded"
            click.echo(
                f"{model.name:<16} {model.role:<11} {'chosen' if chosen else '':<7} {model.licence:<11}"
                f"{progress.size(model.download_bytes):>7} download, {state}"
            )


@models.command()
@click.argument("names", metavar="[NAME]...", nargs=-1)
def pull(names: tuple[str, ...]) -> None:
    """Download and convert these models, or else the chosen ones."""
    current = open_models(load_settings())
    wanted = [find(name) for name in dict.fromkeys(names)] or current.missing()
    progress.pull(current.store, [model for model in wanted if not current.store.has(model)])
    tell(f"The models are ready in {current.store.root}.")


@models.command()
@click.argument("name")
def remove(name: str) -> None:
    """Delete a model's files."""
    removed = Store(load_settings().store).remove(find(name))
    tell(f"Removed {name}." if removed else f"{name} was not downloaded.")


@models.command()
@click.argument("names", metavar="[NAME]...", nargs=-1)
@click.option("--output", type=click.Path(file_okay=False, path_type=Path), default="graphs", show_default=True)
def export(names: tuple[str, ...], output: Path) -> None:
    """Trace these encoders, or else all, into the weightless graphs that ship with Askance."""
    encoders = [find(name) for name in dict.fromkeys(names)] or [m for m in CATALOG if m.role != "generator"]
    if any(model.role == "generator" for model in encoders):
        raise BadInput("A generator needs no export: `askance models pull` builds its graph directly.")
    if not all(importlib.util.find_spec(package) for package in ("torch", "transformers", "optimum")):
        raise AskanceError('Exporting needs PyTorch: run `pip install ".[export]"` in the checkout.')
    try:
        output.mkdir(parents=True, exist_ok=True)
        for model in encoders:
            with tempfile.TemporaryDirectory() as scratch:
                with progress.progress_bars(Store(Path(scratch)), [model]) as report:
                    _fetch(model, Path(scratch), report)
                from askance.models.export import export_graph

                export_graph(Path(scratch), output / f"{model.name}.onnx")
            click.echo(output / f"{model.name}.onnx")
    except OSError as error:
        raise AskanceError(f"Could not export to {output} ({error.strerror or error}).") from error


def _fetch(model: Model, folder: Path, report: Report) -> None:
    from askance.models.download import fetch_all

    fetch_all(model, folder, lambda done: report(Progress(model, "downloading", done)))

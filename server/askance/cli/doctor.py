"""`askance doctor`."""

import importlib.metadata
import platform
from collections.abc import Callable
from typing import Any

import click

from askance import model_choice, wiring
from askance.cli.output import json_option, plain, print_json
from askance.errors import AskanceError
from askance.evidence import health
from askance.models.store.catalog import Role
from askance.settings import Settings, extension_folder, load_settings


@click.command()
@json_option
def doctor(as_json: bool) -> None:
    """Try each model and each database, and say what runs where and where things are kept.

    It downloads nothing, and exits with 1 if it finds a problem.
    """
    from askance.models.runtime.device import RUNTIME_VERSION

    settings = load_settings()
    models = [_try(settings, role) for role in wiring.open_models(settings).chosen]
    problems = [model["problem"] for model in models if model["problem"]]
    report: dict[str, Any] = {
        "version": importlib.metadata.version("askance"),
        "python": platform.python_version(),
        "onnxruntime": RUNTIME_VERSION,
        "home": str(settings.home),
        "store": str(settings.store),
        "extension": str(extension_folder()),
    }
    counts: dict[str, Callable[[], int]] = {
        "library_files": lambda: wiring.open_library(settings).verify(),
        "checks": lambda: wiring.open_history(settings).verify(),
    }
    for name, count in counts.items():
        try:
            report[name] = count()
        except AskanceError as error:
            report[name] = None
            problems.append(str(error))
    problems += [*wiring.damaged(settings), *health.problems(settings).values()]
    placed = [model for model in models if model["device"] not in (None, "remote")]
    if settings.device != "auto" and (
        moved := [model["name"] for model in placed if model["device"] != settings.device]
    ):
        problems.append(f"The device is set to {settings.device}, which does not run {', '.join(moved)}.")
    if as_json:
        print_json(report | {"models": models, "problems": problems})
    else:
        _print(report, models, problems)
    if problems:
        raise click.exceptions.Exit(1)


def _print(report: dict[str, Any], models: list[dict[str, Any]], problems: list[str]) -> None:
    for name, value in report.items():
        click.echo(f"{name.replace('_', ' '):<14} {'unknown' if value is None else plain(str(value))}")
    for model in models:
        where = f"on {model['device']}{' in fp16' * model['fp16']}" if model["device"] else "not usable"
        click.echo(f"{model['role']:<14} {model['name']}, {where}")
        if model["caveat"]:
            click.echo(f"{'':<14}   {plain(model['caveat'])}")
        for device, reason in model["passed_over"].items():
            click.echo(f"{'':<14}   not on {device}: {reason}")
    click.echo("\n" + ("\n".join(map(plain, problems)) or "No problem was found."))


def _try(settings: Settings, role: Role) -> dict[str, Any]:
    """Each model is loaded by itself, so that only one is in memory at a time."""
    models = wiring.open_models(settings)
    model, device, half, problem = models.chosen[role], None, False, None
    try:
        models.load(role)
        if model.endpoint and (server := models.remote()):
            server.trial()
        device, half = models.device(role), not model.endpoint and models.placement(role).runner.half
    except AskanceError as error:
        problem = str(error)
    return {
        "role": role,
        "name": model.name,
        "downloaded": models.store.has(model),
        "device": device,
        "fp16": half,
        "caveat": model_choice.caveat(model),
        "passed_over": models.passed_over.get(role, {}),
        "problem": problem,
    }

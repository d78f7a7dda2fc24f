"""The local page's routes for models and settings."""

import functools
from dataclasses import replace
from typing import Any

from flask import Blueprint, Response, jsonify
from msgspec import Struct

from askance import model_choice, wiring
from askance.errors import BadInput, NeedsConfirmation
from askance.history import retention
from askance.models.runtime.subprocess_registry import gpus
from askance.models.store.catalog import ROLES
from askance.settings import Settings, change_settings, checked, reloaded
from askance.validation import Detail
from askance.web.downloads import Downloads
from askance.web.routes import body, body_as, is_confirmed

_SHOWN = (*ROLES, "device", "highlight_depth", "history_days", "unload_minutes", "contact")
_gpus = functools.cache(gpus)


class _RemoteBody(Struct):
    url: Detail = None
    model: Detail = None
    key: Detail = None


def routes(settings: Settings, downloads: Downloads) -> Blueprint:
    app = Blueprint("preferences", __name__, url_prefix="/api")

    @app.post("/downloads")
    def retry() -> Response:
        downloads.retry()
        return jsonify({})

    @app.get("/models")
    def catalog() -> Response:
        downloads.refresh()
        now, models = reloaded(settings), downloads.working()
        rows = [model_choice.described(now, model) for model in model_choice.offered(now)]
        for row in rows:
            row["in_use"] = row["downloaded"] and models.chosen[row["role"]].name == row["name"]
            row["device"] = models.device(row["role"]) if row["in_use"] else None
            row["passed_over"] = models.passed_over.get(row["role"], {}) if row["device"] else {}
        return jsonify(store=str(models.store.root), models=rows)

    @app.delete("/models/<name>")
    def remove(name: str) -> Response:
        downloads.refresh()
        now = reloaded(settings)
        if (model := model_choice.named(now, name)) in (
            *downloads.models.chosen.values(),
            *downloads.working().chosen.values(),
        ):
            raise BadInput(f"{name} is in use; choose another model first.")
        model_choice.remove(now, model)
        return jsonify({})

    @app.post("/remote")
    def connect() -> Response:
        server = body_as(_RemoteBody)
        lacking = model_choice.connect(reloaded(settings), server.url or "", server.model or "", server.key or "")
        downloads.refresh()
        return jsonify(lacking=lacking)

    @app.get("/settings")
    def show() -> Response:
        return jsonify(_shown(reloaded(settings)))

    @app.post("/settings")
    def change() -> Response:
        changes = body()
        if unknown := sorted(changes.keys() - _SHOWN):
            raise BadInput(f"{unknown[0]!r} is not a setting of this page; they are {', '.join(_SHOWN)}.")
        # A name that is not in the catalog is refused before it is written.
        wiring.open_models(wanted := replace(before := reloaded(settings), **checked(changes)))
        if "history_days" in changes:
            retention.apply(wiring.open_history(before), wanted.history_days, _confirm)
        after = change_settings(settings, changes)
        downloads.refresh()
        return jsonify(_shown(after))

    return app


def _confirm(question: str) -> None:
    if not is_confirmed():
        raise NeedsConfirmation(question)


def _shown(settings: Settings) -> dict[str, Any]:
    places = {"file": str(settings.file), "home": str(settings.home)}
    return {name: getattr(settings, name) for name in _SHOWN} | places | {"problem": _device_problem(settings.device)}


def _device_problem(device: str) -> str | None:
    if device in ("auto", "cpu") or device in _gpus():
        return None
    return (
        f"No GPU that {'CUDA' if device == 'cuda' else 'WebGPU'} can use was found, so the models run on the processor."
    )

"""The local page's routes for models and settings."""

from dataclasses import replace
from typing import Any

from flask import Blueprint, Response, jsonify

from askance import choosing, wiring
from askance.errors import BadInput
from askance.models.catalog import ROLES
from askance.settings import Settings, change_settings, checked, reloaded
from askance.text import files
from askance.web.downloads import Downloads
from askance.web.routes import body

_SHOWN = (*ROLES, "device", "highlight_depth", "history_days", "unload_minutes", "contact")


def routes(settings: Settings, downloads: Downloads) -> Blueprint:
    app = Blueprint("preferences", __name__, url_prefix="/api")

    @app.post("/downloads")
    def retry() -> Response:
        downloads.retry()
        return jsonify({})

    @app.get("/models")
    def catalog() -> Response:
        now, models = reloaded(settings), downloads.models
        rows = [choosing.described(now, model) for model in choosing.offered(now)]
        for row in rows:
            row["device"] = models.device(row["role"]) if row["chosen"] else None
            row["passed_over"] = models.passed_over.get(row["role"], {}) if row["device"] else {}
        return jsonify(store=str(models.store.root), models=rows)

    @app.delete("/models/<name>")
    def remove(name: str) -> Response:
        downloads.refresh()
        now = reloaded(settings)
        if (model := choosing.named(now, name)) in downloads.models.chosen.values():
            raise BadInput(f"{name} is in use; choose another model first.")
        choosing.remove(now, model)
        return jsonify({})

    @app.post("/remote")
    def connect() -> Response:
        fields = body()
        url, model, key = (files.optional(fields, name) or "" for name in ("url", "model", "key"))
        lacking = choosing.connect(reloaded(settings), url, model, key)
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
        wiring.open_models(replace(reloaded(settings), **checked(changes)))
        after = change_settings(settings, changes)
        downloads.refresh()
        wiring.open_history(after)
        return jsonify(_shown(after))

    return app


def _shown(settings: Settings) -> dict[str, Any]:
    return {name: getattr(settings, name) for name in _SHOWN} | {"file": str(settings.file), "home": str(settings.home)}

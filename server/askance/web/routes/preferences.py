"""The local page's routes for models and settings."""

from typing import Any

from flask import Blueprint, Response, jsonify

from askance import wiring
from askance.errors import BadInput, StorageError
from askance.models.catalog import CATALOG, Role, find
from askance.settings import Settings, change_settings, reloaded
from askance.web.downloads import Downloads
from askance.web.routes import body

_ROLES: tuple[Role, ...] = ("reranker", "entailment", "generator")
_SHOWN = (*_ROLES, "device", "highlight_depth", "history_days", "contact")


def routes(settings: Settings, downloads: Downloads) -> Blueprint:
    app = Blueprint("preferences", __name__, url_prefix="/api")

    @app.post("/downloads")
    def retry() -> Response:
        downloads.retry()
        return jsonify({})

    @app.get("/models")
    def catalog() -> Response:
        models = downloads.models
        return jsonify(
            store=str(models.store.root),
            models=[
                {
                    name: getattr(model, name)
                    for name in ("name", "role", "repository", "revision", "licence", "download_bytes")
                }
                | {"chosen": (chosen := models.chosen[model.role] == model), "downloaded": models.store.has(model)}
                | {
                    "size_bytes": models.store.size_bytes(model),
                    "device": models.device(model.role) if chosen else None,
                }
                for model in CATALOG
            ],
        )

    @app.delete("/models/<name>")
    def remove(name: str) -> Response:
        if (model := find(name)) in downloads.models.chosen.values():
            raise BadInput(f"{name} is in use; choose another model first.")
        try:
            downloads.models.store.remove(model)
        except OSError as error:
            raise StorageError(f"Could not delete {name} ({error.strerror}).") from error
        return jsonify({})

    @app.get("/settings")
    def show() -> Response:
        return jsonify(_shown(reloaded(settings)))

    @app.post("/settings")
    def change() -> Response:
        changes = body()
        if unknown := sorted(changes.keys() - _SHOWN):
            raise BadInput(f"{unknown[0]!r} is not a setting of this page; they are {', '.join(_SHOWN)}.")
        # A name that is not in the catalog is refused before it is written.
        for role in (role for role in _ROLES if role in changes):
            find(str(changes[role]), role)
        before, after = reloaded(settings), change_settings(settings, changes)
        if before.device != after.device or changes.keys() & _ROLES:
            downloads.use(wiring.open_models(after))
        wiring.open_history(after)
        return jsonify(_shown(after))

    return app


def _shown(settings: Settings) -> dict[str, Any]:
    return {name: getattr(settings, name) for name in _SHOWN} | {"file": str(settings.file), "home": str(settings.home)}

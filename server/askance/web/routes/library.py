"""The local page's routes for sources and the library."""

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

from flask import Blueprint, Response, jsonify, request
from msgspec import Struct

from askance import wiring
from askance.documents import formats
from askance.errors import BadInput
from askance.evidence.passages import Passage
from askance.settings import Settings
from askance.text import files
from askance.validation import Detail, Flag
from askance.web.routes import body_as, is_confirmed
from askance.web.sources import Sources


class _SwitchBody(Struct):
    on: Flag
    value: Detail = None


class _ArchiveBody(Struct):
    edition: Detail = None


def routes(settings: Settings, sources: Sources) -> Blueprint:
    app, library = Blueprint("library", __name__), wiring.open_library(settings)

    @app.post("/api/sources/<name>")
    def choose(name: str) -> Response:
        switch = body_as(_SwitchBody)
        sources.switch(name, on=switch.on, value=switch.value or "")
        return jsonify({})

    @app.post("/api/archives")
    def download() -> Response:
        sources.download(body_as(_ArchiveBody).edition or "small")
        return jsonify({})

    @app.delete("/api/archives")
    def stop_download() -> Response:
        sources.stop_download()
        return jsonify({})

    @app.delete("/api/archives/<name>")
    def delete_archive(name: str) -> Response:
        sources.delete(name)
        return jsonify({})

    @app.post("/api/library")
    def add_document() -> Response:
        request.max_content_length = files.MAX_LINES_BYTES
        name = request.args.get("name", "")
        if (request.content_length or 0) > (limit := formats.max_bytes(name)):
            raise BadInput(f"{name} is larger than the limit of {limit:,} bytes.")
        return jsonify(asdict(sources.add(name, request.stream, replacing=is_confirmed())))

    @app.get("/api/library")
    def documents() -> Response:
        return jsonify(
            files=[
                asdict(entry)
                | {"name": Path(entry.path).name, "gone": not Path(entry.path).exists(), "kept": library.keeps(entry)}
                for entry in library.entries()
            ]
        )

    @app.delete("/api/library/<int:number>")
    def remove(number: int) -> Response:
        library.remove(library.named(str(number)))
        return jsonify({})

    @app.get("/api/library/passage")
    def passage() -> Response:
        """Return a quote among the sentences around it."""
        quote = files.well_formed(request.args.get("quote", ""))
        return passages(library.around(quote, request.args.get("title")), quote)

    return app


def passages(found: Sequence[Passage], quote: str) -> Response:
    if not found:
        raise BadInput("This passage is no longer at hand; its document was changed or removed.")
    origin = found[0].origin
    listed = [{"text": each.text, "gap": each.gap, "page": each.page, "quoted": each.text in quote} for each in found]
    return jsonify(title=origin.title or origin.name, path=origin.path, passages=listed)

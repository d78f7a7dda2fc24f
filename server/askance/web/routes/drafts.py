"""The desk's routes: a draft, its own sources, and its marked copy."""

import io
import secrets
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from flask import Blueprint, Response, jsonify, request, send_file
from msgspec import Struct

from askance import wiring
from askance.documents import draft, formats
from askance.documents.document import Document
from askance.errors import BadInput
from askance.evidence import addresses, own_page
from askance.evidence.passages import around, passages_of
from askance.evidence.sources.documents import Documents, as_documents
from askance.history import case_file, copies
from askance.history.check import Check
from askance.history.desks import Desks
from askance.settings import Settings, reloaded
from askance.text import files
from askance.validation import Text
from askance.web.jobs import Jobs
from askance.web.routes import body_as
from askance.web.routes.library import passages
from askance.web.uploads import received

# Sentences on either side of a quote.
_AROUND = 300


class _PlaceBody(Struct):
    key: Text


def routes(settings: Settings, jobs: Jobs) -> Blueprint:
    app, desks = Blueprint("drafts", __name__, url_prefix="/api/drafts"), Desks(settings.desks)

    def found(check_id: str) -> Check:
        running = next((view.check for view in jobs.running() if view.check.id == check_id), None)
        return running or wiring.open_history(reloaded(settings)).require(check_id)

    @app.post("")
    def begin() -> Response:
        """The body is the file, unless the query has a `url`. With `follows`, it is a later version of that draft."""
        request.max_content_length = files.MAX_FILE_BYTES
        check_id, url, earlier = secrets.token_hex(6), request.args.get("url"), request.args.get("follows")
        old = found(earlier) if earlier else None
        try:
            read, path = _taken(url, desks.made(check_id, "draft"))
            documents = [desks.copied(each, check_id) for each in old.documents] if old else []
            given = {"depth": old.request.depth, "sources": old.request.sources} if old else {"depth": "quick"}
            jobs.check_draft(check_id, read.request(file=str(path), **given), documents, old)
        except BaseException:
            desks.forget([check_id])
            raise
        return jsonify(id=check_id)

    @app.get("/<check_id>")
    def desk(check_id: str) -> Response:
        check = found(check_id)
        return jsonify(
            name=case_file.name(check),
            sources=[path.name for path in check.documents],
            is_word=Path(check.request.file or "").suffix.lower() == ".docx",
            place=desks.place(check_id),
        )

    @app.post("/<check_id>/place")
    def keep_place(check_id: str) -> Response:
        desks.keep_place(check_id, found(check_id).require(body_as(_PlaceBody).key).key)
        return jsonify({})

    @app.post("/<check_id>/sources")
    def add_source(check_id: str) -> Response:
        """What looks like another version of the draft is added only with `anyway`."""
        request.max_content_length, check = files.MAX_FILE_BYTES, found(check_id)
        folder = desks.made(check.id, "sources")
        with received(request.args.get("name", ""), request.stream, folder) as file:
            if "anyway" not in request.args and _is_version(file, check):
                return jsonify(note=f"{file.name} has much of this draft’s own text.", is_version=True)
            left_out = dict.fromkeys(
                what for each in formats.read(file) for what in (*each.left_out, each.warning) if what
            )
            kept = file.replace(folder / file.name)
            note = formats.listed([*left_out]).replace(str(file), file.name).rstrip(".")
        jobs.use_documents(check_id, lambda documents: [*(each for each in documents if each != kept), kept])
        return jsonify(note=note and f"Left out of {kept.name}: {note}.", is_version=False)

    @app.delete("/<check_id>/sources")
    def remove_source(check_id: str) -> Response:
        gone = [path for path in found(check_id).documents if path.name == request.args.get("name")]
        jobs.use_documents(check_id, lambda documents: [each for each in documents if each not in gone])
        for path in (each for each in gone if each.is_relative_to(desks.folder(check_id))):
            path.unlink(missing_ok=True)
        return jsonify({})

    @app.get("/<check_id>/passage")
    def passage(check_id: str) -> Response:
        """Return a quote in its document, if that is one of the draft's own or of the library."""
        check, quote, title = (
            found(check_id),
            files.well_formed(request.args.get("quote", "")),
            request.args.get("title"),
        )
        documents = as_documents(check.request.sources)
        for path in check.documents:
            with suppress(OSError, BadInput):
                documents += _documents(path, tuple(each.stat().st_mtime for each in formats.files_in(path).readable))
        named = (each for each in documents if title == (each.origin.title or each.origin.name))
        near = next(filter(None, (around(list(passages_of(each, 0, 0)), quote, _AROUND) for each in named)), None)
        return passages(near or wiring.open_library(settings).around(quote, title), quote)

    @app.get("/<check_id>/copy")
    def copy(check_id: str) -> Response:
        check, suffix, original = found(check_id), f".{request.args.get('format', 'html')}", b""
        if suffix == ".docx" and check.request.file:
            with files.reading(Path(check.request.file)) as stream:
                original = stream.read(files.MAX_FILE_BYTES)
        content, name = copies.marked(check, suffix, original), f"{Path(case_file.name(check)).stem} (checked){suffix}"
        return send_file(io.BytesIO(content), copies.MEDIA_TYPES[suffix], as_attachment=True, download_name=name)

    return app


def _taken(url: str | None, folder: Path) -> tuple[draft.Draft, Path]:
    if url is None:
        with received(request.args.get("name", ""), request.stream, folder) as file:
            return draft.read(file, file.name), file.replace(folder / file.name)
    if not addresses.is_web(url):
        raise BadInput("Give an address that starts with http:// or https://.")
    from askance.evidence.net import drafts

    read = drafts.fetch(url)
    with received(
        read.origin.name[:30] if len(read.origin.name) > 36 else read.origin.name, io.BytesIO(read.data), folder
    ) as file:
        return read, file.replace(folder / file.name)


def _is_version(file: Path, check: Check) -> bool:
    with suppress(BadInput):
        return own_page.are_much_alike(check.request.text, draft.read(file, file.name).text)
    return False


@lru_cache(8)
def _documents(path: Path, _changed: tuple[float, ...]) -> list[Document]:
    return Documents([path], strict=False).documents

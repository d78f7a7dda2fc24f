"""The local page's routes for the history."""

import shutil
import tempfile
from collections import Counter
from dataclasses import asdict
from datetime import date
from pathlib import Path
from typing import Any

from flask import Blueprint, Response, jsonify, request
from msgspec import Struct

from askance import wiring
from askance.errors import BadInput, StorageError
from askance.events import is_unreached
from askance.history import case_file, changes, importing, recall
from askance.history.check import MAX_NOTE, Check
from askance.history.export import FORMATS, export
from askance.history.filters import Filter
from askance.history.store import History, UnknownCheck
from askance.presentation.marks import mark
from askance.settings import Settings, reloaded
from askance.storage import private_files
from askance.text import files
from askance.validation import Text
from askance.web import protocol
from askance.web.jobs import Jobs
from askance.web.routes import body_as

_PAGE = 25
# A character can take a pair of JSON escapes. Twice that, so that a note a little too long is told so in characters.
_NOTE_BYTES = 24 * MAX_NOTE


class _NoteBody(Struct):
    note: Text


def row(check: Check, *, running: bool = False) -> dict[str, Any]:
    reached = [claim for claim in check.claims if not is_unreached(claim)]
    marks = [f"ruled_{ruling.finding}" if (ruling := check.ruling(claim)) else mark(claim) for claim in reached]
    return {
        "id": check.id,
        "checked_at": check.checked_at,
        "text": check.request.text[:200] + "…" * (len(check.request.text) > 200),
        "title": check.request.title,
        "url": check.request.url,
        "note": check.note[:200],
        "whole_page": check.request.whole_page,
        "draft": case_file.name(check) if check.request.draft else None,
        "citations": check.request.citations,
        "follows": check.follows and asdict(check.follows),
        "marks": [mark(claim) for claim in check.claims[:12]],
        "tally": Counter(marks),
        "running": running,
        "stopped": None if running else check.stopped,
    }


def routes(settings: Settings, jobs: Jobs) -> Blueprint:
    app = Blueprint("history", __name__, url_prefix="/api/history")

    def opened() -> History:
        return wiring.open_history(reloaded(settings))

    @app.get("")
    def listing() -> Response:
        history, wanted = opened(), _wanted()
        checks, after = history.page(wanted, _PAGE, request.args.get("after"))
        return jsonify(checks=list(map(row, checks)), next=after, count=history.count(wanted))

    @app.delete("")
    def clear() -> Response:
        return jsonify(deleted=opened().clear())

    @app.get("/export")
    def download() -> Response:
        name, check_id, history = request.args.get("format", "json"), request.args.get("id"), opened()
        if name not in FORMATS:
            raise BadInput(f"The format must be one of {', '.join(FORMATS)}.")
        checks = [history.require(check_id)] if check_id else history.each(_wanted())
        response = Response(export(checks, name, as_file=True), mimetype=FORMATS[name].media_type)
        file = f"askance-{check_id or date.today()}.{FORMATS[name].suffix}"
        response.headers.set("Content-Disposition", "attachment", filename=file)
        return response

    @app.post("/import")
    def upload() -> Response:
        request.max_content_length, history = files.MAX_LINES_BYTES, opened()
        try:
            with tempfile.TemporaryDirectory(dir=private_files.folder(settings.home), prefix=".") as scratch:
                with (draft := Path(scratch, "import.json")).open("wb") as stream:
                    shutil.copyfileobj(request.stream, stream)
                name = request.args.get("name", "The file")
                outcomes, caution = history.add_all(importing.read(draft, name)), importing.caution(draft, name)
        except OSError as error:
            raise StorageError(f"Could not take in the file ({error.strerror}).") from error
        return jsonify(outcomes=outcomes, text=importing.summary(outcomes) + caution)

    @app.get("/<check_id>")
    def case(check_id: str) -> Response:
        # In this order, since a check is saved before it stops running.
        running, history = {view.check.id: view for view in jobs.running()}, opened()
        view, saved = running.get(check_id), history.get(check_id)
        if not (check := saved or (view and view.check)):
            raise UnknownCheck("This check is not in the history; it may have been deleted.")
        later = [row(each.check, running=True) for each in running.values() if _follows(each.check, check_id)]
        later += [row(each) for each in history.following(check_id) if each.id not in running]
        old = history.get(check.follows.id) if check.follows else None
        since = old if check.follows and not check.follows.key and not view else None
        return jsonify(
            check=protocol.anchored(view or protocol.View.of(check, recall.resolved(history, check))),
            saved=bool(saved),
            note=check.note,
            particulars=list(case_file.particulars(check)),
            follows=old and row(old),
            changes=since and list(map(asdict, changes.between(since, check))),
            tools=since and changes.remarks(since, check),
            following=later,
        )

    @app.post("/<check_id>/note")
    def annotate(check_id: str) -> Response:
        request.max_content_length = _NOTE_BYTES
        opened().annotate(check_id, body_as(_NoteBody).note)
        return jsonify({})

    @app.delete("/<check_id>")
    def delete(check_id: str) -> Response:
        return jsonify(deleted=opened().delete(check_id))

    return app


def _follows(check: Check, check_id: str) -> bool:
    return check.follows is not None and check.follows.id == check_id


def _wanted() -> Filter:
    return Filter.typed(*map(request.args.get, ("query", "verdict", "site", "since", "until")))

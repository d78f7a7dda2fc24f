"""The app: its gate, its page, pairing and the socket. The local page's other routes are in `routes`."""

import functools
from typing import Any

from flask import Flask, Response, jsonify, request, send_from_directory
from flask_sock import Sock
from msgspec import Struct
from werkzeug.exceptions import HTTPException

from askance import error_log, wiring
from askance.errors import AskanceError, BadInput, Busy, NeedsConfirmation
from askance.history import retention
from askance.history.store import History, UnknownCheck
from askance.settings import BadSetting, Settings, extension_folder, reloaded
from askance.validation import Flag, Text
from askance.web import guard, protocol
from askance.web.downloads import Downloads
from askance.web.jobs import Jobs
from askance.web.pairing import EXTENSION_ORIGIN, Pairing, browser_id
from askance.web.routes import body, body_as, drafts, history, library, preferences
from askance.web.socket import Handlers, converse
from askance.web.sources import Sources

_RECENT = 10
_YEAR_S = 365 * 24 * 3600
_STATUSES = {UnknownCheck: 404, NeedsConfirmation: 409, BadInput: 400, Busy: 429}
_TYPES = {"js": "text/javascript", "css": "text/css", "svg": "image/svg+xml"}
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
        "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"
    ),
    "X-Frame-Options": "DENY",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}


class _PairBody(Struct):
    token: Text
    ask: Flag = False


def create_app(
    settings: Settings, pairing: Pairing, jobs: Jobs, downloads: Downloads, sources: Sources | None = None
) -> Flask:
    app = Flask(__name__)
    app.config["MAX_CONTENT_LENGTH"] = 4096
    app.config["SOCK_SERVER_OPTIONS"] = {"subprotocols": ["askance"], "max_message_size": protocol.MAX_MESSAGE_BYTES}
    sources = sources or Sources(settings)
    app.before_request(lambda: guard.refusal(pairing))

    @app.after_request
    def add_headers(response: Response) -> Response:
        response.headers.update(_HEADERS)
        origin = request.headers.get("Origin", "")
        if request.endpoint == "pair" and EXTENSION_ORIGIN.fullmatch(origin):
            response.headers["Access-Control-Allow-Origin"] = origin
        # On Windows a file's type comes from the registry, and a browser refuses a script or a style of a wrong type.
        if response.status_code == 200 and (kind := _TYPES.get(request.path.rpartition(".")[2])):
            response.mimetype = kind
        return response

    @app.errorhandler(AskanceError)
    def explain(error: AskanceError) -> tuple[Response, int]:
        status = next((status for kind, status in _STATUSES.items() if isinstance(error, kind)), 500)
        field = {"field": error.key, "advice": f"Give {error.needed}."} if isinstance(error, BadSetting) else {}
        return jsonify(code=error.code, text=str(error), **field), status

    @app.errorhandler(Exception)
    def fault(error: Exception) -> HTTPException | tuple[Response, int]:
        """Flask's own report would log the error's message."""
        return error if isinstance(error, HTTPException) else explain(error_log.report(error))

    @app.errorhandler(413)
    def too_large(_: Exception) -> tuple[Response, int]:
        return jsonify(
            code=BadInput.code, text=f"That is larger than the limit of {request.max_content_length:,} bytes."
        ), 413

    @app.get("/")
    def page() -> Response:
        response = app.send_static_file("index.html")
        response.set_cookie(guard.cookie_name(), pairing.cookie, _YEAR_S, httponly=True, samesite="Lax")
        return response

    @app.get("/shared/<name>")
    def shared(name: str) -> Response:
        return send_from_directory(extension_folder() / "shared", name)

    @app.post("/pair")
    def pair() -> Response:
        """Says whether the extension is paired; with "ask", also puts its request before the reader."""
        asked, origin = body_as(_PairBody), request.headers["Origin"]
        token = asked.token
        reply: dict[str, Any] = {
            "app": "askance",
            "v": protocol.VERSION,
            "revision": protocol.REVISION,
            "state": "unpaired",
        }
        if pairing.is_paired(origin, token):
            reply |= {"state": "paired", "browser": browser_id(token)}
        elif asked.ask:
            applicant = pairing.apply(origin, token)
            reply |= {"state": "refused" if applicant.refused else "waiting", "code": applicant.code}
        return jsonify(reply)

    @app.post("/api/pairing/<code>")
    def decide(code: str) -> Response:
        pairing.decide(code, approve=body().get("approve") is True)
        return jsonify({})

    @app.delete("/api/browsers/<name>")
    def revoke(name: str) -> Response:
        pairing.revoke(name)
        return jsonify({})

    @functools.lru_cache(1)
    def recent(saved: History, _changed: object) -> list[dict[str, Any]]:
        """The page asks each second, and a long draft takes longer than that to read."""
        return list(map(history.row, saved.recent(_RECENT)))

    @app.get("/api/state")
    def state() -> Response:
        saved = wiring.open_history(reloaded(settings))
        return jsonify(
            models=downloads.state(),
            paused=jobs.paused,
            extension=str(extension_folder()),
            paired=pairing.count(),
            browsers=pairing.browsers(),
            waiting=[{"code": applicant.code, "origin": applicant.origin} for applicant in pairing.waiting()],
            library_files=wiring.open_library(settings).count(),
            sources=sources.state(),
            recent=recent(
                saved, tuple((each.stat().st_mtime_ns, each.stat().st_size) for each in [saved.path] if each.exists())
            ),
            running=[history.row(view.check, running=True) for view in jobs.running()],
            notices=retention.held_back(saved),
            damaged=wiring.damaged(settings),
        )

    def socket(ws: Any) -> None:
        handlers = Handlers(jobs, sources, lambda: reloaded(settings).highlight_depth)
        converse(ws, handlers, lambda: guard.refusal(pairing) is None)

    app.register_blueprint(history.routes(settings, jobs))
    app.register_blueprint(drafts.routes(settings, jobs))
    app.register_blueprint(library.routes(settings, sources))
    app.register_blueprint(preferences.routes(settings, downloads))
    Sock(app).route("/socket")(socket)
    return app

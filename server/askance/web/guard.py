"""The one gate before every route. A route that it does not name needs the local page's key."""

from flask import Response, request

from askance.web.pairing import EXTENSION_ORIGIN, Pairing

# A browser cannot set headers on a socket, so it offers its secret as a subprotocol, which stays out of the URL.
_SECRET_PROTOCOL = "token."
_EMBEDDED = ("iframe", "frame", "embed", "object")
_FILES = ("page", "static", "shared")


def cookie_name() -> str:
    return f"askance-{request.environ['SERVER_PORT']}"


def refusal(pairing: Pairing) -> Response | None:
    """Return None if the request may go on."""
    port = request.environ["SERVER_PORT"]
    host, origin = request.headers.get("Host", "").lower().removesuffix(f":{port}"), request.headers.get("Origin")
    # Any other name is a web page that has pointed its own domain at this machine.
    if host not in ("127.0.0.1", "localhost"):
        return _refuse(403, "Askance answers only at 127.0.0.1.")
    if request.headers.get("Sec-Fetch-Dest") in _EMBEDDED:
        return _refuse(403, "Askance cannot be shown inside another page.")
    if origin and EXTENSION_ORIGIN.fullmatch(origin):
        if request.endpoint == "pair" or (request.endpoint == "socket" and pairing.is_paired(origin, _secret())):
            return None
        return _refuse(401, "This extension is not paired with Askance.")
    if origin not in (None, f"http://{host}:{port}") or request.endpoint == "pair":
        return _refuse(403, "Askance answers only its own page and a paired extension.")
    if pairing.is_key(_secret()) or (request.endpoint == "page" and pairing.is_key(request.args.get("key", ""))):
        return None
    if request.endpoint in _FILES and pairing.is_cookie(request.cookies.get(cookie_name(), "")):
        return None
    return _refuse(
        401,
        "To use Askance in this browser, choose History in the app's menu, or open the whole link that "
        "`askance serve` printed.",
    )


def _secret() -> str:
    for offered in request.headers.get("Sec-WebSocket-Protocol", "").split(","):
        if offered.strip().startswith(_SECRET_PROTOCOL):
            return offered.strip().removeprefix(_SECRET_PROTOCOL)
    return request.headers.get("Authorization", "").removeprefix("Bearer ")


def _refuse(status: int, sentence: str) -> Response:
    return Response(sentence, status, mimetype="text/plain")

"""Werkzeug's server, with bounds on what callers can hold before the gate has seen them, and with no request log."""

import socket
import threading
from typing import Any

from flask import Flask
from werkzeug.serving import ThreadedWSGIServer, WSGIRequestHandler

# Each has a thread. A browser keeps one for each tab that has checks, and a few for the local page.
MAX_CONNECTIONS = 256
SILENCE_S = 30

_FULL = b"HTTP/1.1 503 Service Unavailable\r\nConnection: close\r\n\r\nAskance has too many connections open."


class _Handler(WSGIRequestHandler):
    timeout = SILENCE_S

    def run_wsgi(self) -> None:
        # A reader may think for any time before answering a question.
        if self.headers.get("Upgrade", "").lower() == "websocket":
            self.connection.settimeout(None)
        super().run_wsgi()

    def log(self, *_: Any) -> None:
        """A request's line can hold the page's key, a quote or a search."""


class HttpServer(ThreadedWSGIServer):
    def __init__(self, listening: socket.socket, app: Flask) -> None:
        """Werkzeug exits the process when it cannot bind, so it is handed a socket that is bound already."""
        host, port = listening.getsockname()
        super().__init__(host, port, app, _Handler, fd=listening.fileno())
        self._room = threading.BoundedSemaphore(MAX_CONNECTIONS)

    def verify_request(self, request: Any, client_address: Any) -> bool:
        if self._room.acquire(blocking=False):
            return True
        request.sendall(_FULL)
        return False

    def process_request_thread(self, request: Any, client_address: Any) -> None:
        try:
            super().process_request_thread(request, client_address)
        finally:
            self._room.release()

    def log(self, *_: Any) -> None:
        """Its account of a fault would quote the error, which the app has logged without doing so."""

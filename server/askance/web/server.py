"""The running server: its parts, its port and its threads."""

import errno
import logging
import socket
import threading
from collections.abc import Callable

from werkzeug.serving import make_server

from askance import wiring
from askance.errors import AskanceError
from askance.settings import Settings, reloaded
from askance.web.app import create_app
from askance.web.downloads import Downloads
from askance.web.jobs import Jobs
from askance.web.pairing import Pairing

_HOST = "127.0.0.1"
_RETENTION_S = 3600


class Server:
    def __init__(self, settings: Settings, port: int, tell: Callable[[str], None]) -> None:
        """Takes the port at once. `tell` gets what the reader should hear of, such as a request to pair."""
        self.downloads = Downloads(wiring.open_models(settings))
        # Each check reads the settings anew, so a source that is turned off is off at once.
        self._jobs = Jobs(
            lambda remember=True: wiring.open_sources(reloaded(settings), remember=remember),
            wiring.open_history(settings),
            self.downloads,
            lambda request, models: wiring.new_check(request, reloaded(settings), models),
        )
        self._settings, self._tell, self._stopped = settings, tell, threading.Event()
        self._pairing = Pairing(
            settings.home / "pairing.json",
            lambda code: tell(f"A browser extension asks to pair, with code {code}. Approve it at {self.link}"),
        )
        # The request log would hold the key in the page's link.
        logging.getLogger("werkzeug").setLevel(logging.ERROR)
        self.app = create_app(settings, self._pairing, self._jobs, self.downloads)
        # Werkzeug exits the process when it cannot bind, so it is handed a socket that is bound already.
        with _listen(port) as listening:
            self.port: int = listening.getsockname()[1]
            self._http = make_server(_HOST, self.port, self.app, threaded=True, fd=listening.fileno())

    @property
    def link(self) -> str:
        return f"http://{_HOST}:{self.port}/?key={self._pairing.key}"

    def start(self) -> None:
        self._jobs.start()
        threading.Thread(target=self._http.serve_forever, name="http", daemon=True).start()
        threading.Thread(target=self._expire, name="retention", daemon=True).start()

    def stop(self) -> None:
        self._stopped.set()
        self._jobs.stop()
        self._http.shutdown()

    def _expire(self) -> None:
        while not self._stopped.wait(_RETENTION_S):
            try:
                wiring.open_history(reloaded(self._settings))
            except AskanceError as error:
                self._tell(f"Old checks could not be deleted. {error}")


def _listen(port: int) -> socket.socket:
    try:
        return socket.create_server((_HOST, port))
    except OSError as error:
        cause = "is taken, perhaps by Askance itself" if error.errno == errno.EADDRINUSE else "cannot be used"
        raise AskanceError(
            f"Port {port} {cause}: run `askance serve --port N`, and set the same port in the extension's options."
        ) from error

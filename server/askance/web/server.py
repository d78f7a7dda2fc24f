"""The running server: its parts, its port and its threads."""

import contextlib
import errno
import socket
import threading
from collections.abc import Callable

from askance import wiring
from askance.errors import AskanceError
from askance.history.desks import Desks
from askance.models.registry import ModelRegistry
from askance.models.runtime.subprocess_registry import SubprocessRegistry
from askance.service import Service
from askance.settings import Settings, reloaded
from askance.web import activity
from askance.web.app import create_app
from askance.web.connections import HttpServer
from askance.web.downloads import Downloads
from askance.web.hold import hold
from askance.web.jobs import Jobs
from askance.web.pairing import Pairing
from askance.web.sources import Sources

_HOST = "127.0.0.1"
_RETENTION_S = 3600


class PortError(AskanceError):
    pass


class Server:
    def __init__(
        self, settings: Settings, port: int, tell: Callable[[str], None], changed: Callable[[], None] = lambda: None
    ) -> None:
        """Takes the port and the data folder at once. `tell` gets what the reader should hear of.

        `changed` is called, on any thread, when `activity` or the pairing may have changed. It must return at once.
        """

        def chosen() -> ModelRegistry:
            return wiring.open_models(reloaded(settings), kind=SubprocessRegistry)

        self.downloads = Downloads(wiring.open_models(settings, kind=SubprocessRegistry), chosen)
        self.sources, self._changed = Sources(settings, changed), changed
        self.jobs = Jobs(Service(settings, live=self.downloads.working), self.downloads, self._unload_s, changed)
        self._settings, self._tell, self._stopped = settings, tell, threading.Event()
        with _listen(port) as listening, contextlib.ExitStack() as on_failure:
            self._hold = hold(settings.home)
            on_failure.callback(self._hold.release)
            self.pairing = Pairing(
                settings.home / "pairing.json",
                lambda code: tell(f"A browser extension asks to pair, with code {code}. Approve it at {self.link}"),
                changed,
            )
            self.app = create_app(settings, self.pairing, self.jobs, self.downloads, self.sources)
            self.port: int = listening.getsockname()[1]
            self._http = HttpServer(listening, self.app)
            on_failure.pop_all()

    @property
    def link(self) -> str:
        return f"http://{_HOST}:{self.port}/?key={self.pairing.key}"

    def start(self) -> None:
        with contextlib.suppress(AskanceError):
            # A server that was killed has left the files of a draft that it never saved.
            history, desks = wiring.open_history(self._settings), Desks(self._settings.desks)
            desks.forget(each for each in desks.ids() if not history.has(each) and not wiring.damaged(self._settings))
        self.jobs.start()
        threading.Thread(target=self._serve, name="http", daemon=True).start()
        threading.Thread(target=self._expire, name="retention", daemon=True).start()

    def stop(self) -> None:
        self._stopped.set()
        self.jobs.stop()
        # A connection wakes the thread that waits for one.
        with contextlib.suppress(OSError):
            socket.create_connection((_HOST, self.port), timeout=1).close()
        self._hold.release()

    def activity(self) -> activity.Activity:
        return activity.of(self.downloads, self.jobs)

    def pause(self, paused: bool) -> None:
        """Checks and downloads both. The local page and the history still work."""
        self.jobs.pause(paused)
        self.downloads.paused = paused
        self.downloads.retry()
        self._changed()

    def _serve(self) -> None:
        """This is not `serve_forever`, which wakes twice a second to see whether it should stop."""
        with self._http:
            while not self._stopped.is_set():
                self._http.handle_request()

    def _unload_s(self) -> float | None:
        try:
            settings = reloaded(self._settings)
        except AskanceError:
            settings = self._settings
        return 60 * settings.unload_minutes or None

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
        raise PortError(
            f"Port {port} {cause}: run `askance serve --port N`, and set the same port in the extension's options."
        ) from error

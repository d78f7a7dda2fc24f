"""The server inside the app, with a signal for each change of what it is doing."""

import logging
import re
import threading
from collections.abc import Mapping
from dataclasses import replace

from PySide6.QtCore import QObject, Qt, Signal

from askance.errors import AskanceError
from askance.models.runtime import subprocess_registry
from askance.models.store.folder import Progress
from askance.settings import Settings, change_settings, reloaded
from askance.web.activity import Activity
from askance.web.server import PortError, Server

_log = logging.getLogger(__name__)


class Hosting(QObject):
    # Heard on the main thread, whichever thread the change came from.
    changed = Signal()
    _stirred = Signal()

    def __init__(self, settings: Settings, port: int | None) -> None:
        super().__init__()
        self.settings, self.port = settings, port
        self.server: Server | None = None
        self.error: AskanceError | None = None
        # None until it is known.
        self.gpus: list[str] | None = None
        self._fetching = False
        self._logged: object = None
        self._stirred.connect(self._announce, Qt.ConnectionType.QueuedConnection)
        threading.Thread(target=self._probe, name="devices", daemon=True).start()

    def start(self) -> None:
        """Start the server, also after a failure.

        Nothing is downloaded before the reader has chosen a size or asked for a check.
        """
        if self.server:
            self.server.jobs.failure = None
            self.server.downloads.retry()
        else:
            try:
                self.settings = reloaded(self.settings)
                port = self.settings.port if self.port is None else self.port
                self.server, self.error = Server(self.settings, port, _tell, self._stirred.emit), None
            except AskanceError as error:
                self.error = error
            else:
                self.server.start()
                _log.info("Listening on port %d.", self.server.port)
                threading.Thread(target=self._download, args=(self.server,), name="downloads", daemon=True).start()
                if self.settings.welcomed:
                    self.server.downloads.retry()
        self._stirred.emit()

    def stop(self) -> None:
        """Running checks are saved with what they found."""
        if server := self.server:
            self.server = None
            server.stop()
            _log.info("Stopped.")

    def choose(self, changes: Mapping[str, bool | int | str]) -> None:
        self.settings = change_settings(self.settings, changes)
        if self.server:
            self.server.downloads.refresh()
        self.start()

    def activity(self) -> Activity:
        if not self.server:
            taken = "Askance's port is in use, perhaps by “askance serve”. End that program, or choose another port."
            return Activity("failed", taken if isinstance(self.error, PortError) else str(self.error or "Stopped"))
        activity = self.server.activity()
        if activity.state == "downloading" and not self._fetching:
            return Activity("downloading", "The models are not downloaded yet: Guided set-up fetches them")
        models = self.server.downloads.models
        if activity.state == "ready" and not models.placed and self.gpus is not None:
            hopeful = set(self.gpus) & set(models.devices)
            return replace(activity, text="Ready; the GPU will be tried" if hopeful else "Ready on the processor")
        return activity

    def _announce(self) -> None:
        activity = self.activity()
        if activity.state != "checking" and self._logged != (told := (activity.progress is None and activity.text)):
            self._logged = told
            _log.info("%s", activity.text)
        self.changed.emit()

    def _probe(self) -> None:
        self.gpus = subprocess_registry.gpus()
        self._stirred.emit()

    def _download(self, server: Server) -> None:
        shown: object = None

        def report(progress: Progress) -> None:
            nonlocal shown
            if shown != (step := (progress.stage, 200 * progress.done_bytes // progress.model.download_bytes)):
                shown = step
                self._stirred.emit()

        while server.downloads.wanted.wait():
            server.downloads.wanted.clear()
            self._fetching = True
            self._stirred.emit()
            server.downloads.run(report)
            self._stirred.emit()


def _tell(text: str) -> None:
    _log.info("%s", re.sub(r"\?key=\w+", "", text))

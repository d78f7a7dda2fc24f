"""One app for each data folder. A second start asks the first to show itself."""

import hashlib
import os
import time
from pathlib import Path

from filelock import FileLock, Timeout
from PySide6.QtCore import QObject, Signal
from PySide6.QtNetwork import QLocalServer, QLocalSocket

from askance.errors import AskanceError, StorageError
from askance.storage import private_files

# The first may be just starting, or just quitting.
_PATIENCE_S = 20


class Instance(QObject):
    called = Signal()

    def __init__(self, lock: FileLock, name: str) -> None:
        super().__init__()
        self._lock, self._server = lock, QLocalServer(self)
        # One that crashed leaves its socket behind, but not its lock.
        QLocalServer.removeServer(name)
        self._server.setSocketOptions(QLocalServer.SocketOption.UserAccessOption)
        self._server.newConnection.connect(self._answer)
        self._server.listen(name)

    def release(self) -> None:
        self._server.close()
        self._lock.release()

    def _answer(self) -> None:
        while caller := self._server.nextPendingConnection():
            caller.write(b"here")
            caller.flush()
            caller.disconnected.connect(caller.deleteLater)
        self.called.emit()


def claim(home: Path, *, raising: bool) -> Instance | None:
    """Return None if another has the folder."""
    name = f"askance-{hashlib.sha256(os.fsencode(home.resolve())).hexdigest()[:16]}"
    lock, deadline = FileLock(home / "app.lock", mode=private_files.FILE_MODE), time.monotonic() + _PATIENCE_S
    while time.monotonic() < deadline:
        try:
            private_files.folder(home)
            lock.acquire(timeout=0.2)
        except Timeout:
            first = QLocalSocket()
            if raising:
                first.connectToServer(name)
            if not raising or (first.waitForConnected(1000) and first.waitForReadyRead(5000)):
                return None
        except OSError as error:
            raise StorageError(f"Could not use {home} ({error.strerror}).") from error
        else:
            return Instance(lock, name)
    raise AskanceError("Askance is running already, but does not answer. End that one, and start it again.")

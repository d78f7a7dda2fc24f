"""The desktop app's log. It tells of states and faults, and holds no checked text and no key."""

import logging
import sys
import threading
from io import TextIOWrapper
from logging.handlers import RotatingFileHandler
from pathlib import Path

from askance import error_log
from askance.errors import StorageError
from askance.storage import private_files

_MAX_BYTES = 500_000


class _Private(RotatingFileHandler):
    def _open(self) -> TextIOWrapper:
        private_files.file(Path(self.baseFilename))
        return super()._open()


def path(home: Path) -> Path:
    return home / "askance.log"


def start(home: Path) -> None:
    try:
        handler = _Private(path(home), maxBytes=_MAX_BYTES, backupCount=1, encoding="utf-8")
    except OSError as error:
        raise StorageError(f"Could not write {path(home)} ({error.strerror}).") from error
    handler.setFormatter(logging.Formatter("%(asctime)s %(message)s", "%Y-%m-%d %H:%M:%S"))
    # Only our own, since libraries log the addresses that they fetch and the text that they parse.
    ours = logging.getLogger("askance")
    ours.addHandler(handler)
    ours.setLevel(logging.INFO)
    sys.excepthook = lambda _, error, __: error_log.report(error)
    threading.excepthook = lambda raised: error_log.report(raised.exc_value)

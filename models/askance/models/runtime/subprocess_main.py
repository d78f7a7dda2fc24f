"""The process that holds the models for a server. It ends when its input closes.

Each message, either way, is one pickle. A call is (role, method, arguments), and None cancels the running one.
"""

import os
import pickle
import queue
import signal
import sys
import threading
import time
from pathlib import Path
from typing import Any, BinaryIO

from askance import error_log
from askance.errors import AskanceError

Call = tuple[str, str, tuple[Any, ...]]

HEARTBEAT = "alive"
_BEAT_S = 1


class CancelMarker:
    """Stands for the caller's event among a call's arguments."""


class _Replies:
    """While a reply is `awaited`, a heartbeat shows that the process is not frozen."""

    def __init__(self, stream: BinaryIO) -> None:
        self._stream, self._lock, self.awaited = stream, threading.Lock(), threading.Event()
        threading.Thread(target=self._beat, daemon=True).start()

    def send(self, message: object) -> None:
        with self._lock:
            pickle.dump(message, self._stream)
            self._stream.flush()

    def _beat(self) -> None:
        while self.awaited.wait():
            self.send(HEARTBEAT)
            time.sleep(_BEAT_S)


def main() -> None:
    # Ctrl+C reaches the whole group, and the server must save its checks first.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    sys.excepthook = lambda _, error, __: error_log.report(error)
    replies = _Replies(os.fdopen(os.dup(1), "wb"))
    # A library that prints must not break a reply.
    os.dup2(2, 1)
    # On Windows, a library that loads while a thread waits on standard input hangs (numpy/numpy#24290). So the calls
    # come on a copy of the pipe, which a GPU's libraries know nothing of when they load later.
    pipe = os.fdopen(os.dup(0), "rb")
    with Path(os.devnull).open("rb") as nothing:
        os.dup2(nothing.fileno(), 0)
    from askance.models.convert.catalog_model import convert
    from askance.models.runtime.device import gpus
    from askance.models.runtime.placement import Placement

    calls: queue.SimpleQueue[tuple[Call, threading.Event]] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(pipe, calls), daemon=True).start()
    chores: dict[str, Any] = {"convert": convert, "gpus": gpus}
    loaded: dict[str, Placement] = {}
    while True:
        (role, method, arguments), cancel = calls.get()
        replies.awaited.set()
        result: Any = None
        arguments = tuple(cancel if argument is CancelMarker else argument for argument in arguments)
        try:
            if method == "load":
                loaded[role] = Placement(*arguments)
            else:
                result = loaded[role].call(method, *arguments) if role else chores[method](*arguments)
            places = {role: (each.runner.device, each.passed_over) for role, each in loaded.items()}
        except (AskanceError, OSError) as error:
            result, places = error, {}
        replies.awaited.clear()
        replies.send((result, places))


def _listen(stream: BinaryIO, calls: "queue.SimpleQueue[tuple[Call, threading.Event]]") -> None:
    cancel = threading.Event()
    try:
        while True:
            if call := pickle.load(stream):
                calls.put((call, cancel := threading.Event()))
            else:
                cancel.set()
    finally:
        os._exit(0)


if __name__ == "__main__":
    # By its full name, so that `CancelMarker` is the class that the pickles name.
    from askance.models.runtime import subprocess_main

    subprocess_main.main()

"""The process that holds the models for a server. It ends when its input closes.

Each message, either way, is one pickle. An order is (role, method, arguments), and None cancels the running one.
"""

import os
import pickle
import queue
import signal
import sys
import threading
from typing import Any, BinaryIO

from askance import faults
from askance.errors import AskanceError

Order = tuple[str, str, tuple[Any, ...]]


class Cancel:
    """Stands for the caller's event among an order's arguments."""


def main() -> None:
    # Ctrl+C reaches the whole group, and the server must save its checks first.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    sys.excepthook = lambda _, error, __: faults.report(error)
    replies = os.fdopen(os.dup(1), "wb")
    # A library that prints must not break a reply.
    os.dup2(2, 1)
    orders: queue.SimpleQueue[tuple[Order, threading.Event]] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(os.fdopen(0, "rb"), orders), daemon=True).start()
    from askance.models import device, runners

    chores: dict[str, Any] = {"convert": runners.convert, "gpus": device.gpus}
    loaded: dict[str, tuple[runners.Runner, dict[str, str]]] = {}
    while True:
        (role, method, arguments), cancel = orders.get()
        result: Any = None
        try:
            if method == "load":
                loaded[role] = runners.load(*arguments)
            else:
                work = getattr(loaded[role][0], method) if role else chores[method]
                result = work(*(cancel if argument is Cancel else argument for argument in arguments))
            places = {role: (runner.device, reasons) for role, (runner, reasons) in loaded.items()}
        except (AskanceError, OSError) as error:
            result, places = error, {}
        pickle.dump((result, places), replies)
        replies.flush()


def _listen(stream: BinaryIO, orders: "queue.SimpleQueue[tuple[Order, threading.Event]]") -> None:
    cancel = threading.Event()
    try:
        while True:
            if order := pickle.load(stream):
                orders.put((order, cancel := threading.Event()))
            else:
                cancel.set()
    finally:
        os._exit(0)


if __name__ == "__main__":
    # By its full name, so that `Cancel` is the class that the pickles name.
    from askance.models import host

    host.main()

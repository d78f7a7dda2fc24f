"""One client's socket, once it has been let in."""

import contextlib
import json
import queue
import socket
import threading
from typing import Any

from simple_websocket import ConnectionClosed

from askance.errors import AskanceError
from askance.text import files
from askance.web import protocol
from askance.web.jobs import Jobs, Listener


def converse(ws: Any, jobs: Jobs) -> None:
    # Only the writer thread sends, so messages never interleave and a slow client holds up no check.
    outbox: queue.SimpleQueue[protocol.Message | None] = queue.SimpleQueue()
    writer = threading.Thread(target=_write, args=(ws, outbox), daemon=True)
    writer.start()
    try:
        with contextlib.suppress(ConnectionClosed):
            while True:
                # Without a time-out, `receive` can miss the closing of the socket.
                if (data := ws.receive(timeout=1)) is not None:
                    _obey(data, jobs, outbox.put)
    finally:
        jobs.leave(outbox.put)
        outbox.put(None)
        # Werkzeug would otherwise write an HTTP response after the closing frame.
        with contextlib.suppress(OSError):
            ws.sock.shutdown(socket.SHUT_RDWR)


def _obey(data: str | bytes, jobs: Jobs, listener: Listener) -> None:
    check_id = None
    try:
        order = protocol.read(data)
        check_id = order.id
        if order.type == "check":
            jobs.check(order.id, order.request(), listener)
        elif order.type == "answer":
            key, answer = (files.required(order.fields, name) for name in ("key", "answer"))
            jobs.answer(order.id, key, answer, listener, files.optional(order.fields, "gap"))
        elif order.type == "cancel":
            jobs.cancel(order.id)
        else:
            jobs.resume(order.id, listener)
    except AskanceError as error:
        listener(protocol.error(check_id, error))


def _write(ws: Any, outbox: "queue.SimpleQueue[protocol.Message | None]") -> None:
    with contextlib.suppress(ConnectionClosed, OSError):
        while message := outbox.get():
            ws.send(json.dumps(message))

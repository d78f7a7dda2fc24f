"""One client's socket, once it has been let in."""

import contextlib
import json
import queue
import socket
import threading
from collections.abc import Callable
from typing import Any

from simple_websocket import ConnectionClosed

from askance.errors import AskanceError
from askance.history.check import Reference
from askance.text import files
from askance.web import protocol
from askance.web.jobs import Jobs, Listener


def converse(
    ws: Any, jobs: Jobs, is_allowed: Callable[[], bool] = lambda: True, depth: Callable[[], str] = lambda: "standard"
) -> None:
    """Until the client leaves or is no longer allowed. `depth` is that of a check that names none."""
    # Only the writer thread sends, so messages never interleave and a slow client holds up no check.
    outbox: queue.SimpleQueue[protocol.Message | None] = queue.SimpleQueue()
    writer = threading.Thread(target=_write, args=(ws, outbox), daemon=True)
    writer.start()
    try:
        with contextlib.suppress(ConnectionClosed):
            while is_allowed():
                # Without a time-out, `receive` can miss the closing of the socket.
                if (data := ws.receive(timeout=1)) is not None and is_allowed():
                    _obey(data, jobs, outbox.put, depth)
    finally:
        jobs.leave(outbox.put)
        outbox.put(None)
        # Werkzeug would otherwise write an HTTP response after the closing frame.
        with contextlib.suppress(OSError):
            ws.sock.shutdown(socket.SHUT_RDWR)


def _obey(data: str | bytes, jobs: Jobs, listener: Listener, depth: Callable[[], str]) -> None:
    check_id = None
    try:
        order = protocol.read(data)
        check_id, fields = order.id, order.fields
        match order.type:
            case "check":
                jobs.check(order.id, order.request(depth()), listener, private=order.flag("private"))
            case "recheck":
                of = Reference(files.required(fields, "of"), files.optional(fields, "key"))
                jobs.recheck(order.id, of, files.optional(fields, "text"), listener, private=order.flag("private"))
            case "answer":
                key, answer = (files.required(fields, name) for name in ("key", "answer"))
                jobs.answer(order.id, key, answer, listener, files.optional(fields, "gap"))
            case "deepen":
                jobs.deepen(order.id, files.required(fields, "key"), listener)
            case "rule":
                finding, note = (files.optional(fields, name) for name in ("finding", "note"))
                jobs.rule(order.id, files.required(fields, "key"), finding, note or "", listener)
            case "restore":
                jobs.restore(order.id, files.required(fields, "url"), listener)
            case "cancel":
                jobs.cancel(order.id, files.optional(fields, "key"))
            case _:
                jobs.resume(order.id, listener)
    except AskanceError as error:
        listener(protocol.error(check_id, error))


def _write(ws: Any, outbox: "queue.SimpleQueue[protocol.Message | None]") -> None:
    with contextlib.suppress(ConnectionClosed, OSError):
        while message := outbox.get():
            ws.send(json.dumps(message))

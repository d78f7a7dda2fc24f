"""One client's socket, once it has been let in."""

import contextlib
from collections.abc import Callable
from typing import Any

from simple_websocket import ConnectionClosed

from askance import faults
from askance.errors import AskanceError, Busy
from askance.history.check import Reference
from askance.text import files
from askance.web import protocol
from askance.web.jobs import Jobs, Listener
from askance.web.outbox import Outbox
from askance.web.rate import Allowance

# Messages from one client: at once, and then each second.
BURST, PER_SECOND = 1000, 100
# The library reads ahead without a bound, so a client that sends faster than it can be refused is dropped.
_MAX_UNREAD, _MAX_UNREAD_BYTES = 10 * BURST, 50_000_000


def converse(
    ws: Any, jobs: Jobs, is_allowed: Callable[[], bool] = lambda: True, depth: Callable[[], str] = lambda: "standard"
) -> None:
    """Until the client leaves or is no longer allowed. `depth` is that of a check that names none."""
    outbox, allowance = Outbox(ws), Allowance(BURST, PER_SECOND)
    try:
        with contextlib.suppress(ConnectionClosed):
            while is_allowed() and not outbox.closed and not _is_flooding(ws.input_buffer):
                # Without a time-out, `receive` can miss the closing of the socket.
                if (data := ws.receive(timeout=1)) is not None and is_allowed():
                    _obey(data, jobs, outbox.put, depth, allowance)
    finally:
        jobs.leave(outbox.put)
        outbox.close()


def _is_flooding(unread: list[str | bytes]) -> bool:
    return len(unread) > _MAX_UNREAD or sum(map(len, unread)) > _MAX_UNREAD_BYTES


def _obey(data: str | bytes, jobs: Jobs, listener: Listener, depth: Callable[[], str], allowance: Allowance) -> None:
    check_id = None
    try:
        order = protocol.read(data)
        check_id, fields = order.id, order.fields
        if order.type != "cancel" and not allowance.take():
            raise Busy(f"This client is past the limit of {PER_SECOND} messages a second; try again in a moment.")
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
    except Exception as error:  # One message's bug must not end the client's other checks.
        listener(protocol.error(check_id, faults.report(error)))

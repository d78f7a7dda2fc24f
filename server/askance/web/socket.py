"""One client's socket, once it has been let in."""

import contextlib
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from simple_websocket import ConnectionClosed

from askance import error_log
from askance.claims import Depth
from askance.errors import Busy
from askance.web import orders, protocol
from askance.web.job import Listener
from askance.web.jobs import Jobs
from askance.web.outbox import Outbox
from askance.web.rate import Allowance
from askance.web.sources import Sources

# Messages from one client: at once, and then each second.
BURST, PER_SECOND = 1000, 100
# The library reads ahead without a bound, so a client that sends faster than it can be refused is dropped.
_MAX_UNREAD, _MAX_UNREAD_BYTES = 10 * BURST, 50_000_000


@dataclass(frozen=True)
class Handlers:
    """What a client's orders are carried out by."""

    jobs: Jobs
    sources: Sources
    # The depth of a check that names none.
    depth: Callable[[], Depth]


def converse(ws: Any, handlers: Handlers, is_allowed: Callable[[], bool]) -> None:
    """Serve the socket until the client leaves or is no longer allowed."""
    outbox, allowance = Outbox(ws), Allowance(BURST, PER_SECOND)
    try:
        with contextlib.suppress(ConnectionClosed):
            while is_allowed() and not outbox.closed and not _is_flooding(ws.input_buffer):
                # Without a time-out, `receive` can miss the closing of the socket.
                if (data := ws.receive(timeout=1)) is not None and is_allowed():
                    _hear(data, handlers, outbox.put, allowance)
    finally:
        handlers.jobs.leave(outbox.put)
        outbox.close()


def _is_flooding(unread: list[str | bytes]) -> bool:
    return len(unread) > _MAX_UNREAD or sum(map(len, unread)) > _MAX_UNREAD_BYTES


def _hear(data: str | bytes, handlers: Handlers, listener: Listener, allowance: Allowance) -> None:
    check_id = None
    try:
        envelope = orders.read(data)
        check_id = envelope.id
        if envelope.type != "cancel" and not allowance.take():
            raise Busy(f"This client is past the limit of {PER_SECOND} messages a second; try again in a moment.")
        _obey(envelope, handlers, listener)
    except Exception as error:  # One message's bug must not end the client's other checks.
        listener(protocol.error(check_id, error_log.explained(error)))


def _obey(envelope: orders.Envelope, handlers: Handlers, listener: Listener) -> None:
    check_id, jobs = envelope.id, handlers.jobs
    match order := envelope.order():
        case orders.CheckOrder():
            jobs.check(check_id, order.request(envelope.fields, handlers.depth()), listener, private=order.private)
        case orders.RecheckOrder():
            jobs.recheck(
                check_id,
                order.of,
                order.key,
                order.text or "",
                listener,
                private=order.private,
                confirmed=order.confirm,
            )
        case orders.AnswerOrder():
            jobs.answer(check_id, order.key, order.answer, listener, order.gap)
        case orders.DeepenOrder():
            jobs.deepen(check_id, order.key, listener)
        case orders.LookUpOrder():
            jobs.look_up(check_id, order.key, listener)
        case orders.AddOrder():
            added = [
                handlers.sources.add_page(page, is_part=order.selection) for page in order.sources(envelope.fields)
            ]
            listener(protocol.done(check_id, " ".join(added)))
        case orders.SupplyOrder():
            jobs.supply(check_id, order.sources(envelope.fields), listener)
        case orders.RuleOrder():
            jobs.rule(check_id, order.key, order.finding, order.note or "", listener, accepted=order.accept)
        case orders.RestoreOrder():
            jobs.restore(check_id, order.url, listener)
        case orders.CancelOrder():
            jobs.cancel(check_id, order.key)
        case orders.ResumeOrder():
            jobs.resume(check_id, listener)
        case orders.ContinueOrder():
            jobs.go_on(check_id, listener)

"""One client's socket, once it has been let in."""

import contextlib
from collections.abc import Callable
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

# Messages from one client: at once, and then each second.
BURST, PER_SECOND = 1000, 100
# The library reads ahead without a bound, so a client that sends faster than it can be refused is dropped.
_MAX_UNREAD, _MAX_UNREAD_BYTES = 10 * BURST, 50_000_000


def converse(
    ws: Any, jobs: Jobs, is_allowed: Callable[[], bool] = lambda: True, depth: Callable[[], Depth] = lambda: "standard"
) -> None:
    """Serve the socket until the client leaves or is no longer allowed. `depth` is that of a check that names none."""
    outbox, allowance = Outbox(ws), Allowance(BURST, PER_SECOND)
    try:
        with contextlib.suppress(ConnectionClosed):
            while is_allowed() and not outbox.closed and not _is_flooding(ws.input_buffer):
                # Without a time-out, `receive` can miss the closing of the socket.
                if (data := ws.receive(timeout=1)) is not None and is_allowed():
                    _hear(data, jobs, outbox.put, depth, allowance)
    finally:
        jobs.leave(outbox.put)
        outbox.close()


def _is_flooding(unread: list[str | bytes]) -> bool:
    return len(unread) > _MAX_UNREAD or sum(map(len, unread)) > _MAX_UNREAD_BYTES


def _hear(data: str | bytes, jobs: Jobs, listener: Listener, depth: Callable[[], Depth], allowance: Allowance) -> None:
    check_id = None
    try:
        envelope = orders.read(data)
        check_id = envelope.id
        if envelope.type != "cancel" and not allowance.take():
            raise Busy(f"This client is past the limit of {PER_SECOND} messages a second; try again in a moment.")
        _obey(envelope, jobs, listener, depth)
    except Exception as error:  # One message's bug must not end the client's other checks.
        listener(protocol.error(check_id, error_log.explained(error)))


def _obey(envelope: orders.Envelope, jobs: Jobs, listener: Listener, depth: Callable[[], Depth]) -> None:
    check_id = envelope.id
    match order := envelope.order():
        case orders.CheckOrder():
            jobs.check(check_id, order.request(envelope.fields, depth()), listener, private=order.private)
        case orders.RecheckOrder():
            jobs.recheck(check_id, order.of, order.key, order.text or "", listener, private=order.private)
        case orders.AnswerOrder():
            jobs.answer(check_id, order.key, order.answer, listener, order.gap)
        case orders.DeepenOrder():
            jobs.deepen(check_id, order.key, listener)
        case orders.RuleOrder():
            jobs.rule(check_id, order.key, order.finding, order.note or "", listener)
        case orders.RestoreOrder():
            jobs.restore(check_id, order.url, listener)
        case orders.CancelOrder():
            jobs.cancel(check_id, order.key)
        case orders.ResumeOrder():
            jobs.resume(check_id, listener)
        case orders.ContinueOrder():
            jobs.go_on(check_id, listener)

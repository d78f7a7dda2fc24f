"""Checking many texts side by side, so that a model server always has requests waiting."""

import threading
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, nullcontext

from askance.claims import Request
from askance.errors import stop_if_set
from askance.models.remote.generator import RemoteGenerator
from askance.open_check import OpenCheck
from askance.service import Service


def side_by_side(service: Service, requests: Iterable[Request], remote: RemoteGenerator) -> Iterator[OpenCheck]:
    """Yield the finished checks in order.

    The local models and the sources are for one thread at a time, so a check gives up its turn only while it waits for
    the server.
    """
    turn, cancel, running = threading.Lock(), threading.Event(), deque[Future[OpenCheck]]()

    @contextmanager
    def stepping_aside() -> Iterator[None]:
        turn.release()
        try:
            yield
        finally:
            turn.acquire()

    def run(request: Request) -> OpenCheck:
        with turn:
            stop_if_set(cancel)
            return service.finished(request, cancel)

    remote.waiting, count = stepping_aside, service.settings().remote_requests
    try:
        with ThreadPoolExecutor(count, "line") as pool:
            try:
                for request in requests:
                    running.append(pool.submit(run, request))
                    # A slow line holds up the output, and not the lines after it.
                    if len(running) > 4 * count:
                        yield running.popleft().result()
                while running:
                    yield running.popleft().result()
            finally:
                cancel.set()
    finally:
        remote.waiting = nullcontext

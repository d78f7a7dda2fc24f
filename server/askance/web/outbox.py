"""What waits to be sent on one socket. One thread sends, so messages never interleave and no check waits for them."""

import contextlib
import json
import queue
import socket
import threading
from typing import Any

from simple_websocket import ConnectionClosed

from askance.web import protocol

# A client with this much still to read has stopped reading, and is dropped.
MAX_UNSENT_BYTES = 50_000_000


class Outbox:
    def __init__(self, ws: Any) -> None:
        self._ws = ws
        self._waiting: queue.SimpleQueue[str | None] = queue.SimpleQueue()
        self._lock, self._unsent = threading.Lock(), 0
        self.closed = False
        threading.Thread(target=self._write, name="outbox", daemon=True).start()

    def put(self, message: protocol.Message) -> None:
        """It can be called from any thread, and returns at once."""
        if self._unsent > MAX_UNSENT_BYTES:
            self.close()
        if not self.closed:
            data = json.dumps(message)
            self._count(len(data))
            self._waiting.put(data)

    def close(self) -> None:
        self.closed = True
        self._waiting.put(None)
        # This frees a writer that is stuck, and Werkzeug would otherwise write an HTTP response after the last frame.
        with contextlib.suppress(OSError):
            self._ws.sock.shutdown(socket.SHUT_RDWR)

    def _count(self, change: int) -> None:
        with self._lock:
            self._unsent += change

    def _write(self) -> None:
        with contextlib.suppress(ConnectionClosed, OSError):
            while data := self._waiting.get():
                self._ws.send(data)
                self._count(-len(data))

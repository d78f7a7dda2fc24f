"""Calling a JSON service politely: one request at a time, none while it has asked for a pause, and none twice."""

import hashlib
import json
import threading
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from askance.errors import StorageError
from askance.evidence.net.fetch import Fetcher, Refused
from askance.evidence.replies import opened
from askance.evidence.sources.protocol import AskedToWait, Unavailable

# After a failure that names no pause, so that a dead service does not hold up every claim.
_REST_S = 30
_LONGEST_PAUSE_S = 24 * 3600
_KEPT_REPLIES = 500
_TOO_MANY = 429
# A limit that counts by the minute asks for no more than this. A service that keeps asking is given up on.
_SHORT_PAUSE_S, _MAX_WAITS = 65, 3
# It opens the stored cause of a pause that is short, and that the service itself asked for.
_ASKED = "for a moment, "
_ONE_AT_A_TIME = threading.Lock()


@dataclass
class ApiClient:
    url: str
    fetcher: Fetcher
    # Shared by every process, so that a pause outlasts a restart.
    cache: Path
    keep_s: float
    # The fault in a reply that came with HTTP 200, if it has one.
    fault: Callable[[dict[str, Any]], str | None]
    # Words for the HTTP statuses that have a known cause.
    causes: Mapping[int, str]
    # Without it, no reply is read from the cache or written to it. Pauses still are.
    remember: bool = True
    # Whether a short pause that the service asks for is raised as `AskedToWait`.
    is_patient: bool = False
    _waits: int = 0

    def ask(self, parameters: Mapping[str, str], cancel: threading.Event | None) -> dict[str, Any]:
        key = hashlib.sha256(json.dumps([self.url, parameters]).encode()).digest()
        try:
            with _ONE_AT_A_TIME:
                return self._kept(key) or self._fresh(key, parameters, cancel)
        except StorageError as error:
            raise Unavailable(f"{error} It is only a cache, and can be deleted") from error

    def require_rested(self) -> None:
        """Raise the cause of the last failure, for as long as the service is left alone."""
        now = time.time()
        with opened(self.cache) as db:
            query = "select until, cause from pauses where url = ? and until > ?"
            pause = db.execute(query, [self.url, now]).fetchone()
        if pause and self.is_patient and pause[1].startswith(_ASKED) and self._waits <= _MAX_WAITS:
            raise AskedToWait(pause[1].removeprefix(_ASKED), pause[0] - now)
        if pause:
            raise Unavailable(
                f"{pause[1].removeprefix(_ASKED)}; it is left alone for another {pause[0] - now + 0.5:.0f} seconds"
            )

    def _kept(self, key: bytes) -> dict[str, Any] | None:
        with opened(self.cache) as db:
            kept = db.execute("select body from replies where key = ? and expires > ?", [key, time.time()]).fetchone()
        return _object(kept[0]) if kept and self.remember else None

    def _fresh(self, key: bytes, parameters: Mapping[str, str], cancel: threading.Event | None) -> dict[str, Any]:
        self.require_rested()
        pause_s = None
        try:
            reply = self.fetcher.get(self.url, parameters, cancel)
            pause_s, answer = reply.retry_after_s, _object(reply.body)
            if fault := self.fault(answer):
                raise Unavailable(fault)
        except Unavailable as error:
            cause = str(error)
            if isinstance(error, Refused):
                cause, pause_s = self.causes.get(error.status, cause), error.retry_after_s
            is_asked = pause_s is not None or (isinstance(error, Refused) and error.status == _TOO_MANY)
            pause_s = min(max(_REST_S if pause_s is None else pause_s, 0), _LONGEST_PAUSE_S)
            is_short = is_asked and pause_s <= _SHORT_PAUSE_S
            with opened(self.cache, write=True) as db:
                row = [self.url, time.time() + pause_s, _ASKED * is_short + cause]
                db.execute("insert or replace into pauses values (?, ?, ?)", row)
            self._waits += 1
            if is_short and self.is_patient and self._waits <= _MAX_WAITS:
                raise AskedToWait(cause, pause_s) from error
            raise Unavailable(cause) from error
        self._waits = 0
        if not self.remember:
            return answer
        with opened(self.cache, write=True) as db:
            db.execute("insert or replace into replies values (?, ?, ?)", [key, time.time() + self.keep_s, reply.body])
            db.execute(
                "delete from replies where expires < ? or rowid <= (select max(rowid) from replies) - ?",
                [time.time(), _KEPT_REPLIES],
            )
        return answer


def _object(body: bytes) -> dict[str, Any]:
    try:
        answer = json.loads(body)
    except (ValueError, RecursionError):
        answer = None
    if not isinstance(answer, dict):
        raise Unavailable("it did not answer in JSON; check its address")
    return answer

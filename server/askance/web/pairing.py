"""Who may use the server: the local page, by the key in its link, and each extension that the reader approved."""

import hashlib
import json
import re
import secrets
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import msgspec

from askance.claims import now
from askance.errors import BadInput, Busy, StorageError
from askance.storage import private_files
from askance.web.rate import Allowance

EXTENSION_ORIGIN = re.compile(r"(?:chrome|moz)-extension://[a-z0-9-]{1,64}")

_TOKEN = re.compile(r"[0-9a-f]{64}")
# An extension repeats its request every second or two while it waits, so one this old has given up.
_WAITING_S = 300
_MAX_WAITING = 8
_ID_DIGITS = 8


class _Stored(msgspec.Struct):
    # An empty key would let in a request that offers none.
    key: Annotated[str, msgspec.Meta(pattern=rf"\A{_TOKEN.pattern}\Z")]
    # By the hash of an extension's token: the origin that it is good for, and when it was paired.
    paired: dict[str, str]
    since: dict[str, str] = {}


@dataclass
class Applicant:
    origin: str
    token_hash: str
    # Shown by both the extension and the local page, so that the reader approves the right one.
    code: str
    seen: float
    refused: bool = False


class Pairing:
    def __init__(self, path: Path, announce: Callable[[str], None], changed: Callable[[], None] = lambda: None) -> None:
        self._changed = changed
        self._path = path
        self._announce = announce
        self._lock = threading.Lock()
        self._applicants: list[Applicant] = []
        # Any extension may ask, and each new request interrupts the reader.
        self._new = Allowance(burst=10, per_second=0.1)
        try:
            stored = msgspec.json.decode(private_files.restrict(path).read_bytes(), type=_Stored)
            self.key, self._paired, self._since = stored.key, stored.paired, stored.since
        except FileNotFoundError:
            self.key, self._paired, self._since = secrets.token_hex(32), {}, {}
            self._save()
        except (OSError, UnicodeError, msgspec.DecodeError) as error:
            raise StorageError(f"{path} cannot be read; delete it, and pair the extension again.") from error

    @property
    def cookie(self) -> str:
        """Lets a browser load the page's files and no more, because cookies also reach other ports of this host."""
        return _hash(f"cookie {self.key}")

    def is_key(self, offered: str) -> bool:
        return secrets.compare_digest(_hash(offered), _hash(self.key))

    def is_cookie(self, offered: str) -> bool:
        return secrets.compare_digest(_hash(offered), _hash(self.cookie))

    def is_paired(self, origin: str, token: str) -> bool:
        return self._paired.get(_hash(token)) == origin

    def count(self) -> int:
        return len(self._paired)

    def browsers(self) -> list[dict[str, str | None]]:
        """The extension shows the same `id`, which is the start of its token's hash."""
        return [
            {"id": digest[:_ID_DIGITS], "origin": origin, "paired_at": self._since.get(digest)}
            for digest, origin in list(self._paired.items())
        ]

    def revoke(self, browser_id: str) -> None:
        with self._lock:
            digest = next((digest for digest in self._paired if digest[:_ID_DIGITS] == browser_id), None)
            if digest is None:
                raise BadInput("That browser is not paired.")
            del self._paired[digest]
            self._since.pop(digest, None)
            self._save()

    def apply(self, origin: str, token: str) -> Applicant:
        """Put an extension's request before the reader, or renew it."""
        if not _TOKEN.fullmatch(token):
            raise BadInput("A pairing request needs a token of 64 hexadecimal digits.")
        with self._lock:
            for applicant in self._current():
                if (applicant.origin, applicant.token_hash) == (origin, _hash(token)):
                    applicant.seen = time.monotonic()
                    if applicant.refused:
                        # It is told once, and its next request is a new one.
                        self._applicants.remove(applicant)
                    return applicant
            if not self._new.take():
                raise Busy("There have been too many requests to pair; try again in a minute.")
            others = [applicant for applicant in self._current() if applicant.origin != origin]
            free = sorted({f"{number:04}" for number in range(10_000)} - {other.code for other in others})
            applicant = Applicant(origin, _hash(token), secrets.choice(free), time.monotonic())
            self._applicants = [*others, applicant][-_MAX_WAITING:]
        self._announce(applicant.code)
        self._changed()
        return applicant

    def waiting(self) -> list[Applicant]:
        return [applicant for applicant in self._current() if not applicant.refused]

    def decide(self, code: str, *, approve: bool) -> None:
        with self._lock:
            applicant = next((applicant for applicant in self.waiting() if applicant.code == code), None)
            if applicant is None:
                raise BadInput("That pairing request has expired; ask again from the extension.")
            applicant.refused = not approve
            if approve:
                self._paired[applicant.token_hash] = applicant.origin
                self._since[applicant.token_hash] = now()
                self._applicants.remove(applicant)
                self._save()
        self._changed()

    def _current(self) -> list[Applicant]:
        return [applicant for applicant in self._applicants if time.monotonic() - applicant.seen < _WAITING_S]

    def _save(self) -> None:
        try:
            private_files.write(self._path, json.dumps({"key": self.key, "paired": self._paired, "since": self._since}))
        except OSError as error:
            raise StorageError(f"Could not write {self._path} ({error.strerror}).") from error


def browser_id(token: str) -> str:
    return _hash(token)[:_ID_DIGITS]


def _hash(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()

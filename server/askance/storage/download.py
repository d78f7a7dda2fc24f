"""Downloading a large file whose size and hash are known: resume, verify, and rename last."""

import hashlib
import time
from collections.abc import Callable
from pathlib import Path

import httpx

from askance.errors import DownloadError
from askance.storage import network

# Only attempts that gain no byte count, so a link that keeps dropping still gets there.
_FRUITLESS_ATTEMPTS = 3
_PAUSE_S = 0.5
_GIT_DIGITS = 40
_TIMEOUT = httpx.Timeout(120, connect=15)


class Stalled(DownloadError):
    """The message is the cause, as a clause. What has arrived is kept."""


class WrongHash(DownloadError):
    """What had arrived is deleted."""


def fetch(url: str, target: Path, size_bytes: int, sha256: str, report: Callable[[int], None]) -> None:
    """Calls `report` with the number of bytes on disk. A hash of 40 digits is taken as git's name for the file."""
    if target.exists():
        report(size_bytes)
        return
    partial = unfinished(target)
    partial.touch()
    fruitless = 0
    while (before := partial.stat().st_size) < size_bytes:
        cause = "it sent too few bytes"
        try:
            _append(url, partial, size_bytes, report)
        except httpx.HTTPStatusError as error:
            cause = f"it answered HTTP {error.response.status_code}"
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            cause = str(error).rstrip(".") or type(error).__name__
        if partial.stat().st_size <= before:
            fruitless += 1
            if fruitless == _FRUITLESS_ATTEMPTS:
                raise Stalled(cause)
            time.sleep(_PAUSE_S * fruitless)
    with partial.open("rb") as stream:
        hasher = hashlib.sha1(b"blob %d\0" % size_bytes) if len(sha256) == _GIT_DIGITS else hashlib.sha256()
        digest = hashlib.file_digest(stream, lambda: hasher).hexdigest()
    if digest != sha256:
        partial.unlink()
        raise WrongHash(target.name)
    report(size_bytes)
    partial.replace(target)


def unfinished(target: Path) -> Path:
    return target.with_name(f"{target.name}.part")


def _append(url: str, partial: Path, size_bytes: int, report: Callable[[int], None]) -> None:
    have = partial.stat().st_size
    # A range counts encoded bytes, so the body must come unencoded.
    headers = {"Accept-Encoding": "identity", "User-Agent": "askance"} | ({"Range": f"bytes={have}-"} if have else {})
    with (
        network.client(timeout=_TIMEOUT) as client,
        client.stream("GET", url, headers=headers, follow_redirects=True) as response,
    ):
        response.raise_for_status()
        # A server may ignore the range and send the whole file.
        with partial.open("ab" if response.status_code == httpx.codes.PARTIAL_CONTENT else "wb") as stream:
            for chunk in response.iter_bytes():
                stream.write(chunk)
                report(stream.tell())
                if stream.tell() > size_bytes:
                    return

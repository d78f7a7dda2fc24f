"""Fetching pinned files: resume, verify, and rename last.

huggingface_hub starts an interrupted file again in each new process, so the transfer is done here.
"""

import hashlib
import os
import time
from collections.abc import Callable
from pathlib import Path

import httpx

from askance.errors import DownloadError
from askance.models.catalog import File, Model

# Only attempts that gain no byte count, so a link that keeps dropping still gets there.
_FRUITLESS_ATTEMPTS = 3
_PAUSE_S = 0.5
_TIMEOUT = httpx.Timeout(120, connect=15)
_REMEDY = "run `askance models pull` again, or copy a model store from another machine and set ASKANCE_MODELS to it"


def fetch_all(model: Model, folder: Path, report: Callable[[int], None]) -> None:
    """Put the model's verified files in `folder`, calling `report` with the number of their bytes on disk."""
    done = 0
    for file in model.files:
        _fetch(model, file, folder, lambda count: report(done + count))  # noqa: B023  (called before `done` moves)
        done += file.size_bytes


def _fetch(model: Model, file: File, folder: Path, report: Callable[[int], None]) -> None:
    target = folder / file.name
    if target.exists():
        report(file.size_bytes)
        return
    partial = folder / f"{file.name}.part"
    partial.touch()
    endpoint = os.environ.get("HF_ENDPOINT", "https://huggingface.co").rstrip("/")
    url = f"{endpoint}/{model.repository}/resolve/{model.revision}/{file.name}"
    fruitless = 0
    while (before := partial.stat().st_size) < file.size_bytes:
        cause = "it sent too few bytes"
        try:
            _append(url, partial, file.size_bytes, report)
        except httpx.HTTPStatusError as error:
            cause = f"it answered HTTP {error.response.status_code}"
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            cause = str(error).rstrip(".") or type(error).__name__
        if partial.stat().st_size <= before:
            fruitless += 1
            if fruitless == _FRUITLESS_ATTEMPTS:
                raise DownloadError(
                    f"Could not download {model.name} from {endpoint} ({cause}): "
                    f"check the network connection and {_REMEDY}."
                )
            time.sleep(_PAUSE_S * fruitless)
    with partial.open("rb") as stream:
        digest = hashlib.file_digest(stream, "sha256").hexdigest()
    if digest != file.sha256:
        partial.unlink()
        raise DownloadError(f"{file.name} of {model.name} does not match its pinned hash and was deleted: {_REMEDY}.")
    report(file.size_bytes)
    partial.replace(target)


def _append(url: str, partial: Path, size_bytes: int, report: Callable[[int], None]) -> None:
    have = partial.stat().st_size
    # A range counts encoded bytes, so the body must come unencoded.
    headers = {"Accept-Encoding": "identity", "User-Agent": "askance"} | ({"Range": f"bytes={have}-"} if have else {})
    with httpx.stream("GET", url, headers=headers, follow_redirects=True, timeout=_TIMEOUT) as response:
        response.raise_for_status()
        # A server may ignore the range and send the whole file.
        with partial.open("ab" if response.status_code == httpx.codes.PARTIAL_CONTENT else "wb") as stream:
            for chunk in response.iter_bytes():
                stream.write(chunk)
                report(stream.tell())
                if stream.tell() > size_bytes:
                    return

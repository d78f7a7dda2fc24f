"""Replacing a file whole or not at all, also if the process is killed or the power fails."""

import os
import secrets
import stat
import time
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

_PAUSES_S = (0.02, 0.1, 0.5)


@contextmanager
def replacing(path: Path, mode: int | None = None) -> Iterator[BinaryIO]:
    """Give a stream whose bytes take the file's place when the block ends.

    Without a `mode`, the file keeps its permissions. A link is followed, and a pipe or device is only written to.
    """
    if path.exists() and not path.is_file():
        with path.open("wb") as stream:
            yield stream
        return
    target = path.resolve()
    if mode is None:
        mode = stat.S_IMODE(target.stat().st_mode) if target.exists() else 0o666
    stem = f".askance-{zlib.crc32(os.fsencode(target.name)):08x}"
    # A writer that was killed has left its draft.
    for stale in target.parent.glob(f"{stem}-*.part"):
        with suppress(OSError):
            stale.unlink()
    draft = target.with_name(f"{stem}-{secrets.token_hex(4)}.part")
    try:
        draft.touch(mode | stat.S_IWUSR, exist_ok=False)
        with draft.open("wb") as stream:
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        _replace(draft, target)
    finally:
        draft.unlink(missing_ok=True)


def _replace(draft: Path, target: Path) -> None:
    """Windows refuses while the file is open, as it is for a moment when another thread or a virus scanner reads it."""
    for pause in _PAUSES_S:
        with suppress(PermissionError):
            draft.replace(target)
            return
        time.sleep(pause)
    draft.replace(target)


def write(path: Path, content: bytes, mode: int | None = None) -> None:
    with replacing(path, mode) as stream:
        stream.write(content)

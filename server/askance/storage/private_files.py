"""Files and folders that only their owner can open, whatever the process's umask."""

import contextlib
import stat
from pathlib import Path

from askance.storage import atomic

FILE_MODE = 0o600


def folder(path: Path) -> Path:
    """Make it if it is missing.

    One that exists stays as it is, since the reader may have named a folder of their own.
    """
    if not path.is_dir():
        path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
        path.mkdir(exist_ok=True, mode=0o700)
    return path


def file(path: Path) -> Path:
    """Make it empty if it is missing."""
    if not path.exists():
        folder(path.parent)
        path.touch(FILE_MODE)
    return restrict(path)


def write(path: Path, text: str) -> None:
    """Write it whole or not at all."""
    folder(path.parent)
    atomic.write(path, text.encode(), FILE_MODE)


def restrict(path: Path) -> Path:
    """A copy from a backup is often open to all. Some file systems have no modes, and that is no failure."""
    with contextlib.suppress(OSError):
        if (mode := stat.S_IMODE(path.stat().st_mode)) & 0o077:
            path.chmod(mode & 0o700)
    return path

"""Writing a result to a file that the reader named."""

import os
import signal
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from askance.errors import BadInput, StorageError
from askance.settings import load_settings
from askance.storage import atomic


def check_writable(path: Path, reading: Iterable[Path] = ()) -> None:
    """Refuse a place for a result before the work starts, not after it."""
    with explained(path):
        is_allowed = os.access(path if path.exists() else path.parent, os.W_OK)
        if path.is_dir() or not path.parent.is_dir() or not is_allowed:
            raise BadInput(f"{path} cannot be written: name a file in a folder that exists and is yours.")
        if any(
            path.resolve() == other.resolve() or (path.exists() and other.exists() and path.samefile(other))
            for other in reading
        ):
            raise BadInput(f"{path} is an input, and would be overwritten.")
        if load_settings().owns(path):
            raise BadInput(f"{path} is one of Askance's own files, and would be overwritten; name another.")


@contextmanager
def writing(path: Path) -> Iterator[BinaryIO]:
    """Being told to end counts as Ctrl-C meanwhile, so that no draft is left behind."""
    before = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with explained(path), atomic.replacing(path) as stream:
            yield stream
    finally:
        signal.signal(signal.SIGTERM, before)


@contextmanager
def explained(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise StorageError(f"Could not write {path} ({error.strerror}).") from error

"""The prefix cache: the key-values of each prompt's fixed prefix, kept in memory and on disk beside the model."""

import contextlib
import hashlib
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from askance.models.store.layout import Array
from askance.storage import atomic

# One takes about 60 MB with the default model.
_KEPT = 6
# A shorter one is read as quickly as its file would be.
_WORTH_A_FILE = 64


class PrefixCache:
    """A prefix holds an instruction and worked examples, never the text being checked."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._held: dict[Path, Array] = {}

    def get(self, tokens: Sequence[int], shape: tuple[int, ...]) -> Array | None:
        file = self._file(tokens)
        known = self._held.pop(file, None)
        if known is None:
            with contextlib.suppress(OSError, ValueError, EOFError):
                known = np.load(file, "r")
        if known is None or known.shape != shape:
            return None
        self._hold(file, known)
        return known

    def keep(self, tokens: Sequence[int], values: Array) -> None:
        """A store that is full or read-only costs only time."""
        file = self._file(tokens)
        self._hold(file, values)
        if len(tokens) < _WORTH_A_FILE:
            return
        with contextlib.suppress(OSError):
            self._folder.mkdir(exist_ok=True)
            with atomic.replacing(file) as stream:
                np.save(stream, values)
            for old in sorted(self._folder.iterdir(), key=lambda each: each.stat().st_mtime)[:-_KEPT]:
                old.unlink()

    def _hold(self, file: Path, values: Array) -> None:
        self._held = dict([*self._held.items(), (file, values)][-_KEPT:])

    def _file(self, tokens: Sequence[int]) -> Path:
        return self._folder / f"{hashlib.sha256(repr(list(tokens)).encode()).hexdigest()[:32]}.npy"

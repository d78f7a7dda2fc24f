"""How far a long check has got, and how long the rest will take."""

import time
from collections.abc import Callable

from askance.events import Status

# Fewer than this say too little of the rest.
_ENOUGH = 3


class Pace:
    def __init__(self, doing: str, total: int, *, is_all: bool, clock: Callable[[], float] = time.monotonic) -> None:
        """`is_all` says that no other step follows this one."""
        self._doing, self._total, self._is_all, self._clock = doing, total, is_all, clock
        self._began, self._done = clock(), 0

    def next(self, count: int = 1) -> Status:
        """Return what to say as the next of them begin."""
        done, self._done = self._done, self._done + count
        text = f"{self._doing} {done + 1:,} of {self._total:,}"
        if done < _ENOUGH:
            return Status(f"{text}…")
        left = _roughly((self._clock() - self._began) / done * (self._total - done))
        return Status(f"{text}; {left} left{' in this step' * (not self._is_all)}…", is_progress=True)


def _roughly(seconds: float) -> str:
    if seconds < 55:
        return f"about {max(round(seconds / 5), 1) * 5} seconds"
    minutes = round(seconds / 60)
    return f"about {minutes} minute{'s' * (minutes > 1)}" if minutes < 100 else f"about {minutes / 60:.1f} hours"

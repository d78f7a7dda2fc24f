"""The time by which checks expire. The machine's clock can be wrong, and what is deleted cannot be brought back."""

import contextlib
import time
from datetime import UTC, datetime
from pathlib import Path

import msgspec

from askance.storage import private_files

_DAY_S = 24 * 3600
_LEAP_DAYS = 7
# The file is not written for less.
_STEP_S = 600


class _Seen(msgspec.Struct):
    trusted: float
    # When a leap of the clock was first seen, for as long as it is doubted.
    doubted: float | None = None


def trusted(history: Path, days: int) -> datetime:
    """Return now, unless the clock has leapt ahead since the last use by more than a week or the retention period.

    A leap does not count towards any check's age. It is believed once a whole period has passed since, when the checks
    from before it are too old by either clock. A clock that is set right again ends the doubt.
    """
    now, file = time.time(), history.with_name("clock.json")
    if not history.exists():
        return datetime.fromtimestamp(now, UTC)
    try:
        before = msgspec.json.decode(file.read_bytes(), type=_Seen)
    except (OSError, msgspec.DecodeError):
        before = None
    seen = _advanced(before or _Seen(history.stat().st_mtime), now, (days or _LEAP_DAYS) * _DAY_S)
    if not before or seen.doubted != before.doubted or abs(seen.trusted - before.trusted) > _STEP_S:
        # A full disk must not keep the history from being read.
        with contextlib.suppress(OSError):
            private_files.write(file, msgspec.json.encode(seen).decode())
    return datetime.fromtimestamp(seen.trusted + now - (seen.doubted or now), UTC)


def _advanced(seen: _Seen, now: float, period_s: float) -> _Seen:
    if seen.doubted is not None and now - seen.doubted >= period_s:
        seen = _Seen(seen.doubted)
    if now - seen.trusted <= min(period_s, _LEAP_DAYS * _DAY_S):
        return _Seen(now)
    return _Seen(seen.trusted, min(seen.doubted or now, now))

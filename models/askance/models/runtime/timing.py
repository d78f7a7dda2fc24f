"""Whether a GPU is quicker than the CPU at one model's work. An integrated or emulated one often is not."""

import contextlib
import hashlib
import os
import platform
import time
from collections.abc import Callable
from pathlib import Path

import msgspec

from askance.errors import ModelError
from askance.models.runtime import device
from askance.storage import atomic

_FILE = "timings.json"
_RUNS = 2
# A first run also compiles a GPU's kernels. One that takes this much longer than the CPU's work is not repeated.
_HOPELESS_S = 30

Work = Callable[[], None]


class Timings:
    """The seconds that each device took, which are kept beside the model."""

    def __init__(self, folder: Path, on_cpu: Callable[[], Work]) -> None:
        self._file, self._on_cpu, self._seconds = folder / _FILE, on_cpu, dict[str, float]()
        with contextlib.suppress(OSError, msgspec.DecodeError):
            self._seconds = msgspec.json.decode(self._file.read_bytes(), type=dict[str, float])

    def require_not_slower(self, name: str) -> None:
        """Raise `ModelError` if the device has lost a trial on this machine."""
        own, cpu = (self._seconds.get(_key(each)) for each in (name, "cpu"))
        if own and cpu and own > cpu:
            raise ModelError(f"it took {own / cpu:.1f} times as long as the CPU in a trial")

    def race(self, name: str, work: Work) -> None:
        """Time the device unless that is done, and raise `ModelError` if it loses."""
        if _key(name) not in self._seconds or _key("cpu") not in self._seconds:
            cpu = self._seconds[_key("cpu")] = _warm_seconds(self._on_cpu(), float("inf"))
            self._seconds[_key(name)] = _warm_seconds(work, cpu + _HOPELESS_S)
            # A store that is full or read-only costs only time.
            with contextlib.suppress(OSError):
                atomic.write(self._file, msgspec.json.encode(self._seconds))
        self.require_not_slower(name)


def _warm_seconds(work: Work, limit_s: float) -> float:
    times = list[float]()
    while len(times) <= _RUNS and min(times, default=0) < limit_s:
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def _key(name: str) -> str:
    """A store can be copied to another machine, and a machine can get another card or runtime."""
    machine = platform.machine(), os.cpu_count(), device.threads(), device.RUNTIME_VERSION, device.hardware()
    return f"{name} {hashlib.sha256(ascii(machine).encode()).hexdigest()[:12]}"

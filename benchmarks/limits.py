"""How soon input past a limit is refused, and how the cost grows below the limits. For Linux.

python -m benchmarks.limits
"""

import os
import resource
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from askance import events, wiring
from askance.check.checker import Checker
from askance.claims import MAX_TEXT, Request
from askance.evidence.sources.documents import Documents
from askance.settings import load_settings
from benchmarks.figures import row, spread
from benchmarks.oversized import CASES, MEMORY_CAP
from benchmarks.waiting import ASKANCE, TimedServer, serving

# Each is repeated to the length wanted.
_SHAPES = {
    "a run of digits": "1",
    "numbers with commas": "1,000 ",
    "no full stop": "the dam and ",
    "one word": "a",
    "open brackets": "[1",
    "open quotation marks": "“a ",
    "open comments": "<!--",
    "one word a line": "Dam\n\n",
    "short sentences": "Is it wet? ",
}


def _seconds(work: Callable[[int], object], size: int) -> float:
    def once() -> float:
        start = time.perf_counter()
        work(size)
        return time.perf_counter() - start

    return min(once() for _ in range(3))


def refusals() -> None:
    def cap() -> None:
        resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_CAP, MEMORY_CAP))

    times = []
    for case in CASES:
        with tempfile.TemporaryDirectory() as home:
            command, environment = [*ASKANCE, *case.arguments(Path(home))], os.environ | {"ASKANCE_HOME": home}
            start = time.perf_counter()
            ran = subprocess.run(command, env=environment, capture_output=True, text=True, preexec_fn=cap)
            times.append(time.perf_counter() - start)
            assert ran.returncode == 2 and case.says in ran.stderr, ran.stderr
    print(f"{len(CASES)} refusals, each a whole command under {MEMORY_CAP / 1e6:.0f} MB: {spread(times, ' s')}\n")


def growth(folder: Path, served: TimedServer) -> None:
    checker = Checker(wiring.open_models(load_settings()), [])
    readings = (f"Reading it as `{kind}`" for kind in (".txt", ".md", ".html"))
    row("Ten times the input", "Checking it", "On the socket", *readings)
    print("|---|---|---|---|---|---|")
    for name, unit in _SHAPES.items():

        def text(size: int, unit: str = unit) -> str:
            return f"Tin is soft. {unit * size}"[:size]

        def reading(suffix: str) -> Callable[[int], object]:
            def read(size: int) -> object:
                (file := folder / f"source{suffix}").write_text(text(3 * size), encoding="utf-8")
                return Documents([file])

            return read

        def checking(size: int) -> object:
            return events.collect(checker.check(Request(text(size), depth="quick", ask=False)))

        def sending(size: int) -> object:
            return served.check(text(size), depth="quick", private=True)

        works = (checking, sending, *map(reading, (".txt", ".md", ".html")))
        times = [(_seconds(work, MAX_TEXT // 10), _seconds(work, MAX_TEXT)) for work in works]
        row(name, *(f"{long / short:.1f} times, {long:.2f} s" for short, long in times))


if __name__ == "__main__":
    refusals()
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["ASKANCE_HOME"] = scratch
        with serving() as server:
            growth(Path(scratch), server)

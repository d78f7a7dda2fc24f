"""One side of a comparison, in a process of its own, so that its memory and its threads are its own too."""

import importlib
import json
import os
import resource
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any


@dataclass(frozen=True)
class Timed:
    seconds: float
    result: Any
    # The most that the process has held so far.
    gigabytes: float


class Side:
    def __init__(self, process: "subprocess.Popen[str]") -> None:
        self._process = process

    def __call__(self, function: str, *arguments: object) -> Timed:
        assert self._process.stdin and self._process.stdout
        print(json.dumps([function, arguments]), file=self._process.stdin, flush=True)
        return Timed(*json.loads(self._process.stdout.readline() or sys.exit(f"{function} failed.")))


@contextmanager
def started(module: str, python: Path | str = sys.executable, **environment: str) -> Iterator[Side]:
    """A process that runs and times the functions of `module`."""
    command = [str(python), "-m", "benchmarks.side", module]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, env=os.environ | environment
    ) as process:
        yield Side(process)


def main() -> None:
    replies = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)
    module = importlib.import_module(sys.argv[1])
    for line in sys.stdin:
        function, arguments = json.loads(line)
        start = time.perf_counter()
        result = getattr(module, function)(*arguments)
        seconds = time.perf_counter() - start
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
        print(json.dumps([seconds, result, peak / 1e9]), file=replies, flush=True)


if __name__ == "__main__":
    main()

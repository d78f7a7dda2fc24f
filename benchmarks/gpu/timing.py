"""Timing a script. Every call returns numbers to the host, so a clock on the host sees all of a GPU's work."""

import time
from collections.abc import Callable, Sequence
from typing import Any

from askance.models.store.catalog import ROLES, Role
from benchmarks.gpu.script import ScriptedCall, Scripts

# The seconds that each model took in one run.
Lap = dict[Role, float]
# It takes a role, a method and the method's arguments, as `ModelRegistry.call` does.
Dispatch = Callable[..., Any]

# No further run of a script starts after this long, which keeps a slow device within the ten minutes.
_ALLOWANCE_S = 20
# A page's first calls hold every shape of input that it has.
_WARMING_CALLS = 64


def time_scripts(dispatch: Dispatch, scripts: Scripts, rounds: int) -> dict[str, list[Lap]]:
    return {name: _laps(dispatch, calls, rounds) for name, calls in scripts.items()}


def _laps(dispatch: Dispatch, calls: Sequence[ScriptedCall], rounds: int) -> list[Lap]:
    """An untimed run first compiles kernels and fills the prefix cache."""
    _lap(dispatch, calls[:_WARMING_CALLS])
    laps, deadline = list[Lap](), time.perf_counter() + _ALLOWANCE_S
    while len(laps) < rounds and time.perf_counter() < deadline:
        laps.append(_lap(dispatch, calls))
    return laps


def _lap(dispatch: Dispatch, calls: Sequence[ScriptedCall]) -> Lap:
    lap = dict.fromkeys(ROLES, 0.0)
    for call in calls:
        start = time.perf_counter()
        result = dispatch(call.role, call.method, *call.arguments)
        lap[call.role] += time.perf_counter() - start
        if call.method == "generate" and any(reply.complete for replies in result for reply in replies):
            raise RuntimeError("a reply ended early, so its time cannot be compared")
    return lap

"""The measurements as Markdown tables."""

import statistics
from collections.abc import Iterator, Mapping, Sequence

from askance.models.store.catalog import ROLES
from benchmarks.gpu.logits import relative_error
from benchmarks.gpu.results import Measured
from benchmarks.gpu.timing import Lap

# The first of these that ran is the reference.
_REFERENCES = ("PyTorch fp32", "cpu int8")
_BASELINES = ("cpu", "pytorch")


def speed_table(sides: Mapping[str, Measured]) -> Iterator[str]:
    """Times are medians. A ratio is the baseline's time over the side's."""
    yield from _head("Script", "Side", "Seconds", "Runs", *ROLES, *(f"Against {name}" for name in _BASELINES))
    for script in dict.fromkeys(script for measured in sides.values() for script in measured.laps):
        timed = {side: measured.laps[script] for side, measured in sides.items() if measured.laps}
        medians = {side: statistics.median(_totals(laps)) for side, laps in timed.items()}
        for side, laps in timed.items():
            seconds = f"{medians[side]:.2f} ({min(_totals(laps)):.2f} to {max(_totals(laps)):.2f})"
            parts = (f"{statistics.median(lap[role] for lap in laps):.2f}" for role in ROLES)
            ratios = (f"{medians[name] / medians[side]:.2f}" if name in medians else "" for name in _BASELINES)
            yield _row(script, side, seconds, str(len(laps)), *parts, *ratios)


def error_table(sides: Mapping[str, Measured]) -> Iterator[str]:
    logits = {label: found for measured in sides.values() for label, found in measured.logits.items()}
    if name := next((name for name in _REFERENCES if name in logits), None):
        reference = logits.pop(name)
        yield from _head(f"Logit error against {name}", *ROLES)
        for label, found in logits.items():
            errors = (f"{relative_error(found[role], reference[role]):.4f}" if role in found else "" for role in ROLES)
            yield _row(label, *errors)


def _totals(laps: Sequence[Lap]) -> list[float]:
    return [sum(lap.values()) for lap in laps]


def _head(*titles: str) -> tuple[str, str]:
    return _row(*titles), "|---" * len(titles) + "|"


def _row(*cells: str) -> str:
    return f"| {' | '.join(cells)} |"

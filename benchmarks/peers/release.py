"""Checks through the documented Python API alone, so that an earlier release can run them too."""

import functools
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from askance import events, wiring
from askance.check.checker import Checker
from askance.claims import Request
from askance.settings import load_settings


@functools.cache
def _checker() -> Checker:
    return wiring.open_checker(load_settings())


def add(library: str) -> None:
    wiring.open_library(load_settings()).add(Path(library))


def check(lines: Sequence[Mapping[str, Any]], depth: Any) -> list[str | None]:
    """Return the verdicts. Each line is a check of its own."""
    about = ({key: line[key] for key in ("text", "title", "before") if key in line} for line in lines)
    requests = (Request(**each, depth=depth, ask=False) for each in about)
    return [claim.verdict for request in requests for claim in events.collect(_checker().check(request))]

"""Reading JSON that may be too large for memory, an item at a time."""

from collections.abc import Iterator
from typing import IO, Any

import ijson

from askance.errors import BadInput

# The parser keeps the path to each open level, so its memory grows with the square of the depth.
MAX_DEPTH = 100
_STEPS = {"start_map": 1, "start_array": 1, "end_map": -1, "end_array": -1}


class TooDeep(BadInput):
    pass


def items(source: IO[bytes], prefix: str, name: str) -> Iterator[Any]:
    """Return the values at `prefix`, as ijson names places, of each document in the stream. Raises ijson's errors."""

    def events() -> Iterator[tuple[str, Any]]:
        depth = 0
        for event in ijson.basic_parse(source, multiple_values=True, use_float=True):
            if (depth := depth + _STEPS.get(event[0], 0)) > MAX_DEPTH:
                raise TooDeep(f"{name} is nested deeper than the limit of {MAX_DEPTH} levels.")
            yield event

    yield from ijson.items(ijson.parse(events()), prefix)

"""Holding "before" and "after" between two events to the dates that passages give them."""

import re
from collections.abc import Sequence

from askance.text import figures, words
from askance.text.dates import Period

_ORDERED = re.compile(r"\b(?:(?P<before>before|prior to)|after) (?P<event>[^,;]+)", re.IGNORECASE)
_CLAUSE_END = re.compile(r"[,;] (?!\d)")


def is_reversed(claim: str, passages: Sequence[str]) -> bool:
    """Say whether the claim's two events each have a dated passage, and the dates come in the other order."""
    if not (found := _ORDERED.search(claim)):
        return False
    other, own = words.stems(found["event"]), words.stems(claim[: found.start()] + claim[found.end() :])
    ours, theirs = _date(own - other, passages), _date(other - own, passages)
    if not (ours and theirs):
        return False
    return theirs.last < ours.first if found["before"] else ours.last < theirs.first


def _date(event: set[str], passages: Sequence[str]) -> Period | None:
    """Return the only date of the passage that has most of the event's words, or else of such a clause of it."""

    def shared(text: str) -> int:
        return len(words.stems(text) & event)

    passage = max(passages, key=shared)
    for text in (passage, max(_CLAUSE_END.split(passage), key=shared)):
        dates = [each for each in figures.figures(text) if isinstance(each, Period)]
        if len(dates) == 1 and shared(text):
            return dates[0]
    return None

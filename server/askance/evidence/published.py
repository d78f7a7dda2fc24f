"""Published fact-checks, from the feeds in the library and among a run's own documents."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from askance.evidence.passages import Passage
from askance.evidence.source import Query, Results


class Holder(Protocol):
    def find(self, claim: str, *, reviews: bool = False) -> list[Passage] | None:
        """The best matches among its fact-checks or its other passages; None if it has none of that kind."""


@dataclass(frozen=True)
class Published:
    holders: Sequence[Holder]
    name: str = "published"
    label: str = "published fact-checks"

    def search(self, query: Query) -> Results | None:
        found = [each for holder in self.holders if (each := holder.find(query.claim, reviews=True)) is not None]
        return Results([passage for passages in found for passage in passages]) if found else None

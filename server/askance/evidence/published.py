"""Published fact-checks, from the feeds in the library and among a run's own documents."""

from __future__ import annotations

import re
import threading
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple, Protocol

from askance.evidence.excerpts import as_read, said
from askance.evidence.passages import Passage
from askance.evidence.source import Query, Results
from askance.text.sentences import wording

if TYPE_CHECKING:
    from askance.models.encoders import Reranker

# This many of the best by their words, and as many of the closest, are reranked.
_RERANKED = 10
_CLOSENESS = 40
# Sums of the reranker's logits, each text taken as the query in turn. Between them a match may share only its subject.
_LEAST, _SURE = -12.0, 4.0


class Match(NamedTuple):
    passage: Passage
    relevance: float
    closeness: float
    doubtful: bool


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


def alike(text: str, passages: Sequence[Passage], reranker: Reranker, cancel: threading.Event | None) -> list[Match]:
    """The fact-checks that seem to be of the claim in `text`, best first.

    The reviewed claim is the query, because it is short and plain, while a post that repeats it rambles.
    """
    text, distinct = wording(text), dict[tuple[str, str | None], Passage]()
    for passage in passages:
        distinct.setdefault((re.sub(r"\W", "", passage.text.lower()), passage.origin.publisher), passage)
    found = list(distinct.values())
    closeness = dict(zip(found, reranker.closeness(text, [as_read([each]) for each in found]), strict=True))
    chosen = dict.fromkeys([*found[:_RERANKED], *sorted(found, key=lambda each: -closeness[each])[:_RERANKED]])
    relevance = {each: reranker.relevance(said(each), [text], cancel)[0] for each in chosen}
    best = sorted(chosen, key=lambda each: -relevance[each] - _CLOSENESS * closeness[each])
    kept = []
    for each, least in zip(best, (_LEAST, _SURE), strict=False):
        both_ways = relevance[each] + reranker.relevance(text, [as_read([each])], cancel)[0]
        if both_ways < least:
            break
        kept.append(Match(each, relevance[each], closeness[each], doubtful=both_ways < _SURE))
    return kept

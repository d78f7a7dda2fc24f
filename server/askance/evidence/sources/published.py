"""Published fact-checks, from the feeds in the library and among a run's own documents."""

import re
import threading
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from askance.evidence.excerpts import as_read, said
from askance.evidence.passages import Passage
from askance.evidence.sources.protocol import Query, SearchResults
from askance.models.protocols import Models
from askance.models.store import fits
from askance.text.sentences import normalize

# This many of the best by their words, and as many of the closest, are reranked.
_RERANKED = 10


class Match(NamedTuple):
    passage: Passage
    relevance: float
    similarity: float
    doubtful: bool


class Holder(Protocol):
    def find(self, claim: str, *, reviews: bool = False) -> list[Passage] | None:
        """Return the best matches among its fact-checks or its other passages; None if it has none of that kind."""


@dataclass(frozen=True)
class Published:
    holders: Sequence[Holder]
    name: str = "published"
    label: str = "published fact-checks"

    def search(self, query: Query) -> SearchResults | None:
        found = [each for holder in self.holders if (each := holder.find(query.claim, reviews=True)) is not None]
        return SearchResults([passage for passages in found for passage in passages]) if found else None


def alike(text: str, passages: Sequence[Passage], models: Models, cancel: threading.Event | None) -> list[Match]:
    """Return the fact-checks that seem to be of the claim in `text`, best first.

    The reviewed claim is the query, because it is short and plain, while a post that repeats it rambles.
    """
    reranker, cuts = models.reranker, fits.of_reranker(models.chosen["reranker"])
    text, distinct = normalize(text), dict[tuple[str, str | None], Passage]()
    for passage in passages:
        distinct.setdefault((re.sub(r"\W", "", passage.text.lower()), passage.origin.publisher), passage)
    found = list(distinct.values())
    similarity = dict(zip(found, reranker.similarity(text, [as_read([each]) for each in found]), strict=True))
    chosen = dict.fromkeys([*found[:_RERANKED], *sorted(found, key=lambda each: -similarity[each])[:_RERANKED]])
    relevance = {each: reranker.relevance(said(each), [text], cancel)[0] for each in chosen}
    best = sorted(chosen, key=lambda each: -relevance[each] - cuts.review_similarity_weight * similarity[each])
    kept = []
    for each, least in zip(best, (cuts.review_shown, cuts.review_sure), strict=False):
        both_ways = relevance[each] + reranker.relevance(text, [as_read([each])], cancel)[0]
        if both_ways < least:
            break
        kept.append(Match(each, relevance[each], similarity[each], doubtful=both_ways < cuts.review_sure))
    return kept

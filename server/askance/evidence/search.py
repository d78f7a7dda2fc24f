"""From all sources to the few documents that are about a claim.

Each source finds passages by their words. Those are narrowed by meaning, and what is left is reranked.
"""

import re
import threading
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

from askance.claims import Claim, Request, Searched
from askance.errors import stop_if_set
from askance.evidence import own_page, published
from askance.evidence.excerpts import Excerpt, as_read, excerpt
from askance.evidence.passages import Passage
from askance.evidence.source import Query, Source, Unavailable
from askance.models.encoders import Judgement, Pair
from askance.models.loaded import Models
from askance.text.sentences import wording
from askance.text.words import unglued

_RERANKED = 20
# Besides those, the closest of every source and its best matches by words, so that no source is drowned by another.
_OF_EACH = 3
# What closeness, from 0 to 1, adds to the reranker's logit.
_CLOSENESS = 15
_ADDRESS = re.compile(r"https?://[^\s<>\"“”]+")
# A footnote's mark follows the sentence that it belongs to.
_FOOTNOTES = re.compile(r"(?:\s?\[[^\[\]]{1,12}\]|[⁰¹²³⁴-⁹]+|\s\(?https?://\S+)*")


@dataclass(frozen=True)
class Hit:
    source: str
    excerpt: Excerpt
    # The reranker's logit, which is above 0 for a passage about the claim.
    relevance: float
    # From 0 to 1, how much of the claim's wording the passage has a like word for.
    closeness: float
    doubtful: bool = False

    @property
    def score(self) -> float:
        return self.relevance + _CLOSENESS * self.closeness


@dataclass(frozen=True)
class Found:
    # For each document its hits. Both are best first.
    documents: list[list[Hit]] = field(default_factory=list)
    reviews: list[Hit] = field(default_factory=list)
    searched: tuple[Searched, ...] = ()
    # Whether a passage was left out for being of the page itself.
    met_itself: bool = False


@dataclass(frozen=True)
class Search:
    """For the claims of one check."""

    request: Request
    sources: Sequence[Source]
    models: Models
    cancel: threading.Event | None = None
    # What the entailment model has said so far, since settling a gap and verifying read the same passages.
    judged: dict[Pair, Judgement] = field(default_factory=dict)

    def find(self, claim: Claim, text: str, only: str | None = None) -> Found:
        """What the sources, or the one named `only`, have on the claim when it is worded as `text`."""
        query = Query(text, self.cited(claim) or self._all_links, self.request.url, self.cancel)
        pools, searched, met_itself = [], [], False
        for source in (source for source in self.sources if only in (None, source.name)):
            stop_if_set(self.cancel)
            try:
                results = source.search(query)
            except Unavailable as error:
                searched.append(Searched(source.name, source.label, "unavailable", str(error)))
                continue
            if results is not None:
                reason = "; ".join(results.failures) or None
                searched.append(Searched(source.name, source.label, "partial" if reason else "searched", reason))
                kept = own_page.without(self.request, results.passages)
                met_itself |= len(kept) < len(results.passages)
                pools += [(source.name, kept)] if kept else []
        reviews = [pool for pool in pools if pool[1][0].origin.is_review]
        documents: dict[object, list[Hit]] = {}
        for hit in self._rank(unglued(text), [pool for pool in pools if pool not in reviews]):
            documents.setdefault((hit.source, hit.excerpt.origin, hit.excerpt.core.document), []).append(hit)
        return Found(list(documents.values()), self._reviewed(unglued(text), reviews), tuple(searched), met_itself)

    def cited(self, claim: Claim) -> tuple[str, ...]:
        """The links that the claim's own words, or the footnotes after them, carry."""
        text = self.request.text
        notes = _FOOTNOTES.match(text, claim.end)
        return self._links(text[claim.start : notes.end() if notes else claim.end])

    @cached_property
    def _all_links(self) -> tuple[str, ...]:
        return self._links()

    def _links(self, within: str | None = None) -> tuple[str, ...]:
        text = self.request.text if within is None else within
        flowed = " ".join(text.split())
        given = [link.url for link in self.request.links if within is None or " ".join(link.text.split()) in flowed]
        return tuple(dict.fromkeys([*given, *map(_trimmed, _ADDRESS.findall(text))]))

    def _reviewed(self, text: str, pools: Sequence[tuple[str, Sequence[Passage]]]) -> list[Hit]:
        return [
            Hit(source, excerpt(match.passage, {}), match.relevance, match.closeness, match.doubtful)
            for source, passages in pools
            for match in published.alike(text, passages, self.models.reranker, self.cancel)
        ]

    def _rank(self, text: str, pools: Sequence[tuple[str, Sequence[Passage]]]) -> list[Hit]:
        """Copies of one sentence count once."""
        candidates: dict[str, tuple[int, Excerpt]] = {}
        for pool, (_, passages) in enumerate(pools):
            nearby = {passage.number: passage for passage in passages}
            for each in (excerpt(passage, nearby) for passage in passages):
                # Without a title, only the sentences before it say who "she" is.
                candidates.setdefault(as_read([each.core] if each.origin.title else each.passages), (pool, each))
        if not candidates:
            return []
        reranker = self.models.reranker
        closeness = dict(zip(candidates, reranker.closeness(text, list(candidates)), strict=True))
        closest = sorted(candidates, key=lambda read: -closeness[read])
        chosen = closest[:_RERANKED]
        for pool in range(len(pools)):
            for order in (closest, candidates):
                chosen += [read for read in order if candidates[read][0] == pool][:_OF_EACH]
        chosen = list(dict.fromkeys(chosen))
        hits = []
        for read, relevance in zip(chosen, reranker.relevance(wording(text), chosen, self.cancel), strict=True):
            pool, each = candidates[read]
            hits.append(Hit(pools[pool][0], each, relevance, closeness[read]))
        return sorted(hits, key=lambda hit: -hit.score)


def _trimmed(address: str) -> str:
    """Less the punctuation of the sentence around it."""
    address = address.rstrip(".,;:!?'’]")
    return address[:-1].rstrip(".") if address.count(")") > address.count("(") and address.endswith(")") else address

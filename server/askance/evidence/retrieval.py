"""The fifth step of a check retrieves the few documents that are about a claim.

Each source finds passages by their words. Those are narrowed by meaning, and what is left is reranked.
"""

import re
import threading
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

from askance.claims import Claim, Request, Searched
from askance.errors import stop_if_set
from askance.evidence import own_page
from askance.evidence.excerpts import Excerpt, as_read, excerpt
from askance.evidence.passages import Passage
from askance.evidence.sources import published
from askance.evidence.sources.documents import GivenTexts
from askance.evidence.sources.protocol import Query, Source, Unavailable
from askance.models.protocols import Models
from askance.models.store import fits
from askance.text.sentences import normalize
from askance.text.words import unglued

_RERANKED = 20
# Besides those, the closest of every source and its best matches by words, so that no source is drowned by another.
_OF_EACH = 3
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
    similarity: float
    # The two together, by which hits are ranked.
    score: float
    doubtful: bool = False
    # All that was retrieved of its document, in order.
    document: Sequence[Passage] = field(default=(), compare=False)


@dataclass(frozen=True)
class Retrieved:
    claim: Claim
    # The claim as it was worded for the search.
    query: str
    # Each document's hits. The documents, and the hits of each, come best first.
    documents: list[list[Hit]]
    reviews: list[Hit]
    searched: tuple[Searched, ...]
    # Whether the claim's own words carry a link.
    cites: bool
    # The same as `documents` for the page itself and its copies, which can contradict a claim and never support it.
    copies: list[list[Hit]]


@dataclass(frozen=True)
class Retriever:
    """Searches for the claims of one check, in the sources that came with its request as well as in `sources`."""

    request: Request
    sources: Sequence[Source]
    models: Models
    cancel: threading.Event | None = None

    def retrieve(self, claim: Claim, text: str) -> Retrieved:
        """Search for the claim as worded in `text`. One that was set aside or is waiting gets only fact-checks."""
        cited = self._cited(claim)
        query = Query(text, cited or self._all_links, self.request.url, self.cancel)
        pools, copies, searched = [], [], []
        for source in (source for source in self._all_sources if not claim.verdict or source.name == "published"):
            stop_if_set(self.cancel)
            try:
                results = source.search(query)
            except Unavailable as error:
                searched.append(Searched(source.name, source.label, "unavailable", str(error)))
                continue
            if results is not None:
                reason = "; ".join(results.failures) or None
                searched.append(Searched(source.name, source.label, "partial" if reason else "searched", reason))
                own, others = own_page.split(self.request, results.passages)
                pools += [(source.name, others)] if others else []
                copies += [(source.name, own)] if own and not own[0].origin.is_review else []
        reviews = [pool for pool in pools if pool[1][0].origin.is_review]
        bare = unglued(text)
        documents = _by_document(self._rank(bare, [pool for pool in pools if pool not in reviews]))
        own_documents = _by_document(self._rank(bare, copies))
        return Retrieved(
            claim, text, documents, self._reviewed(bare, reviews), tuple(searched), bool(cited), own_documents
        )

    def _cited(self, claim: Claim) -> tuple[str, ...]:
        """Return the links that the claim's own words, or the footnotes after them, carry."""
        text = self.request.text
        notes = _FOOTNOTES.match(text, claim.end)
        return self._links(text[claim.start : notes.end() if notes else claim.end])

    @cached_property
    def _all_sources(self) -> list[Source]:
        return [*([GivenTexts(self.request.sources)] if self.request.sources else []), *self.sources]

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
            Hit(source, excerpt(match.passage, {}), match.relevance, match.similarity, match.relevance, match.doubtful)
            for source, passages in pools
            for match in published.alike(text, passages, self.models, self.cancel)
        ]

    def _rank(self, text: str, pools: Sequence[tuple[str, Sequence[Passage]]]) -> list[Hit]:
        """Copies of one sentence count once."""
        candidates: dict[str, tuple[int, Excerpt]] = {}
        documents: dict[tuple[int, int], list[Passage]] = {}
        for pool, (_, passages) in enumerate(pools):
            for passage in sorted(passages, key=lambda passage: passage.number):
                documents.setdefault((pool, passage.document), []).append(passage)
            nearby = {passage.number: passage for passage in passages}
            for each in (excerpt(passage, nearby) for passage in passages):
                # Without a title, only the sentences before it say who "she" is.
                candidates.setdefault(as_read([each.core] if each.origin.title else each.passages), (pool, each))
        if not candidates:
            return []
        reranker, weight = self.models.reranker, fits.of_reranker(self.models.chosen["reranker"]).similarity_weight
        similarity = dict(zip(candidates, reranker.similarity(text, list(candidates)), strict=True))
        closest = sorted(candidates, key=lambda read: -similarity[read])
        chosen = closest[:_RERANKED]
        for pool in range(len(pools)):
            for order in (closest, candidates):
                chosen += [read for read in order if candidates[read][0] == pool][:_OF_EACH]
        chosen = list(dict.fromkeys(chosen))
        hits = []
        for read, relevance in zip(chosen, reranker.relevance(normalize(text), chosen, self.cancel), strict=True):
            pool, each = candidates[read]
            score, document = relevance + weight * similarity[read], documents[pool, each.core.document]
            hits.append(Hit(pools[pool][0], each, relevance, similarity[read], score, document=document))
        return sorted(hits, key=lambda hit: -hit.score)


def _by_document(hits: Sequence[Hit]) -> list[list[Hit]]:
    documents: dict[object, list[Hit]] = {}
    for hit in hits:
        documents.setdefault((hit.source, hit.excerpt.origin, hit.excerpt.core.document), []).append(hit)
    return list(documents.values())


def _trimmed(address: str) -> str:
    """Drop the punctuation of the sentence around it."""
    address = address.rstrip(".,;:!?'’]")
    return address[:-1].rstrip(".") if address.count(")") > address.count("(") and address.endswith(")") else address

"""The fifth step of a check retrieves the few documents that are about a claim.

Each source finds passages by their words. Those are narrowed by meaning, and what is left is reranked.
"""

import threading
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property

from askance.claims import Cited, Claim, Link, Request, Searched
from askance.errors import stop_if_set
from askance.evidence import own_page
from askance.evidence.citing import Citing
from askance.evidence.excerpts import Excerpt, as_read, excerpt
from askance.evidence.passages import Passage
from askance.evidence.sources import published
from askance.evidence.sources.documents import Documents, GivenTexts
from askance.evidence.sources.named import GivenDocuments
from askance.evidence.sources.protocol import AskedToWait, Gatherer, Query, SearchResults, Source, Unavailable
from askance.models.protocols import Models
from askance.models.store import fits
from askance.text.sentences import normalize
from askance.text.words import unglued

_RERANKED = 20
# Besides those, the closest of every source and its best matches by words, so that no source is drowned by another.
_OF_EACH = 3
_READERS_OWN = ("documents", "library")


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
    # What it was held to, where that is only what it cites.
    cited: tuple[Cited, ...] = ()


@dataclass
class Retriever:
    """Searches for the claims of one check, in the sources that came with its request as well as in `sources`."""

    request: Request
    sources: Sequence[Source]
    models: Models
    cancel: threading.Event | None = None
    # By a sentence's number: how it was worded when it was gathered, and how that failed.
    _gathered: dict[int, tuple[str, Unavailable | None]] = field(default_factory=dict, init=False)

    @property
    def gatherers(self) -> list[Gatherer]:
        return [source for source in self.sources if isinstance(source, Gatherer)]

    def gather(self, sentences: Mapping[int, str]) -> None:
        """Tell the sources that gain by it which sentences are next."""
        failure = None
        try:
            for source in self.gatherers:
                source.gather(list(sentences.values()), self.cancel)
        except AskedToWait:
            raise
        except Unavailable as error:
            failure = error
        self._gathered |= {number: (text, failure) for number, text in sentences.items()}

    def retrieve(self, claim: Claim, text: str) -> Retrieved:
        """Search for the claim as worded in `text`. One that was set aside or is waiting gets only fact-checks."""
        own = self._citing.of(claim)
        sources, links = self._chosen(own)
        query = Query(text, links, self.request.url, self.cancel, *self._gathered.get(claim.sentence, ()))
        pools, copies, searched, cited = [], [], [], list[Cited]()
        for source in (source for source in sources if not claim.verdict or source.name == "published"):
            stop_if_set(self.cancel)
            try:
                results = source.search(query)
            except AskedToWait:
                raise
            except Unavailable as error:
                searched.append(Searched(source.name, source.label, "unavailable", str(error)))
                continue
            if results is not None:
                searched.append(_searched(source, results))
                cited += results.cited
                page, others = own_page.split(self.request, results.passages)
                pools += [(source.name, others)] if others else []
                copies += [(source.name, page)] if page and not page[0].origin.is_review else []
        reviews = [pool for pool in pools if pool[1][0].origin.is_review]
        bare = unglued(text)
        documents = _by_document(self._rank(bare, [pool for pool in pools if pool not in reviews]))
        reviewed, own_documents = self._reviewed(bare, reviews), _by_document(self._rank(bare, copies))
        return Retrieved(claim, text, documents, reviewed, tuple(searched), bool(own), own_documents, tuple(cited))

    def speaks_of(self, text: str) -> bool:
        """Say whether one of the reader's own documents has a passage on just this. No online source is asked."""
        query, pools = Query(text, (), self.request.url, self.cancel), []
        for source in (source for source in self._all_sources if source.name in _READERS_OWN):
            with suppress(Unavailable):
                if results := source.search(query):
                    pools.append((source.name, own_page.split(self.request, results.passages)[1]))
        strong = fits.of_reranker(self.models.chosen["reranker"]).strong
        return any(hit.score >= strong for hit in self._rank(unglued(text), pools))

    def _chosen(self, own: tuple[Link, ...]) -> tuple[list[Source], tuple[Link, ...]]:
        """Return the sources for a claim with these links, and the links that are left for them to follow.

        A sentence that cites documents that were given is held to those, and to any other pages that it cites.
        """
        named, others = self._given.named_by(own)
        if named or self.request.citations:
            return [*named, *(source for source in self.sources if source.name == "links")], others
        return self._all_sources, own or self._citing.all

    @cached_property
    def _citing(self) -> Citing:
        return Citing(self.request)

    @cached_property
    def _all_sources(self) -> list[Source]:
        return [*([GivenTexts(self.request.sources)] if self.request.sources else []), *self.sources]

    @cached_property
    def _given(self) -> GivenDocuments:
        held = (source for source in self._all_sources if isinstance(source, GivenTexts | Documents))
        return GivenDocuments([document for source in held for document in source.documents])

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


def _searched(source: Source, results: SearchResults) -> Searched:
    reason = "; ".join(results.failures) or None
    is_unread = bool(results.cited) and all(each.problem for each in results.cited)
    return Searched(
        source.name, source.label, "unavailable" if is_unread else "partial" if reason else "searched", reason
    )

"""Live Wikipedia, or any other MediaWiki, within Wikimedia's limit of 10 requests a minute.

Sentences are looked up a few at a time. One request brings the markup of all the articles that bear their names, a
search is made only for a sentence that those leave open, and what requests are left fetch articles as readers see them.
"""

import math
import threading
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from askance.documents import html, wikitext
from askance.documents.document import Document, Origin
from askance.evidence import articles, keywords
from askance.evidence.net.mediawiki import MediaWiki, WikiPage
from askance.evidence.sources.protocol import AskedToWait, Query, SearchResults, Unavailable
from askance.text import words

# Without a contact, sentences that are looked up together get this many requests beyond one each.
_SPARE = 3
_KEPT_ARTICLES = 100
# An article leaves a sentence open unless one paragraph has this share of its words.
_COVERED = 0.6


@dataclass
class _Article:
    page: WikiPage
    # As readers see it, once that has been fetched.
    rendered: str | None = None

    @property
    def is_whole(self) -> bool:
        return self.rendered is not None or "{{" not in self._prose

    @cached_property
    def document(self) -> Document:
        origin = Origin(Wikipedia.label, self.page.title, self.page.url)
        return html.parse(self.rendered, origin) if self.rendered else wikitext.parse(self._prose, origin)

    def coverage(self, sentence: str) -> float:
        """Return the share of the sentence's words that the title and the best line have between them."""
        stems = {stem for stem in words.stems(sentence) - words.stems(self.page.title) if stem.isalpha()}
        lines = self._prose.lower().split("\n")
        return max(sum(stem in line for stem in stems) for line in lines) / len(stems) if stems else 1.0

    @cached_property
    def _prose(self) -> str:
        return wikitext.without_notes(self.page.wikitext)


class Wikipedia:
    name, label = "wikipedia", "Wikipedia"

    def __init__(self, api: str, contact: str, cache: Path, *, remember: bool = True) -> None:
        self._wiki, self._has_contact = MediaWiki(api, contact, cache, remember=remember), bool(contact)
        self._articles: dict[str, _Article] = {}
        # The titles that each name, and each search, led to.
        self._named: dict[str, list[str]] = {}
        self._found: dict[str, list[str]] = {}

    def gather(self, sentences: Sequence[str], cancel: threading.Event | None) -> None:
        if len(self._articles) > _KEPT_ARTICLES:
            self._articles, self._named, self._found = {}, {}, {}
        requests, allowed = self._requests(sentences, cancel), len(sentences) + _SPARE
        try:
            for made, _ in enumerate(requests, 1):
                if made >= (math.inf if self._has_contact else allowed):
                    break
        except AskedToWait as pause:
            hint = "" if self._has_contact else ", which it does less often once you give a contact address"
            raise AskedToWait(f"Wikipedia asked for a pause{hint}", pause.seconds) from pause

    def search(self, query: Query) -> SearchResults:
        failures = []
        try:
            if not query.gathered:
                self.gather([query.claim], query.cancel)
            elif query.failure:
                raise query.failure
        except AskedToWait:
            raise
        except Unavailable as error:
            if not self._about(query.gathered or query.claim):
                raise
            failures.append(str(error))
        best = self._about(query.gathered or query.claim)
        if best and not best[0].is_whole:
            failures.append(f"its limit on requests left parts of “{best[0].page.title}” unread")
        topics = keywords.outgoing(query.claim).topics[:2]
        own = [self._articles[title] for topic in topics for title in self._named.get(topic, ())]
        found = articles.results(query.claim, (each.document for each in (*best, *own)), failures)
        whole = [each for each in found.passages if wikitext.HOLE not in each.text + (each.reading or "")]
        return replace(found, passages=whole)

    def _requests(self, sentences: Sequence[str], cancel: threading.Event | None) -> Iterator[None]:
        """Make the requests that these sentences need, the most needed first, and yield after each."""
        topics = (topic for each in sentences for topic in keywords.outgoing(each).topics[:2])
        if new := [topic for topic in dict.fromkeys(topics) if topic not in self._named]:
            for topic, page in self._wiki.named(new, cancel).items():
                self._named[topic] = self._keep([page] if page else [])
            yield
        for attempt in range(2):
            for sentence in (each for each in sentences if not self._about(each)):
                # Every word must be found, so one wrong word beside the names would hide the article.
                searches = keywords.outgoing(sentence).searches
                yield from self._search(searches[len(searches) > 2 :][attempt : attempt + 1], cancel)
        yield from self._render(sentences, cancel)
        for sentence in sentences:
            if all(article.coverage(sentence) < _COVERED for article in self._about(sentence)):
                yield from self._search(keywords.outgoing(sentence).searches[:1], cancel)
        yield from self._render(sentences, cancel)

    def _search(self, searches: Sequence[str], cancel: threading.Event | None) -> Iterator[None]:
        for sought in (each for each in searches if each not in self._found):
            self._found[sought] = self._keep(self._wiki.search(sought, cancel))
            yield

    def _render(self, sentences: Sequence[str], cancel: threading.Event | None) -> Iterator[None]:
        for article in (each for sentence in sentences for each in self._about(sentence)[:1] if not each.is_whole):
            self._articles[article.page.title] = _Article(article.page, self._wiki.rendered(article.page.title, cancel))
            yield

    def _keep(self, pages: Sequence[WikiPage]) -> list[str]:
        return [self._articles.setdefault(page.title, _Article(page)).page.title for page in pages]

    def _about(self, sentence: str) -> list[_Article]:
        """Return the articles at hand for the sentence. The one that covers most of it is first."""
        sought = keywords.outgoing(sentence)
        titles = [title for topic in sought.topics[:2] for title in self._named.get(topic, ())]
        titles += [title for each in sought.searches for title in self._found.get(each, ())]
        found = (self._articles[title] for title in dict.fromkeys(titles))
        return sorted(found, key=lambda article: -round(article.coverage(sentence), 1))

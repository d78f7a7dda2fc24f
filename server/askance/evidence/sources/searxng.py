"""Web search through the reader's SearXNG. The best results are then read at their own sites."""

import re
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path
from typing import Any
from urllib.parse import urljoin, urlsplit

from askance.documents.document import Block, Document, Origin
from askance.evidence import addresses, keywords
from askance.evidence.index import MemoryIndex
from askance.evidence.net.api_client import ApiClient
from askance.evidence.net.fetch import Fetcher, Refused
from askance.evidence.net.pages import Pages
from askance.evidence.sources.protocol import Query, SearchResults, Unavailable
from askance.text.files import well_formed
from askance.text.sentences import sentence_spans

_READ = 4
_HOUR_S = 3600
_PROBE_S = 3
_CAUSES = {
    403: "it answered HTTP 403, as it does until json is added to search.formats in its settings.yml",
    429: "its limiter turned the request away, as it does after four searches in an hour until limiter.toml lists "
    "this machine under pass_ip",
}
# Its limiter turns away a request that accepts no HTML or names no language.
_HEADERS = {"Accept": "application/json, text/html;q=0.9", "Accept-Language": "en"}


class Searxng:
    name, label = "searxng", "web search"

    def __init__(self, address: str, private_hosts: Collection[str], cache: Path, *, remember: bool = True) -> None:
        parts = urlsplit(address)
        url = parts._replace(path=parts.path.rstrip("/").removesuffix("/search") + "/search", query="", fragment="")
        self._service = ApiClient(url.geturl(), Fetcher(headers=_HEADERS), cache, _HOUR_S, _fault, _CAUSES, remember)
        self._pages = Pages(private_hosts)

    def probe(self) -> None:
        """Raise `Unavailable` unless it is up. Its limiter does not count this page, as it would a search."""
        try:
            Fetcher().start(urljoin(self._service.url, "healthz"), seconds=_PROBE_S).result(None)
        except Refused as refusal:
            # A proxy in front of it may hide this page.
            if refusal.status >= 500:
                raise
        self._service.require_rested()

    def search(self, query: Query) -> SearchResults:
        hits: dict[str, dict[str, Any]] = {}
        for words in keywords.outgoing(query.claim).searches[:1]:
            answer = self._service.ask({"q": words, "format": "json", "language": "en"}, query.cancel)
            for hit in answer["results"]:
                url = _text(hit, "url")
                if addresses.is_web(url) and not addresses.same_page(url, query.page) and len(hits) < _READ:
                    hits.setdefault(url, hit)
        documents, failures = [], []
        for url, page in self._pages.read(list(hits), query.cancel).items():
            date = _text(hits[url], "publishedDate")[:10] or None
            if isinstance(page, str):
                failures.append(f"{addresses.shown(url)}: {page}")
                origin = Origin(addresses.site(url), _text(hits[url], "title") or None, url, date)
                documents.append(Document(origin, _whole_sentences(_text(hits[url], "content"))))
            else:
                documents.append(replace(page, origin=replace(page.origin, date=page.origin.date or date)))
        if hits and not any(document.blocks for document in documents):
            raise Unavailable(f"none of its results could be read ({'; '.join(failures)})")
        return SearchResults(MemoryIndex(documents).find(query.claim) or (), failures)


def _whole_sentences(snippet: str) -> list[Block]:
    """A sentence that the engine cut may have lost the words that deny it."""
    sentences = [snippet[start:end] for start, end in sentence_spans(snippet)]
    cut = any(re.search(r"\.\.\.|…", sentence) for sentence in sentences)
    whole = [each for each in sentences if re.fullmatch(r"[A-Z\d\"“](?:(?!\.\.\.)[^…])*[.!][\"”]?", each)]
    return [Block(sentence) for sentence in whole] if cut or len(whole) < len(sentences) else [Block(snippet)]


def _text(hit: Any, key: str) -> str:
    value = hit.get(key) if isinstance(hit, dict) else None
    return well_formed(value) if isinstance(value, str) else ""


def _fault(answer: dict[str, Any]) -> str | None:
    if not isinstance(answer.get("results"), list):
        return "it did not answer as SearXNG does"
    return "none of its engines answered" if not answer["results"] and answer.get("unresponsive_engines") else None

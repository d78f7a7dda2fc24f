"""The given documents that a sentence's links and footnotes name, by address, file or title."""

import re
from collections.abc import Sequence
from functools import lru_cache
from pathlib import PurePath
from urllib.parse import unquote

from askance.claims import Cited, Link
from askance.documents.document import Document, Origin
from askance.evidence import addresses, citing
from askance.evidence.index import MemoryIndex
from askance.evidence.sources.protocol import Query, SearchResults, Source

# A title or a file's bare name with fewer words, such as "Report", could be in any note.
_TELLING_WORDS = 3
_KEPT = 16


class Named(MemoryIndex):
    name, label = "documents", "the source that it cites"

    def search(self, query: Query) -> SearchResults:
        origins = dict.fromkeys(document.origin for document in self.documents)
        cited = [Cited(origin.title or origin.name, origin.url) for origin in origins]
        return SearchResults(self.find(query.claim) or (), cited=cited)


class GivenDocuments:
    def __init__(self, documents: Sequence[Document]) -> None:
        self._documents = documents
        self._numbers = lru_cache(None)(self._matching)
        self._source = lru_cache(_KEPT)(lambda numbers: Named(documents[number] for number in numbers))

    def named_by(self, links: Sequence[Link]) -> tuple[list[Source], tuple[Link, ...]]:
        """Return a source of the documents that the links name, if any do, and the links that name none."""
        found = {link: self._numbers(link.url, link.note, citing.label(link)) for link in links}
        numbers = tuple(sorted({number for each in found.values() for number in each}))
        return [self._source(numbers)] if numbers else [], tuple(link for link in links if not found[link])

    def _matching(self, url: str, note: str | None, label: str) -> list[int]:
        origins = enumerate(each.origin for each in self._documents)
        return [number for number, origin in origins if origin.alias == label or _names(url, note or "", origin)]


def _names(url: str, note: str, origin: Origin) -> bool:
    if addresses.same_page(url, origin.url) or addresses.same_page(url, origin.alias):
        return True
    file = PurePath(origin.name if origin.path else "")
    if file.name and re.split(r"[/\\]", unquote(re.sub(r"[?#].*", "", url)))[-1].lower() == file.name.lower():
        return True
    titles = [each for each in map(_words, (origin.title or "", file.stem)) if len(each.split()) >= _TELLING_WORDS]
    return any(each.strip() and each in _words(note) for each in (*titles, _words(file.name)))


def _words(text: str) -> str:
    return " ".join(["", *re.findall(r"[^\W_]+", text.lower()), ""])

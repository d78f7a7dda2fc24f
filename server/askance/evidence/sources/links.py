"""The pages that the checked text links to: do they really say so?"""

from collections.abc import Collection

from askance.claims import Cited, Link
from askance.documents.document import Document
from askance.evidence import addresses, citing
from askance.evidence.index import MemoryIndex
from askance.evidence.net.pages import Pages
from askance.evidence.sources.protocol import Query, SearchResults, Unavailable

_MAX_LINKS = 5


class Links:
    name, label = "links", "the pages that it links to"

    def __init__(self, private_hosts: Collection[str]) -> None:
        self._pages = Pages(private_hosts)

    def search(self, query: Query) -> SearchResults | None:
        plain = dict.fromkeys(link.url.partition("#")[0] for link in query.links if addresses.is_web(link.url))
        urls = [url for url in plain if not addresses.same_page(url, query.page)]
        if not urls:
            return None
        read = self._pages.read(urls[:_MAX_LINKS], query.cancel)
        failures = [f"{addresses.shown(url)}: {page}" for url, page in read.items() if isinstance(page, str)]
        if len(urls) > _MAX_LINKS:
            failures.append(f"only the first {_MAX_LINKS} of {len(urls)} links were followed")
        documents = [page for page in read.values() if not isinstance(page, str)]
        if not documents:
            raise Unavailable("; ".join(failures))
        return SearchResults(MemoryIndex(documents).find(query.claim) or (), failures)


class CitedPages:
    """For a check of citations. Each of a sentence's links and footnotes is accounted for, read or not."""

    name, label = "links", "the sources that it cites"

    def __init__(self, private_hosts: Collection[str]) -> None:
        self._pages = Pages(private_hosts)

    def search(self, query: Query) -> SearchResults | None:
        wanted = [link for link in query.links if addresses.is_web(link.url)][:_MAX_LINKS]
        read = self._pages.read([link.url.partition("#")[0] for link in wanted], query.cancel)

        def outcome(link: Link) -> Document | str:
            if link in wanted:
                return read[link.url.partition("#")[0]]
            return f"only {_MAX_LINKS} links are followed" if addresses.is_web(link.url) else "it has no link"

        found = {link: outcome(link) for link in query.links}
        cited = [
            Cited(
                citing.label(link),
                link.url if addresses.is_web(link.url) else None,
                page if isinstance(page, str) else None,
            )
            for link, page in found.items()
        ]
        documents = [page for page in found.values() if not isinstance(page, str)]
        failures = [f"{each.label}: {each.problem}" for each in cited if each.problem]
        return SearchResults(MemoryIndex(documents).find(query.claim) or (), failures, cited) if cited else None

"""The pages that the checked text links to: do they really say so?"""

from collections.abc import Collection

from askance.evidence import addresses
from askance.evidence.index import MemoryIndex
from askance.evidence.net.pages import Pages
from askance.evidence.sources.protocol import Query, SearchResults, Unavailable

_MAX_LINKS = 5


class Links:
    name, label = "links", "the pages that it links to"

    def __init__(self, private_hosts: Collection[str]) -> None:
        self._pages = Pages(private_hosts)

    def search(self, query: Query) -> SearchResults | None:
        plain = dict.fromkeys(url.partition("#")[0] for url in query.links if addresses.is_web(url))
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

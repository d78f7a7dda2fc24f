"""Choosing an encyclopaedia's articles for a claim, and reading them."""

import re
from collections.abc import Callable, Iterable, Sequence

from askance.documents.document import Document
from askance.errors import BadInput
from askance.evidence.index import MemoryIndex
from askance.evidence.keywords import Keywords
from askance.evidence.sources.protocol import Query, SearchResults, Unavailable

_ARTICLES = 4
_PER_SEARCH = 2


def search(
    query: Query, sought: Keywords, article: Callable[[str], Document | None], titles: Callable[[str], Iterable[str]]
) -> SearchResults:
    """Return the articles that bear the names in the claim, then those that a search for its words finds."""
    found: dict[str | None, Document] = {}

    def take(title: str) -> bool:
        try:
            document = article(title)
        except BadInput as error:
            raise Unavailable(str(error).rstrip(".")) from error
        if document is None or _only_points_elsewhere(document):
            return False
        found.setdefault(document.origin.title, document)
        return True

    failures = []
    try:
        for topic in sought.topics[:2]:
            take(topic)
        for words in sought.searches:
            taken = [take(title) for title in list(titles(words))[:_PER_SEARCH] if len(found) < _ARTICLES]
            if any(taken):
                break
    except Unavailable as error:
        if not found:
            raise
        failures.append(str(error))
    return results(query.claim, found.values(), failures)


def results(claim: str, documents: Iterable[Document], failures: Sequence[str]) -> SearchResults:
    """Search the first few of these articles."""
    distinct = {each.origin.title: each for each in documents if not _only_points_elsewhere(each)}
    return SearchResults(MemoryIndex(list(distinct.values())[:_ARTICLES]).find(claim) or (), failures)


def _only_points_elsewhere(document: Document) -> bool:
    """A disambiguation page lists namesakes."""
    return any(re.search(r"\brefers? to:?$", block.text) for block in document.blocks[:3])

"""The page being checked is never evidence for itself."""

import re
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

from askance.claims import Request
from askance.documents.document import Origin
from askance.evidence.addresses import same_page
from askance.evidence.passages import Passage
from askance.text.sentences import normalize

# A shorter sentence can stand in two places by chance.
_TELLING_LETTERS = 25


def without(request: Request, passages: Sequence[Passage]) -> list[Passage]:
    """Return one source's passages, less those of the page's own address or file, and of any copy of the page."""
    copies = _copies(request, passages)
    origins = {passage.origin for passage in passages}
    own = {origin for origin in origins if _is_the_page(request, origin)}
    return [passage for passage in passages if passage.origin not in own and passage.document not in copies]


def _is_the_page(request: Request, origin: Origin) -> bool:
    if same_page(request.url, origin.url) or same_page(request.url, origin.alias):
        return True
    url = request.url or ""
    opened = url2pathname(urlsplit(url).path) if url.startswith("file:///") else None
    return origin.path is not None and Path(origin.path) in map(Path, filter(None, (request.file, opened)))


def _copies(request: Request, passages: Sequence[Passage]) -> set[int]:
    """Documents that have a checked sentence word for word, and also the page's title or a sentence from beside it.

    A whole page has nothing beside it, so there any second sentence of it counts.
    """
    around, title = _letters(f"{request.before or ''} {request.after or ''}"), _letters(request.title or "")
    if not (around or title or request.whole_page):
        return set()
    checked, quoting, beside = _letters(request.as_written or request.text), set(), set()
    first: dict[int, str] = {}
    for passage in passages:
        letters, its_title = _letters(passage.text), _letters(passage.origin.title or "")
        telling = len(letters) >= _TELLING_LETTERS
        if letters and checked and (letters in checked or checked in letters):
            if request.whole_page and telling and letters != first.setdefault(passage.document, letters):
                beside.add(passage.document)
            quoting.add(passage.document)
        elif telling and letters in around:
            beside.add(passage.document)
        # A browser's title often adds the site's name.
        if its_title and (its_title == title or (len(its_title) >= _TELLING_LETTERS and title.startswith(its_title))):
            beside.add(passage.document)
    return quoting & beside


def _letters(text: str) -> str:
    return re.sub(r"[\W_]+", "", normalize(text).lower())

"""The page being checked never supports itself."""

import functools
import re
from collections.abc import Sequence
from itertools import accumulate
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

from askance.claims import Request
from askance.documents.document import Origin
from askance.evidence.addresses import same_page
from askance.evidence.passages import Passage
from askance.text.sentences import normalize, sentence_spans

# A shorter title can stand in two places by chance.
_TELLING_LETTERS = 25
_NEARLY_ALL = 0.85
# Only a part of a long document is retrieved. If this many passages are all the page's, so is the rest taken to be.
_PART_OF_LONG = 50
_DRAFT_SENTENCES, _MUCH = 5, 0.6


def split(request: Request, passages: Sequence[Passage]) -> tuple[list[Passage], list[Passage]]:
    """Part one source's passages into those of the page's own address or file or of a copy of it, and the others."""
    copies = _copies(request, passages)
    origins = {passage.origin for passage in passages}
    own = {origin for origin in origins if _is_the_page(request, origin)}
    copies |= {passage.document for passage in passages if passage.origin in own}
    return [each for each in passages if each.document in copies], [
        each for each in passages if each.document not in copies
    ]


def are_much_alike(one: str, other: str) -> bool:
    """Say whether each text is mostly the other's sentences, as two versions of a draft are."""
    (ours, our_sentences), (theirs, their_sentences) = _page(one), _page(other)
    is_long = len(our_sentences) > 2
    return is_long and _nearly_all(our_sentences, theirs, _MUCH) and _nearly_all(their_sentences, ours, _MUCH)


def _is_the_page(request: Request, origin: Origin) -> bool:
    if same_page(request.url, origin.url) or same_page(request.url, origin.alias):
        return True
    url = request.url or ""
    opened = url2pathname(urlsplit(url).path) if url.startswith("file:///") else None
    return origin.path is not None and Path(origin.path) in map(Path, filter(None, (request.file, opened)))


def _copies(request: Request, passages: Sequence[Passage]) -> set[int]:
    """Find the documents that hold nearly all that is known of the page. Sharing some sentences makes no copy."""
    if request.citations or not (request.before or request.after or request.title or request.is_long):
        return set()
    page, sentences = _page(request.before or "", request.as_written or request.text, request.after or "")
    documents: dict[int, list[Passage]] = {}
    for passage in sorted(passages, key=lambda passage: passage.number):
        documents.setdefault(passage.document, []).append(passage)
    title, copies = _letters(request.title or ""), set()
    for number, its_passages in documents.items():
        theirs, its_title = [_letters(each.text) for each in its_passages], _letters(its_passages[0].origin.title or "")
        # A browser's title often adds the site's name.
        titled = its_title and (
            its_title == title or (len(its_title) >= _TELLING_LETTERS and title.startswith(its_title))
        )
        holds_the_page = (titled or len(sentences) > 1) and _nearly_all(sentences, "".join(theirs))
        if request.draft:
            # A draft may well be made of its source's sentences. Only another version of it has little else.
            holds_the_page = holds_the_page and len(sentences) >= _DRAFT_SENTENCES and _nearly_all(theirs, page)
        if holds_the_page or (len(theirs) >= _PART_OF_LONG and _nearly_all(theirs, page)):
            copies.add(number)
    return copies


@functools.lru_cache(2)
def _page(*parts: str) -> tuple[str, list[str]]:
    """Return the letters of the page, and those of each of its sentences."""
    sentences = [_letters(part[start:end]) for part in parts for start, end in sentence_spans(part)]
    return "".join(sentences), sentences


def _nearly_all(sentences: Sequence[str], text: str, share: float = _NEARLY_ALL) -> bool:
    spare = (1 - share) * sum(map(len, sentences))
    return spare > 0 and all(
        missing < spare for missing in accumulate(len(each) for each in sentences if each not in text)
    )


def _letters(text: str) -> str:
    return re.sub(r"[\W_]+", "", normalize(text).lower())

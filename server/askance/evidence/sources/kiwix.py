"""An offline Wikipedia: a Kiwix ZIM archive, searched in place. It needs the `[zim]` extra."""

import functools
import importlib.util
import posixpath
import threading
from pathlib import Path
from typing import Any

from askance.documents.document import Document, Origin
from askance.errors import BadInput, stop_if_set
from askance.evidence import articles, keywords
from askance.evidence.sources.protocol import Query, SearchResults, Unavailable

NOT_INSTALLED = 'An offline Wikipedia needs libzim: run `pip install ".[zim]"` in the checkout.'
# libzim's searches are not thread-safe.
_TURN = threading.Lock()
_KEPT_ARTICLES = 16
_MAX_ARTICLE_BYTES, _STUB_BYTES = 5_000_000, 4000
_MAX_REDIRECTS = 4


def is_installed() -> bool:
    return importlib.util.find_spec("libzim") is not None


def open_archive(path: Path) -> Any:
    """Return the archive, or `BadInput` with the reason why it cannot serve."""
    if not is_installed():
        raise BadInput(NOT_INSTALLED)
    from libzim.reader import Archive

    if not path.is_file():
        raise BadInput(f"There is no file at {path}.")
    try:
        archive = Archive(path)
        language = _metadata(archive, "Language")
    except RuntimeError as error:
        raise BadInput(f"{path} is not a whole ZIM file; its download may have been cut short.") from error
    faults = [] if archive.has_fulltext_index else ["has no full-text index"]
    faults += (
        [f"is not in English ({language})"] if language and not {"eng", "en", "mul"} & {*language.split(",")} else []
    )
    if faults:
        raise BadInput(f"{path} {' and '.join(faults)}, so Askance cannot search it.")
    return archive


class Kiwix:
    name = "kiwix"

    def __init__(self, path: Path, label: str = "your offline Wikipedia") -> None:
        self.label, self._path = label, path
        self._article = functools.lru_cache(_KEPT_ARTICLES)(self._read)

    def search(self, query: Query) -> SearchResults:
        def article(title: str) -> Document | None:
            stop_if_set(query.cancel)
            return self._article(title)

        try:
            with _TURN:
                return articles.search(query, keywords.of(query.claim), article, self._titles)
        except BadInput as error:
            raise Unavailable(str(error).rstrip(".")) from error
        except RuntimeError as error:
            raise Unavailable(f"{self._path} is damaged ({error})") from error

    @functools.cached_property
    def _archive(self) -> Any:
        return open_archive(self._path)

    def _titles(self, words: str) -> list[str]:
        archive = self._archive
        from libzim.search import Query as Words
        from libzim.search import Searcher

        paths = Searcher(archive).search(Words().set_query(words)).getResults(0, 3)
        return [archive.get_entry_by_path(path).title for path in paths]

    def _read(self, title: str) -> Document | None:
        from askance.documents import html
        from askance.documents.html import metadata

        forms = (title, title[:1].upper() + title[1:], f"The {title}", title.title())
        known = next(filter(self._archive.has_entry_by_title, forms), None)
        if known is None:
            return None
        item = self._archive.get_entry_by_title(known).get_item()
        for _ in range(_MAX_REDIRECTS):
            if not item.mimetype.startswith("text/html") or item.size > _MAX_ARTICLE_BYTES:
                return None
            text = bytes(item.content).decode(errors="replace")
            # An archive's own redirects cannot lead to a section, so a tiny page does that.
            target = metadata.redirect(html.tree(text, title)) if item.size < _STUB_BYTES else None
            if target is None:
                return html.parse(
                    text, Origin(self._path.name, item.title, date=_metadata(self._archive, "Date") or None)
                )
            path = posixpath.normpath(posixpath.join(posixpath.dirname(item.path), target))
            if not self._archive.has_entry_by_path(path):
                return None
            item = self._archive.get_entry_by_path(path).get_item()
        return None


def _metadata(archive: Any, name: str) -> str:
    return bytes(archive.get_metadata(name)).decode(errors="replace") if name in archive.metadata_keys else ""

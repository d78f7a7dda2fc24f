"""Documents given for one run or for one text. They are indexed in memory and leave nothing on disk."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from askance.claims import SourceText
from askance.documents import formats, plain
from askance.documents.document import Document, Origin
from askance.errors import BadInput
from askance.evidence.index import MemoryIndex
from askance.evidence.sources.protocol import Query, SearchResults, Unavailable
from askance.text.files import normalize_text


class Documents(MemoryIndex):
    name, label = "documents", "the documents you gave"

    def __init__(self, paths: Sequence[Path], *, strict: bool = True) -> None:
        """With `strict`, a named file that cannot be read refuses them all. Any other is reported with every result."""
        documents: list[Document] = []
        self._failures: list[str] = []
        for path in paths:
            if not strict and not path.exists():
                self._failures.append(f"{path} is gone")
                continue
            with self._noting(not strict):
                for file in formats.files_in(path).readable:
                    with self._noting(file != path):
                        documents += list(formats.read(file))
        self._failures += [document.warning.rstrip(".") for document in documents if document.warning]
        super().__init__(documents)

    def search(self, query: Query) -> SearchResults | None:
        found = self.find(query.claim)
        if found is None and self._failures:
            raise Unavailable("; ".join(self._failures))
        return None if found is None else SearchResults(found, self._failures)

    @contextmanager
    def _noting(self, is_allowed: bool) -> Iterator[None]:
        try:
            yield
        except BadInput as error:
            if not is_allowed:
                raise
            self._failures.append(str(error).rstrip("."))


class GivenTexts(MemoryIndex):
    """The `sources` of one request."""

    name, label = "documents", "the sources given with the text"

    def __init__(self, texts: Sequence[SourceText]) -> None:
        super().__init__(as_documents(texts))

    def search(self, query: Query) -> SearchResults | None:
        found = self.find(query.claim)
        return None if found is None else SearchResults(found)


def as_documents(texts: Sequence[SourceText]) -> list[Document]:
    """A source with no title is known by its place in the list."""
    return [
        plain.parse(
            normalize_text(each.text), Origin(f"Source {number}", each.title, each.url, each.date, alias=each.alias)
        )
        for number, each in enumerate(texts, 1)
    ]

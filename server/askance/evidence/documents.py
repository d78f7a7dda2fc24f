"""Documents given for one run. They are indexed in memory and leave nothing on disk."""

from collections.abc import Sequence
from pathlib import Path

from askance.errors import BadInput
from askance.evidence import formats
from askance.evidence.index import Pile
from askance.evidence.passages import Document
from askance.evidence.source import Query, Results


class Documents(Pile):
    name, label = "documents", "the documents you gave"

    def __init__(self, paths: Sequence[Path]) -> None:
        """A named file that cannot be read refuses them all. One in a folder is reported with every result."""
        documents: list[Document] = []
        self._failures: list[str] = []
        for path in paths:
            for file in formats.files_in(path).readable:
                try:
                    documents += list(formats.read(file))
                except BadInput as error:
                    if file == path:
                        raise
                    self._failures.append(str(error).rstrip("."))
        self._failures += [document.warning.rstrip(".") for document in documents if document.warning]
        super().__init__(documents)

    def search(self, query: Query) -> Results | None:
        found = self.find(query.claim)
        return None if found is None and not self._failures else Results(found or (), self._failures)

"""Documents given for one run. They are indexed in memory and leave nothing on disk."""

from collections.abc import Sequence
from pathlib import Path

from sqlite_utils import Database

from askance.evidence import index
from askance.evidence.passages import Passage, read_passages


class Documents:
    """For the thread that made it."""

    def __init__(self, files: Sequence[Path]) -> None:
        self._db = Database(memory=True, execute_plugins=False)
        index.migrations.apply(self._db)
        for file in files:
            index.put(self._db, file, read_passages(file))

    def search(self, claim: str, limit: int) -> list[Passage]:
        return index.search(self._db, claim, limit)

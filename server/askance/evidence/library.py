"""The reader's library: documents that every check searches."""

from dataclasses import dataclass
from pathlib import Path

from askance.database import opened
from askance.errors import BadInput
from askance.evidence import index
from askance.evidence.passages import Passage, read_passages


@dataclass(frozen=True)
class Entry:
    id: int
    path: str
    passages: int


@dataclass(frozen=True)
class Library:
    path: Path

    def add(self, file: Path) -> Entry:
        """Copy in the file's text. Adding it again replaces the copy."""
        passages = read_passages(file)
        with opened(self.path, index.migrations, write=True) as db:
            return Entry(index.put(db, file, passages), str(file.resolve()), len(passages))

    def entries(self) -> list[Entry]:
        with opened(self.path, index.migrations) as db:
            rows = db.execute("select id, path, (select count(*) from passages where file = files.id) from files")
            return sorted((Entry(*row) for row in rows), key=lambda entry: entry.id)

    def count(self) -> int:
        with opened(self.path, index.migrations) as db:
            return db.table("files").count

    def remove(self, entry_id: str) -> Entry:
        entry = next((entry for entry in self.entries() if str(entry.id) == entry_id.strip()), None)
        if entry is None:
            raise BadInput(f"The library has no entry {entry_id!r}; `askance library list` shows the ids.")
        with opened(self.path, index.migrations, write=True) as db:
            db.execute("delete from passages where file = ?", [entry.id])
            db.execute("delete from files where id = ?", [entry.id])
        return entry

    def search(self, claim: str, limit: int) -> list[Passage]:
        if not self.path.exists():
            return []
        with opened(self.path, index.migrations) as db:
            return index.search(db, claim, limit)

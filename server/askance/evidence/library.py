"""The reader's library: documents that every check searches.

The SQLite file is the library, and each file goes in as one transaction. The search index beside it only follows: it
catches up before a search, and is made anew if it is lost.
"""

import hashlib
import json
import os
import shutil
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path

from filelock import FileLock, Timeout
from sqlite_utils import Database

from askance.documents import formats
from askance.documents.document import Document
from askance.errors import BadInput, NeedsConfirmation, StorageError
from askance.evidence import library_tables
from askance.evidence.index import Index
from askance.evidence.library_schema import READER, SCHEMA
from askance.evidence.passages import Passage
from askance.evidence.sources.protocol import Query, SearchResults, Unavailable
from askance.storage import private_files
from askance.storage.database import opened, verify
from askance.text import files

# How long a search waits for another process that is indexing.
_INDEXING_S = 120
_AROUND = 12
_ENTRIES = f"select id, path, passages, reviews, reader < {READER} from files"


@dataclass(frozen=True)
class Entry:
    id: int
    path: str
    passages: int
    # How many of them are published fact-checks.
    reviews: int = 0
    # From `add`: what was not read, or that the file was here already.
    note: str | None = None
    # Its file has changed or gone, so its text is as an earlier version of Askance read it.
    earlier_reader: bool = False


class Library:
    name, label = "library", "your library"

    def __init__(self, path: Path) -> None:
        self.path = path
        self._folder = path.with_suffix(".index")
        # A browser gives no path, so its files are kept here.
        self.uploads = path.with_name("documents")
        self._index: Index | None = None
        self._stamp: str | None = None
        self._turn = threading.Lock()
        self._is_refreshed = False

    def add(self, file: Path, *, reviews: bool = False) -> Entry:
        """Copy in the file's text. Adding it again replaces the copy; with `reviews`, its lines are fact-checks."""
        return self._add(file, file, reviews)

    def add_upload(self, draft: Path, *, replacing: bool) -> Entry:
        """Move the file into `uploads`, unless it is refused or is a copy of one that is here."""
        place = self.uploads / draft.name
        if place.exists() and not replacing and _digest(place, False) != _digest(draft, False):
            raise NeedsConfirmation(f"The library has another document named {draft.name}. Replace it?")
        return self._add(draft, place, False)

    def keeps(self, entry: Entry) -> bool:
        """Say whether the file is Askance's own copy of one that a browser gave it."""
        return Path(entry.path).parent == self.uploads.resolve()

    def _add(self, file: Path, place: Path, reviews: bool) -> Entry:
        files.check_size(file, formats.max_bytes(file.name))
        location = files.well_formed(str(place.resolve()))
        with self._opened() as db:
            # Otherwise an update would turn the claims that were reviewed into statements of fact.
            reviews |= bool(
                db.execute("select 1 from files where path = ? and digest like '%r'", [location]).fetchone()
            )
        digest = _digest(file, reviews)
        warnings, left_out = list[str](), dict[str, None]()

        def documents() -> Iterator[Document]:
            for document in formats.read(file, reviews=reviews):
                warnings.extend(filter(None, [document.warning]))
                left_out.update(dict.fromkeys(document.left_out))
                yield document

        with self._opened(write=True) as db:
            own, twin = _entry(db, "path", location), _entry(db, "digest", digest)
            if twin and twin == own and not twin.earlier_reader:
                _move(file, place)
                return twin
            if twin and not own and Path(twin.path).is_file() and _digest(Path(twin.path), reviews) == digest:
                return replace(twin, note=f"{file} is a copy of {twin.path}, so it was not added again.")
            # A file that was moved keeps its entry.
            known = own or (twin if twin and not Path(twin.path).exists() else None)
            number = db.execute(
                "insert or replace into files (id, path) values (?, ?)", [known and known.id, location]
            ).lastrowid
            library_tables.put(db, number or 0, digest, documents())
            entry = _entry(db, "path", location)
            if not entry or not entry.passages:
                raise BadInput(f"{file} has no text in it.")
            _move(file, place)
            warnings += [f"Left out of {file}: {formats.listed(list(left_out))}."] * bool(left_out)
            return replace(entry, note=" ".join(warnings) or None)

    def entries(self) -> list[Entry]:
        self._refresh()
        with self._opened() as db:
            return [_as_entry(row) for row in db.execute(f"{_ENTRIES} order by id")]

    def _refresh(self) -> None:
        """Read again each unchanged file that an earlier version read. Any other keeps the text that it has."""
        if self._is_refreshed:
            return
        with self._opened() as db:
            stale = db.execute("select id, path, digest, tried from files where reader < ?", [READER]).fetchall()
        for number, path, digest, tried in stale:
            with suppress(OSError):
                status = Path(path).stat()
                state = f"{READER} {status.st_size} {status.st_mtime_ns}"
                if state != tried and not self._read_again(number, Path(path), digest):
                    with self._opened(write=True) as db:
                        db.execute("update files set tried = ? where id = ?", [state, number])
        self._is_refreshed = True

    def _read_again(self, number: int, file: Path, digest: str) -> bool:
        reviews = digest.endswith("r")
        try:
            if not file.is_file() or _digest(file, reviews) != digest:
                return False
            with self._opened(write=True) as db:
                # Another process may have done it, or removed the entry.
                if (entry := _entry(db, "id", str(number))) and entry.earlier_reader:
                    library_tables.put(db, number, digest, formats.read(file, reviews=reviews))
        except BadInput:
            return False
        return True

    def count(self) -> int:
        with self._opened() as db:
            return db.table("files").count

    def stamp(self) -> str | None:
        """It changes whenever the library does."""
        if not self.path.exists():
            return None
        with self._opened() as db:
            return library_tables.stamp(db)

    def verify(self) -> int:
        """Return the number of files, once all of the library has proved sound."""
        with self._opened() as db:
            verify(db)
        return self.count()

    def named(self, name: str) -> list[Entry]:
        """Return the entry with this id or path, or all those in this folder."""
        entries, path = self.entries(), os.path.realpath(name)
        found = [entry for entry in entries if str(entry.id) == name.strip()]
        found = found or [entry for entry in entries if name.strip() and Path(entry.path).is_relative_to(path)]
        if not found:
            raise BadInput(f"The library has no entry {name!r}; `askance library list` shows the ids.")
        return found

    def remove(self, entries: Sequence[Entry]) -> None:
        """Leave nothing of them in the library, its index or `uploads`."""
        with self._opened(write=True) as db:
            digests = set()
            for entry in entries:
                library_tables.clear(db, entry.id)
                gone = db.execute("delete from files where id = ? returning digest", [entry.id]).fetchall()
                digests |= {digest.removesuffix("r") for (digest,) in gone}
            # An upload that was refused as a copy may lie there unlisted.
            listed = {path for (path,) in db.execute("select path from files")}
            unlisted = [file for file in self.uploads.resolve().glob("*") if file.is_file() and str(file) not in listed]
            copies = [file for file in unlisted if _digest(file, False) in digests]
            for file in (*copies, *(Path(entry.path) for entry in entries if self.keeps(entry))):
                file.unlink(missing_ok=True)
        with self._opened() as db:
            db.execute("vacuum")
            db.execute("pragma wal_checkpoint(truncate)")
        self.catch_up()

    def catch_up(self) -> None:
        """Index what was added now, so that the next search need not."""
        with self._searchable():
            pass

    def search(self, query: Query) -> SearchResults | None:
        found = self.find(query.claim)
        return None if found is None else SearchResults(found)

    def find(self, claim: str, *, reviews: bool = False) -> list[Passage] | None:
        """Return None if the library has no passage of that kind."""
        if not self.path.exists():
            return None
        try:
            with self._searchable() as (db, index):
                holds = "reviews > 0" if reviews else "passages > reviews"
                if not db.execute(f"select 1 from files where {holds} limit 1").fetchone():
                    return None
                return index.search(claim, lambda numbers: library_tables.numbered(db, numbers), reviews=reviews)
        except StorageError as error:
            raise Unavailable(str(error).rstrip(".")) from error

    def around(self, quote: str, title: str | None) -> list[Passage]:
        """Return the passage that the quote opens with, in a document of that title, among its neighbours."""
        holders = (each for each in self.find(quote) or () if quote.startswith(each.text))
        found = next((each for each in holders if title in (None, each.origin.title or each.origin.name)), None)
        if found is None:
            return []
        with self._opened() as db:
            near = library_tables.numbered(db, range(found.number - _AROUND, found.number + _AROUND + 1))
        return [each for _, each in sorted(near.items()) if each.document == found.document]

    @contextmanager
    def _opened(self, *, write: bool = False) -> Iterator[Database]:
        with opened(self.path, SCHEMA, write=write, shared=True) as db:
            yield db

    @contextmanager
    def _searchable(self) -> Iterator[tuple[Database, Index]]:
        self._refresh()
        with self._turn, self._opened() as db:
            try:
                if not self._index or self._stamp != library_tables.stamp(db):
                    self._index = self._indexed(db)
                yield db, self._index
            except Timeout:
                raise StorageError("The library is being indexed by another process.") from None
            except ValueError as error:  # All that the index's library raises.
                self._index = None
                remedy = "free some space" if "No space left" in str(error) else f"delete {self._folder}"
                raise StorageError(f"The library's index failed ({error}); {remedy}.") from error

    def _indexed(self, db: Database) -> Index:
        with FileLock(self._folder.with_suffix(".lock"), timeout=_INDEXING_S, mode=private_files.FILE_MODE):
            index, note = self._open_index()
            stamp, before = _indexed_so_far(note)
            # One snapshot, in case another process adds a file meanwhile.
            db.execute("begin")
            self._stamp = library_tables.stamp(db)
            if stamp != self._stamp:
                now = dict(db.execute("select revision, id from files").fetchall())
                # The index only marks what is deleted, and keeps its words.
                kept = before if before <= now.keys() else set()
                added = (
                    (batch, library_tables.of_file(db, now[batch]))
                    for batch in sorted(now.keys() - kept, key=now.__getitem__)
                )
                self._index = None
                index.update(added, json.dumps({"stamp": self._stamp, "files": list(now)}).encode(), anew=not kept)
            for file in self._folder.iterdir():
                private_files.restrict(file)
            return index

    def _open_index(self) -> tuple[Index, bytes | None]:
        try:
            index = Index(private_files.folder(self._folder))
            return index, index.note()
        except ValueError:
            shutil.rmtree(self._folder)
            return Index(private_files.folder(self._folder)), None


def _indexed_so_far(note: bytes | None) -> tuple[str | None, set[str]]:
    """An index with a note of another form may hold the words of removed files, and is made anew."""
    match json.loads(note or "null"):
        case {"stamp": stamp, "files": revisions}:
            return stamp, set(revisions)
    return None, set()


def _move(file: Path, place: Path) -> None:
    if file != place:
        file.replace(place)


def _digest(file: Path, reviews: bool) -> str:
    with files.reading(file) as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest() + "r" * reviews


def _entry(db: Database, column: str, value: str) -> Entry | None:
    row = db.execute(f"{_ENTRIES} where {column} = ? order by id", [value]).fetchone()
    return _as_entry(row) if row else None


def _as_entry(row: tuple[int, str, int, int, int]) -> Entry:
    return Entry(*row[:4], earlier_reader=bool(row[4]))

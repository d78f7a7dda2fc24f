"""Opening a SQLite file at its current version, from any thread or process."""

import glob
import itertools
import sqlite3
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path

from filelock import FileLock
from sqlite_utils import Database

from askance.errors import StorageError
from askance.storage import private_files

# Long enough to outwait another process that is adding a large file to the library.
_BUSY_TIMEOUT_S = 60
# The endings of the files that SQLite keeps beside a database.
_BESIDE = ("-journal", "-wal", "-shm")
_SMALLEST_BYTES = 512
# The second is a write-ahead log's index that could not grow.
_NO_ROOM = (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR_SHMSIZE)


@dataclass(frozen=True)
class Schema:
    """A kind of database. Its format is the file's `user_version`."""

    version: int
    # The statements that make a new file of this version.
    tables: Sequence[str]
    # For each released version before it, the step to the next. A released step is never edited.
    migrations: Mapping[int, Callable[[Database], None]] = field(default_factory=dict)


class Damage(sqlite3.DatabaseError):
    """What SQLite can read and Askance never wrote."""


@contextmanager
def opened(
    path: Path, schema: Schema, *, write: bool = False, shared: bool = False, cache: bool = False
) -> Iterator[Database]:
    """Open a connection of the caller's own. With `write`, the whole block is one transaction.

    A `shared` file keeps a write-ahead log, so that it can be read during a long write. A file that proves damaged is
    set aside, or deleted if it is only a `cache`, and the next use begins a new one.
    """
    try:
        if not path.exists():
            _create(path, schema, shared)
        status = private_files.restrict(path).stat()
        try:
            # SQLite would take it for a new file, and delete any log beside it.
            if status.st_size < _SMALLEST_BYTES:
                raise Damage
            with closing(sqlite3.connect(path, timeout=_BUSY_TIMEOUT_S)) as connection:
                db = _current(connection, path, schema)
                if write:
                    with _transaction(connection):
                        yield db
                else:
                    yield db
        except (sqlite3.DatabaseError, UnicodeDecodeError) as error:
            if not _is_damage(error):
                raise
            raise StorageError(_retire(path, status.st_ino, cache)) from error
    except (sqlite3.Error, OSError) as error:
        if getattr(error, "sqlite_errorcode", None) in _NO_ROOM:
            raise StorageError(f"Could not write {path}: the disk is full. Free some space and try again.") from error
        raise StorageError(f"Could not use {path} ({getattr(error, 'strerror', None) or error}).") from error


def verify(db: Database) -> None:
    """Read all of the file, where ordinary use meets only the pages that it needs."""
    if db.execute("pragma integrity_check(1)").fetchone()[0] != "ok":
        raise Damage


def set_aside(path: Path) -> list[Path]:
    """Return the damaged files that once stood at `path`."""
    return sorted(path.parent.glob(f"{glob.escape(path.stem)}.damaged-*{path.suffix}"))


def _create(path: Path, schema: Schema, shared: bool) -> None:
    """It appears with its tables, so a file without them is always one that was damaged."""
    private_files.folder(path.parent)
    with _lock(path):
        if path.exists():
            return
        # The file itself may be a link to one that is still to be made.
        draft = Path(f"{path.resolve()}.new")
        for stale in (draft, *(Path(f"{file}{ending}") for file in (path, draft) for ending in _BESIDE)):
            stale.unlink(missing_ok=True)
        with closing(sqlite3.connect(private_files.file(draft))) as connection:
            with _transaction(connection):
                for statement in (*schema.tables, f"pragma user_version = {schema.version}"):
                    connection.execute(statement)
            if shared:
                connection.execute("pragma journal_mode = wal")
        draft.replace(path.resolve())


def _current(connection: sqlite3.Connection, path: Path, schema: Schema) -> Database:
    db = Database(connection, execute_plugins=False)
    # Deleted text is overwritten, and not only marked as free.
    db.execute("pragma secure_delete = on")
    if _version(db, path, schema) == schema.version:
        return db
    with _transaction(connection):
        # Another process may have got here first.
        for step in range(_version(db, path, schema), schema.version):
            schema.migrations[step](db)
        connection.execute(f"pragma user_version = {schema.version}")
    return db


def _version(db: Database, path: Path, schema: Schema) -> int:
    """Return the file's format, or refuse one that cannot be opened."""
    version: int = db.execute("pragma user_version").fetchone()[0]
    if not version:
        raise Damage
    if version > schema.version:
        raise StorageError(f"{path} was written by a newer Askance; upgrade to open it.")
    if version not in (schema.version, *schema.migrations):
        raise StorageError(f"{path} is of a format from before the first release; move it away to begin a new one.")
    return version


def _is_damage(error: Exception) -> bool:
    """Python's own complaint, of text that is not UTF-8, has no code."""
    code = getattr(error, "sqlite_errorcode", 0) & 0xFF
    return (
        code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)
        or isinstance(error, Damage | UnicodeDecodeError)
        or str(error).startswith(("Could not decode to UTF-8", "unsupported file format"))
    )


def _retire(path: Path, identity: int, cache: bool) -> str:
    """Returns what to tell the reader. Another process may have met the same damage, and begun a new file already."""
    with _lock(path):
        if not path.exists() or path.stat().st_ino != identity:
            return f"{path} was damaged, and has been set aside; try again."
        names = (f"{path.stem}.damaged-{date.today()}{f'-{n}' * (n > 1)}{path.suffix}" for n in itertools.count(1))
        aside = next(each for each in map(path.with_name, names) if not each.exists())
        for ending in (*_BESIDE, ""):
            with suppress(FileNotFoundError):
                file = Path(f"{path}{ending}")
                file.unlink() if cache else file.rename(f"{aside}{ending}")
    if cache:
        return f"{path} was damaged, and has been emptied; try again."
    return f"{path} is damaged. It has been set aside as {aside.name}, and a new one is begun; try again."


def _lock(path: Path) -> FileLock:
    return FileLock(f"{path}.lock", mode=private_files.FILE_MODE)


@contextmanager
def _transaction(connection: sqlite3.Connection) -> Iterator[None]:
    # A plain BEGIN takes the write lock late, and then fails at once instead of waiting for another writer.
    connection.execute("begin immediate")
    with connection:
        yield

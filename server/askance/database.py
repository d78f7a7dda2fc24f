"""Opening a SQLite file at its current version, from any thread or process."""

import functools
import glob
import itertools
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from datetime import date
from pathlib import Path

from filelock import FileLock
from sqlite_utils import Database, Migrations

from askance import owned
from askance.errors import StorageError

# Long enough to outwait another process that is adding a large file to the library.
_BUSY_TIMEOUT_S = 60
# The endings of the files that SQLite keeps beside a database.
_BESIDE = ("-journal", "-wal", "-shm")
# The second is a write-ahead log's index that could not grow.
_NO_ROOM = (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR_SHMSIZE)


class Damage(sqlite3.DatabaseError):
    """What SQLite can read and Askance never wrote."""


@contextmanager
def opened(
    path: Path, migrations: Migrations, *, write: bool = False, shared: bool = False, cache: bool = False
) -> Iterator[Database]:
    """A connection of the caller's own. With `write`, the whole block is one transaction.

    A `shared` file keeps a write-ahead log, so that it can be read during a long write. A file that proves damaged is
    set aside, or deleted if it is only a `cache`, and the next use begins a new one.
    """
    try:
        identity = owned.file(path).stat().st_ino
        try:
            with closing(sqlite3.connect(path, timeout=_BUSY_TIMEOUT_S)) as connection:
                db = _current(connection, path, migrations, shared)
                if write:
                    with _transaction(connection):
                        yield db
                else:
                    yield db
        except (sqlite3.DatabaseError, UnicodeDecodeError) as error:
            if not _is_damage(error):
                raise
            raise StorageError(_retire(path, identity, cache)) from error
    except (sqlite3.Error, OSError) as error:
        if getattr(error, "sqlite_errorcode", None) in _NO_ROOM:
            raise StorageError(f"Could not write {path}: the disk is full. Free some space and try again.") from error
        raise StorageError(f"Could not use {path} ({getattr(error, 'strerror', None) or error}).") from error


def verify(db: Database) -> None:
    """Read all of the file, where ordinary use meets only the pages that it needs."""
    if db.execute("pragma integrity_check(1)").fetchone()[0] != "ok":
        raise Damage


def set_aside(path: Path) -> list[Path]:
    """The damaged files that once stood at `path`."""
    return sorted(path.parent.glob(f"{glob.escape(path.stem)}.damaged-*{path.suffix}"))


def _current(connection: sqlite3.Connection, path: Path, migrations: Migrations, shared: bool) -> Database:
    db = Database(connection, execute_plugins=False)
    version = db.execute("pragma user_version").fetchone()[0]
    if version > _version(migrations):
        raise StorageError(f"{path} was written by a newer Askance; upgrade to open it.")
    if version < _version(migrations):
        if shared:
            # SQLite does not wait for another process that is making the same change.
            with _lock(path):
                db.execute("pragma journal_mode = wal")
        with _transaction(connection):
            migrations.apply(db)
            db.execute(f"pragma user_version = {len(migrations.applied(db))}")
    return db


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
    return FileLock(f"{path}.lock", mode=owned.FILE_MODE)


@functools.cache
def _version(migrations: Migrations) -> int:
    """The number of migrations that this release knows, which is all that an empty database lacks."""
    with closing(Database(memory=True, execute_plugins=False)) as empty:
        return len(migrations.pending(empty))


@contextmanager
def _transaction(connection: sqlite3.Connection) -> Iterator[None]:
    # A plain BEGIN takes the write lock late, and then fails at once instead of waiting for another writer.
    connection.execute("begin immediate")
    with connection:
        yield

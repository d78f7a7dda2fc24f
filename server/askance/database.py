"""Opening a SQLite file at its current version, from any thread or process."""

import functools
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from sqlite_utils import Database, Migrations

from askance.errors import StorageError

# Long enough to outwait another process that is adding a large file to the library.
_BUSY_TIMEOUT_S = 60


@contextmanager
def opened(path: Path, migrations: Migrations, *, write: bool = False, shared: bool = False) -> Iterator[Database]:
    """A connection of the caller's own. With `write`, the whole block is one transaction.

    A `shared` file keeps a write-ahead log, so that it can be read during a long write.
    """
    try:
        path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
        if not path.exists():
            path.touch(mode=0o600)
        with closing(sqlite3.connect(path, timeout=_BUSY_TIMEOUT_S)) as connection:
            db = Database(connection, execute_plugins=False)
            if db.execute("pragma user_version").fetchone()[0] > _version(migrations):
                raise StorageError(f"{path} was written by a newer Askance; upgrade to open it.")
            if migrations.pending(db):
                if shared:
                    db.execute("pragma journal_mode = wal")
                with _transaction(connection):
                    migrations.apply(db)
                    db.execute(f"pragma user_version = {len(migrations.applied(db))}")
            if write:
                with _transaction(connection):
                    yield db
            else:
                yield db
    except (sqlite3.Error, OSError) as error:
        raise StorageError(f"Could not use {path} ({getattr(error, 'strerror', None) or error}).") from error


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

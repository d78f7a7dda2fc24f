"""The checks that can still be read from a history file, which may be damaged. The file is never written."""

import re
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from sqlite_utils import Database

from askance.errors import BadInput
from askance.history import rows
from askance.history.check import Check
from askance.storage.database import verify

MAGIC = b"SQLite format 3\0"
_HEADER_BYTES = 100
_JSON = re.compile(rb'[\[\s]*{\s*"')

# So many numbers in a row that cannot be read are the end of what can be found.
_GIVE_UP = 20_000


def is_database(opening: bytes, name: str) -> bool:
    """Tell by its first bytes or, since those may be the damage, by its name."""
    return opening.startswith(MAGIC) or (name.lower().endswith(".db") and not _JSON.match(opening))


def is_whole(path: Path) -> bool:
    """Say whether `read` leaves no check out."""
    with _opened(path) as db, suppress(sqlite3.DatabaseError, UnicodeDecodeError):
        verify(db)
        return all(rows.select(db, "number = ?", [number], any_format=True) for number in _numbers(db))
    return False


def read(path: Path, name: str) -> Iterator[Check]:
    """Yield the checks newest first, as an export has them.

    Each row is sought by itself, so a bad page costs only its own checks.
    """
    found = 0
    with _opened(path) as db:
        for number in sorted(_numbers(db), reverse=True):
            with suppress(sqlite3.DatabaseError, UnicodeDecodeError):
                yield from rows.select(db, "number = ?", [number], any_format=True)
                found += 1
    if not found:
        raise BadInput(f"No check could be read from {name}.")


@contextmanager
def _opened(path: Path) -> Iterator[Database]:
    with closing(sqlite3.connect(f"{path.resolve().as_uri()}?immutable=1", uri=True)) as connection:
        if _has_schema(connection):
            yield Database(connection, execute_plugins=False, recursive_triggers=False)
            return
    with closing(sqlite3.connect(":memory:")) as connection:
        connection.deserialize(_with_new_header(path))
        _has_schema(connection)
        yield Database(connection, execute_plugins=False, recursive_triggers=False)


def _has_schema(connection: sqlite3.Connection) -> bool:
    with suppress(sqlite3.DatabaseError, UnicodeDecodeError):
        # This makes SQLite read a file that is shorter than its header says.
        connection.execute("pragma writable_schema = on")
        return bool(connection.execute("select count(*) from sqlite_master").fetchone()[0])
    return False


def _with_new_header(path: Path) -> bytearray:
    """The header says nothing that differs between histories but the length, and at 0 that is taken from the file."""
    with closing(sqlite3.connect(":memory:")) as sound:
        sound.execute("create table any (thing)")
        data = bytearray(path.read_bytes())
        data[:_HEADER_BYTES] = sound.serialize()[:_HEADER_BYTES]
    data[28:32] = bytes(4)
    return data


def _numbers(db: Database) -> Iterator[int]:
    """Count outwards from 0, since checks are numbered upwards as they are made and downwards as they are imported."""
    for step, sought in ((1, "> ? order by number"), (-1, "< ? order by number desc")):
        number = failures = 0
        while failures < _GIVE_UP:
            try:
                row = db.execute(f"select number from checks where number {sought} limit 1", [number]).fetchone()
            except (sqlite3.DatabaseError, UnicodeDecodeError):
                number, failures = number + step, failures + 1
                yield number
                continue
            if row is None or step * row[0] <= step * number:
                break
            number, failures = row[0], 0
            yield number

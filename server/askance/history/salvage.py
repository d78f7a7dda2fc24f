"""The checks that can still be read from a history file, which may be damaged. The file is never written."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path

from sqlite_utils import Database

from askance.errors import BadInput
from askance.history import rows
from askance.history.check import Check

MAGIC = b"SQLite format 3\0"

# So many numbers in a row that cannot be read are the end of what can be found.
_GIVE_UP = 20_000


def read(path: Path, name: str) -> Iterator[Check]:
    """Newest first, as an export has them. Each row is sought by itself, so a bad page costs only its own checks."""
    found = 0
    with closing(sqlite3.connect(f"{path.resolve().as_uri()}?immutable=1", uri=True)) as connection:
        # This makes SQLite read a file that is shorter than its header says.
        connection.execute("pragma writable_schema = on")
        db = Database(connection, execute_plugins=False, recursive_triggers=False)
        for number in sorted(_numbers(db), reverse=True):
            with suppress(sqlite3.DatabaseError, UnicodeDecodeError):
                yield from rows.select(db, "number = ?", [number])
                found += 1
    if not found:
        raise BadInput(f"No check could be read from {name}.")


def _numbers(db: Database) -> Iterator[int]:
    """Outwards from 0, since checks are numbered upwards as they are made and downwards as they are imported."""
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

"""The file of what online services answered, and of the pauses that they asked for."""

import contextlib
import functools
from pathlib import Path

from askance.errors import StorageError
from askance.storage import database

_TABLES = (
    "create table replies (key blob primary key, expires real not null, body blob not null)",
    "create table pauses (url text primary key, until real not null, cause text not null)",
)

opened = functools.partial(database.opened, schema=database.Schema(1, _TABLES), cache=True)


def forget(path: Path) -> None:
    """Erase every reply, since one can repeat the words that were searched for. Pauses stay."""
    if not path.exists():
        return
    try:
        with opened(path, write=True) as db:
            db.execute("delete from replies")
        with opened(path) as db:
            db.execute("vacuum")
    except StorageError:
        with contextlib.suppress(OSError):
            path.unlink()

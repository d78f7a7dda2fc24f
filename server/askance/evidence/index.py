"""The tables and the full-text query that the library and a check's own documents share."""

from collections.abc import Sequence
from dataclasses import astuple
from pathlib import Path

from sqlite_utils import Database, Migrations

from askance.evidence.passages import Passage
from askance.text.files import well_formed
from askance.text.words import content_words

migrations = Migrations("library")

_MAX_TERMS = 48


@migrations()
def create_files_and_passages(db: Database) -> None:
    # An id is never given out twice, so a repeated `library remove` cannot take another file.
    db.execute("create table files (id integer primary key autoincrement, path text not null unique)")
    passages = db.table("passages")
    passages.create(
        {"id": int, "file": int, "text": str, "title": str, "url": str, "date": str, "file_name": str},
        pk="id",
        not_null=["file", "text", "file_name"],
    )
    passages.create_index(["file"])
    passages.enable_fts(["text", "title"], create_triggers=True, tokenize="porter unicode61 remove_diacritics 2")


def put(db: Database, path: Path, passages: Sequence[Passage]) -> int:
    """Store a file's passages in place of any that it had, and return its id."""
    location = well_formed(str(path.resolve()))
    known = db.execute("select id from files where path = ?", [location]).fetchone()
    file: int = known[0] if known else db.execute("insert into files (path) values (?)", [location]).lastrowid or 0
    db.execute("delete from passages where file = ?", [file])
    db.conn.executemany(
        "insert into passages (file, text, title, url, date, file_name) values (?, ?, ?, ?, ?, ?)",
        ((file, *astuple(passage)) for passage in passages),
    )
    return file


def search(db: Database, claim: str, limit: int) -> list[Passage]:
    """The passages that share most with the claim's content words."""
    terms = list(dict.fromkeys(content_words(claim)))[:_MAX_TERMS]
    if not terms:
        return []
    rows = db.execute(
        "select p.text, p.title, p.url, p.date, p.file_name from passages_fts"
        " join passages as p on p.id = passages_fts.rowid where passages_fts match ? order by rank limit ?",
        [" OR ".join(f'"{term}"' for term in terms), limit],
    )
    return [Passage(*row) for row in rows]

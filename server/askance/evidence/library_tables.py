"""Reading and writing the library's tables."""

import secrets
from collections.abc import Iterable, Iterator, Sequence
from operator import attrgetter

from sqlite_utils import Database

from askance.documents.document import Document, Origin
from askance.evidence.library_schema import READER
from askance.evidence.passages import Passage, passages_of

_STORED = attrgetter("number", "document", "text", "gap", "page", "section", "reading", "place", "above")
_SELECT = (
    "select d.name, d.title, d.url, d.date, d.record, d.is_review, d.publisher, d.rating, f.path,"
    " p.document, p.id, p.text, p.gap, p.page, p.section, p.reading, p.place, p.above"
    " from documents as d join passages as p on p.document = d.id join files as f on f.id = d.file"
)


def put(db: Database, file: int, digest: str, documents: Iterable[Document]) -> None:
    """Store a file's documents in place of any that it had."""
    clear(db, file)
    execute = db.conn.execute
    first = following = execute("select coalesce(max(id), 0) + 1 from passages").fetchone()[0]
    reviews = 0
    for document in documents:
        of = document.origin
        number = execute(
            "insert into documents (file, name, title, url, date, record, is_review, publisher, rating)"
            " values (?, ?, ?, ?, ?, ?, ?, ?, ?)",
            (file, of.name, of.title, of.url, of.date, of.record, of.is_review, of.publisher, of.rating),
        ).lastrowid
        following += db.conn.executemany(
            "insert into passages (id, document, text, gap, page, section, reading, place, above)"
            " values (?, ?, ?, ?, ?, ?, ?, ?, ?)",
            map(_STORED, passages_of(document, number or 0, following)),
        ).rowcount
        reviews += of.is_review
    execute(
        "update files set revision = ?, digest = ?, passages = ?, reviews = ?, reader = ? where id = ?",
        (secrets.token_hex(8), digest, following - first, reviews, READER, file),
    )


def clear(db: Database, file: int) -> None:
    db.execute("delete from passages where document in (select id from documents where file = ?)", [file])
    db.execute("delete from documents where file = ?", [file])
    restamp(db)


def restamp(db: Database) -> None:
    db.execute("update stamp set value = ?", [secrets.token_hex(8)])


def stamp(db: Database) -> str:
    return str(db.execute("select value from stamp").fetchone()[0])


def numbered(db: Database, numbers: Sequence[int]) -> dict[int, Passage]:
    found = _passages(db, f"p.id in ({', '.join('?' * len(numbers))})", numbers)
    return {passage.number: passage for passage in found}


def of_file(db: Database, file: int) -> Iterator[Passage]:
    return _passages(db, "d.file = ?", [file])


def _passages(db: Database, condition: str, values: Sequence[int]) -> Iterator[Passage]:
    for name, title, url, date, record, is_review, publisher, rating, path, *rest in db.execute(
        f"{_SELECT} where {condition}", list(values)
    ):
        yield Passage(Origin(name, title, url, date, record, bool(is_review), publisher, rating, path), *rest)

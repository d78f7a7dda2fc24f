"""The library's tables."""

from sqlite_utils import Database

from askance.storage.database import Schema

# Raise it whenever the same file would give other passages, and unchanged files are read again.
READER = 1

_TABLES = (
    # An id is never given out twice, so a repeated `library remove` cannot take another file.
    # `revision` names one reading of the file in the search index, and `digest` is of the file's bytes.
    "create table files (id integer primary key autoincrement, path text not null unique, revision text, digest text,"
    " passages integer not null default 0, reviews integer not null default 0,"
    # `tried` is the reader, and the file's size and time, when it last could not be read again.
    " reader integer not null default 0, tried text)",
    "create index files_digest on files (digest)",
    "create table documents (id integer primary key, file integer not null, name text not null, title text,"
    " url text, date text, record text, is_review integer not null default 0, publisher text, rating text)",
    "create index documents_file on documents (file)",
    "create table passages (id integer primary key, document integer not null, text text not null, gap text,"
    " page integer, section text, reading text, place text, above text)",
    "create index passages_document on passages (document)",
    # Its one row changes with every write, so that a search can tell at once whether the index is behind.
    "create table stamp (value text not null)",
    "insert into stamp values (hex(randomblob(8)))",
)


def _to_3(db: Database) -> None:
    db.execute("alter table files add column reader integer not null default 0")
    db.execute("alter table files add column tried text")
    db.execute("alter table passages add column place text")
    db.execute("alter table passages add column above text")


SCHEMA = Schema(3, _TABLES, {2: _to_3})

"""The library's tables."""

from askance.storage.database import Schema

_TABLES = (
    # An id is never given out twice, so a repeated `library remove` cannot take another file.
    # `revision` names one reading of the file in the search index, and `digest` is of the file's bytes.
    "create table files (id integer primary key autoincrement, path text not null unique, revision text, digest text,"
    " passages integer not null default 0, reviews integer not null default 0)",
    "create index files_digest on files (digest)",
    "create table documents (id integer primary key, file integer not null, name text not null, title text,"
    " url text, date text, record text, is_review integer not null default 0, publisher text, rating text)",
    "create index documents_file on documents (file)",
    "create table passages (id integer primary key, document integer not null, text text not null, gap text,"
    " page integer, section text, reading text)",
    "create index passages_document on passages (document)",
    # Its one row changes with every write, so that a search can tell at once whether the index is behind.
    "create table stamp (value text not null)",
    "insert into stamp values (hex(randomblob(8)))",
)

SCHEMA = Schema(2, _TABLES)

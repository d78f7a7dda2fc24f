"""The library's tables, version by version. A released migration is never edited."""

from sqlite_utils import Database, Migrations

migrations = Migrations("library")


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


@migrations()
def group_passages_into_documents(db: Database) -> None:
    db.table("passages").disable_fts()
    for statement in (
        "alter table passages rename to flat",
        # `revision` names one reading of the file in the search index, and `digest` is of the file's bytes.
        "alter table files add column revision text",
        "alter table files add column digest text",
        "alter table files add column passages integer not null default 0",
        "alter table files add column reviews integer not null default 0",
        "create index files_digest on files (digest)",
        "create table documents (id integer primary key, file integer not null, name text not null, title text,"
        " url text, date text, record text, is_review integer not null default 0, publisher text, rating text)",
        "create index documents_file on documents (file)",
        "create table passages (id integer primary key, document integer not null, text text not null, gap text,"
        " page integer, section text, reading text)",
        "create index passages_document on passages (document)",
        # One row, which changes with every write, so that a search can tell at once whether the index is behind.
        "create table stamp (value text not null)",
        "insert into stamp values (hex(randomblob(8)))",
        "insert into documents (id, file, name, title, url, date)"
        " select min(id), file, file_name, title, url, date from flat group by file, title, url, date",
        "insert into passages (id, document, text)"
        " select id, min(id) over (partition by file, title, url, date), text from flat",
        "update files set revision = hex(randomblob(8)), passages = (select count(*) from flat where file = files.id)",
        "drop table flat",
    ):
        db.execute(statement)

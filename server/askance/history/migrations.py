"""The history's format, step by step. A released step is never edited: a change is a new step below it."""

from sqlite_utils import Database, Migrations

from askance.history import index, rows

migrations = Migrations("history")


@migrations()
def create_checks(db: Database) -> None:
    db.table("checks").create(
        # `number` orders the checks; `request`, `claims` and `models` hold JSON.
        {"number": int, "id": str, "checked_at": str, "request": str, "claims": str, "models": str},
        pk="number",
        not_null=["id", "checked_at", "request", "claims", "models"],
    )
    db.table("checks").create_index(["id"], unique=True)


@migrations()
def add_case_files_and_search(db: Database) -> None:
    # The rest of a case file, as JSON. The other new columns and both search tables are derived from a row's JSON.
    db.execute("alter table checks add column file text not null default '{}'")
    for column in ("site", "page", "verdicts", "follows"):
        db.execute(f"alter table checks add column {column} text")
    # It holds all that a filter tests, so that a page is found without reading any check that is not on it.
    db.execute("create index checks_listing on checks (checked_at, number, site, verdicts)")
    db.execute("create index checks_page on checks (page)")
    db.execute("create index checks_follows on checks (follows)")
    words = "tokenize = 'porter unicode61 remove_diacritics 2'"
    db.execute(f"create virtual table check_words using fts5 (body, {words})")
    db.execute(f"create virtual table claim_words using fts5 (wording, ruled, {words})")
    for (number,) in db.execute("select number from checks").fetchall():
        index.put(db, number, rows.select(db, "number = ?", [number])[0])

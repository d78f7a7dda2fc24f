"""The history's format, step by step. A released step is never edited: a change is a new step below it."""

from sqlite_utils import Database, Migrations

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

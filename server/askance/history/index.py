"""What is derived from a check so that it can be found: its site, page and verdicts, and its words."""

import re
from collections.abc import Iterable, Iterator

from sqlite_utils import Database

from askance.claims import Request
from askance.evidence import addresses
from askance.history.check import Check

# A claim's row in `claim_words` is its check's number, shifted by this, plus its place in the check.
CLAIM_BITS = 20

_TABLES = ("check_words", "claim_words")


def put(db: Database, number: int, check: Check) -> None:
    url = check.request.url or ""
    verdicts = sorted(
        {str(claim.verdict) for claim in check.claims} | ({"overruled"} if check.every_ruling() else set())
    )
    db.execute(
        "update checks set site = ?, page = ?, verdicts = ?, follows = ? where number = ?",
        [
            addresses.site(url) if addresses.is_web(url) else None,
            place(check.request),
            f" {' '.join(verdicts)} ",
            check.follows and check.follows.id,
            number,
        ],
    )
    drop(db, [number])
    body = "\n".join(dict.fromkeys(filter(None, _searchable(check))))
    db.execute("insert into check_words (rowid, body) values (?, ?)", [number, body])
    db.conn.executemany(
        "insert into claim_words (rowid, wording, ruled) values (?, ?, ?)",
        (
            ((number << CLAIM_BITS) + place, claim.text, "yes" if check.ruling(claim) else "")
            for place, claim in enumerate(check.claims)
            if check.ruling(claim) or claim.verdict not in ("not_checkable", "needs_context", "failed")
        ),
    )


def drop(db: Database, numbers: Iterable[int]) -> None:
    for number in numbers:
        db.execute("delete from check_words where rowid = ?", [number])
        span = [number << CLAIM_BITS, (number + 1) << CLAIM_BITS]
        db.execute("delete from claim_words where rowid >= ? and rowid < ?", span)


def compact(db: Database) -> None:
    """FTS5 only marks a row as deleted, and keeps its words until the index's segments are merged."""
    for table in _TABLES:
        db.execute(f"insert into {table} ({table}) values ('optimize')")


def place(request: Request) -> str | None:
    """Return what the checks of one page, or of one draft's file, have in common."""
    return page(request.url) if request.url else f"file {request.file}" if request.draft and request.file else None


def page(url: str) -> str:
    """The result is the same for each address of one page. A fragment counts only where an app uses it as a path."""
    route = re.search(r"#[/!].*", url)
    return repr(addresses.identity(url)) + (route[0] if route else "")


def phrase(words: str) -> str:
    """Quote it in FTS5's query language, where nothing inside quotes is an operator."""
    return '"' + words.replace('"', " ").replace("\0", " ") + '"'


def _searchable(check: Check) -> Iterator[str | None]:
    request = check.request
    yield from (request.text, request.title, request.url, request.author, request.prompt, check.note)
    yield from (ruling.note for ruling in check.every_ruling())
    for claim in check.claims:
        yield from (
            None if claim.text in request.text[claim.start : claim.end] else claim.text,
            *(gap.answer for gap in claim.gaps),
        )
        for item in claim.evidence:
            yield from (item.quote, item.title)

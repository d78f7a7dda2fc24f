"""Saving checks, finding them again, and deleting them for good."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Literal

from sqlite_utils import Database

from askance.claims import Request
from askance.errors import BadInput, StorageError
from askance.evidence.replies import forget
from askance.history import index, rows
from askance.history.check import Check, checked_note
from askance.history.desks import Desks
from askance.history.filters import Filter
from askance.history.schema import SCHEMA
from askance.storage.database import opened, verify

# What became of an imported check. A "different" one has the id of a check that is here, which is kept.
Outcome = Literal["added", "same", "different", "expired"]

_ALL = Filter()
_BATCH = 200
_NEWEST = "order by checked_at desc, number desc"


class UnknownCheck(BadInput):
    code = "unknown_check"


@dataclass(frozen=True)
class History:
    path: Path
    # Checks older than this are deleted; 0 keeps all.
    days: int = 0
    # The cache of online sources' replies, which is emptied whenever a check is deleted.
    replies: Path | None = None
    # The cache of what the models said, which goes then too.
    results: Path | None = None
    # The time by which they expire, where the clock is not to be believed.
    as_of: datetime | None = None
    # The files of drafts, which go with their checks.
    desks: Desks | None = None

    def save(self, check: Check) -> None:
        """Add the check, or update what it found if it is here. Notes and rulings that are here stay."""
        with self._opened(write=True) as db:
            here = _get(db, check.id)
            _put(db, here.with_findings_of(check) if here else check)

    def change(self, check_id: str, changed: Callable[[Check], Check]) -> Check:
        """Change it in one transaction, so that another process's change is not lost."""
        with self._opened(write=True) as db:
            check = changed(_get(db, check_id) or _unknown(check_id))
            _put(db, check)
        return check

    def annotate(self, check_id: str, note: str) -> Check:
        return self.change(check_id, lambda check: replace(check, note=checked_note(note)))

    def add_all(self, checks: Iterable[Check]) -> Counter[Outcome]:
        """Add all of them, or none if reading one fails."""
        outcomes, oldest = Counter[Outcome](), self._oldest()
        with self._opened(write=True) as db:
            # An export lists the newest first, and among checks of one second only their numbers keep that order.
            number = db.execute("select min(coalesce(min(number), 0), 0) from checks").fetchone()[0]
            for check in checks:
                if here := _get(db, check.id):
                    outcomes["same" if here == check else "different"] += 1
                elif check.checked_at < oldest:
                    outcomes["expired"] += 1
                else:
                    _put(db, check, number := number - 1)
                    outcomes["added"] += 1
        return outcomes

    def get(self, check_id: str) -> Check | None:
        with self._opened() as db:
            return _get(db, check_id)

    def require(self, check_id: str) -> Check:
        return self.get(check_id) or _unknown(check_id)

    def recent(self, limit: int | None = None) -> list[Check]:
        """Return the checks newest first."""
        return list(self.each()) if limit is None else self.page(_ALL, limit)[0]

    def page(self, wanted: Filter, limit: int, after: str | None = None) -> tuple[list[Check], str | None]:
        """Return checks newest first, and the `after` that gives the next page if there is one.

        A later page costs no more.
        """
        condition, values = wanted.sql()
        if after:
            moment, _, number = after.partition("~")
            condition, values = (
                f"{condition} and (checked_at, number) < (?, cast(? as integer))",
                [*values, moment, number],
            )
        with self._opened() as db:
            db.execute("begin")
            listing = f"select checked_at, number from checks indexed by checks_listing where {condition} {_NEWEST}"
            found = db.execute(f"{listing} limit ?", [*values, limit + 1]).fetchall()
            checks = [rows.select(db, "number = ?", [number])[0] for _, number in found[:limit]]
        return checks, "{}~{}".format(*found[limit - 1]) if len(found) > limit > 0 else None

    def each(self, wanted: Filter = _ALL) -> Iterator[Check]:
        """Yield the checks newest first.

        The file is not held between batches, so a slow reader of an export holds up no check.
        """
        checks, after = self.page(wanted, _BATCH)
        yield from checks
        while after:
            checks, after = self.page(wanted, _BATCH, after)
            yield from checks

    def count(self, wanted: Filter = _ALL) -> int:
        condition, values = wanted.sql()
        with self._opened() as db:
            query = f"select count(*) from checks indexed by checks_listing where {condition}"
            return int(db.execute(query, values).fetchone()[0])

    def verify(self) -> int:
        """Return the number of checks, once all of the file has proved sound."""
        with self._opened() as db:
            verify(db)
        return sum(1 for _ in self.each())

    def of_page(self, url: str, limit: int) -> list[Check]:
        with self._opened() as db:
            return rows.select(db, f"page = ? {_NEWEST} limit ?", [index.page(url), limit])

    def last_of_draft(self, request: Request) -> Check | None:
        """Return the latest check of the same file or address."""
        with self._opened() as db:
            found = rows.select(
                db, f"page = ? and json_extract(request, '$.draft') {_NEWEST} limit 1", [index.place(request)]
            )
        return next(iter(found), None)

    def has(self, check_id: str) -> bool:
        with self._opened() as db:
            return bool(db.execute("select 1 from checks where id = ?", [check_id]).fetchone())

    def following(self, check_id: str) -> list[Check]:
        """Return its rechecks, and its claims as the reader reworded them."""
        with self._opened() as db:
            return rows.select(db, f"follows = ? {_NEWEST}", [check_id])

    def sharing(self, words: Sequence[str], limit: int, *, ruled: bool) -> list[tuple[str, int, str]]:
        """Find the claims that have most of these words, newest first among equals, without reading their checks.

        Each is given as its check's id, its place in that check, and its text.
        """
        match = f"wording: ({' OR '.join(map(index.phrase, words))})" + " AND ruled: yes" * ruled
        query = "select rowid, wording from claim_words where claim_words match ? order by rank, rowid desc limit ?"
        found = []
        with self._opened() as db:
            db.execute("begin")
            for row, text in db.execute(query, [match, limit]).fetchall():
                number, place = divmod(row, 1 << index.CLAIM_BITS)
                found.append(
                    (db.execute("select id from checks where number = ?", [number]).fetchone()[0], place, text)
                )
        return found

    def delete(self, *check_ids: str) -> int:
        for check_id in check_ids:
            self.require(check_id)
        return self._erase(f"id in ({', '.join('?' * len(check_ids))})", check_ids)

    def clear(self) -> int:
        return self._erase("1", [])

    def expire(self) -> int:
        """Delete what is past the retention period."""
        return self._erase("checked_at < ?", [self._oldest()]) if self.due() else 0

    def due(self) -> int:
        """Return how many checks are past the retention period."""
        if not self.days or not self.path.exists():
            return 0
        with self._opened() as db:
            return int(db.execute("select count(*) from checks where checked_at < ?", [self._oldest()]).fetchone()[0])

    def _oldest(self) -> str:
        today = self.as_of or datetime.now(UTC)
        return (today - timedelta(self.days)).isoformat(timespec="seconds") if self.days else ""

    def _erase(self, condition: str, values: Sequence[object]) -> int:
        with self._opened(write=True) as db:
            found = db.execute(f"delete from checks where {condition} returning number, id", list(values)).fetchall()
            index.drop(db, (number for number, _ in found))
            index.compact(db)
        with self._opened() as db:
            # Moving a row between pages can leave a copy of it behind, which only rewriting the file removes.
            db.execute("vacuum")
        if self.desks:
            self.desks.forget(check_id for _, check_id in found)
        if self.replies:
            forget(self.replies)
        if self.results:
            try:
                self.results.unlink(missing_ok=True)
            except OSError as error:
                raise StorageError(f"Could not delete {self.results} ({error.strerror}).") from error
        return len(found)

    def _opened(self, *, write: bool = False) -> AbstractContextManager[Database]:
        return opened(self.path, SCHEMA, write=write)


def _get(db: Database, check_id: str) -> Check | None:
    return next(iter(rows.select(db, "id = ?", [check_id])), None)


def _unknown(check_id: str) -> Check:
    raise UnknownCheck(f"The history has no check {check_id[:40]!r}; `askance history list` shows the ids.")


def _put(db: Database, check: Check, number: int | None = None) -> None:
    [[number]] = db.execute(
        "insert into checks (number, id, checked_at, request, claims, models, file)"
        " values (:number, :id, :checked_at, :request, :claims, :models, :file)"
        " on conflict (id) do update set request = excluded.request, claims = excluded.claims, file = excluded.file"
        " returning number",
        rows.columns(check) | {"number": number},
    ).fetchall()
    index.put(db, number, check)

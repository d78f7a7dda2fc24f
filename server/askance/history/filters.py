"""Which checks to list: by words, verdict, site and date."""

import re
from dataclasses import dataclass
from datetime import UTC, date, datetime, time
from typing import get_args

from askance.claims import Verdict
from askance.errors import BadInput
from askance.evidence import addresses
from askance.history.index import phrase
from askance.text.files import well_formed

VERDICTS = (*get_args(Verdict), "overruled")
MAX_QUERY = 1000

_TERM = re.compile(r'["“„]([^"“”]*)["”“]|(\S+)')


@dataclass(frozen=True)
class Filter:
    query: str = ""
    # Several, with commas between them, let a check with any of them through.
    verdict: str | None = None
    # Its subdomains count too.
    site: str | None = None
    # Days on this machine's clock, both included.
    since: date | None = None
    until: date | None = None

    @staticmethod
    def typed(
        query: str | None = None,
        verdict: str | None = None,
        site: str | None = None,
        since: str | None = None,
        until: str | None = None,
    ) -> "Filter":
        """Build it from what a person typed, where anything may be blank."""
        query, site = (well_formed(text or "").strip() for text in (query, site))
        verdicts = {re.sub(r"[ -]", "_", each.strip().lower()) for each in (verdict or "").split(",")} - {""}
        if len(query) > MAX_QUERY:
            raise BadInput(f"The search is longer than the limit of {MAX_QUERY:,} characters.")
        if not verdicts <= {*VERDICTS}:
            raise BadInput(f"The verdict must be one of {', '.join(VERDICTS)}.")
        first, last = _day(since), _day(until)
        if first and last and first > last:
            raise BadInput(f"The first day, {first}, is after the last, {last}.")
        host = addresses.site(site if "://" in site else f"http://{site}") if site else None
        return Filter(query, ",".join(sorted(verdicts)) or None, host, first, last)

    def sql(self) -> tuple[str, list[object]]:
        """Return a condition on the table of checks, and its values."""
        tests: list[tuple[str, list[object]]] = [("1", [])]
        terms = [quoted or bare for quoted, bare in _TERM.findall(self.query) if quoted or bare]
        # The plus keeps SQLite on the listing's index, which is in order already.
        among = "+number in (select rowid from check_words where {})"
        if worded := [term for term in terms if any(map(str.isalnum, term))]:
            matching = among.format("check_words match ?")
            if whole := [phrase(term) for term in worded if not term.endswith("*")]:
                tests.append((matching, [" ".join(whole)]))
            for opening in (term.rstrip("*") for term in worded if term.endswith("*")):
                # The index holds stems, which can be shorter than what was typed: "governm" is not in "govern".
                spelled = among.format("check_words match ? and instr(lower(body), ?)")
                short = re.sub(r"(\w{3})\w+$", r"\1", opening)
                tests.append(
                    (f"({matching} or {spelled})", [f"{phrase(opening)}*", f"{phrase(short)}*", opening.lower()])
                )
        elif self.query:
            # The index holds no emoji or signs.
            tests.append((among.format("instr(body, ?)"), [self.query]))
        if self.verdict:
            any_of = self.verdict.split(",")
            tests.append((f"({' or '.join(['instr(verdicts, ?)'] * len(any_of))})", [f" {each} " for each in any_of]))
        if self.site:
            tests.append(("substr('.' || site, -?) = ?", [len(self.site) + 1, f".{self.site}"]))
        if self.since:
            tests.append(("checked_at >= ?", [_instant(self.since, time.min)]))
        if self.until:
            tests.append(("checked_at <= ?", [_instant(self.until, time.max)]))
        return " and ".join(test for test, _ in tests), [value for _, values in tests for value in values]


def _day(typed: str | None) -> date | None:
    if not (typed := (typed or "").strip()):
        return None
    try:
        year, month, day = map(int, re.split(r"[-/.]", typed))
        if year >= 1000:
            # Not every system's clock reaches further.
            return min(max(date(year, month, day), date(1971, 1, 1)), date(2999, 1, 1))
    except (ValueError, OverflowError):
        pass
    raise BadInput(f"Give a day as year, month and day, such as 2026-03-14, not {typed[:40]!r}.")


def _instant(day: date, hour: time) -> str:
    return datetime.combine(day, hour).astimezone(UTC).isoformat(timespec="seconds")

"""A document's date, from a line of its text or from what its file records."""

import re
from collections.abc import Sequence

from askance.documents.document import Block
from askance.text import dates

_NEAR_THE_TOP = 8
_MAX_LINE = 120
_WEEKDAY = r"(?:(?:Mon|Tues?|Wed(?:nes)?|Thu(?:rs)?|Fri|Sat(?:ur)?|Sun)(?:day)?\.?,? )?"
_LABEL = re.compile(
    rf"(?:^|[|·•,.–—] |^By [^|]{{1,40}} )(?:date[d:]"
    r"|(?:first |last )?(?:published|posted|updated|issued|revised|modified)"
    rf"|for (?:immediate )?release):?(?: on)? {_WEEKDAY}$|^By [^|.]{{1,40}}(?:,| [|·•–—-]| on) {_WEEKDAY}$",
    re.IGNORECASE,
)
# "LONDON, 3 May 2009 (Reuters) - ", before a story's first words.
_PLACE = re.compile(r"[A-Z][A-Z .'’-]{2,30}(?:, [A-Z][\w.]+)?(?:,| [–—-]) ")
_TIME = re.compile(r"[,.]?(?: (?:at )?\d\d?[:.]\d\d.{0,16}| [|·•].*)?")
# What programs write where they know no date. The last is of the template that python-docx copies.
_PLACEHOLDERS = ("0001-", "0101-", "1601-01-01", "1970-01-01", "1980-01-01", "2000-01-01", "2013-12-23")
_DAY = re.compile(r"(?:D:)?(\d{4})-?(\d\d)-?(\d\d)")


def of_lines(blocks: Sequence[Block]) -> str | None:
    """A date with no label counts only if no other line is one, as the lines of a diary are."""
    labelled = [date for block in blocks[:_NEAR_THE_TOP] for date, is_labelled in _dates(block) if is_labelled]
    if labelled:
        return labelled[-1]
    bare = [date for block in blocks[:_NEAR_THE_TOP] for date, _ in _dates(block)]
    return bare[0] if bare and sum(len(_dates(block)) for block in blocks if len(block.text) < 40) == 1 else None


def of_stamp(stamp: str | None) -> str | None:
    """Return the day of a timestamp as XML or PDF writes it."""
    match = _DAY.match((stamp or "").strip())
    day = "-".join(match.groups()) if match else None
    return day if day and not day.startswith(_PLACEHOLDERS) else None


def unless_older(stamp: str | None, title: str | None) -> str | None:
    """A report of 2009 that was scanned or saved again last week is no newer for that."""
    day, year = of_stamp(stamp), dates.latest_year(title or "")
    return None if day and year and year < int(day[:4]) - 1 else day


def _dates(block: Block) -> list[tuple[str, bool]]:
    line = " ".join(block.text[:_MAX_LINE].split())
    if block.reading:
        return []
    found = []
    for period in dates.periods(line):
        before, after = line[: period.start], line[period.end :]
        if period.words.isdigit() or period.is_loose or not (period.words[0].isupper() or period.words[0].isdigit()):
            continue
        written = period.first.isoformat() if period.first == period.last else period.words
        if (_LABEL.search(before) and _TIME.fullmatch(after)) or (
            _PLACE.fullmatch(before) and after[:2] in (" (", " –", " —", " -")
        ):
            found.append((written, True))
        elif re.fullmatch(_WEEKDAY, before) and _TIME.fullmatch(after):
            found.append((written, False))
    return found

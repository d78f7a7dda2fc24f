"""Dates as stretches of time, so that "the 1950s" can be compared with 3 May 1954."""

import re
from dataclasses import dataclass
from datetime import date, datetime, timedelta

from dateutil import parser
from dateutil.relativedelta import relativedelta

_MONTH = (
    r"(?:Jan(?:uary)?|Feb(?:ruary)?|Mar(?:ch)?|Apr(?:il)?|May|June?|July?|Aug(?:ust)?|Sep(?:t|tember)?|Oct(?:ober)?"
    r"|Nov(?:ember)?|Dec(?:ember)?)\b\.?"
)
_DAY, _YEAR = r"[0-3]?\d(?:st|nd|rd|th)?", r"(?:1\d{3}|20\d\d)"
_ORDINALS = (
    "eleventh twelfth thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth "
    "twenty-first"
).split()
# Which shares of a decade or a century the words may fairly mean.
_PARTS = {
    **dict.fromkeys(("early", "first half of"), (0.0, 0.5)),
    **dict.fromkeys(("mid", "middle of"), (0.25, 0.75)),
    **dict.fromkeys(("late", "second half of", "latter half of"), (0.5, 1.0)),
    **dict.fromkeys(("beginning of", "start of"), (0.0, 0.3)),
    **dict.fromkeys(("end of", "close of"), (0.7, 1.0)),
    "turn of": (-0.1, 0.1),
}
# "The end of 1954" is only a year, since the verifier can read that against a month.
_PART = rf"(?ai:{'|'.join(_PARTS)})(?:(?<!of)|(?= the \S+(?:0['’]?s|[ -][Cc]entury)))"
_PERIOD = re.compile(
    r"(?:\b(?P<bound>[Bb]efore|[Aa]fter|[Pp]rior to) )?"
    rf"(?:\b(?:the )?(?P<part>{_PART})[ -])?(?<![\w$€£.,/])(?:"
    rf"(?P<day>{_DAY} (?:of )?{_MONTH},? {_YEAR}|{_MONTH} (?:the )?{_DAY} ?,? {_YEAR}|{_YEAR}-[01]\d-[0-3]\d"
    rf"|[0-3]?\d[/.][0-3]?\d[/.]{_YEAR})|(?P<month>{_MONTH},? (?:of )?{_YEAR})"
    rf"|(?:the )?(?P<decade>(?:1\d|20)\d0)['’]?s"
    rf"|(?:the )?(?P<century>[12]?\d(?=st|nd|rd|th)|{'|'.join(_ORDINALS)})\w{{0,2}}[ -][Cc]entury"
    rf"|(?P<year>{_YEAR})(?![.,]\d| ?%))(?!\w)"
)
_SHORT_FORM = re.compile(
    rf"{_YEAR}[01]\d[0-3]\d(?!\d)|(?:\d\d?[-/. ](?:\d\d?|{_MONTH})[-/. ]|{_MONTH} \d\d?, )\d\d\b", re.IGNORECASE
)
_YEARLESS = re.compile(rf"\b(?>{_DAY} (?:of )?{_MONTH}|{_MONTH}(?: (?:the )?{_DAY}\b)?)(?!,? (?:of )?{_YEAR})")
_ROUGHLY, _LEEWAY = re.compile(r"\b(?:[Aa]round|[Cc]irca|ca?\.) $"), 2
# The end of "2001–02".
_SHORT_YEAR = re.compile(r"[-–/](\d\d)(?![\w/–-])")


@dataclass(frozen=True)
class Period:
    words: str
    start: int
    first: date
    last: date
    # How many years it may be out by, as in "around 1955".
    leeway: int = 0

    @property
    def end(self) -> int:
        return self.start + len(self.words)

    @property
    def is_loose(self) -> bool:
        """Longer than a year."""
        return self.first.year != self.last.year or bool(self.leeway)

    def covers(self, other: "Period") -> bool:
        """Say whether saying this is fair where `other` is the fact."""
        if self.leeway:
            return max(self.first.year - other.first.year, other.last.year - self.last.year) <= self.leeway
        return self.first <= other.first and other.last <= self.last

    def could_be(self, other: "Period") -> bool:
        if leeway := self.leeway + other.leeway:
            return max(self.first.year - other.last.year, other.first.year - self.last.year) <= leeway
        return self.first <= other.last and other.first <= self.last


def periods(text: str) -> list[Period]:
    found = []
    for match in _PERIOD.finditer(text):
        try:
            first, last = _stretch(match)
            if match["bound"]:
                day = timedelta(days=1)
                first, last = (last + day, date.max) if match["bound"].lower() == "after" else (date.min, first - day)
        except (ValueError, OverflowError):  # Such as 31 February.
            continue
        is_rough = match[0] == match["year"] and _ROUGHLY.search(text, max(match.start() - 8, 0), match.start())
        found.append(Period(match[0], match.start(), first, last, _LEEWAY if is_rough else 0))
        if match[0] == match["year"] and (short := _SHORT_YEAR.match(text, match.end())):
            year = first.year // 100 * 100 + int(short[1])
            found += [Period(short[1], short.start(1), date(year, 1, 1), date(year, 12, 31))] * (year > first.year)
    return found


def is_told_in_parts(period: Period, text: str) -> bool:
    """Say whether the text has a day or a month with no year beside it, and the year elsewhere, as news does."""
    if period.is_loose or period.first.month != period.last.month:
        return False
    year = period.first.year
    if not any(each.first.year == year == each.last.year for each in periods(text)):
        return False
    dated = (periods(f"{match[0]} {year}") for match in _YEARLESS.finditer(text))
    return any(period.covers(each) for found in dated for each in found)


def days_dated_in(text: str, passage: str) -> list[range]:
    """Return where the text has a day with no year beside it that the passage gives with its year."""
    yearless = list(_YEARLESS.finditer(text))
    days = [each for each in periods(passage) if each.first == each.last] if yearless else []
    return [
        range(*match.span())
        for match in yearless
        if any(ours.covers(day) for day in days for ours in periods(f"{match[0]} {day.first.year}"))
    ]


def latest_year(text: str) -> int | None:
    return max(map(int, re.findall(r"\b(?:1[89]|20)\d\d\b", text)), default=None)


def with_year(written: str) -> str:
    """Give a date a year of four digits, also from 20190523 or 23-May-19. Of 3/5/19 only the year is sure."""
    if not _SHORT_FORM.match(written):
        return written
    orders = (False,) if written[:8].isdigit() else (False, True)
    try:
        days = {parser.parse(written[:40], dayfirst=first, ignoretz=True).date() for first in orders}
    except (ValueError, OverflowError):
        return written
    return str(min(days) if len(days) == 1 else min(days).year)


def _stretch(match: re.Match[str]) -> tuple[date, date]:
    if match["day"]:
        # 3/5/1987 is in March or in May, so it stands for all between.
        ambiguous = re.match(r"\d\d?[/.]", match["day"]) is not None
        days = [_parse(match["day"], day_first) for day_first in {False, ambiguous}]
        return min(days), max(days)
    if match["month"]:
        first = _parse(match["month"], False)
        return first, first + relativedelta(months=1, days=-1)
    if match["year"]:
        return date(int(match["year"]), 1, 1), date(int(match["year"]), 12, 31)
    if match["decade"]:
        start = int(match["decade"])
        years = 100 if start % 100 == 0 and start < 2000 else 10
    else:
        ordinal = match["century"]
        start, years = 100 * (int(ordinal) - 1 if ordinal.isdigit() else _ORDINALS.index(ordinal) + 10), 100
    low, high = _PARTS[match["part"].casefold()] if match["part"] else (0.0, 1.0)
    return date(max(1, start + int(low * years)), 1, 1), date(start + round(high * years) - 1, 12, 31)


def _parse(words: str, day_first: bool) -> date:
    plain = words.replace("the ", "").replace("of ", "")
    parsed: datetime = parser.parse(plain, default=datetime(2000, 1, 1), dayfirst=day_first)
    return parsed.date()

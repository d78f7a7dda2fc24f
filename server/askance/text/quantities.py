"""Numbers with their scale, unit and hedge, so that 2 km can be compared with 2,000 metres."""

import math
import re
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Literal

from text_to_num import text2num

from askance.text import units
from askance.text.words import MONTHS

Hedge = Literal["exact", "about", "nearly", "above", "least", "below", "most"]

_ONES = "one|two|three|four|five|six|seven|eight|nine"
_TEENS = "zero|ten|eleven|twelve|thirteen|fourteen|fifteen|sixteen|seventeen|eighteen|nineteen"
_UNDER_100 = rf"(?:(?:twenty|thirty|forty|fifty|sixty|seventy|eighty|ninety)(?:[- ](?:{_ONES}))?|{_TEENS}|{_ONES})\b"
_UNDER_1000 = rf"(?:(?:{_ONES}|a) hundred\b(?:(?: and)? {_UNDER_100})?|{_UNDER_100})"
_SPELLED = (
    rf"{_UNDER_1000}(?: thousand(?: and)? {_UNDER_1000})?|a(?= (?:\w+ and a half|dozen|thousand|[mb]illion|trillion)\b)"
)
_SCALES = {"dozen": 12, "hundred": 1e2, "thousand": 1e3, "million": 1e6, "billion": 1e9, "bn": 1e9, "trillion": 1e12}
# Only after a currency's sign.
_SHORT_SCALES = {"k": 1e3, "m": 1e6, "mn": 1e6, "b": 1e9, "tn": 1e12}
_PARTS = {"half": 2, "third": 3, "quarter": 4, "fifth": 5, "tenth": 10}
_HEDGES: dict[Hedge, str] = {
    "about": "about|around|roughly|approximately|some|an estimated|close to",
    "nearly": "nearly|almost|just under",
    "least": "at least|no fewer than|no less than",
    "most": "at most|up to|no more than",
    "above": "(?:more|greater|higher|longer|taller|larger) than|over|above|in excess of",
    "below": "(?:less|fewer|lower|shorter|smaller) than|under|below",
}
# "On May 5 200 people came" has no 5 200.
_DAY_OF_MONTH = rf"(?:{'|'.join(f'(?<={month} )' for month in MONTHS)})\d\d? "
_QUANTITY = re.compile(
    rf"(?:\b(?:{'|'.join(f'(?P<{hedge}>{words})' for hedge, words in _HEDGES.items())}) )?(?:"
    rf"\b(?:(?P<parts>a|{_ONES})[- ](?P<part>third|quarter|fifth|tenth)s?"
    r"|(?<!first )(?<!second )(?P<half>half))(?= of\b)"
    rf"|\b(?P<among>{_ONES}) (?:in|out of) (?:every )?(?P<whole>{_ONES}|ten)\b"
    r"|(?P<currency>(?:US)?\$|[€£])?(?<![\w.,])(?P<minus>(?<![^\s(])[-−])?"
    r"(?P<number>(?:\d{1,3}(?:,\d{3}){1,5}"
    rf"|(?!{_DAY_OF_MONTH})\d{{1,3}}(?:[ \u00a0\u202f\u2009]\d{{3}}){{1,5}}(?![-,]\w)"
    rf"|\d{{1,18}})(?:\.\d{{1,18}})?(?!\d)|{_SPELLED})"
    r"(?P<and_half>(?:[ -]and[ -]a[ -]half\b| ?½))?"
    rf"(?:\s?(?P<scale>{'|'.join(_SCALES)}|(?(currency)(?:{'|'.join(_SHORT_SCALES)})|(?!)))\b)?"
    rf"(?:[\s-]?(?P<unit>{units.PATTERN})(?!\w)(?P<half_after> and a half\b)?)?)",
    re.IGNORECASE,
)
# How far "about" stretches.
_ABOUT = 0.05


@dataclass(frozen=True)
class Quantity:
    words: str
    start: int
    value: float
    dimension: str
    hedge: Hedge
    # Half of the last place that was written: 2.5 million stands for anything within 50,000 of it.
    rounding: float
    # "By", "to" or "from" before it: a rise by 5% is not a rise to 5%.
    role: str | None
    # Where it is one end of "between 10 and 20 km", the other.
    other_end: float | None = None

    @property
    def end(self) -> int:
        return self.start + len(self.words)

    @property
    def in_range(self) -> bool:
        return self.other_end is not None

    @property
    def is_year(self) -> bool:
        return self.dimension == "year"

    @property
    def is_changeable(self) -> bool:
        """It is a count, a share or a sum of money, as against a length or a weight."""
        return not self.is_year and not self.dimension.startswith("[")

    def is_like(self, other: "Quantity") -> bool:
        """Say whether the two measure the same kind of thing."""
        roles = {self.role, other.role} - {None}
        return self.dimension == other.dimension and (self.is_year or len(roles) < 2)

    def covers(self, other: "Quantity") -> bool:
        """Say whether saying this is fair where `other` is the fact."""
        if not self.is_like(other):
            return False
        if self.other_end is not None and (other.value - self.other_end) * self._side > self.rounding:
            return False
        same = math.isclose(self.value, other.value, abs_tol=self.rounding)
        equal = math.isclose(self.value, other.value)
        if self._side:
            beyond = not equal and (other.value - self.value) * self._side > 0
            reached = same and (self.hedge in ("least", "most") or other.hedge in ("above", "below"))
            return other._side != -self._side and (beyond or reached)
        if self.hedge != "exact" and not self.is_year:
            near = same or math.isclose(self.value, other.value, rel_tol=_ABOUT)
            return near and (self.hedge == "about" or equal or other.value < self.value)
        return same and not other._side

    def could_be(self, other: "Quantity") -> bool:
        """Say whether both could be fair reports of one fact, counting a round number as rounded."""
        pair = (self, other)
        rounded = any(re.search(r"\d,?00", each.words) or each.hedge == "nearly" for each in pair) and not self.is_year
        near = math.isclose(self.value, other.value, rel_tol=_ABOUT)
        overlap = self._side and self._side == other._side
        return self.covers(other) or other.covers(self) or (self.is_like(other) and bool((rounded and near) or overlap))

    @property
    def _side(self) -> int:
        return {"above": 1, "least": 1, "below": -1, "most": -1}.get(self.hedge, 0)


def quantities(text: str) -> list[Quantity]:
    # A lone "one" is more often a pronoun than a count.
    matches = [match for match in _QUANTITY.finditer(text) if match[0].lower() != "one"]
    found = [_read(match, match) for match in matches]
    for at, (low, high) in enumerate(pairwise(matches)):
        between = text[low.end() : high.start()] == " and " and text[: low.start()].lower().endswith("between ")
        dashed = text[low.end() : high.start()] in ("-", "–") and (high["unit"] or high["scale"])
        if (between or dashed) and not found[at + 1].is_year and low["number"] and high["number"]:
            found[at] = replace(_read(low, high), hedge="least", other_end=found[at + 1].value)
            found[at + 1] = replace(found[at + 1], hedge="most", other_end=found[at].value)
    return found


def has_year(text: str) -> bool:
    return any(quantity.is_year for quantity in quantities(text))


def _read(match: re.Match[str], measured: re.Match[str]) -> Quantity:
    """The lower end of a range takes the scale and unit of the upper, which is then `measured`."""
    hedge: Hedge = next((hedge for hedge in _HEDGES if match[hedge]), "exact")
    said = re.search(r"\b(by|to|from) $", match.string[max(match.start() - 6, 0) : match.start()])
    role = said[1] if said else None
    if not match["number"]:
        whole = _PARTS.get((match["part"] or match["half"] or "").lower()) or _value(match["whole"])
        return Quantity(
            match[0],
            match.start(),
            100 * _value(match["parts"] or match["among"] or "a") / whole,
            "share",
            hedge,
            1,
            role,
        )
    halved = bool(match["and_half"] or match["half_after"])
    number, value = match["number"], _value(match["number"]) + halved / 2
    inherits = value < _value(measured["number"])
    scale = (match["scale"] or (measured["scale"] if inherits else "") or "").lower()
    unit = match["currency"] or match["unit"] or measured["unit"] or ""
    if unit.lower().startswith("pound") and re.search(r"\bweigh", match.string, re.IGNORECASE):
        unit = "lb"
    dimension, size, zero = units.scale(unit, change=role == "by") if unit else ("", 1.0, 0.0)
    if not (unit or scale) and re.fullmatch(r"1\d{3}|20\d\d", number):
        dimension = "year"
    converted = size != 1
    size *= (_SCALES | _SHORT_SCALES).get(scale, 1.0)
    places = len(number.partition(".")[2]) or int(halved)
    # A whole number with no scale is taken at its word, give or take a conversion between units.
    rounding = size * (0.499 * 10**-places if places or scale or zero else value * 0.005 * converted)
    return Quantity(
        match[0], match.start(), zero + value * size * (-1 if match["minus"] else 1), dimension, hedge, rounding, role
    )


def _value(number: str) -> float:
    if number[0].isdigit():
        return float(re.sub(r"[^\d.]", "", number))
    try:
        return float(text2num(re.sub(r"^a\b", "one", number.casefold()), "en"))
    except ValueError:  # Such as "zero thousand and one".
        return math.nan

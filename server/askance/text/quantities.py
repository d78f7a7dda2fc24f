"""Numbers with their scale, unit and hedge, so that 2 km can be compared with 2,000 metres."""

import math
import re
from dataclasses import dataclass
from typing import Literal

Hedge = Literal["exact", "about", "above", "below"]

_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen "
    "eighteen nineteen twenty".split()
)
_TENS = "thirty forty fifty sixty seventy eighty ninety".split()
_SPELLED = {word: value for value, word in enumerate(_SMALL)} | dict(zip(_TENS, range(30, 100, 10), strict=True))
_SCALES = {"hundred": 1e2, "thousand": 1e3, "million": 1e6, "billion": 1e9, "bn": 1e9, "trillion": 1e12}
_HEDGES: dict[Hedge, str] = {
    "about": "about|around|roughly|approximately|nearly|almost|some|an estimated|close to",
    "above": "more than|over|above|at least|no fewer than|no less than",
    "below": "less than|fewer than|under|below|at most|up to|no more than",
}
# Each spelling's dimension, and its size in that dimension's first unit.
_UNITS = {
    r"m|met(?:re|er)s?": ("length", 1.0),
    r"km|kilomet(?:re|er)s?": ("length", 1e3),
    r"cm|centimet(?:re|er)s?": ("length", 1e-2),
    r"mm|millimet(?:re|er)s?": ("length", 1e-3),
    r"mi|miles?": ("length", 1609.344),
    r"ft|feet|foot": ("length", 0.3048),
    r"inch(?:es)?": ("length", 0.0254),
    r"kg|kilo(?:gram)?s?": ("mass", 1.0),
    r"g|grams?": ("mass", 1e-3),
    r"tonnes?": ("mass", 1e3),
    r"lbs?": ("mass", 0.45359237),
    r"seconds?": ("time", 1.0),
    r"minutes?": ("time", 60.0),
    r"hours?": ("time", 3600.0),
    r"days?": ("time", 86400.0),
    r"weeks?": ("time", 604800.0),
    r"months?": ("calendar", 1.0),
    r"years?": ("calendar", 12.0),
    r"decades?": ("calendar", 120.0),
    r"centur(?:y|ies)": ("calendar", 1200.0),
    r"%|per ?cent": ("share", 1.0),
    r"\$|dollars?": ("dollars", 1.0),
    r"€|euros?": ("euros", 1.0),
    r"£|pounds?": ("pounds", 1.0),
}
_QUANTITY = re.compile(
    rf"(?:\b(?:{'|'.join(f'(?P<{hedge}>{words})' for hedge, words in _HEDGES.items())}) )?"
    r"(?P<currency>[$€£])?(?<![\w.,])(?P<minus>(?<![^\s(])[-−])?"
    rf"(?P<number>(?:\d{{1,3}}(?:,\d{{3}}){{1,5}}|\d{{1,18}})(?:\.\d{{1,18}})?(?!\d)"
    rf"|(?:{'|'.join(_SPELLED)})(?:-(?:{'|'.join(_SMALL[1:10])}))?\b)"
    rf"(?: ?(?P<scale>{'|'.join(_SCALES)}|(?(currency)[mk]|(?!)))\b)?"
    rf"(?:[ -]?(?P<unit>{'|'.join(_UNITS)})(?!\w))?",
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

    @property
    def is_year(self) -> bool:
        return self.dimension == "year"

    def is_like(self, other: "Quantity") -> bool:
        """Whether the two measure the same kind of thing."""
        roles = {self.role, other.role} - {None}
        return self.dimension == other.dimension and (self.is_year or len(roles) < 2)

    def covers(self, other: "Quantity") -> bool:
        """Whether saying this is fair where `other` is the fact."""
        if not self.is_like(other):
            return False
        same = math.isclose(self.value, other.value, abs_tol=self.rounding)
        if self.hedge == "above":
            return other.hedge != "below" and (other.value > self.value or (same and other.hedge == "above"))
        if self.hedge == "below":
            return other.hedge != "above" and (other.value < self.value or (same and other.hedge == "below"))
        if self.hedge == "about" and not self.is_year:
            return same or math.isclose(self.value, other.value, rel_tol=_ABOUT)
        return same and other.hedge in ("exact", "about")

    def could_be(self, other: "Quantity") -> bool:
        """Whether both could be fair reports of one fact, counting a round number as rounded."""
        rounded = any(re.search(r"\d,?00", quantity.words) for quantity in (self, other)) and not self.is_year
        near = self.is_like(other) and math.isclose(self.value, other.value, rel_tol=_ABOUT)
        return self.covers(other) or other.covers(self) or (rounded and near)


def quantities(text: str) -> list[Quantity]:
    # A lone "one" is more often a pronoun than a count.
    return [_read(match) for match in _QUANTITY.finditer(text) if match[0].lower() != "one"]


def has_year(text: str) -> bool:
    return any(quantity.is_year for quantity in quantities(text))


def respell(passage: str, claim: str) -> str:
    """The passage with each quantity that the claim reports fairly written as the claim writes it.

    An entailment model reads two spellings of one amount as two amounts.
    """
    found = quantities(passage)
    changes: dict[Quantity, str] = {}
    for claimed in quantities(claim):
        fitting = [fact for fact in found if claimed.covers(fact) and not fact.is_year]
        if len(fitting) == 1:
            changes[fitting[0]] = claimed.words
    for fact in sorted(changes, key=lambda quantity: -quantity.start):
        passage = passage[: fact.start] + changes[fact] + passage[fact.start + len(fact.words) :]
    return passage


def _read(match: re.Match[str]) -> Quantity:
    number, scale = match["number"].lower(), (match["scale"] or "").lower()
    unit = match["currency"] or match["unit"] or ""
    dimension, size = next((entry for words, entry in _UNITS.items() if re.fullmatch(words, unit.lower())), ("", 1.0))
    if not (unit or scale) and re.fullmatch(r"1\d{3}|20\d\d", number):
        dimension = "year"
    size *= (_SCALES | {"m": 1e6, "k": 1e3}).get(scale, 1.0)
    value = float(number.replace(",", "")) if number[0].isdigit() else sum(map(_SPELLED.__getitem__, number.split("-")))
    role = re.search(r"\b(by|to|from) $", match.string[max(match.start() - 6, 0) : match.start()])
    places = len(number.partition(".")[2])
    return Quantity(
        words=match[0],
        start=match.start(),
        value=value * size * (-1 if match["minus"] else 1),
        dimension=dimension,
        role=role[1] if role else None,
        hedge=next((hedge for hedge in _HEDGES if match[hedge]), "exact"),
        # A whole number with no scale is taken at its word, give or take a conversion between units.
        rounding=size * (0.499 * 10**-places if places or scale else value * 0.005 * (size != 1)),
    )

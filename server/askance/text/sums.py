"""Figures that a passage implies: the time between two dates, and the change between two amounts."""

import re
from collections.abc import Iterator, Sequence
from itertools import combinations

from dateutil.relativedelta import relativedelta

from askance.text import figures, units, words
from askance.text.dates import Period
from askance.text.quantities import Quantity

_AGE = re.compile(r"\b(?:aged?|age of|was|at|turned) $")
_OLD = re.compile(r"[ -]old\b")
_CHANGE = re.compile(
    r"\b(?:r[io]s(?:e|es|en|ing)|f[ae]ll\w*|gr[eo]w\w*|increas\w+|decreas\w+|declin\w+|drop\w*|shr[aiu]nk\w*|climb\w*"
    r"|jump\w*|up|down|higher|lower|doubled|halved|gain\w*)\b",
    re.I,
)
# With more dates than this, some pair would fit any figure.
_MAX_DATES = 4
_OLDEST = 125


def worked_out(claim: str, passages: Sequence[str]) -> list[str]:
    """Word each sum that bears on the claim as a sentence, which a verifier can read and a reader can check."""
    changes = (_change(claim, passage) for passage in _nearest(claim, passages)) if _CHANGE.search(claim) else ()
    return list(dict.fromkeys([*_durations(claim, passages), *filter(None, changes)]))[:2]


def _nearest(claim: str, passages: Sequence[str]) -> list[str]:
    """Keep the passages that name what changed, if any does, so that a change in profit is not given for revenue."""
    last = words.stems(words.subject(claim).rpartition(" ")[2])
    naming = [passage for passage in passages if last and last <= words.stems(passage)]
    return naming or list(passages)


def _durations(claim: str, passages: Sequence[str]) -> Iterator[str]:
    for ours in figures.unmatched(claim, " ".join(passages)):
        if not isinstance(ours, Quantity):
            continue
        is_age = bool(_OLD.match(claim, ours.end) or (not ours.dimension and _AGE.search(claim[: ours.start])))
        if ours.dimension != "[time]" and not (is_age and ours.value < _OLDEST):
            continue
        within = [pair for passage in passages for pair in _pairs(passage)]
        pairs = within or _pairs(" ".join(passages))
        if fitting := next((pair for pair in pairs if _lasts(ours, *pair)), None):
            yield _worded(*fitting, ours.words.replace("-", " "), is_age)
        elif len(pairs) == 1 and (years := _years(*pairs[0])) and not _could_last(ours, *pairs[0]):
            yield _worded(*pairs[0], f"{years} years", is_age)


def _pairs(text: str) -> list[tuple[Period, Period]]:
    found = {each.first: each for each in figures.figures(text) if isinstance(each, Period) and not each.is_loose}
    return list(combinations([found[day] for day in sorted(found)], 2)) if len(found) <= _MAX_DATES else []


def _years(start: Period, end: Period) -> int:
    if start.first.month != start.last.month or end.first.month != end.last.month:
        return end.first.year - start.first.year
    return int(relativedelta(end.first, start.first).years)


def _seconds(ours: Quantity) -> float:
    return ours.value if ours.dimension else ours.value * units.scale("years")[1]


def _lasts(ours: Quantity, start: Period, end: Period) -> bool:
    """Count whole years, or else whole months or days where both dates are that exact."""
    apart, longest = relativedelta(end.first, start.first), max((each.last - each.first).days for each in (start, end))
    counts = {"years": _years(start, end)}
    if "year" not in ours.words and ours.dimension:
        counts = {"months": 12 * apart.years + apart.months} if longest < 31 else {}
        counts |= {} if longest else {"days": (end.first - start.first).days}
    stated = (f"{count} {unit}" if ours.dimension else str(count) for unit, count in counts.items() if count)
    return any(figures.covers(ours, fact) for each in stated for fact in figures.figures(each))


def _could_last(ours: Quantity, start: Period, end: Period) -> bool:
    """Two bare years leave a year's doubt either way, and a count of years may be rounded either way too."""
    day, year = units.scale("days")[1], units.scale("years")[1]
    return (end.first - start.last).days * day - year < _seconds(ours) < (end.last - start.first).days * day + year / 2


def _worded(start: Period, end: Period, length: str, is_age: bool) -> str:
    if is_age:
        return f"From {start.words} to {end.words} gives an age of {length}."
    return f"From {start.words} to {end.words} is {length}."


def _change(claim: str, passage: str) -> str | None:
    """The passage must have just two amounts of one kind, either as "from … to …" or each with a date."""
    found = figures.figures(passage)
    amounts = [each for each in found if isinstance(each, Quantity) and not each.is_year]
    dates = sorted((each for each in found if isinstance(each, Period)), key=lambda each: each.start)
    if len(amounts) != 2 or amounts[0].dimension != amounts[1].dimension:
        return None
    if {each.role for each in amounts} == {"from", "to"}:
        (old, new), when = sorted(amounts, key=lambda each: each.role == "to"), ""
    elif len(dates) == 2 and dates[0].first != dates[1].first:
        (_, old), (later, new) = sorted(zip(dates, amounts, strict=True), key=lambda pair: pair[0].first)
        when = f" in {later.words}"
    else:
        return None
    if old.value <= 0 or old.value == new.value or old.hedge != "exact" or new.hedge != "exact":
        return None
    size = _size(claim, old, abs(new.value - old.value))
    return f"It {'rose' if new.value > old.value else 'fell'}{size}{when}, from {old.words} to {new.words}."


def _size(claim: str, old: Quantity, difference: float) -> str:
    """Give the change in the claim's words if they are right to their last place, and otherwise as a share."""
    share = 100 * difference / old.value
    kind = "points" if old.dimension == "share" else old.dimension
    for ours in (each for each in figures.figures(claim) if isinstance(each, Quantity) and each.role in (None, "by")):
        actual = difference if ours.dimension == kind else share if ours.dimension == "share" else None
        slack = ours.rounding or (0.5 if ours.dimension == "share" else 0)
        if actual is not None and abs(actual - ours.value) <= slack + 1e-9 + (ours.hedge != "exact") * 0.05 * actual:
            return f" by {ours.words}"
    return f" by {difference:g} percentage points" if kind == "points" else f" by {round(share, 1):g}%"

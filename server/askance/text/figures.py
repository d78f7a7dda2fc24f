"""Holding the amounts and dates of a claim to those of a passage."""

import functools
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import combinations

from askance.text.dates import Period, days_dated_in, is_told_in_parts, periods
from askance.text.quantities import Quantity, quantities

Figure = Quantity | Period


@functools.lru_cache(512)
def figures(text: str) -> tuple[Figure, ...]:
    """Return its dates, and the amounts that are no part of one."""
    amounts = quantities(text)
    # In "1500 metres" the four digits are no year.
    measured = [amount for amount in amounts if amount.dimension not in ("", "year")]
    dates = [period for period in periods(text) if not any(_overlap(period, amount) for amount in measured)]
    return (*dates, *(amount for amount in amounts if not any(_overlap(period, amount) for period in dates)))


def covers(claimed: Figure, fact: Figure) -> bool:
    """Say whether the claim's figure is a fair report of the passage's."""
    if isinstance(claimed, Period) and isinstance(fact, Period):
        return claimed.covers(fact)
    if isinstance(claimed, Quantity) and isinstance(fact, Quantity):
        return claimed.covers(fact)
    return (
        claimed.words.isdigit() and claimed.words == fact.words.replace(",", "")
    ) or fact.words == claimed.words.replace(",", "")


def could_be(claimed: Figure, fact: Figure) -> bool:
    if isinstance(claimed, Period) and isinstance(fact, Period):
        return claimed.could_be(fact)
    if isinstance(claimed, Quantity) and isinstance(fact, Quantity):
        return claimed.could_be(fact)
    return covers(claimed, fact)


def is_like(claimed: Figure, fact: Figure) -> bool:
    if isinstance(claimed, Quantity) and isinstance(fact, Quantity):
        return claimed.is_like(fact)
    return isinstance(claimed, Period) and isinstance(fact, Period)


def unbacked(claim: str, passage: str) -> list[Figure]:
    """Return the claim's figures that the passage does not bear out. A small count in words may be had by counting."""
    return [
        claimed
        for claimed in _undated(claim, passage)
        if (isinstance(claimed, Period) or not _is_countable(claimed, claim))
        and not any(covers(claimed, fact) for fact in figures(passage))
        and not (isinstance(claimed, Period) and is_told_in_parts(claimed, passage))
    ]


def unmatched(claim: str, passage: str) -> list[Figure]:
    """Return the claim's figures that none of the passage's could be, however it was rounded."""
    return [ours for ours in _undated(claim, passage) if not any(could_be(ours, theirs) for theirs in figures(passage))]


def rivals(claimed: Figure, passage: str) -> list[Figure]:
    """Return the passage's figures of the same kind."""
    return [fact for fact in figures(passage) if is_like(claimed, fact)]


def at_odds(facts: Iterable[Figure], claim: str) -> list[Figure]:
    """Keep those of a passage's figures that none of the claim's could be."""
    return [fact for fact in facts if not any(could_be(ours, fact) for ours in figures(claim))]


def adds_up(claim: str, passage: str) -> bool:
    """Say whether an amount of the claim's that the passage lacks is the sum of two that it has."""
    amounts = [each for each in figures(passage) if isinstance(each, Quantity) and not each.is_year]
    return any(
        ours.is_like(other) and ours.covers(replace(one, value=one.value + other.value))
        for ours in unmatched(claim, passage)
        if isinstance(ours, Quantity)
        for one, other in combinations(amounts, 2)
    )


def respell(passage: str, claim: str) -> str:
    """Return the passage with each figure that the claim reports fairly written as the claim writes it.

    A verifier reads two spellings of one amount as two amounts.
    """
    changes: dict[Figure, str] = {}
    for claimed in figures(claim):
        fitting = [fact for fact in figures(passage) if is_like(claimed, fact) and covers(claimed, fact)]
        if len(fitting) == 1 and _may_stand_for(claimed, fitting[0]):
            changes[fitting[0]] = claimed.words
    return _replaced(passage, list(changes.items()))


def _undated(claim: str, passage: str) -> list[Figure]:
    """Leave out the 12 of "12 July", where the passage has 12 July 2019."""
    days = days_dated_in(claim, passage)
    return [each for each in figures(claim) if not any(each.start in day for day in days)]


def _is_countable(amount: Quantity, claim: str) -> bool:
    """Such as "three" and "3rd"."""
    in_words = not amount.words[-1].isdigit() or claim.startswith(("st", "nd", "rd", "th"), amount.end)
    return in_words and not amount.dimension and amount.value <= 20


def _may_stand_for(claimed: Figure, fact: Figure) -> bool:
    if isinstance(claimed, Period) and isinstance(fact, Period):
        # A year or a month is left in its fuller date.
        return claimed.is_loose or fact.covers(claimed)
    return not any(isinstance(each, Quantity) and each.in_range for each in (claimed, fact))


def _replaced(text: str, changes: Sequence[tuple[Figure, str]]) -> str:
    for figure, words in sorted(changes, key=lambda change: -change[0].start):
        text = text[: figure.start] + words + text[figure.end :]
    return text


def _overlap(one: Figure, other: Figure) -> bool:
    return one.start < other.end and other.start < one.end

"""Judging what a check took a labelled pronoun to mean."""

import re
from collections.abc import Sequence
from typing import Literal

from askance.claims import Claim
from askance.evaluation.labelled import Pronoun
from askance.text.words import WORD

# "asked" is a gap that was left for the reader, and "untouched" a pronoun in which no gap was seen.
Resolution = Literal["right", "wrong", "asked", "untouched"]


def resolution(pronoun: Pronoun, text: str, claims: Sequence[Claim]) -> Resolution:
    """A gap counts into its sentence with the footnotes and line breaks gone, so it is found as the same nth word."""
    word = re.compile(rf"\b{re.escape(pronoun.word)}\b")
    starts = {claim.sentence: claim for claim in reversed(claims)}
    claim = max(
        (each for each in starts.values() if each.start <= pronoun.offset), key=lambda each: each.start, default=None
    )
    if claim is None:
        return "untouched"
    before = len(word.findall(text, claim.start, pronoun.offset))
    for gap in claim.gaps:
        if gap.words == pronoun.word and len(word.findall(claim.original or "", 0, gap.offset)) == before:
            if not gap.meant:
                return "asked"
            return "right" if _likeness(gap.meant, pronoun.meant) > _likeness(gap.meant, pronoun.not_meant) else "wrong"
    return "untouched"


def _likeness(one: str, other: str) -> int:
    """Return 2 for the same name, 1 where one is a shorter form of the other, and 0 otherwise."""
    ours, theirs = ({word.casefold() for word in WORD.findall(name)} for name in (one, other))
    return (ours <= theirs) + (theirs <= ours) if ours and theirs else 0

"""What in a claim's wording shows that a small model is unlikely to know it.

A small model invents answers about the details of a life, a plot or an event as steadily as it recalls common facts,
so its answers cannot show this. The wording only ever moves a rating towards the middle, never to either side.
"""

import math
import re

from askance.text import words
from askance.text.quantities import quantities

# The catalog's generators were trained in this year, and know little of it and nothing after.
_TRAINED = 2024
_MARKS = (
    re.compile(r"\b(?:was|were|had|did)\b"),
    re.compile(r"\d|\b(?:first|second|third|two|three|four|five|most|only|never)\b"),
    re.compile(r"\b(?:he|she|his|her)\b", re.I),
    re.compile(r"\w['’]s\b"),
)


def features(claim: str) -> list[float]:
    """Return its length, its names, and whether it tells of the past, a number or rank, a person, or someone's own."""
    length = max(len(words.WORD.findall(claim)), 1)
    capitals = sum(not word.islower() for word in words.content_words(claim)[1:])
    return [1.0, math.log(length / 10), math.log1p(capitals), *(float(bool(mark.search(claim))) for mark in _MARKS)]


def is_recent(claim: str) -> bool:
    return any(quantity.is_year and quantity.value >= _TRAINED for quantity in quantities(claim))

"""Finding the same words in two readings of one text, whose white space differs."""

import re
from array import array
from bisect import bisect_left


def squeeze(text: str) -> str:
    return "".join(text.split())


class Squeezed:
    """A text without its white space, and the way between the places in the two."""

    def __init__(self, text: str) -> None:
        self.letters, self._offsets = squeeze(text), array("l")
        for word in re.finditer(r"\S+", text):
            self._offsets.extend(range(*word.span()))

    def place(self, offset: int) -> int:
        """Return how many letters stand before this offset of the text."""
        return bisect_left(self._offsets, offset)

    def offset(self, place: int) -> int:
        return self._offsets[place]

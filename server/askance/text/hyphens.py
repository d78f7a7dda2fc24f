"""Whether a hyphen at a line's end belongs to its word, or only broke it."""

import functools
import re
from collections.abc import Container

_BROKEN = re.compile(r"(?<![\w-])([\w-]{0,40}\w)([-‐–])[ \t\r]*\n[ \t]*(\w{1,40})")
# With these the hyphen alone tells two words apart, as "re-signed" and "resigned".
_PREFIXES = ("re", "co", "un")
_SUSPENDED = ("and", "or", "to")


def vocabulary(text: str) -> set[str]:
    """Return how a text spells its words."""
    return set(re.findall(r"\w+(?:-\w+)*", text.lower()))


def rejoined(text: str, known: Container[str] = ()) -> str:
    """Join the words that a line's end parted. The spellings that are `known` count for more than the dictionary."""

    def joined(match: re.Match[str]) -> str:
        first, dash, second = match.groups()
        if dash == "–" or _is_spelled_so(first.rpartition("-")[2], second, known):
            return f"{first}{dash}{' ' * (second in _SUSPENDED)}{second}"
        return first + second

    return _BROKEN.sub(joined, text) if "\n" in text else text


def _is_spelled_so(first: str, second: str, known: Container[str]) -> bool:
    if not (first + second).isalpha() or (second[0].isupper() and not first.isupper()):
        return True
    first, second = first.lower(), second.lower()
    if f"{first}-{second}" in known or (first in _PREFIXES and len(second) > 2 and second in _dictionary()):
        return True
    if second in _SUSPENDED and first + second not in _dictionary():
        return True
    if first + second in known or first + second in _dictionary():
        return False
    return first in _dictionary() and second in _dictionary()


def is_word(word: str) -> bool:
    return word in _dictionary()


@functools.cache
def _dictionary() -> Container[str]:
    from spellchecker import SpellChecker

    return frozenset(SpellChecker().word_frequency.keys())

"""The parts of a typed text that are not its prose: Markdown's front matter, code and comments, and struck words."""

import re

STRUCK = re.compile(r"~~(?=[^\s~])[^~]{1,2000}(?<=\S)~~ ?|(?:[^\u0335\u0336][\u0335\u0336]+ ?)+")
FRONT_MATTER = re.compile(r"\A\s*---[ \t]*\n((?:[\w-]+:.*\n)(?:.*\n){0,100}?)(?:---|\.\.\.)[ \t]*\n")
_COMMENT = re.compile(r"(?s)<!--(?:(?!<!--).)*?-->")
_FENCED = re.compile(r"(?ms)^[ \t]*(```|~~~)(?:(?!\1)[^\n])*\n.*?^[ \t]*\1[`~]*")
_UNSHOWN = {"front matter": FRONT_MATTER, "code": _FENCED, "comments": _COMMENT}


def blanked(text: str) -> str:
    """Put spaces in the place of front matter, code and comments, so that all else keeps its offset."""
    for pattern in _UNSHOWN.values():
        text = pattern.sub(lambda match: re.sub(r"[^\n]", " ", match[0]), text)
    return text


def left_out(text: str) -> tuple[str, ...]:
    return tuple(name for name, pattern in _UNSHOWN.items() if pattern.search(text))


def without_asides(sentence: str) -> str:
    return STRUCK.sub("", _COMMENT.sub("", sentence))

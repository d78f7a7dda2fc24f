"""Finding a planted error, by comparing a text with its unedited form."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher

from askance.text.words import WORD


@dataclass(frozen=True)
class Edit:
    # Where it is in the edited text, and the words that it brought in. A deletion has none.
    offset: int
    words: Sequence[re.Match[str]]


def edits(text: str, unedited: str) -> list[Edit]:
    ours = list(WORD.finditer(text))
    matcher = SequenceMatcher(None, [word[0].lower() for word in ours], WORD.findall(unedited.lower()), autojunk=False)
    return [
        Edit(ours[min(first, len(ours) - 1)].start(), ours[first:last])
        for kind, first, last, _, _ in matcher.get_opcodes()
        if kind != "equal" and ours
    ]

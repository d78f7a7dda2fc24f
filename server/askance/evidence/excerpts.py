"""A passage with the neighbours that it cannot be read without, and how the models read it."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from askance.documents.document import Origin
from askance.evidence.passages import MAX_CHARACTERS, Passage
from askance.text.sentences import normalize

_MAX_TITLE = 150
_LEANS_BACK = re.compile(r"\W*(?:[^,.]{0,40}, )?(?:he|she|it|they|his|her|its|their|this|these)\b", re.IGNORECASE)
# A sentence is never quoted without such a one after it.
_DENIAL = re.compile(
    r"(?:But |However, |Yet |In fact, )?(?:this|that|it|these|those|none of|the (?:claim|story|report|figure|post))\b"
    r"[^.]{0,50}\b(?:false|untrue|not true|n['’]t true|incorrect|wrong|a myth|a hoax|a lie|debunked|retracted"
    r"|never happened)\b|(?:false|not true|wrong)[.!:]",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Excerpt:
    """Passages that stand in a row in their document."""

    passages: tuple[Passage, ...]
    # The one that was found, and what stands just before them all.
    core: Passage
    lead: str | None = None

    @property
    def origin(self) -> Origin:
        return self.core.origin

    @property
    def quote(self) -> str:
        first, *others = self.passages
        return first.text + "".join((passage.gap or "") + passage.text for passage in others)

    @property
    def text(self) -> str:
        return " ".join(map(said, self.passages))


def excerpt(core: Passage, nearby: Mapping[int, Passage]) -> Excerpt:
    """One that opens with a pronoun comes with those before it that say who is meant."""
    row = [core]
    while (
        row[0].gap is not None
        and _LEANS_BACK.match(row[0].text)
        and (before := nearby.get(row[0].number - 1))
        and len(before.text) + sum(len(passage.text) for passage in row) <= MAX_CHARACTERS
    ):
        row.insert(0, before)
    after, before = nearby.get(core.number + 1), nearby.get(row[0].number - 1)
    if after and after.gap is not None and _DENIAL.match(after.text):
        row.append(after)
    return Excerpt(tuple(row), core, before.text if before and before.document == core.document else None)


def said(passage: Passage) -> str:
    """Put it on one line and without footnote marks."""
    return normalize(passage.reading or passage.text)


def heading(passage: Passage) -> str:
    """Return what goes before a passage to say what it is about."""
    parts = [part[:_MAX_TITLE] for part in (passage.origin.title, passage.section) if part]
    return f"{', '.join(parts)}: " if parts else ""


def as_read(passages: Sequence[Passage], texts: Sequence[str] | None = None) -> str:
    """Passages of one document under its title, each under its heading if that is a new one."""
    first, parts = passages[0], []
    for at, (passage, text) in enumerate(zip(passages, texts or list(map(said, passages)), strict=True)):
        moved = at and passage.section and passage.section != passages[at - 1].section
        parts.append(f"{passage.section}: {text}" if moved else text)
    return heading(first) + " ".join(parts)

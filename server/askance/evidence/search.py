"""From all sources to the few passages that are about a claim."""

import threading
from collections.abc import Sequence
from typing import Protocol

from askance.evidence.passages import Passage
from askance.models.loaded import Models
from askance.text.sentences import wording

_CANDIDATES = 20
_KEPT = 4
# Below this reranker logit a passage is about something else, which an entailment model reads as a contradiction.
_RELEVANT = 0.0
_MAX_TITLE = 150


class Source(Protocol):
    def search(self, claim: str, limit: int) -> list[Passage]:
        """Up to `limit` passages that may bear on the claim."""


def relevant(claim: str, sources: Sequence[Source], models: Models, cancel: threading.Event | None) -> list[Passage]:
    """The passages that pass the reranker's gate, best first. Copies of one sentence count once."""
    found: dict[str, Passage] = {}
    for source in sources:
        for passage in source.search(claim, _CANDIDATES):
            found.setdefault(as_read(passage), passage)
    if not found:
        return []
    ranked = sorted(zip(models.reranker.relevance(claim, list(found), cancel), found, strict=True), reverse=True)
    return [found[text] for score, text in ranked[:_KEPT] if score > _RELEVANT]


def as_read(passage: Passage) -> str:
    """The passage as the models read it: under its title, without footnote marks."""
    text = wording(passage.text)
    return f"{passage.title[:_MAX_TITLE]}: {text}" if passage.title else text

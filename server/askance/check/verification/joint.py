"""The sources that one sentence cites, read as one document. Each of its footnotes may stand for only a part of it."""

from collections.abc import Sequence
from dataclasses import replace

from askance.evidence.excerpts import excerpt, heading
from askance.evidence.passages import Passage
from askance.evidence.retrieval import Hit


def together(documents: Sequence[Sequence[Hit]]) -> list[Hit]:
    """Return the hits of all of them, the best of each first. Every passage keeps its own origin."""
    renumbered: dict[Passage, Passage] = {}
    for place, hits in enumerate(documents):
        first = max((each.number for each in renumbered.values()), default=0) + 2
        for each in hits[0].document:
            # Only the first document's title stands before the premise.
            section = heading(each).rstrip(": ") or None if place else each.section
            renumbered[each] = replace(each, number=first + each.number, document=place, section=section)
    whole = list(renumbered.values())
    nearby = {each.number: each for each in whole}
    ranked = sorted(((rank, hit) for hits in documents for rank, hit in enumerate(hits)), key=lambda each: each[0])
    return [replace(hit, excerpt=excerpt(renumbered[hit.excerpt.core], nearby), document=whole) for _, hit in ranked]

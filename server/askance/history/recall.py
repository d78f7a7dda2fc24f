""" "You checked this before": finding a claim in the history, whatever its words were then."""

import re
import threading
from collections.abc import Mapping
from dataclasses import dataclass

from askance.claims import Claim
from askance.errors import ModelError
from askance.history.check import Check, Reference
from askance.history.store import History
from askance.models.loaded import Models
from askance.text import figures, words

# From the word index, and then how many of those the entailment model may read.
_CANDIDATES, _READ = 12, 3
_MAX_WORDS = 24
# Below this the two share too little to be worth the model's time.
_CLOSE = 0.6
_ENTAILS = 0.9
# The entailment model takes "nearly 80" and "by 1999" for the bare figures.
_QUALIFIERS = (
    "about|around|roughly|approximately|some|circa",
    "nearly|almost",
    "at least|no fewer than|no less than",
    "over|more than|above",
    "at most|up to|no more than",
    "under|less than|fewer than|below",
    "by|before|until",
    "after|since",
)


@dataclass(frozen=True)
class Earlier:
    check: Check
    claim: Claim


def find(
    history: History, check_id: str, claim: Claim, models: Models, cancel: threading.Event | None
) -> Earlier | None:
    """The same claim in another check, and one that the reader ruled on before any other.

    Each must entail the other, since a ruling shown beside a claim that only looks like it would mislead.
    """
    terms = list(dict.fromkeys(words.content_words(claim.text)))[:_MAX_WORDS]
    if not terms or claim.verdict in (None, "not_checkable", "failed") or not _stands_alone(claim):
        return None
    for ruled in (True, False):
        found: dict[str, Earlier] = {}
        for check, other in history.sharing(terms, _CANDIDATES, ruled=ruled):
            if check.id != check_id and _stands_alone(other) and _may_be_same(claim.text, other.text):
                found.setdefault(other.text, Earlier(check, other))
        if same := _same(claim.text, list(found), models, cancel):
            return found[same]
    return None


def reference(earlier: Earlier) -> Reference:
    return Reference(earlier.check.id, earlier.claim.key)


def resolved(history: History, check: Check) -> Mapping[str, Earlier]:
    """By key, the earlier claims that the check refers to and that have not been deleted since."""
    others = {other: history.get(other) for other in {each.id for each in check.earlier.values()}}
    return {
        key: Earlier(other, claim)
        for key, each in check.earlier.items()
        if (other := others[each.id]) and (claim := other.claim(each.key))
    }


def _stands_alone(claim: Claim) -> bool:
    """The same words about an unnamed "he" need not be the same claim."""
    return all(gap.meant or not gap.certain for gap in claim.gaps)


def _may_be_same(one: str, other: str) -> bool:
    return _qualified(one) == _qualified(other) and not any(
        figures.unmatched(ours, theirs) or _lacks_a_name(ours, theirs) for ours, theirs in ((one, other), (other, one))
    )


def _qualified(text: str) -> set[str]:
    """The kinds of qualifier that stand before a figure, or open one."""
    starts = {figure.start for figure in figures.figures(text)}
    return {
        kind
        for kind in _QUALIFIERS
        for match in re.finditer(rf"\b(?:{kind}) (?:the )?", text, re.IGNORECASE)
        if starts & {match.start(), match.end()}
    }


def _lacks_a_name(ours: str, theirs: str) -> bool:
    return any(not words.stems(name) & words.stems(theirs) for name in words.sure_names(words.subject(ours)))


def _same(text: str, others: list[str], models: Models, cancel: threading.Event | None) -> str | None:
    if verbatim := next((other for other in others if _bare(other) == _bare(text)), None):
        return verbatim
    try:
        ranked = (
            sorted(zip(models.reranker.closeness(text, others), others, strict=True), reverse=True) if others else []
        )
        for closeness, other in ranked[:_READ]:
            pairs = ((figures.respell(ours, theirs), theirs) for ours, theirs in ((other, text), (text, other)))
            if closeness >= _CLOSE and all(
                models.entailment.judge([pair], cancel)[0].entails >= _ENTAILS for pair in pairs
            ):
                return other
    except ModelError:
        # A reminder is never worth a failed check.
        pass
    return None


def _bare(text: str) -> str:
    return re.sub(r"\s+", " ", text).strip(" .!").casefold()

""" "You checked this before": finding a claim in the history, whatever its words were then."""

import re
import threading
from collections.abc import Iterable
from dataclasses import dataclass, field

from askance.claims import Claim, Earlier
from askance.errors import ModelError
from askance.history.check import Check, Reference
from askance.history.store import History
from askance.models.protocols import Models
from askance.models.store import fits
from askance.text import figures, words

# From the word index, and then how many of those the verifier may read.
_PAGE_CHECKS = 50
_CANDIDATES, _READ = 12, 3
_MAX_WORDS = 24
# Below this the two share too little to be worth the model's time.
_CLOSE = 0.6
# The verifier takes "nearly 80" and "by 1999" for the bare figures.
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
class Recall:
    """Looks up the claims of the check `check_id` in all the other checks."""

    history: History
    check_id: str
    models: Models
    cancel: threading.Event | None = None
    # Each is read once, since a page that was checked before holds a match for every claim.
    _checks: dict[str, Check | None] = field(default_factory=dict)

    def find(self, claim: Claim) -> Earlier | None:
        """Find the same claim in another check, and one that the reader ruled on before any other.

        Each must entail the other, since a ruling shown beside a claim that only looks like it would mislead.
        """
        terms = list(dict.fromkeys(words.content_words(claim.text)))[:_MAX_WORDS]
        if not terms or claim.verdict in (None, "not_checkable", "failed") or not _stands_alone(claim):
            return None
        for ruled in (True, False):
            found: dict[str, Earlier] = {}
            for check_id, place, text in self.history.sharing(terms, _CANDIDATES, ruled=ruled):
                is_new = check_id != self.check_id and text not in found and _may_be_same(claim.text, text)
                if is_new and (earlier := self._earlier(check_id, place, text)):
                    found[text] = earlier
            if same := _same(claim.text, list(found), self.models, self.cancel):
                return found[same]
        return None

    def _earlier(self, check_id: str, place: int, text: str) -> Earlier | None:
        if check_id not in self._checks:
            self._checks[check_id] = self.history.get(check_id)
        check = self._checks[check_id]
        # The check may have been answered since it was read.
        claim = check.claims[place] if check and place < len(check.claims) else None
        return _as_earlier(check, claim) if check and claim and claim.text == text and _stands_alone(claim) else None


def resolved(history: History, check: Check) -> dict[str, Earlier]:
    """Return, by key, the earlier claims that the check refers to and that have not been deleted since."""
    others = filter(None, map(history.get, {each.id for each in check.earlier.values()}))
    claims = {Reference(other.id, claim.key): (other, claim) for other in others for claim in other.claims}
    return {key: _as_earlier(*claims[each]) for key, each in check.earlier.items() if each in claims}


def _as_earlier(check: Check, claim: Claim) -> Earlier:
    return Earlier(check.id, check.checked_at, claim, check.ruling(claim), check.request.url)


def _stands_alone(claim: Claim) -> bool:
    """The same words about an unnamed "he" need not be the same claim."""
    return all(gap.meant or not gap.certain for gap in claim.gaps)


def _may_be_same(one: str, other: str) -> bool:
    return _qualified(one) == _qualified(other) and not any(
        figures.unmatched(ours, theirs) or _lacks_a_name(ours, theirs) for ours, theirs in ((one, other), (other, one))
    )


def _qualified(text: str) -> set[str]:
    """Return the kinds of qualifier that stand before a figure, or open one."""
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
    entailed = fits.thresholds(models.chosen[models.nli_role]).entailed
    try:
        ranked = (
            sorted(zip(models.reranker.similarity(text, others), others, strict=True), reverse=True) if others else []
        )
        for similarity, other in ranked[:_READ]:
            pairs = ((figures.respell(ours, theirs), theirs) for ours, theirs in ((other, text), (text, other)))
            if similarity >= _CLOSE and all(models.nli.judge([pair], cancel)[0].entails >= entailed for pair in pairs):
                return other
    except ModelError:
        # A reminder is never worth a failed check.
        pass
    return None


def _bare(text: str) -> str:
    return re.sub(r"\s+", " ", text).strip(" .!").casefold()


def answers(history: History, check: Check) -> dict[tuple[str, str], str]:
    """Return what the reader answered on this page before, by the sentence and its unclear words.

    A date holds for all of the page, and is found under no sentence. The page of a feed or a chat has many authors and
    dates, so an answer counts only where the rest of what is known agrees.
    """
    request, found = check.request, dict[tuple[str, str], str]()
    for old in reversed(history.of_page(request.url, _PAGE_CHECKS) if request.url and not check.follows else []):
        is_alike = old.id != check.id and (old.request.author, old.request.date) == (request.author, request.date)
        for claim, gap in ((each, its) for each in old.claims for its in each.gaps if is_alike):
            if gap.answer is not None and gap.meant:
                # "Today" was another day then.
                found[claim.original or "", gap.words] = gap.meant if gap.id == "date" else gap.answer
                if gap.id == "date" and gap.certain and old.request.title == request.title and not old.request.segments:
                    found["", gap.id] = gap.meant
    return found


def answers_of(claims: Iterable[Claim]) -> dict[tuple[str, str], str]:
    """Return the same for the claims of a draft's earlier version."""
    answered = ((claim, gap) for claim in claims for gap in claim.gaps if gap.answer is not None)
    return {
        (claim.original or "", gap.words): (gap.id == "date" and gap.meant) or gap.answer or ""
        for claim, gap in answered
    }

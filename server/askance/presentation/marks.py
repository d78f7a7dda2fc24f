"""A claim's mark and its headline. A model's lean never reads like a verdict, and an abstention lends no credit."""

from collections.abc import Sequence
from datetime import datetime

from askance.claims import UNCITED, Claim, Decision, Probe, Ruling
from askance.events import is_unreached

HEADLINES = {
    "pending": "Checking…",
    "supported": "Supported by a source",
    "contradicted": "Contradicted by a source",
    "disputed": "Sources disagree",
    "partly": "Partly supported: not the marked words",
    "unverified": "Not verified: no source settles this",
    "leans_true": "No source; the model leans towards true",
    "doubted": "No source; the model doubts this",
    "unknown": "No source; the model does not know",
    "needs_context": "Needs context",
    "not_checkable": "Not a checkable claim",
    "failed": "Could not be checked",
}
# A source that could not be searched never reads like one that had nothing.
_WITH_A_SOURCE_DOWN = {
    "unverified": "Not verified: a source was unavailable",
    "leans_true": "A source was unavailable; the model leans towards true",
    "doubted": "A source was unavailable; the model doubts this",
    "unknown": "A source was unavailable; the model does not know",
}
_WITH_A_PART_UNREAD = {
    "unverified": "Not verified: part of a source could not be read",
    "leans_true": "Part of a source could not be read; the model leans towards true",
    "doubted": "Part of a source could not be read; the model doubts this",
    "unknown": "Part of a source could not be read; the model does not know",
}
_NOT_THERE = "Not found in the source that it cites"
_UNSETTLED = "Could not be confirmed in the source that it cites"
_PARTLY_READ = "Not found, but a source that it cites could not be read"
_UNREAD = "The source that it cites could not be read"
# The kinds of problem in a draft, the worst first, as a tally names them.
PROBLEMS = {
    "contradicted": "contradicted",
    "disputed": "disputed",
    "misquoted": "misquoted",
    "partly": "partly supported",
    "unsourced": "with no source",
    "needs_context": "needing context",
    "failed": "not checked",
    "ruled": "questioned by you",
}
RULINGS: dict[Decision, str] = {
    "true": "You ruled this true",
    "false": "You ruled this false",
    "unsure": "You ruled this unsettled",
}

# Nearer the middle than this, a small model's rating is mostly its ignorance.
LEAN = 0.75
_STEPS = {"leans_true": 0, "unknown": 1, "doubted": 2}
_STRONG_DOUBT = 0.1


def headline(claim: Claim) -> str:
    if UNCITED in claim.reasons:
        return "Not checked: it cites no source"
    if claim.cited and mark(claim) == "unverified":
        is_read = [each.problem is None for each in claim.cited]
        if all(is_read):
            return _UNSETTLED if claim.evidence else _NOT_THERE
        return _PARTLY_READ if any(is_read) else _UNREAD
    statuses = {source.status for source in claim.sources}
    hedged = _WITH_A_SOURCE_DOWN if "unavailable" in statuses else _WITH_A_PART_UNREAD if "partial" in statuses else {}
    return (HEADLINES | hedged)[mark(claim)]


def stopped(claims: Sequence[Claim]) -> str | None:
    """Say how far a check got, if that was not to its end."""
    reached = sum(not is_unreached(claim) for claim in claims)
    return f"Stopped after {reached:,} of {len(claims):,} claims." if reached < len(claims) else None


def mark(claim: Claim) -> str:
    """Return the claim's key in `HEADLINES`: its verdict, "partly", or the model's lean where there is no source."""
    if claim.verdict == "unverified" and claim.spans:
        return "partly"
    if claim.basis != "model" or claim.p_true is None:
        return claim.verdict or "pending"
    if claim.p_true >= LEAN:
        return "leans_true"
    return "doubted" if claim.p_true <= 1 - LEAN else "unknown"


def problem(claim: Claim) -> str | None:
    """Return the claim's key in `PROBLEMS`, whatever the reader has ruled."""
    if any(span.kind == "misquoted" for span in claim.spans):
        return "misquoted"
    if claim.verdict == "unverified":
        return "partly" if claim.spans else "unsourced"
    return claim.verdict if claim.verdict in PROBLEMS else None


def ruled(ruling: Ruling) -> str:
    return "You accepted the correction" if ruling.accepted else RULINGS[ruling.finding]


def doubt(claim: Claim) -> int | None:
    """Return the step of the model's doubt: 0 leans true, 1 does not know, 2 doubts and 3 strongly doubts."""
    step = _STEPS.get(mark(claim))
    return None if step is None else step + ((claim.p_true or 0) <= _STRONG_DOUBT)


def doubted_probes(claim: Claim) -> list[Probe]:
    """Return the probes whose words the doubt lies on, because most answers to them clash with the claim."""
    clashing = (each for each in claim.probes if 2 * each.stances.count("contradicts") > len(each.stances))
    return [each for each in clashing if each.words] if mark(claim) == "doubted" else []


def when(moment: str) -> str:
    """Give a stored time on this machine's clock."""
    return f"{datetime.fromisoformat(moment).astimezone():%Y-%m-%d %H:%M}"

"""A claim's rating in plain words. A model's lean never reads like a verdict, and an abstention lends no credit."""

from askance.claims import Claim

HEADLINES = {
    "pending": "Checking…",
    "supported": "Supported by a source",
    "contradicted": "Contradicted by a source",
    "disputed": "Sources disagree",
    "unverified": "Not verified: no source settles this",
    "leans_true": "No source; the model leans towards true",
    "doubted": "No source; the model doubts this",
    "unknown": "No source; the model does not know",
    "needs_context": "Needs context",
    "not_checkable": "Not a checkable claim",
    "failed": "Could not be checked",
}

# Nearer the middle than this, a small model's rating is mostly its ignorance.
LEAN = 0.75


def headline(claim: Claim) -> str:
    """A source that could not be searched never reads like one that had nothing."""
    words = HEADLINES[mark(claim)]
    if claim.verdict != "unverified" or all(source.status != "unavailable" for source in claim.sources):
        return words
    lean = words.partition("; ")[2]
    return f"A source was unavailable; {lean}" if lean else "Not verified: a source was unavailable"


def mark(claim: Claim) -> str:
    """The claim's key in `HEADLINES`: its verdict, or the model's lean where there is no source."""
    if claim.basis != "model" or claim.p_true is None:
        return claim.verdict or "pending"
    if claim.p_true >= LEAN:
        return "leans_true"
    return "doubted" if claim.p_true <= 1 - LEAN else "unknown"

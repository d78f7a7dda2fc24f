"""What a check reports as it runs. The socket, the command line and evaluation all read this one stream."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import chain

from askance import notes
from askance.claims import Claim

Claims = tuple[Claim, ...]


@dataclass(frozen=True)
class Status:
    """A slow step is about to start."""

    text: str
    # Whether it says how long a long check has left.
    is_progress: bool = False


@dataclass(frozen=True)
class Found:
    """Claims still to be judged: all of the text's, or those that take the place of `replaces` and its parts."""

    claims: Claims
    replaces: str | None = None


@dataclass(frozen=True)
class Finding:
    """The claim with this key as it now stands: rated, refined, or holding a question for the reader."""

    claim: Claim


Event = Status | Found | Finding


def update(claims: list[Claim], event: Event) -> None:
    """Change the claims of a check in place. A finding costs about the same however many there are."""
    match event:
        case Found(found, None):
            claims[:] = found
        case Found(parts, key):
            if replaced := [index for index, claim in enumerate(claims) if key in (claim.key, str(claim.sentence))]:
                claims[replaced[0] : replaced[-1] + 1] = parts
        case Finding(found) if (at := place(claims, found)) is not None:
            claims[at] = found


def place(claims: Sequence[Claim], claim: Claim) -> int | None:
    """Find where the claim with the same key stands. Sentences are in order, so the search begins at its own."""
    near = bisect_left(claims, claim.sentence, key=lambda each: each.sentence)
    return next((at for at in chain(range(near, len(claims)), range(near)) if claims[at].key == claim.key), None)


def apply(claims: Claims, event: Event) -> Claims:
    """Return the claims of a check after `event`."""
    return collect([event], claims)


def collect(events: Iterable[Event], claims: Claims = ()) -> Claims:
    updated = list(claims)
    for event in events:
        update(updated, event)
    return tuple(updated)


def abandon(claims: Claims) -> Claims:
    """Return the claims of a check that stopped early, so that what was never judged does not look like a result."""
    return tuple(claim if claim.verdict else _unjudged(claim) for claim in claims)


def is_unreached(claim: Claim) -> bool:
    """It goes by the note's words, since a check that 0.1.0 saved has no codes."""
    return claim.verdict == "failed" and notes.Code.STOPPED.value in claim.notes


def _unjudged(claim: Claim) -> Claim:
    if claim.question and claim.answer is None:
        return replace(claim, verdict="needs_context")
    return notes.worded(replace(claim, verdict="failed", note_codes=(notes.Code.STOPPED(),)))

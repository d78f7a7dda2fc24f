"""What a check reports as it runs. The socket, the command line and evaluation all read this one stream."""

from bisect import bisect_left
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import chain

from askance.claims import Claim

Claims = tuple[Claim, ...]


@dataclass(frozen=True)
class Status:
    """A slow step is about to start."""

    text: str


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


def apply(claims: Claims, event: Event) -> Claims:
    """The claims of a check after `event`."""
    match event:
        case Found(found, None):
            return found
        case Found(parts, key):
            replaced = [index for index, claim in enumerate(claims) if key in (claim.key, claim.sentence)]
            return (*claims[: replaced[0]], *parts, *claims[replaced[-1] + 1 :]) if replaced else claims
        case Finding(found):
            return _updated(claims, found)
    return claims


def _updated(claims: Claims, found: Claim) -> Claims:
    """Claims mostly stand in the text's order, so the search begins where this one should be."""
    near = bisect_left(claims, found.start, key=lambda claim: claim.start)
    for at in chain(range(near, len(claims)), range(near)):
        if claims[at].key == found.key:
            updated = list(claims)
            updated[at] = found
            return tuple(updated)
    return claims


def collect(events: Iterable[Event], claims: Claims = ()) -> Claims:
    for event in events:
        claims = apply(claims, event)
    return claims


def abandon(claims: Claims) -> Claims:
    """The claims of a check that stopped early, so that what was never judged does not look like a result."""
    return tuple(claim if claim.verdict else _unjudged(claim) for claim in claims)


def _unjudged(claim: Claim) -> Claim:
    if claim.question and claim.answer is None:
        return replace(claim, verdict="needs_context")
    return replace(claim, verdict="failed", notes=("The check stopped before it reached this claim.",))

"""The messages that the server sends on the socket. Offsets here count UTF-16 units, as JavaScript does."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any

import msgspec

from askance.claims import Claim, Earlier, Ruling
from askance.errors import AskanceError
from askance.events import is_unreached
from askance.evidence import addresses
from askance.history.check import Check
from askance.presentation.marks import doubted_probes, headline, ruled, stopped

VERSION = 1
# Raised when messages or fields are added, so that a newer client can tell that they would be ignored.
REVISION = 5
# The longest text and the longest sources fit, with every character written as a JSON escape.
MAX_MESSAGE_BYTES = 8_000_000

Message = dict[str, Any]

_AROUND = 300


@dataclass(frozen=True)
class View:
    """A check's claims as they now stand, with what a client is shown beside them."""

    check: Check
    claims: Sequence[Claim]
    earlier: Mapping[str, Earlier]
    # The keys of the claims that are being questioned in depth.
    deepening: Collection[str] = ()
    is_running: bool = False

    @staticmethod
    def of(check: Check, earlier: Mapping[str, Earlier]) -> "View":
        return View(check, check.claims, earlier)


def status(check_id: str, text: str) -> Message:
    return _message("status", check_id, text=text)


def claims(view: View) -> Message:
    """Send every claim as it stands, in place of all that the client knew."""
    encoded = [_encode(claim, view) for claim in view.claims]
    return _message("claims", view.check.id, text=view.check.request.text, claims=encoded)


def replaced(view: View, key: str, parts: Sequence[Claim]) -> Message:
    """For a long text, in place of all its claims: those that take the place of one claim or sentence."""
    return _message("replaced", view.check.id, key=key, claims=[_encode(claim, view) for claim in parts])


def finding(view: View, claim: Claim) -> Message:
    kind = "question" if claim.verdict == "needs_context" else "finding"
    return _message(kind, view.check.id, claim=_encode(claim, view))


def done(check_id: str, notice: str | None, *, saved: bool = True) -> Message:
    return _message("done", check_id, notice=notice, **({} if saved else {"saved": False}))


def saved(order_id: str, views: Sequence[View]) -> Message:
    return _message("saved", order_id, checks=list(map(anchored, views)))


def anchored(view: View) -> Message:
    """Return a saved check, with enough of the text around it to find its place on its page again."""
    check, request = view.check, view.check.request
    return {
        "id": check.id,
        "checked_at": check.checked_at,
        "text": request.text,
        "before": (request.before or "")[-_AROUND:],
        "after": (request.after or "")[:_AROUND],
        "title": request.title,
        "url": request.url,
        "whole_page": request.whole_page,
        "draft": request.draft,
        "citations": request.citations,
        "left_out": request.left_out,
        "unmarked": request.unmarked,
        "follows": check.follows and asdict(check.follows),
        "as_written": request.as_written,
        "running": view.is_running,
        "stopped": stopped(view.claims),
        "claims": [_encode(claim, view) for claim in view.claims],
    }


def error(check_id: str | None, cause: AskanceError) -> Message:
    return _message("error", check_id, code=cause.code, text=str(cause))


def _message(kind: str, check_id: str | None, **fields: Any) -> Message:
    return {"v": VERSION, "type": kind, "id": check_id, **fields}


def _encode(claim: Claim, view: View) -> Message:
    ruling, earlier = view.check.ruling(claim), view.earlier.get(claim.key)
    shown, in_utf16 = view.check.card(claim, earlier), view.check.request.in_utf16
    encoded: Message = msgspec.to_builtins(claim)
    for item, quoted in zip(encoded["evidence"], claim.evidence, strict=True):
        item.update(_present(link=addresses.at_quote(quoted)))
    encoded["doubts"] = [{"start": each.start, "end": each.end} for each in doubted_probes(claim)]
    for span in (*encoded["spans"], *encoded["doubts"], *(each for each in encoded["probes"] if each["words"])):
        span.update(start=in_utf16(span["start"]), end=in_utf16(span["end"]))
    return (
        encoded
        | {"start": in_utf16(claim.start), "end": in_utf16(claim.end)}
        | {"mark": shown.mark, "headline": shown.headline, "card": msgspec.to_builtins(shown)}
        | _present(ruling=_ruling(ruling), earlier=_earlier(earlier), deepening=claim.key in view.deepening)
        | _present(unreached=is_unreached(claim))
    )


def _present(**fields: Any) -> Message:
    return {name: value for name, value in fields.items() if value}


def _ruling(ruling: Ruling | None) -> Message | None:
    return asdict(ruling) | {"headline": ruled(ruling)} if ruling else None


def _earlier(earlier: Earlier | None) -> Message | None:
    if earlier is None:
        return None
    known = {"id": earlier.check_id, "checked_at": earlier.checked_at, "text": earlier.claim.text, "url": earlier.url}
    return known | {"headline": headline(earlier.claim), "ruling": _ruling(earlier.ruling)}

"""The socket's messages. Offsets here count UTF-16 units, as JavaScript does."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any

from askance.claims import DEPTHS, Claim, Request
from askance.errors import AskanceError, BadInput
from askance.evidence import addresses
from askance.history.check import ID, RULINGS, Check
from askance.history.recall import Earlier
from askance.marks import headline, mark
from askance.text import files
from askance.text.batch import request_from

VERSION = 1
# Raised when messages or fields are added, so that a newer client can tell that they would be ignored.
REVISION = 2
# The longest text, with every character written as a pair of JSON escapes, fits with room to spare.
MAX_MESSAGE_BYTES = 2_000_000

Message = dict[str, Any]

_ORDERS = ("check", "answer", "cancel", "resume", "recheck", "deepen", "rule", "restore")
_AROUND = 300


class OtherVersion(BadInput):
    code = "other_version"


@dataclass(frozen=True)
class Order:
    """A message from a client. The client chooses each check's id, and the history keeps it."""

    type: str
    id: str
    fields: Message

    def flag(self, name: str) -> bool:
        if not isinstance(value := self.fields.get(name, False), bool):
            raise BadInput(f'Its "{name}" must be true or false.')
        return value

    def request(self, usual_depth: str = "standard") -> Request:
        whole_page = self.flag("whole_page")
        depth = self.fields.get("depth", "quick" if whole_page else usual_depth)
        if depth not in DEPTHS:
            raise BadInput(f"The depth must be one of {', '.join(DEPTHS)}.")
        options = {"depth": depth, "whole_page": whole_page, "unmarked": self.flag("unmarked")}
        return request_from(self.fields | {"answer": None}, options)


@dataclass(frozen=True)
class View:
    """A check, with what a client is shown beside its claims."""

    check: Check
    earlier: Mapping[str, Earlier] = field(default_factory=dict)
    # The keys of the claims that are being questioned in depth.
    deepening: Collection[str] = ()

    @staticmethod
    def of(check: "Check | View") -> "View":
        return check if isinstance(check, View) else View(check)


def read(data: str | bytes) -> Order:
    fields = files.parse_object(data if isinstance(data, str) else "")
    if fields.get("v") != VERSION:
        raise OtherVersion("The extension and Askance are different versions: update both, then reload the extension.")
    if fields.get("type") not in _ORDERS:
        raise BadInput(f"The message's type must be one of {', '.join(_ORDERS)}.")
    if not re.fullmatch(ID, files.required(fields, "id")):
        raise BadInput("A check's id must be 12 hexadecimal digits.")
    return Order(fields["type"], fields["id"], fields)


def status(check: Check, text: str) -> Message:
    return _message("status", check.id, text=text)


def claims(check: Check | View) -> Message:
    """Every claim as it stands, in place of all that the client knew."""
    view = View.of(check)
    return _message("claims", view.check.id, text=view.check.request.text, claims=_encode(view.check.claims, view))


def finding(check: Check | View, claim: Claim) -> Message:
    kind, view = "question" if claim.verdict == "needs_context" else "finding", View.of(check)
    return _message(kind, view.check.id, claim=_encode([claim], view)[0])


def done(check: Check, notice: str | None, *, saved: bool = True) -> Message:
    return _message("done", check.id, notice=notice, **({} if saved else {"saved": False}))


def saved(order_id: str, views: Sequence[View]) -> Message:
    return _message("saved", order_id, checks=list(map(anchored, views)))


def anchored(view: View) -> Message:
    """A saved check, with enough of the text around it to find its place on its page again."""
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
        "unmarked": request.unmarked,
        "follows": check.follows and asdict(check.follows),
        "claims": _encode(check.claims, view),
    }


def error(check_id: str | None, cause: AskanceError) -> Message:
    return _message("error", check_id, code=cause.code, text=str(cause))


def _message(kind: str, check_id: str | None, **fields: Any) -> Message:
    return {"v": VERSION, "type": kind, "id": check_id, **fields}


def _encode(found: Sequence[Claim], view: View) -> list[Message]:
    in_utf16 = view.check.request.in_utf16
    return [
        asdict(claim)
        | {"start": in_utf16(claim.start), "end": in_utf16(claim.end)}
        | {"mark": mark(claim), "headline": headline(claim)}
        | {"evidence": [asdict(item) | _present(link=addresses.at_quote(item)) for item in claim.evidence]}
        | _present(ruling=_ruling(view.check, claim), earlier=_earlier(view.earlier.get(claim.key)))
        | _present(deepening=claim.key in view.deepening)
        for claim in found
    ]


def _present(**fields: Any) -> Message:
    return {name: value for name, value in fields.items() if value}


def _ruling(check: Check, claim: Claim) -> Message | None:
    ruling = check.ruling(claim)
    return asdict(ruling) | {"headline": RULINGS[ruling.finding]} if ruling else None


def _earlier(earlier: Earlier | None) -> Message | None:
    if earlier is None:
        return None
    check, claim = earlier.check, earlier.claim
    known = {"id": check.id, "checked_at": check.checked_at, "text": claim.text, "headline": headline(claim)}
    return known | {"ruling": _ruling(check, claim)}

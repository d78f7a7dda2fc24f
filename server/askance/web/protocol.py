"""The socket's messages. Offsets here count UTF-16 units, as JavaScript does."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

from askance.claims import DEPTHS, Claim, Request
from askance.errors import AskanceError, BadInput
from askance.history.store import Check
from askance.marks import headline, mark
from askance.text import files
from askance.text.batch import request_from

VERSION = 1
# The longest text, with every character written as a pair of JSON escapes, fits with room to spare.
MAX_MESSAGE_BYTES = 2_000_000

Message = dict[str, Any]

_ID = re.compile(r"[0-9a-f]{12}")
_ASTRAL = re.compile("[\U00010000-\U0010ffff]")


class OtherVersion(BadInput):
    code = "other_version"


@dataclass(frozen=True)
class Order:
    """A message from a client. The client chooses each check's id, and the history keeps it."""

    type: str
    id: str
    fields: Message

    def request(self) -> Request:
        depth = self.fields.get("depth", "standard")
        if depth not in DEPTHS:
            raise BadInput(f"The depth must be one of {', '.join(DEPTHS)}.")
        return request_from(self.fields | {"answer": None}, {"depth": depth})


def read(data: str | bytes) -> Order:
    fields = files.parse_object(data if isinstance(data, str) else "")
    if fields.get("v") != VERSION:
        raise OtherVersion("The extension and Askance are different versions: update both, then reload the extension.")
    if fields.get("type") not in ("check", "answer", "cancel", "resume"):
        raise BadInput("The message's type must be check, answer, cancel or resume.")
    if not _ID.fullmatch(files.required(fields, "id")):
        raise BadInput("A check's id must be 12 hexadecimal digits.")
    return Order(fields["type"], fields["id"], fields)


def status(check: Check, text: str) -> Message:
    return _message("status", check.id, text=text)


def claims(check: Check) -> Message:
    """Every claim as it stands, in place of all that the client knew."""
    return _message("claims", check.id, text=check.request.text, claims=_encode(check.claims, check.request.text))


def finding(check: Check, claim: Claim) -> Message:
    kind = "question" if claim.verdict == "needs_context" else "finding"
    return _message(kind, check.id, claim=_encode([claim], check.request.text)[0])


def done(check: Check, notice: str | None) -> Message:
    return _message("done", check.id, notice=notice)


def error(check_id: str | None, cause: AskanceError) -> Message:
    return _message("error", check_id, code=cause.code, text=str(cause))


def _message(kind: str, check_id: str | None, **fields: Any) -> Message:
    return {"v": VERSION, "type": kind, "id": check_id, **fields}


def _encode(found: Sequence[Claim], text: str) -> list[Message]:
    doubled = [match.start() for match in _ASTRAL.finditer(text)]
    return [
        asdict(claim)
        | {"start": claim.start + bisect_left(doubled, claim.start), "end": claim.end + bisect_left(doubled, claim.end)}
        | {"mark": mark(claim), "headline": headline(claim)}
        for claim in found
    ]

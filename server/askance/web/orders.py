"""The messages that a client sends on the socket. The client chooses each check's id, and the history keeps it."""

from dataclasses import dataclass
from typing import Annotated, Any

from msgspec import Meta, Struct

from askance import validation
from askance.claims import DEPTHS, Depth, Request
from askance.errors import BadInput
from askance.history.check import ID
from askance.requests import request_from
from askance.text import files
from askance.validation import Detail, Flag, Text
from askance.web import protocol


class OtherVersion(BadInput):
    code = "other_version"


class CheckOrder(Struct):
    depth: Annotated[Depth | None, Meta(description=f"one of {', '.join(DEPTHS)}")] = None
    whole_page: Flag = False
    unmarked: Flag = False
    private: Flag = False

    def request(self, fields: dict[str, Any], usual_depth: Depth) -> Request:
        depth = self.depth or ("quick" if self.whole_page else usual_depth)
        options = {"depth": depth, "whole_page": self.whole_page, "unmarked": self.unmarked}
        return request_from(fields | {"answer": None}, options)


class AnswerOrder(Struct):
    key: Text
    answer: Text
    gap: Detail = None


class CancelOrder(Struct):
    key: Detail = None


class ResumeOrder(Struct):
    pass


class ContinueOrder(Struct):
    pass


class RecheckOrder(Struct):
    of: Text
    key: Detail = None
    text: Detail = None
    private: Flag = False


class DeepenOrder(Struct):
    key: Text


class RuleOrder(Struct):
    key: Text
    finding: Detail = None
    note: Detail = None


class RestoreOrder(Struct):
    url: Text


KINDS: dict[str, type[Struct]] = {
    "check": CheckOrder,
    "answer": AnswerOrder,
    "cancel": CancelOrder,
    "resume": ResumeOrder,
    "continue": ContinueOrder,
    "recheck": RecheckOrder,
    "deepen": DeepenOrder,
    "rule": RuleOrder,
    "restore": RestoreOrder,
}


class _Address(Struct):
    type: Annotated[str, Meta(pattern=rf"\A(?:{'|'.join(KINDS)})\Z", description=f"one of {', '.join(KINDS)}")]
    id: Annotated[str, Meta(pattern=rf"\A{ID}\Z", description="12 hexadecimal digits")]


@dataclass(frozen=True)
class Envelope:
    """A message whose id is known, so that an error in the rest of it can be sent to the right check."""

    type: str
    id: str
    fields: dict[str, Any]

    def order(self) -> Struct:
        return validation.convert(self.fields, KINDS[self.type])


def read(data: str | bytes) -> Envelope:
    fields = files.parse_object(data if isinstance(data, str) else "")
    if fields.get("v") != protocol.VERSION:
        raise OtherVersion("The extension and Askance are different versions: update both, then reload the extension.")
    address = validation.convert(fields, _Address)
    return Envelope(address.type, address.id, fields)

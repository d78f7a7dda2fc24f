"""The messages that a client sends on the socket. The client chooses each check's id, and the history keeps it."""

from dataclasses import dataclass, replace
from typing import Annotated, Any

from msgspec import Meta, Struct

from askance import validation
from askance.claims import DEPTHS, Depth, Offset, Request, SourceText, as_sources
from askance.errors import BadInput
from askance.history.check import ID
from askance.requests import request_from
from askance.text import files
from askance.validation import Detail, Flag, Text
from askance.web import protocol


class OtherVersion(BadInput):
    code = "other_version"


_Kind = Annotated[str, Meta(max_length=200)]


class CheckOrder(Struct):
    depth: Annotated[Depth | None, Meta(description=f"one of {', '.join(DEPTHS)}")] = None
    whole_page: Flag = False
    unmarked: Flag = False
    private: Flag = False
    citations: Flag = False
    on_screen: Offset = 0
    left_out: Annotated[tuple[_Kind, ...], Meta(max_length=30, description="a list of a few short strings")] = ()

    def request(self, fields: dict[str, Any], usual_depth: Depth) -> Request:
        depth = "quick" if self.citations else self.depth or ("quick" if self.whole_page else usual_depth)
        options: dict[str, Any] = {"depth": depth, "whole_page": self.whole_page, "unmarked": self.unmarked}
        options |= {"citations": self.citations, "left_out": self.left_out}
        sent = request_from(fields | {"answer": None}, options)
        place = sent.from_utf16
        return replace(
            sent,
            on_screen=place(self.on_screen),
            links=tuple(link if link.at is None else replace(link, at=place(link.at)) for link in sent.links),
            segments=tuple(replace(each, start=place(each.start), end=place(each.end)) for each in sent.segments),
        )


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
    confirm: Flag = False


class DeepenOrder(Struct):
    key: Text


class LookUpOrder(Struct):
    key: Text


class SupplyOrder(Struct):
    @staticmethod
    def sources(fields: dict[str, Any]) -> tuple[SourceText, ...]:
        if not (given := as_sources(fields.get("sources"))):
            raise BadInput('It needs "sources", with at least one text.')
        return given


class AddOrder(SupplyOrder):
    selection: Flag = False


class RuleOrder(Struct):
    key: Text
    finding: Detail = None
    note: Detail = None
    accept: Flag = False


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
    "look_up": LookUpOrder,
    "supply": SupplyOrder,
    "add": AddOrder,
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

"""An MCP server, through which an assistant can check its own answer against the passages that it used."""

import importlib.metadata
import threading
from collections.abc import Callable
from typing import Annotated, Any

import anyio
from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations
from pydantic import BaseModel, Field

from askance import error_log
from askance.claims import Depth, Request, SpanKind, Stance, Verdict
from askance.history.check import Check
from askance.requests import request_from
from askance.service import Service

_DESCRIPTION = """Check each claim in a text against the sources that you give, with models on the user's machine.

A claim is `supported` or `contradicted` only with a verbatim quote. `spans` are its words that a source contradicts or
does not bear out, with the source's own as `correction`. `unverified` is no sign that it is true or that it is false.
A claim that is `needs_context` has a `question`: call again with the same text, and your answer in `means`."""


class GivenSource(BaseModel):
    text: str
    title: str | None = None
    url: str | None = None
    date: str | None = None


class WrongWords(BaseModel):
    start: int
    end: int
    words: str
    kind: SpanKind
    correction: str | None


class QuotedPassage(BaseModel):
    quote: str
    stance: Stance
    title: str
    url: str | None
    date: str | None


class OpenQuestion(BaseModel):
    text: str
    words: str = Field(description="The key under which to give the answer in `means`.")
    candidates: list[str]


class CheckedClaim(BaseModel):
    text: str = Field(description="The claim, worded to stand alone.")
    start: int = Field(description="Offsets count code points in the text that was given.")
    end: int
    verdict: Verdict
    headline: str
    support: float | None = Field(description="The chance that the sources bear out all of it.")
    p_true: float | None
    basis: str | None = Field(description="Whether `p_true` is from the sources or only from a small model's memory.")
    spans: list[WrongWords]
    evidence: list[QuotedPassage]
    question: OpenQuestion | None
    notes: list[str]


class CheckedText(BaseModel):
    summary: str
    claims: list[CheckedClaim]


def create_server(ready: Callable[[Depth], Service]) -> MCPServer[Any]:
    """`ready` gives the service once it has the models for that depth. It must keep no history."""
    server, turn = (
        MCPServer[Any]("Askance", version=importlib.metadata.version("askance"), log_level="WARNING"),
        threading.Lock(),
    )

    def run(request: Request, cancel: threading.Event) -> Check:
        with turn:
            return ready(request.depth).finished(request, cancel).snapshot()

    @server.tool(description=_DESCRIPTION, annotations=ToolAnnotations(read_only_hint=True, open_world_hint=False))
    async def check(
        text: Annotated[str, Field(description="The text to check, such as your answer.")],
        sources: Annotated[list[str | GivenSource], Field(description="The passages that it rests on.")] = [],  # noqa: B006
        depth: Annotated[
            Depth, Field(description="Beyond `quick`, a small model is also questioned, which is slow.")
        ] = "quick",
        means: Annotated[dict[str, str], Field(description='Answers to questions, as {"he": "Ada Quill"}.')] = {},  # noqa: B006
        prompt: Annotated[str | None, Field(description="What you were asked, if the text answers it.")] = None,
    ) -> CheckedText:
        given = [each if isinstance(each, str) else each.model_dump() for each in sources]
        cancel = threading.Event()
        try:
            request = request_from({"text": text, "sources": given, "means": means, "prompt": prompt}, {"depth": depth})
            return _result(await anyio.to_thread.run_sync(run, request, cancel, abandon_on_cancel=True))
        except Exception as error:  # The SDK would log a fault with its message, which may hold the text.
            raise ToolError(str(error_log.explained(error))) from None
        finally:
            cancel.set()

    return server


def _result(check: Check) -> CheckedText:
    claims = []
    for claim in check.claims:
        card = check.card(claim)
        gap = next((gap for gap in claim.gaps if card.question and gap.id == card.question.gap), None)
        words = gap and (
            gap.question.category if gap.question.category in ("date", "other") or not gap.words else gap.words
        )
        asked = gap and {"text": gap.question.text, "words": words, "candidates": gap.question.candidates}
        fields = {**vars(claim), "headline": card.headline, "question": asked}
        claims.append(CheckedClaim.model_validate(fields, from_attributes=True))
    return CheckedText(summary=check.tally(), claims=claims)

"""Markdown, read as the page that it would be shown as."""

import re
from dataclasses import replace
from typing import Any

from markdown_it import MarkdownIt

from askance.documents import html
from askance.documents.document import Document, Origin
from askance.documents.html import body
from askance.documents.outline import Outline
from askance.text.markup import FRONT_MATTER

_DETAIL = re.compile(r"^(title|date|url):(.*\S)", re.M | re.I)
# People indent prose far more often than code, which they fence.
_BLOCKS = MarkdownIt("commonmark", {"breaks": True}).enable("table").disable(["inline", "text_join", "code"])
_MARKS = MarkdownIt("commonmark").enable("strikethrough")
# The time to read marks can grow with the square of a paragraph's length, so a very long one is read in pieces.
_PIECE = re.compile(r"(?s).{1,10000}(?:\Z|(?<=\S)(?= \S))|.{1,10000}")
_FOOTNOTE = re.compile(r"\[\^[\w-]{1,40}\]:?")


def parse(text: str, origin: Origin, called: str) -> Document:
    front = FRONT_MATTER.match(text)
    given = {key.lower(): _unquoted(value) for key, value in _DETAIL.findall(front[1] if front else "")}
    skipped = front[0].count("\n") if front else 0
    outline, links = Outline(called), dict[str, Any]()
    tokens = _BLOCKS.parse("\n" * skipped + _FOOTNOTE.sub("", text[front.end() if front else 0 :]), links)
    for token in tokens:
        if token.type == "fence":
            outline.leave_out("code")
            token.content = ""
        elif token.type == "inline":
            pieces = (_MARKS.parseInline(piece, links)[0] for piece in _PIECE.findall(token.content))
            token.children = [child for piece in pieces for child in piece.children or ()]
        elif token.type == "table_open":
            token.attrSet(body.SEEMS_HEADED, "")
        if token.map and token.nesting > 0:
            token.attrSet(body.LINE, str(token.map[0] + 1))
    root = html.tree(f"<body>{_BLOCKS.renderer.render(tokens, _BLOCKS.options, links)}", called)
    body.read(root, outline)
    return outline.document(replace(origin, title=given.get("title"), url=given.get("url"), date=given.get("date")))


def _unquoted(value: str) -> str:
    return re.sub(r"^[\"']|[\"']$", "", value.strip())

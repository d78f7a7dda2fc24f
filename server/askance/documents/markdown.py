"""Markdown, as it would be shown: without its marks, its code and what was struck out."""

import re
from dataclasses import replace
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.token import Token

from askance.documents.document import Document, Origin
from askance.documents.outline import Outline

_FRONT_MATTER = re.compile(r"\s*---[ \t]*\n((?:[\w-]+:.*\n)(?:.*\n){0,100}?)(?:---|\.\.\.)[ \t]*\n")
_DETAIL = re.compile(r"^(title|date|url):(.*\S)", re.M | re.I)
_BLOCKS = MarkdownIt("commonmark").enable("table").disable(["inline", "text_join"])
_MARKS = MarkdownIt("commonmark").enable("strikethrough")
# The time to read marks can grow with the square of a paragraph's length, so a very long one is read in pieces.
_PIECE = re.compile(r"(?s).{1,10000}(?:\Z|(?<=\S)(?= \S))|.{1,10000}")
_UNSEEN = re.compile(r"(?s)<!--.*?(?:-->|\Z)|<(script|style)\b.*?(?:</\1>|\Z)|<[^<>]*>")


def parse(text: str, origin: Origin) -> Document:
    front = _FRONT_MATTER.match(text)
    given = {key.lower(): _unquoted(value) for key, value in _DETAIL.findall(front[1] if front else "")}
    outline, opened = Outline(), ""
    rows: list[list[str]] = []
    links: dict[str, Any] = {}
    for token in _BLOCKS.parse(text[front.end() if front else 0 :], links):
        if token.type == "tr_open":
            rows.append([])
        elif token.type == "table_close":
            outline.table(rows, headed=True)
            rows = []
        elif token.type == "html_block":
            outline.paragraph(_UNSEEN.sub("", token.content))
        elif token.type != "inline":
            opened = token.tag
        elif rows:
            rows[-1].append(_shown(token, links))
        elif re.fullmatch(r"h\d", opened):
            outline.heading(_shown(token, links), int(opened[1]))
        else:
            outline.paragraph(_shown(token, links))
    title = given.get("title", outline.title)
    return Document(replace(origin, title=title, url=given.get("url"), date=given.get("date")), outline.blocks())


def _unquoted(value: str) -> str:
    return re.sub(r"^[\"']|[\"']$", "", value.strip())


def _shown(inline: Token, links: dict[str, Any]) -> str:
    parts, struck = [], 0
    pieces = (_MARKS.parseInline(piece, links)[0] for piece in _PIECE.findall(inline.content))
    for token in (token for piece in pieces for token in piece.children or ()):
        struck += token.nesting if token.tag == "s" else 0
        if not struck and token.type in ("text", "code_inline"):
            parts.append(token.content)
        elif token.type.endswith("break") or token.content.startswith("<br"):
            parts.append("\n")
    return re.sub(r"\[\^[\w-]+\]:?", "", "".join(parts))

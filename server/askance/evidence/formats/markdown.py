"""Markdown, as it would be shown: without its marks, its code and what was struck out."""

import re
from dataclasses import replace

from markdown_it import MarkdownIt
from markdown_it.token import Token

from askance.evidence.formats.outline import Outline
from askance.evidence.passages import Document, Origin

_FRONT_MATTER = re.compile(r"---[ \t]*\n((?:[\w-]+:.*\n)(?:.*\n){0,100}?)(?:---|\.\.\.)[ \t]*\n")
_PARSER = MarkdownIt("commonmark").enable(["table", "strikethrough"])


def parse(text: str, origin: Origin) -> Document:
    front = _FRONT_MATTER.match(text)
    given = dict(re.findall(r"^(title|date|url):[ \t]*[\"']?(.+?)[\"']?[ \t]*$", front[1], re.M)) if front else {}
    outline, opened = Outline(), ""
    rows: list[list[str]] = []
    for token in _PARSER.parse(text[front.end() if front else 0 :]):
        if token.type == "tr_open":
            rows.append([])
        elif token.type == "table_close":
            outline.table(rows, headed=True)
            rows = []
        elif token.type == "html_block":
            outline.paragraph(re.sub(r"(?s)<!--.*?-->|<(script|style)\b.*?</\1>|<[^<>]*>", "", token.content))
        elif token.type != "inline":
            opened = token.tag
        elif rows:
            rows[-1].append(_shown(token))
        elif re.fullmatch(r"h\d", opened):
            outline.heading(_shown(token), int(opened[1]))
        else:
            outline.paragraph(_shown(token))
    title = given.get("title", outline.title)
    return Document(replace(origin, title=title, url=given.get("url"), date=given.get("date")), outline.blocks())


def _shown(inline: Token) -> str:
    parts, struck = [], 0
    for token in inline.children or ():
        struck += token.nesting if token.tag == "s" else 0
        if not struck and token.type in ("text", "code_inline"):
            parts.append(token.content)
        elif token.type.endswith("break") or token.content.startswith("<br"):
            parts.append("\n")
    return re.sub(r"\[\^[\w-]+\]:?", "", "".join(parts))

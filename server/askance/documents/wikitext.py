"""A wiki's own markup, as far as it can be read without the wiki.

Only the wiki knows what a template shows. Each leaves a `HOLE`, so that no sentence passes for whole without it.
"""

import re
from html import escape

import mwparserfromhell
from mwparserfromhell import nodes
from mwparserfromhell.wikicode import Wikicode

from askance.documents import html
from askance.documents.document import Document, Origin

HOLE = "\ufffc"

_UNSHOWN = re.compile(r"<!--.*?(?:-->|\Z)|<ref\b[^<>]*/>|<ref\b[^<>]*>.*?(?:</ref>|\Z)|__[A-Z]+__", re.S | re.I)
# A template that clings to a punctuation mark is a footnote, and one on a line of its own is a box.
_NO_WORDS = re.compile(rf"(?<=[.,;:!?”]){HOLE}+|(?<=\.&quot;){HOLE}+|^[ {HOLE}]+$", re.M)
_LIST_MARKS = "*#:;"
_ELSEWHERE = ("file", "image", "category")
_KEPT = frozenset(
    "table caption tr th td b i u s del strike sup sub small span div p br ul ol li blockquote abbr".split()
)
_ATTRIBUTES = ("class", "colspan", "rowspan", "style")


def without_notes(wikitext: str) -> str:
    return _UNSHOWN.sub("", wikitext)


def parse(wikitext: str, origin: Origin) -> Document:
    lines = _NO_WORDS.sub("", _markup(mwparserfromhell.parse(without_notes(wikitext)))).split("\n")
    body = "\n".join(_line(line) for line in lines)
    return html.parse(f'<div class="mw-parser-output"><p>{body}</div>', origin)


def _line(line: str) -> str:
    depth = len(line) - len(line.lstrip(_LIST_MARKS))
    if depth:
        return f"{'<ul><li>' * depth}{line[depth:]}{'</li></ul>' * depth}<p>"
    return line if line.strip() else "<p>"


def _markup(code: Wikicode | None) -> str:
    return "".join(map(_node, code.nodes if code else ()))


def _node(node: nodes.Node) -> str:
    match node:
        case nodes.Text():
            return escape(node.value)
        case nodes.HTMLEntity():
            return escape(node.normalize())
        case nodes.Heading():
            return f"<h{node.level}>{_markup(node.title)}</h{node.level}>\n"
        case nodes.Wikilink():
            is_shown = str(node.title).partition(":")[0].strip().lower() not in _ELSEWHERE
            return _markup(node.text or node.title) * is_shown
        case nodes.ExternalLink():
            return _markup(node.title if node.brackets else node.url)
        case nodes.Tag():
            return _tag(node)
    return HOLE


def _tag(node: nodes.Tag) -> str:
    name = str(node.tag).strip().lower()
    if node.wiki_markup and node.wiki_markup in _LIST_MARKS:
        return str(node.wiki_markup)
    if name not in _KEPT:
        return _markup(node.contents) if name == "nowiki" else HOLE
    given = "".join(f' {each}="{escape(str(node.get(each).value))}"' for each in _ATTRIBUTES if node.has(each))
    inner = _markup(node.contents)
    if name == "table":
        # A wiki's table may leave out the mark that opens its first row.
        inner = " ".join(inner.split("\n"))
        inner = re.sub(r"^(\s*(?:<caption>.*?</caption>)?\s*)(?=<t[hd])", r"\1<tr>", inner)
    if name == "td" and node.wiki_markup == "|" and inner.startswith("+"):
        return f"<caption>{inner[1:]}</caption>"
    return "<br>" if name == "br" else f"<{name}{given}>{inner}</{name}>"

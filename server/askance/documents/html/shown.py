"""Taking out of a page what a reader would not see, or would not take as its word."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice
from typing import Any

import cssselect
import lxml.etree
import tinycss2

from askance.documents.outline import PICTURES, STRUCK, Outline

Element = Any

FURNITURE = "menus, comments and other text around the article"
_HIDDEN_TEXT = "hidden text"
# Not the head as a whole: without a <body> tag, the parser leaves an <article> there.
_TAGS = {
    **dict.fromkeys("title script style noscript template rt noframes svg".split(), ""),
    **dict.fromkeys("iframe button select textarea nav aside footer".split(), FURNITURE),
    **dict.fromkeys(("del", "s", "strike"), STRUCK),
    "math": "formulas",
    "img": PICTURES,
}
_CLASSES = {
    **dict.fromkeys("comment comments commentlist comment-list".split(), FURNITURE),
    **dict.fromkeys(("sr-only", "visually-hidden"), _HIDDEN_TEXT),
    # The usual names, for a page that was saved without its style sheets.
    **dict.fromkeys("line-through text-decoration-line-through strike strikethrough strikeout".split(), STRUCK),
    # MediaWiki's.
    **dict.fromkeys("reference mw-ref mw-editsection mw-jump-link shortdescription".split(), ""),
    **dict.fromkeys(("references", "reflist"), "lists of references"),
    **dict.fromkeys("navbox vertical-navbox sidebar hatnote ambox noprint toc catlinks printfooter".split(), FURNITURE),
}
_HIDDEN = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
_THROUGH = re.compile(r"text-decoration(?:-line)?\s*:[^;]{0,80}line-through", re.IGNORECASE)
_RAISED = re.compile(r"(?:vertical-align|text-position)\s*:\s*(?:super|[1-9]\d%)", re.IGNORECASE)
_NOTE = re.compile(r"(?:foot|end|rear|side)note")
_MAX_SELECTORS = 200
# An emptied cell must stay, or those after it would move to other columns.
_PLACED = ("td", "th", "tr")


def prune(root: Element, outline: Outline, sheets: Iterable[str] = ()) -> None:
    """`sheets` are the style sheets that the page links to."""
    styles = [*sheets, *root.xpath("//style/text()")]
    struck, raised = (
        {each for selector in islice(_selectors(styles, look), _MAX_SELECTORS) for each in _selected(root, selector)}
        for look in (_THROUGH, _RAISED)
    )
    waiting = list(root)
    while waiting:
        element = waiting.pop()
        cause = STRUCK if element in struck else _cause(element)
        if cause is None:
            if element.tag == "span" and (element in raised or _RAISED.search(element.get("style", ""))):
                element.tag = "sup"
            waiting += element
            continue
        if cause and (element.tag == "img" or element.text_content().strip()):
            outline.leave_out(cause)
        spans = {name: value for name, value in element.items() if name.endswith("span")}
        element.clear(keep_tail=True)
        if element.tag in _PLACED and cause == STRUCK:
            element.attrib.update(spans)
        elif isinstance(element.tag, str):
            element.tag = "span"


def is_note(element: Element) -> bool:
    return any(_NOTE.search(element.get(name, "")) for name in ("class", "role", "epub:type"))


def _cause(element: Element) -> str | None:
    """Return None for what is read, and no words for what is no text at all."""
    if not isinstance(element.tag, str):
        return None
    if element.tag in _TAGS and not (element.tag in ("aside", "footer") and is_note(element)):
        return _TAGS[element.tag]
    if not element.attrib:
        return None
    names, style = [*element.get("class", "").lower().split(), element.get("id", "").lower()], element.get("style", "")
    if element.tag != "body" and (name := next((name for name in names if name in _CLASSES), None)):
        return _CLASSES[name]
    if element.get("hidden") is not None or _HIDDEN.search(style):
        return _HIDDEN_TEXT
    if element.get("role") in ("navigation", "complementary", "dialog"):
        return FURNITURE
    return STRUCK if _THROUGH.search(style) or element.get("role") == "deletion" else None


def _selectors(sheets: Iterable[str], look: re.Pattern[str]) -> Iterator[str]:
    rules = [rule for sheet in sheets if look.search(sheet) for rule in tinycss2.parse_stylesheet(sheet, True, True)]
    for rule in rules:
        if rule.type == "at-rule" and rule.content and "print" not in tinycss2.serialize(rule.prelude):
            rules += tinycss2.parse_rule_list(rule.content, True, True)
        elif rule.type == "qualified-rule":
            with suppress(RecursionError):
                if look.search(tinycss2.serialize(rule.content)):
                    yield tinycss2.serialize(rule.prelude)


def _selected(root: Element, selector: str) -> list[Element]:
    """A browser skips a selector that it cannot read, too."""
    try:
        return list(root.getroottree().xpath(cssselect.HTMLTranslator().css_to_xpath(selector)))
    except (cssselect.SelectorError, lxml.etree.XPathError, RecursionError, ValueError):
        return []

"""A web page's article, as a browser would show it, with its tables and infoboxes."""

import re
import warnings
from dataclasses import replace

import lxml.etree
import lxml.html

from askance.documents.document import Document, Origin
from askance.documents.html import body, citations, metadata
from askance.documents.html.shown import FURNITURE, Element
from askance.documents.outline import Outline
from askance.errors import BadInput

# A page with less text than this has no clutter worth the risk of losing a sentence.
_SHORT = 1000
# A page with more markup than this is a book or a table, and the search for its article would take gigabytes.
_LONG = 3_000_000


def tree(text: str, called: str) -> Element:
    parser = lxml.html.HTMLParser(encoding="utf-8", huge_tree=True)
    try:
        root = lxml.html.document_fromstring(text.encode(), parser)
    except lxml.etree.ParserError:
        return lxml.html.Element("html")
    # The parser gives up there, and would leave out the rest in silence.
    if any("Excessive depth" in entry.message for entry in parser.error_log):
        raise BadInput(f"{called} is nested deeper than the limit of 2,048 levels.")
    return root


def parse(text: str, origin: Origin, called: str = "The page", *, cited: bool = False) -> Document:
    """What `origin` already says of the title, address and date stands."""
    root, outline = tree(text, called), Outline(called)
    wiki = _wiki_article(root)
    date = origin.date or metadata.date(root, is_wiki=wiki is not None)
    url, named = origin.url or metadata.address(root, text), metadata.title(root)
    heading = " ".join(root.xpath("string(//*[@id='firstHeading'])").split()) if wiki is not None else ""
    marked = "".join(element.text_content() for element in root.xpath("//article | //main")[:100])
    outline.mentions += citations.mentions(root if wiki is None else wiki, url or "") if cited else ()
    body.read(root if wiki is None else wiki, outline)
    document = outline.document(replace(origin, title=origin.title or heading or None, url=url, date=date))
    document = replace(document, origin=replace(document.origin, title=document.origin.title or named))
    prose = sum(len(block.text) for block in document.blocks if not block.reading)
    # A draft's own file is all draft, and only a fetched page has an article to find.
    if wiki is not None or (cited and origin.path) or prose <= _SHORT or len(text) > _LONG:
        return document
    kept = _letters(marked + _article(text))
    blocks = [
        each for each in document.blocks if each.reading or each.kind == "note" or _letters(each.text)[:40] in kept
    ]
    if len(blocks) == len(document.blocks) or not any(block.is_asserted for block in blocks):
        return document
    return replace(document, blocks=blocks, left_out=tuple(dict.fromkeys([*document.left_out, FURNITURE])))


def _wiki_article(root: Element) -> Element | None:
    """MediaWiki also wraps the padlock or star above an article in the class of the article itself."""
    found = root.xpath("//*[@id='mw-content-text']") or root.xpath(
        "//*[contains(@class, 'mw-parser-output')][not(ancestor::*[contains(@class, 'mw-parser-output')])]"
    )
    return max(found, key=lambda element: len(element.text_content()), default=None)


def _article(text: str) -> str:
    # Its downloader, which is never used, complains of a missing proxy library.
    with warnings.catch_warnings(action="ignore"):
        import trafilatura

    return trafilatura.extract(text, favor_recall=True, include_comments=False) or ""


def _letters(text: str) -> str:
    return "".join(re.findall(r"[a-zA-Z]+", text))

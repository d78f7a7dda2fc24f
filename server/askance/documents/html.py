"""A web page's article, as a browser would show it, with its tables and infoboxes."""

import codecs
import re
import warnings
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import lxml.etree
import lxml.html

from askance.documents.document import Document, Origin
from askance.documents.outline import Outline
from askance.errors import BadInput
from askance.text import files
from askance.text.sentences import raised

Element = Any

_BLOCKS = frozenset(
    "address article blockquote body caption center dd details div dl dt fieldset figcaption figure header hr li main "
    "ol p pre section summary tbody td tfoot th thead tr ul".split()
)
# Not the head as a whole: without a <body> tag, the parser leaves an <article> there.
_UNREAD = frozenset(
    "title script style noscript template svg math iframe button select textarea nav aside footer del s strike "
    "rt noframes".split()
)
_FURNITURE = frozenset(
    "comment comments commentlist comment-list sr-only visually-hidden "
    # MediaWiki's.
    "reference references reflist mw-ref mw-editsection navbox vertical-navbox sidebar hatnote ambox noprint toc "
    "catlinks printfooter mw-jump-link shortdescription".split()
)
_HIDDEN = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
_CHARSET = re.compile(rb"<meta[^>]{0,200}charset\s*=\s*[\"']?([\w-]+)", re.IGNORECASE)
_WIKI = "//*[contains(@class, 'mw-parser-output') or @id='mw-content-text']"
# A page with less text than this has no clutter worth the risk of losing a sentence.
_SHORT = 1000


def decode(data: bytes, called: str, charset: str | None) -> str:
    """Pages are often saved as UTF-8 whatever they declare, so a declared encoding counts only where that fails."""
    declared = _CHARSET.search(data[:4096])
    name = charset or (declared[1].decode() if declared else None)
    try:
        data.decode("utf-8")
    except UnicodeDecodeError:
        try:
            codec = codecs.lookup(name or "").name
            if files.marked_encoding(data) == "utf-8" and not codec.startswith("utf"):
                return data.decode("cp1252" if codec in ("iso8859-1", "ascii") else codec, "replace")
        except (LookupError, UnicodeError):
            pass
    return files.as_text(data, called)


def parse(text: str, origin: Origin, called: str = "The page") -> Document:
    """What `origin` already says of the title, address and date stands."""
    parser = lxml.html.HTMLParser(encoding="utf-8", huge_tree=True)
    try:
        root = lxml.html.document_fromstring(text.encode(), parser)
    except lxml.etree.ParserError:
        return Document(origin, [])
    # The parser gives up there, and would leave out the rest in silence.
    if any("Excessive depth" in entry.message for entry in parser.error_log):
        raise BadInput(f"{called} is nested deeper than the limit of 2,048 levels.")
    wiki = root.xpath(_WIKI)
    outline = _outline(wiki[0] if wiki else root)
    blocks = outline.blocks()
    if not wiki and sum(len(block.text) for block in blocks) > _SHORT:
        kept = _article(root, text)
        blocks = [block for block in blocks if block.reading or _letters(block.text)[:40] in kept] or blocks
    heading = root.xpath("string(//*[@id='firstHeading'])") if wiki else outline.title
    title = " ".join((heading or _meta(root, "og:title") or root.findtext(".//title") or "").split())
    saved = re.search(r"<!-- saved from url=\(\d+\)(\S+) -->", text[:2000])
    url = root.xpath("string(//link[@rel='canonical']/@href)") or _meta(root, "og:url") or (saved and saved[1]) or ""
    date = _meta(root, "article:published_time") or _meta(root, "datePublished") or _meta(root, "date")
    found = replace(
        origin,
        title=origin.title or title or None,
        url=origin.url or (str(url) if re.match(r"https?://", url) else None),
        date=origin.date or re.sub(r"^(\d{4}-\d\d-\d\d)T.*", r"\1", date) or None,
    )
    return Document(found, blocks)


def _article(root: Element, text: str) -> str:
    """Return the letters of what the page marks as its article, and of what trafilatura takes for it."""
    # Its downloader, which is never used, complains of a missing proxy library.
    with warnings.catch_warnings(action="ignore"):
        import trafilatura

    marked = "".join(element.text_content() for element in root.xpath("//article | //main"))
    return _letters(marked + (trafilatura.extract(text, favor_recall=True, include_comments=False) or ""))


def _letters(text: str) -> str:
    return "".join(re.findall(r"[a-zA-Z]+", text))


def _meta(root: Element, name: str) -> str:
    return str(root.xpath("string(//meta[@property=$n or @name=$n or @itemprop=$n]/@content)", n=name)).strip()


def _outline(root: Element) -> Outline:
    outline, run = Outline(), ""
    for part in (*_parts(root), "\n\n"):
        if isinstance(part, str) and part != "\n\n":
            run += part
            continue
        outline.paragraph(_tidy(run))
        run = ""
        if not isinstance(part, str) and part.tag == "table":
            _table(part, outline)
        elif not isinstance(part, str):
            outline.heading(_text(part), int(part.tag[1]))
    return outline


def _parts(root: Element, *, flat: bool = False) -> Iterator[str | Element]:
    """Text and breaks in order. Unless `flat`, a heading or a table of data comes whole, as its element."""
    waiting: list[str | Element] = [root]
    while waiting:
        element = waiting.pop()
        if isinstance(element, str):
            yield element
        elif not isinstance(element.tag, str) or (element is not root and _is_unread(element)):
            continue
        elif not flat and (re.fullmatch(r"h[1-6]", element.tag) or _holds_data(element)):
            yield element
        elif element.tag == "sup" and element.text_content().isdigit():
            yield raised(element.text_content())
        else:
            edge = "\n" if element.tag == "br" else "\n\n" if element.tag in _BLOCKS else ""
            waiting.append(edge if element.tag != "br" else "")
            for child in reversed(element):
                waiting += [_flowed(child.tail), child]
            waiting += [element.text or "" if element.tag == "pre" else _flowed(element.text), edge]


def _is_unread(element: Element) -> bool:
    names = {*element.get("class", "").lower().split(), element.get("id", "").lower()}
    return (
        element.tag in _UNREAD
        or (element.tag != "body" and bool(names & _FURNITURE))
        or element.get("hidden") is not None
        or element.get("role") in ("navigation", "complementary", "dialog")
        or bool(_HIDDEN.search(element.get("style", "")))
    )


def _holds_data(element: Element) -> bool:
    """Older pages lay themselves out in tables."""
    layout = ".//table | .//h1 | .//h2 | .//td[count(p) > 1]"
    return element.tag == "table" and ("infobox" in element.get("class", "") or not element.xpath(layout))


def _table(table: Element, outline: Outline) -> None:
    rows = [row for row in table.xpath("./tr | ./*/tr") if not _is_unread(row)]
    cells = [[cell for cell in row.xpath("./td | ./th") if not _is_unread(cell)] for row in rows]
    if "infobox" in table.get("class", ""):
        group = ""
        for row in cells:
            if len(row) == 2 and row[0].tag == "th":
                # A label such as "• Total" means nothing without the one above it.
                label, value = _text(row[0]), _text(row[1])
                inner = label.startswith("•")
                outline.table([[label.lstrip("• \xa0"), value]], headed=False, caption=group if inner else "")
                group = group if inner else label
            elif len(row) == 1 and row[0].tag == "th":
                group = " ".join(_text(row[0]).split())
        return
    headed = bool(cells) and len(cells[0]) > 1 and all(cell.tag == "th" for cell in cells[0])
    caption = " ".join(" ".join(map(_text, table.xpath("./caption"))).split())
    outline.table([[_text(cell) for cell in row] for row in cells], headed=headed, caption=caption)


def _text(element: Element) -> str:
    return re.sub(r"\n+", "\n", _tidy("".join(_parts(element, flat=True))))


def _flowed(text: str | None) -> str:
    return re.sub(r"[ \t\r\n\f]+", " ", text or "")


def _tidy(text: str) -> str:
    return re.sub(r" ?\n ?", "\n", re.sub(" {2,}", " ", text.replace("\u200b", ""))).strip()

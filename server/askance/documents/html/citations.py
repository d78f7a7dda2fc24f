"""A page's links and footnotes, for a draft that is held to them."""

from collections.abc import Callable, Iterator
from urllib.parse import unquote, urljoin

from askance.documents.document import LinkedWords
from askance.documents.html.shown import Element

_HOLDERS = ("p", "li", "td", "th", "dd", "div", "blockquote", "figcaption", "body")
_LEAD, _NOTE = 60, 300


def by_id(root: Element) -> dict[str, Element]:
    return {element.get("id"): element for element in root.xpath("//*[@id]")}


def mentions(
    root: Element, base: str, beside: Callable[[str], dict[str, Element] | None] = lambda _: None
) -> Iterator[LinkedWords]:
    """`beside` takes the path of another part of the same work, such as a book's endnotes, and gives its elements."""
    own = by_id(root)
    for holder in dict.fromkeys(next(each.iterancestors(*_HOLDERS), root) for each in root.xpath(".//a[@href]")):
        lead = ""
        for part in _parts(holder):
            if isinstance(part, str):
                lead = (lead + part)[-_LEAD:]
                continue
            address, words = part.get("href"), part.text_content()
            path, _, name = map(unquote, address.partition("#"))
            if (inner := beside(path) if path else own) is None:
                yield LinkedWords(lead, words, _absolute(base, address))
                lead = (lead + words)[-_LEAD:]
            elif (target := inner.get(name)) is not None and len(words) < 12:
                note = next(iter(target.xpath("ancestor-or-self::*[self::li or self::p or self::aside][1]")), target)
                paths = ((each, unquote(each.partition("#")[0])) for each in note.xpath(".//a/@href"))
                outer = (each for each, to in paths if to and not to.startswith("/wiki/") and beside(to) is None)
                url = next((_absolute(base, each) for each in outer), "")
                yield LinkedWords(lead, "", url, " ".join(note.text_content().split())[:_NOTE])
                # A reader may or may not keep a footnote's mark, so no later lead includes it.
                lead = lead if not (part.tail or part.getparent().tail or "").strip() else ""


def _parts(holder: Element) -> Iterator[str | Element]:
    """Yield its text and its links, without those of the blocks inside it."""
    waiting: list[str | Element] = [holder]
    while waiting:
        part = waiting.pop()
        if isinstance(part, str) or (part.tag == "a" and part.get("href")):
            yield part
        elif part is holder or (isinstance(part.tag, str) and part.tag not in (*_HOLDERS, "script", "style")):
            waiting += [each for child in reversed(part) for each in (child.tail or "", child)] + [part.text or ""]


def _absolute(base: str, address: str) -> str:
    try:
        return urljoin(base, address.strip())
    except ValueError:
        return ""

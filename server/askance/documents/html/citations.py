"""A page's links and footnotes, for a draft that is held to them."""

from collections.abc import Iterator
from urllib.parse import unquote, urljoin

from askance.documents.document import LinkedWords
from askance.documents.html.shown import Element

_HOLDERS = ("p", "li", "td", "th", "dd", "div", "blockquote", "figcaption", "body")
_LEAD, _NOTE = 60, 300


def mentions(root: Element, base: str) -> Iterator[LinkedWords]:
    by_id = {element.get("id"): element for element in root.xpath("//*[@id]")}
    for holder in dict.fromkeys(next(each.iterancestors(*_HOLDERS), root) for each in root.xpath(".//a[@href]")):
        lead = ""
        for part in _parts(holder):
            if isinstance(part, str):
                lead = (lead + part)[-_LEAD:]
                continue
            address, words = part.get("href"), part.text_content()
            if not address.startswith("#"):
                yield LinkedWords(lead, words, _absolute(base, address))
                lead = (lead + words)[-_LEAD:]
            elif (target := by_id.get(unquote(address[1:]))) is not None and len(words) < 12:
                note = next(iter(target.xpath("ancestor-or-self::*[self::li or self::p or self::aside][1]")), target)
                outer = (each for each in note.xpath(".//a/@href") if not each.startswith(("#", "/wiki/")))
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

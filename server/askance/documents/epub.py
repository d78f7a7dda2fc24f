"""An EPUB's chapters, in their reading order."""

import functools
from dataclasses import replace
from urllib.parse import unquote

from askance.documents import dating, html
from askance.documents.archive import Archive, attribute, beside
from askance.documents.document import Document, Origin
from askance.documents.html import body, citations
from askance.documents.html.shown import Element
from askance.documents.outline import Outline
from askance.errors import BadInput
from askance.text import files


def parse(archive: Archive, origin: Origin, *, cited: bool = False) -> Document:
    archive.check_size()
    name = attribute(archive.xml("META-INF/container.xml").find(".//{*}rootfile"), "full-path") or ""
    package, outline = archive.xml(name), Outline(archive.called)
    parts = {item.get("id"): item for item in package.iterfind("{*}manifest/{*}item")}
    spine = [
        parts[each] for each in dict.fromkeys(item.get("idref") for item in package.iterfind("{*}spine/{*}itemref"))
    ]
    chapters = [beside(name, unquote(item.get("href", ""))) for item in spine if "html" in item.get("media-type", "")]
    # Fonts may be scrambled in a book that is not locked.
    locked = {
        unquote(each.get("URI", "")) for each in archive.xml("META-INF/encryption.xml").iter("{*}CipherReference")
    }
    if locked & {*chapters}:
        raise BadInput(f"{archive.called} is locked by its publisher (DRM), so Askance cannot read it.")

    @functools.cache
    def elements(chapter: str) -> dict[str, Element]:
        return citations.by_id(html.tree(_text(archive, chapter), archive.called))

    def linked_from(chapter: str, path: str) -> dict[str, Element] | None:
        return elements(other) if (other := beside(chapter, path)) in chapters else None

    for chapter in dict.fromkeys(chapters):
        root = html.tree(_text(archive, chapter), archive.called)
        outline.mentions += citations.mentions(root, "", functools.partial(linked_from, chapter)) if cited else ()
        linked = (beside(chapter, unquote(href)) for href in root.xpath("//link[@rel='stylesheet']/@href"))
        body.read(root, outline, [_text(archive, sheet) for sheet in dict.fromkeys(linked) if sheet in archive.names])
    title = " ".join((package.findtext("{*}metadata//{*}title") or "").split()).removeprefix("Unknown Title")
    date = (package.findtext("{*}metadata//{*}date") or "").strip()
    date = dating.of_stamp(date) or (date if len(date) in (4, 7) else "")
    return outline.document(replace(origin, title=origin.title or title or None, date=origin.date or date or None))


def _text(archive: Archive, name: str) -> str:
    return files.as_text(archive.read(name), f"A part of {archive.called}")

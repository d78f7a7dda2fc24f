"""An OpenDocument text, with tracked changes taken as accepted."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

from askance.documents.archive import Archive, Element, attribute, local, outermost
from askance.documents.document import Document, LinkedWords, Origin, Place, Table
from askance.documents.outline import PICTURES, STRUCK, Outline
from askance.documents.tables import grid
from askance.errors import BadInput
from askance.text.sentences import raised

_SIGNS = {"s": " ", "tab": "\t", "line-break": "\n"}
_UNREAD = {
    "tracked-changes": STRUCK,
    "annotation": "comments",
    "image": PICTURES,
    "object": "charts and diagrams",
    "table-of-content": "the table of contents",
}
_MAX_STYLES, _LEAD = 20, 40


class _Run(NamedTuple):
    text: str
    # A sign with no letters does not keep its paragraph from being bold.
    is_bold: bool = True
    url: str = ""


def parse(archive: Archive, origin: Origin) -> Document:
    if archive.xml("META-INF/manifest.xml").find(".//{*}encryption-data") is not None:
        raise BadInput(f"{archive.called} is encrypted; save a copy without its password.")
    archive.check_size()
    meta = archive.xml("meta.xml")
    stamp = meta.findtext(".//{*}date") or meta.findtext(".//{*}creation-date")
    document = _TextReader(archive).read().document(origin, stamped=stamp)
    title = document.origin.title or (meta.findtext(".//{*}title") or "").strip() or None
    return replace(document, origin=replace(document.origin, title=title))


class _TextReader:
    def __init__(self, archive: Archive) -> None:
        self._content, self._common = archive.xml("content.xml"), archive.xml("styles.xml")
        self._styles = {
            attribute(each, "name"): each for part in (self._common, self._content) for each in part.iter("{*}style")
        }
        self._boxes = {
            attribute(box, "id"): attribute(box, "current-state") for box in self._content.iter("{*}checkbox")
        }
        self._outline, self._count = Outline(archive.called), 0
        # The notes and text boxes of the paragraph or table at hand, which follow it.
        self._attached: list[tuple[Element, str | None]] = []

    def read(self) -> Outline:
        for body in self._content.iterfind("{*}body"):
            self._blocks(body, None, 0)
        if any("".join(part.itertext()).strip() for part in self._common.iter("{*}header", "{*}footer")):
            self._outline.leave_out("page headers and footers")
        return self._outline

    def _blocks(self, parent: Element, note: str | None, depth: int) -> None:
        for element in parent:
            name = local(element)
            if name in ("p", "h"):
                self._paragraph(element, note, depth)
            elif name == "table" and any(len(row) > 1 for row in _rows(element)):
                self._outline.table(self._table(element))
            elif not self._is_unread(element):
                self._blocks(element, note, depth + (name == "list"))
            attached, self._attached = self._attached, []
            for each, label in attached:
                self._blocks(each, label, 0)

    def _paragraph(self, element: Element, note: str | None, depth: int) -> None:
        text, is_bold = self._text(element)
        place = Place(line=self._count, label=note)
        names = " ".join(attribute(style, "name") or "" for style in self._lineage(element))
        if note:
            self._outline.paragraph(text, place, kind="note")
        elif local(element) == "h":
            self._outline.heading(text, min(grid.span(attribute(element, "outline-level")), 9), place)
        elif styled := re.search(r"\bTitle\b|Heading_20_(\d)", names):
            self._outline.heading(text, int(styled[1] or 0), place)
        else:
            self._outline.paragraph(text, place, depth=depth, is_bold=is_bold)

    def _text(self, paragraph: Element) -> tuple[str, bool]:
        """Return what is shown of it, and whether all of that is bold."""
        self._count += 1
        parts, shown = list(self._parts(paragraph, {})), ""
        for url, run in groupby(parts, lambda part: part.url):
            words = "".join(part.text for part in run)
            self._outline.mentions += [LinkedWords(shown[-_LEAD:], words, url)] if url else []
            shown += words
        return re.sub(" {2,}", " ", shown), all(part.is_bold for part in parts if part.text.strip())

    def _parts(self, element: Element, around: dict[str, str]) -> Iterator[_Run]:
        properties = around | ({"href": attribute(element, "href") or ""} if local(element) == "a" else {})
        for style in self._lineage(element)[::-1]:
            for each in style.iterfind("{*}text-properties"):
                properties |= {name.rpartition("}")[2]: value for name, value in each.items()}
        yield self._shown(element.text, properties)
        for child in element:
            name = local(child)
            if name == "note":
                mark = child.findtext("{*}note-citation") or ""
                label = f"{attribute(child, 'note-class') or 'note'} {mark}"
                self._attached += [(body, label) for body in child.iterfind("{*}note-body")]
                yield _Run(raised(mark) if mark.isdigit() else "")
            elif name in ("frame", "custom-shape", "rect", "g"):
                self._attached.append((child, None))
            elif name == "control" and attribute(child, "control") in self._boxes:
                yield _Run("☑ " if self._boxes[attribute(child, "control")] == "checked" else "☐ ")
            elif name in _SIGNS:
                yield _Run(_SIGNS[name])
            elif not self._is_unread(child):
                yield from self._parts(child, properties)
            yield self._shown(child.tail, properties)

    def _shown(self, written: str | None, properties: dict[str, str]) -> _Run:
        text = re.sub(r"[ \t\r\n]+", " ", written or "")
        is_hidden = properties.get("display") == "none"
        if text and (is_hidden or properties.get("text-line-through-style", "none") != "none"):
            self._outline.leave_out("hidden text" if is_hidden else STRUCK)
            return _Run("")
        is_raised = re.match(r"super|[1-9]", properties.get("text-position", ""))
        is_bold = properties.get("font-weight") in ("bold", "600", "700", "800", "900")
        url = properties.get("href", "")
        return _Run(raised(text) if is_raised else text, is_bold, "" if url.startswith("#") else url)

    def _table(self, element: Element) -> Table:
        rows, place = list(_rows(element)), Place(line=self._count + 1)
        read = [[self._cell(cell) for cell in row.iterfind("{*}table-cell")] for row in rows]
        table = grid.expanded([[cell for cells, _ in row for cell in cells] for row in read], self._outline.cells)
        bold = [all(is_bold for _, is_bold in row) for row in read]
        marked = len(element.findall("{*}table-header-rows/{*}table-row"))
        table.places, table.seems_headed = [place] * len(rows), bold[:1] == [True] and not all(bold)
        table.heads = marked if 0 < marked < len(rows) else None
        return table

    def _cell(self, cell: Element) -> tuple[list[grid.Cell], bool]:
        texts = [self._text(each) for each in outermost(cell, "p", "h", "table") if local(each) != "table"]
        inner = [self._table(each) for each in outermost(cell, "p", "h", "table") if local(each) == "table"]
        across, down, times = (
            grid.span(attribute(cell, f"number-{each}"))
            for each in ("columns-spanned", "rows-spanned", "columns-repeated")
        )
        self._outline.cells.spend(times - 1)
        read = grid.Cell("\n".join(text for text, _ in texts if text.strip()), across, down, inner)
        return [read] * times, all(is_bold for _, is_bold in texts)

    def _is_unread(self, element: Element) -> bool:
        what = _UNREAD.get(local(element))
        if what and (what != STRUCK or element.find(".//{*}deletion") is not None):
            self._outline.leave_out(what)
        return bool(what)

    def _lineage(self, element: Element) -> list[Element]:
        """Return its style and those that this is based on."""
        name, found = attribute(element, "style-name"), list[Element]()
        while name and name in self._styles and len(found) < _MAX_STYLES:
            found.append(self._styles[name])
            name = attribute(found[-1], "parent-style-name")
        return found


def _rows(table: Element) -> Iterator[Element]:
    return outermost(table, "table-row")

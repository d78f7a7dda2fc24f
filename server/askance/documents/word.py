"""A Word document's text, with tracked changes taken as accepted."""

import functools
import re
from dataclasses import replace
from itertools import takewhile

from askance.documents.archive import Archive, Element, attribute, beside, local, outermost
from askance.documents.document import Document, Origin, Place, Table
from askance.documents.outline import PICTURES, STRUCK, Outline
from askance.documents.tables import grid
from askance.text.sentences import raised

_SIGNS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
# Wingdings has its boxes at these codes.
_SYMBOLS = {**dict.fromkeys(("F06F", "F071", "F072", "F0A8"), "☐"), **dict.fromkeys(("F0FD", "F0FE", "F078"), "☑")}
_OFF = ("0", "false", "off")
_UNREAD = {
    r"/(?:header|footer)\d*\.xml$": "page headers and footers",
    r"/comments\.xml$": "comments",
    r"/(?:charts|diagrams)/[^/]*\.xml$": "charts and diagrams",
}
_MAX_STYLES, _MAX_RAISED = 20, 12


def main_part(archive: Archive) -> str | None:
    """Return the name of the part that an Office file opens with."""
    links = (each for each in archive.xml("_rels/.rels") if each.get("Type", "").endswith("/officeDocument"))
    return next((each.get("Target", "").lstrip("/") for each in links), None)


def parse(archive: Archive, origin: Origin) -> Document:
    archive.check_size()
    reader = _WordReader(archive, main_part(archive) or "word/document.xml")
    title, stamp = archive.properties()
    document = reader.read().document(origin, stamped=stamp)
    return replace(document, origin=replace(document.origin, title=document.origin.title or title))


class _WordReader:
    def __init__(self, archive: Archive, main: str) -> None:
        self._archive, self._outline = archive, Outline(archive.called)
        self._body = archive.xml(main)
        self._styles = {attribute(each, "styleId"): each for each in archive.xml(beside(main, "styles.xml"))}
        self._notes = {
            (kind, attribute(note, "id")): note
            for kind in ("footnote", "endnote")
            for note in archive.xml(beside(main, f"{kind}s.xml"))
        }
        self._counts = {"p": 0, "footnote": 0, "endnote": 0}
        # The notes and text boxes of the paragraph or table at hand, which follow it.
        self._attached: list[tuple[Element, str | None]] = []
        self._lineage = functools.cache(self._lineage_of)

    def read(self) -> Outline:
        self._blocks(self._body, None)
        for pattern, what in _UNREAD.items():
            parts = (self._archive.xml(name) for name in self._archive.names if re.search(pattern, name))
            if any(text.strip() for part in parts for text in part.itertext("{*}t", "{*}v")):
                self._outline.leave_out(what)
        return self._outline

    def _blocks(self, parent: Element, note: str | None) -> None:
        for element in outermost(parent, "p", "tbl"):
            if local(element) == "p":
                self._paragraph(element, note)
            elif _is_layout(element):
                for cell in outermost(element, "tc"):
                    self._blocks(cell, note)
            else:
                self._outline.table(self._table(element))
            attached, self._attached = self._attached, []
            for each, label in attached:
                self._blocks(each, label)

    def _paragraph(self, paragraph: Element, note: str | None) -> None:
        text, is_bold = self._text(paragraph)
        place, styles = Place(line=self._counts["p"], label=note), self._styles_of(paragraph, "pPr", "pStyle")
        name = (attribute(styles[0].find("{*}name"), "val") or "").lower() if styles else ""
        level = _value([paragraph, *styles], "{*}pPr/{*}outlineLvl") or "9"
        if note:
            self._outline.paragraph(text, place, kind="note")
        elif heading := re.fullmatch(r"title|heading (\d)", name):
            self._outline.heading(text, int(heading[1] or 0), place)
        elif level in set("012345678"):
            self._outline.heading(text, int(level) + 1, place)
        else:
            listed = re.fullmatch(r"list (?:bullet|number)(?: (\d))?", name)
            numbered = _value([paragraph, *styles], "{*}pPr/{*}numPr/{*}numId") not in (None, "0")
            indent = _value([paragraph], "{*}pPr/{*}numPr/{*}ilvl") or "0"
            depth = (int(listed[1] or 1) if listed else numbered) + (
                int(indent) if numbered and indent.isdecimal() else 0
            )
            self._outline.paragraph(
                text, place, depth=0 if is_bold and not listed and depth == 1 else depth, is_bold=is_bold
            )

    def _text(self, paragraph: Element) -> tuple[str, bool]:
        """Return what is shown of it, and whether all of that is bold."""
        self._counts["p"] += 1
        around, parts, is_bold = self._styles_of(paragraph, "pPr", "pStyle"), [], True
        for run in outermost(paragraph, "r"):
            formats = [run, *self._styles_of(run, "rPr", "rStyle"), *around]
            properties = {
                local(each): attribute(each, "val") for source in formats[::-1] for each in source.iterfind("{*}rPr/*")
            }
            on = {name for name, value in properties.items() if value not in _OFF}
            if on & {"strike", "dstrike", "vanish"}:
                self._outline.leave_out("hidden text" if "vanish" in on else STRUCK)
                continue
            text = "".join(map(self._content, run))
            is_raised = properties.get("vertAlign") == "superscript" or re.match(
                "[1-9]", properties.get("position") or ""
            )
            parts.append(raised(text) if is_raised and len(text) <= _MAX_RAISED else text)
            is_bold &= "b" in on or not text.strip()
        if paragraph.find("{*}del") is not None:
            self._outline.leave_out(STRUCK)
        return re.sub(" {2,}", " ", "".join(parts)), is_bold

    def _content(self, element: Element) -> str:
        match name := local(element):
            case "t":
                return element.text or ""
            case "sym":
                return _SYMBOLS.get((attribute(element, "char") or "").upper(), "")
            case "fldChar" if (box := element.find("{*}ffData/{*}checkBox")) is not None:
                state = next((each for tag in ("checked", "default") for each in box.iterfind("{*}" + tag)), None)
                return "☐ " if state is None or attribute(state, "val") in _OFF else "☑ "
            case "footnoteReference" | "endnoteReference":
                kind = name.removesuffix("Reference")
                if (note := self._notes.pop((kind, attribute(element, "id")), None)) is None:
                    return ""
                self._counts[kind] += 1
                self._attached.append((note, f"{kind} {self._counts[kind]}"))
                return raised(str(self._counts[kind]))
            case "drawing" | "pict" | "AlternateContent" | "object":
                boxes = list(outermost(element, "txbxContent"))
                self._attached += [(box, None) for box in boxes]
                if not boxes and next(element.iter("{*}blip", "{*}imagedata"), None) is not None:
                    self._outline.leave_out(PICTURES)
        return _SIGNS.get(name, "")

    def _table(self, element: Element) -> Table:
        rows = [row for row in outermost(element, "tr") if row.find("{*}trPr/{*}del") is None]
        cells, places, bold = list[list[grid.Cell]](), [], []
        above: dict[int, str] = {}
        for row in rows:
            places.append(Place(line=self._counts["p"] + 1))
            skipped = _value([row], "{*}trPr/{*}gridBefore") or "0"
            cells.append([grid.Cell("", grid.span(skipped))] * (skipped != "0"))
            column, is_bold = sum(cell.across for cell in cells[-1]), True
            for cell in outermost(row, "tc"):
                texts = [self._text(each) for each in outermost(cell, "p", "tbl") if local(each) == "p"]
                text = "\n".join(text for text, _ in texts if text.strip())
                if _value([cell], "{*}tcPr/{*}vMerge") not in (None, "restart"):
                    text = above.get(column, "")
                across = grid.span(_value([cell], "{*}tcPr/{*}gridSpan"))
                inner = [self._table(each) for each in outermost(cell, "p", "tbl") if local(each) == "tbl"]
                cells[-1].append(grid.Cell(text, across, inner=inner))
                above[column], column = text, column + across
                is_bold &= all(bold for _, bold in texts)
            bold.append(is_bold)
        table = grid.expanded(cells, self._outline.cells)
        marked = list(takewhile(lambda row: _value([row], "{*}trPr/{*}tblHeader") not in (None, *_OFF), rows))
        table.places, table.seems_headed = places, bold[:1] == [True] and not all(bold)
        table.heads = len(marked) if 0 < len(marked) < len(rows) else None
        return table

    def _styles_of(self, element: Element, properties: str, style: str) -> list[Element]:
        return self._lineage(_value([element], f"{{*}}{properties}/{{*}}{style}"))

    def _lineage_of(self, name: str | None) -> list[Element]:
        """Return a style and those that it is based on."""
        found: list[Element] = []
        while name and name in self._styles and len(found) < _MAX_STYLES:
            found.append(self._styles[name])
            name = _value(found[-1:], "{*}basedOn")
        return found


def _value(sources: list[Element], path: str) -> str | None:
    """Return a property from the first that has it. It is empty if it is there with no value."""
    found = next((each for source in sources for each in source.iterfind(path)), None)
    return None if found is None else attribute(found, "val") or ""


def _is_layout(table: Element) -> bool:
    return all(len(list(outermost(row, "tc"))) < 2 for row in outermost(table, "tr"))

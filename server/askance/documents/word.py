"""A Word document's text, with tracked changes taken as accepted."""

import functools
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import groupby, islice, takewhile

from askance.documents.archive import Archive, Element, attribute, beside, local, outermost
from askance.documents.document import Document, LinkedWords, Origin, Place, Table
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
_LEAD, _FIELD_RUNS = 40, 12


def main_part(archive: Archive) -> str | None:
    """Return the name of the part that an Office file opens with."""
    links = (each for each in archive.xml("_rels/.rels") if each.get("Type", "").endswith("/officeDocument"))
    return next((each.get("Target", "").lstrip("/") for each in links), None)


@dataclass(frozen=True, slots=True)
class Shown:
    """A child of a run, and the text that it shows. A paragraph's end is a line break on the last before it."""

    element: Element
    text: str


def traced(archive: Archive) -> tuple[dict[str, Element], list[Shown]]:
    """Return the parts that hold text, by name, and all that they show in the order in which it is read."""
    reader = _WordReader(archive, trace=True)
    reader.read()
    return reader.parts, reader.shown


def parse(archive: Archive, origin: Origin, *, cited: bool = False) -> Document:
    reader = _WordReader(archive, trace=cited)
    title, stamp = archive.properties()
    document = reader.read().document(origin, stamped=stamp)
    origin = replace(document.origin, title=document.origin.title or title)
    return replace(document, origin=origin, mentions=list(_mentions(archive, reader.parts, reader.shown)))


def _mentions(archive: Archive, parts: dict[str, Element], shown: list[Shown]) -> Iterator[LinkedWords]:
    """A link is an element with a relationship, or a field whose code stands before its words."""
    targets = {
        (root, each.get("Id")): each.get("Target")
        for name, root in (parts.items() if shown else ())
        for each in archive.xml(beside(name, f"_rels/{name.rpartition('/')[2]}.rels"))
    }

    def address(piece: Shown) -> str | None:
        run = piece.element.getparent()
        if piece.text == "\n":
            return None
        if (link := next(run.iterancestors("{*}hyperlink", "{*}fldSimple"), None)) is not None:
            code = attribute(link, "instr") or ""
            url = targets.get((run.getroottree().getroot(), attribute(link, "id")))
        else:
            url, code = None, _field_code(run)
        return url or next(iter(re.findall(r'HYPERLINK\s+"([^"]+)"', code)), None)

    lead = ""
    for url, pieces in groupby(shown, address):
        words = "".join(piece.text for piece in pieces)
        if url:
            yield LinkedWords(lead, words, url)
        # A paragraph's marker is no part of what the file shows, so no lead reaches over its start.
        lead = (lead + words)[-_LEAD:].rpartition("\n")[2]


def _field_code(run: Element) -> str:
    code = ""
    for earlier in islice(run.itersiblings("{*}r", preceding=True), _FIELD_RUNS):
        kind = attribute(earlier.find("{*}fldChar"), "fldCharType")
        if kind in ("begin", "end"):
            return code * (kind == "begin")
        code = "".join(earlier.itertext("{*}instrText")) + code
    return ""


class _WordReader:
    def __init__(self, archive: Archive, *, trace: bool) -> None:
        archive.check_size()
        main = main_part(archive) or "word/document.xml"
        notes = {kind: beside(main, f"{kind}s.xml") for kind in ("footnote", "endnote")}
        self.parts = {name: archive.xml(name) for name in (main, *notes.values())}
        self.shown, self._trace = list[Shown](), trace
        self._archive, self._outline = archive, Outline(archive.called)
        self._body = self.parts[main]
        self._styles = {attribute(each, "styleId"): each for each in archive.xml(beside(main, "styles.xml"))}
        self._notes = {(kind, attribute(note, "id")): note for kind, name in notes.items() for note in self.parts[name]}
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
            contents = list(map(self._content, run))
            text = "".join(contents)
            is_raised = properties.get("vertAlign") == "superscript" or re.match(
                "[1-9]", properties.get("position") or ""
            )
            parts.append(raised(text) if is_raised and len(text) <= _MAX_RAISED else text)
            if self._trace:
                written = (raised(each) if parts[-1] != text else each for each in contents)
                self.shown += [Shown(*each) for each in zip(run, written, strict=True) if each[1]]
            is_bold &= "b" in on or not text.strip()
        if self._trace and self.shown:
            self.shown.append(Shown(self.shown[-1].element, "\n"))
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

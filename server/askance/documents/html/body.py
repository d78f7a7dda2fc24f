"""A page's elements as headings, paragraphs, lists and tables."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import takewhile

from askance.documents.document import NOWHERE, Kind, Place, Table
from askance.documents.html import shown
from askance.documents.html.shown import Element
from askance.documents.outline import Outline
from askance.documents.tables import grid
from askance.text.sentences import raised

# Markdown's reader says with these which line an element came from, and that a table's first row had to be a header.
LINE, SEEMS_HEADED = "data-askance-line", "data-askance-headed"
_BLOCKS = frozenset(
    "address article aside blockquote body caption center dd details div dl dt fieldset figcaption figure footer form "
    "header hr li main ol p pre section summary table tbody td tfoot th thead tr ul h1 h2 h3 h4 h5 h6".split()
)
_BOLD = re.compile(r"font-weight\s*:\s*(?:bold|[6-9]00)", re.IGNORECASE)
_MAX_NESTING, _LONG_CELL = 8, 1000


@dataclass(frozen=True, slots=True)
class _Setting:
    """What the elements around a piece of text make of it."""

    kind: Kind = "paragraph"
    depth: int = 0
    is_bold: bool = False
    is_preformatted: bool = False
    place: Place = NOWHERE


# Text, an element that comes whole, or None for the edge of a block.
_Part = tuple[str | Element | None, _Setting]


def read(root: Element, outline: Outline, sheets: Iterable[str] = ()) -> None:
    shown.prune(root, outline, sheets)
    run: list[tuple[str, _Setting]] = []
    for part, setting in _parts(root, _is_whole):
        if isinstance(part, str):
            run.append((part, setting))
            continue
        if inked := [each for text, each in run if text.strip()]:
            first, text = inked[0], _tidy("".join(text for text, _ in run))
            is_bold = all(each.is_bold for each in inked)
            outline.paragraph(text, first.place, kind=first.kind, depth=first.depth, is_bold=is_bold)
        run = []
        if part is not None and part.tag == "table":
            _table(part, setting.place, outline)
        elif part is not None:
            outline.heading(" ".join(_text(part).split()), int(part.tag[1]), setting.place)


def _parts(root: Element, is_whole: Callable[[Element], bool]) -> Iterator[_Part]:
    waiting: list[_Part] = [(None, _Setting()), (root, _Setting())]
    while waiting:
        element, setting = waiting.pop()
        if element is None or isinstance(element, str):
            yield element, setting
        elif not isinstance(element.tag, str):
            continue
        elif element is not root and is_whole(element):
            yield element, _inside(element, setting)
        elif element.tag == "sup" and element.text_content().isdigit():
            yield raised(element.text_content()), setting
        elif element.tag == "input" and element.get("type") in ("checkbox", "radio"):
            yield "☐ " if element.get("checked") is None else "☑ ", setting
        elif element.tag == "br":
            yield "\n", setting
        else:
            inner = _inside(element, setting)
            edge: list[_Part] = [(None, setting)] * (element.tag in _BLOCKS)
            waiting += edge
            for child in reversed(element):
                waiting += [(_flowed(child.tail, inner), inner), (child, inner)]
            waiting += [(_flowed(element.text, inner), inner), *edge]


def _inside(element: Element, setting: _Setting) -> _Setting:
    tag = element.tag
    if tag in ("ul", "ol", "dl", "dd"):
        setting = replace(setting, depth=setting.depth + 1)
    elif tag == "pre":
        setting = replace(setting, is_preformatted=True)
    if tag in ("b", "strong", "summary") or _BOLD.search(element.get("style", "")):
        setting = replace(setting, is_bold=True)
    if tag in _BLOCKS and shown.is_note(element):
        setting = replace(setting, kind="note")
    line = element.get(LINE)
    return replace(setting, place=Place(line=grid.span(line))) if line else setting


def _is_whole(element: Element) -> bool:
    return bool(re.fullmatch(r"h[1-6]", element.tag)) or (element.tag == "table" and _holds_data(element))


def _holds_data(table: Element) -> bool:
    """Older pages and most mail lay themselves out in tables."""
    if _is_infobox(table):
        return True
    rows = _rows(table)
    if table.get("role") == "presentation" or all(len(row) < 2 for row in rows):
        return False
    if any(cell.tag == "th" for row in rows for cell in row):
        return True
    cells = [cell for row in rows for cell in row]
    is_prose = any(len(cell.findall("p")) > 1 or len(_text(cell, _is_table)) > _LONG_CELL for cell in cells)
    return not is_prose and not table.xpath(".//h1 | .//h2 | .//h3")


def _is_infobox(table: Element) -> bool:
    return "infobox" in table.get("class", "")


def _is_table(element: Element) -> bool:
    return bool(element.tag == "table")


def _rows(table: Element) -> list[list[Element]]:
    return [row.xpath("./td | ./th") for row in table.xpath("./tr | ./*/tr")]


def _table(element: Element, place: Place, outline: Outline) -> None:
    if not _is_infobox(element):
        outline.table(_grid(element, place, outline, 0))
        return
    group = ""
    for row in _rows(element):
        cells = [_cell(cell, place, outline, 0) for cell in row]
        if len(row) == 1 and row[0].tag == "th":
            group = " ".join(cells[0].text.split())
        elif row:
            # A label such as "• Total" means nothing without the one above it.
            label = cells[0].text
            table = grid.expanded([[replace(cells[0], text=label.lstrip("• \xa0")), *cells[1:]]], outline.cells)
            outline.table(replace(table, heads=0, caption=group if label.startswith("•") else ""))
            group = group if label.startswith("•") or len(row) == 1 else label


def _grid(element: Element, place: Place, outline: Outline, nesting: int) -> Table:
    rows = _rows(element)
    table = grid.expanded([[_cell(cell, place, outline, nesting) for cell in row] for row in rows], outline.cells)
    table.caption = " ".join(map(_text, element.xpath("./caption")))
    lines = (row[0].getparent().get(LINE) if row else None for row in rows)
    table.places = [Place(line=grid.span(line)) if line else place for line in lines]
    table.seems_headed = element.get(SEEMS_HEADED) is not None
    marked = list(takewhile(_is_head, rows))
    if not table.seems_headed and any(len(row) > 1 for row in marked) and len(marked) < len(rows):
        table.heads = len(marked)
    elif rows and all(len(row) == 2 and [cell.tag for cell in row] == ["th", "td"] for row in rows):
        table.heads = 0
    elif rows and rows[0] and all(cell.xpath("./b | ./strong | ./*/b | ./*/strong") for cell in rows[0]):
        table.seems_headed = True
    return table


def _is_head(row: list[Element]) -> bool:
    return all(
        cell.tag == "th" or cell.getparent().getparent().tag == "thead" or not cell.text_content().strip()
        for cell in row
    )


def _cell(cell: Element, place: Place, outline: Outline, nesting: int) -> grid.Cell:
    parts = list(_parts(cell, _is_table if nesting < _MAX_NESTING else lambda _: False))
    inner = [_grid(part, place, outline, nesting + 1) for part, _ in parts if not isinstance(part, str | None)]
    return grid.Cell(_joined(parts), grid.span(cell.get("colspan")), grid.span(cell.get("rowspan")), inner)


def _text(element: Element, is_apart: Callable[[Element], bool] = lambda _: False) -> str:
    return _joined(_parts(element, is_apart))


def _joined(parts: Iterable[_Part]) -> str:
    return re.sub(r"\n+", "\n", _tidy("".join(part if isinstance(part, str) else "\n" for part, _ in parts)))


def _flowed(text: str | None, setting: _Setting) -> str:
    return (text or "") if setting.is_preformatted or not text else re.sub(r"[ \t\r\n\f]+", " ", text)


def _tidy(text: str) -> str:
    return re.sub(r" ?\n ?", "\n", re.sub(" {2,}", " ", text.replace("\u200b", ""))).strip()

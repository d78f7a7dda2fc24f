"""An Excel workbook: each sheet as a table, with its figures as Excel shows them."""

import functools
import io
import re
import warnings
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from datetime import date, datetime, time
from typing import Any

import openpyxl
from openpyxl.cell.rich_text import CellRichText
from openpyxl.utils.cell import range_boundaries

from askance.documents.archive import MAX_UNPACKED, Archive
from askance.documents.document import Document, Origin, Place, Table
from askance.documents.outline import STRUCK, Outline
from askance.errors import BadInput

# Sheets are read a row at a time, so they may hold more markup than a text may.
_MAX_MARKUP = MAX_UNPACKED // 2
_MERGED = re.compile(rb'<(?:\w+:)?mergeCell ref="([A-Z]+\d+:[A-Z]+\d+)"')
_UNCALCULATED = re.compile(rb"</f>(?:<v ?/>|<v></v>)?</c>")
_UNNAMED = re.compile(r"(?:sheet|tabelle|feuil|hoja|blad|foglio) ?\d*", re.IGNORECASE)
_UNREAD = {
    r"xl/(?:comments|threadedComments)": "comments",
    r"xl/drawings/[^/]*\.xml": "charts, pictures and text boxes",
}
_LITERAL = re.compile(r'"([^"]*)"|\[\$([^-\]]*)[^\]]*\]|\\(.)|\[[^\]]*\]|[_*].')
_DIGITS = re.compile(r"[#0?][#0?,]*(?:\.([#0?]*))?(,*)")


def parse(archive: Archive, origin: Origin) -> Document:
    archive.check_size(_MAX_MARKUP)
    outline = Outline(archive.called)
    try:
        with warnings.catch_warnings(action="ignore"):
            book = openpyxl.load_workbook(io.BytesIO(archive.data), read_only=True, data_only=True, rich_text=True)
            with closing(book):
                for sheet in book.worksheets:
                    _sheet(sheet, archive, outline)
    except (TypeError, AttributeError, OSError, SyntaxError) as error:
        raise BadInput(f"{archive.called} is a damaged workbook, which could not be opened.") from error
    for pattern, what in _UNREAD.items():
        if any(re.match(pattern, name) for name in archive.names):
            outline.leave_out(what)
    title, stamp = archive.properties()
    return outline.document(replace(origin, title=origin.title or title), stamped=stamp)


def _sheet(sheet: Any, archive: Archive, outline: Outline) -> None:
    if sheet.sheet_state != "visible":
        outline.leave_out("hidden sheets")
        return
    # Read a row at a time, a sheet tells nothing of its merged cells or its formulas.
    markup = archive.read(sheet._worksheet_path)
    outline.cells.spend(declared := markup.count(b"<c "))
    merged = [range_boundaries(each.decode()) for each in _MERGED.findall(markup)]
    if _UNCALCULATED.search(markup):
        outline.leave_out("formulas with no saved result")
    del markup
    outline.cells.spend(-declared)
    sheet.reset_dimensions()
    table, name = Table(), "" if _UNNAMED.fullmatch(sheet.title) else sheet.title
    bold: list[bool] = []
    for number, cells in enumerate(sheet.iter_rows(), 1):
        outline.cells.spend(len(cells) or 1)
        table.rows.append([_shown(cell, outline) for cell in cells])
        table.places.append(Place(line=number, label=f"{sheet.title}, row {number}"))
        if len(bold) < 2 and sum(map(bool, table.rows[-1])) > 1:
            bold.append(all(cell.font.b for cell in cells if cell.value is not None))
    for bounds in merged:
        _merge(table, bounds, outline)
    table.seems_headed = bold == [True, False]
    if any(map(any, table.rows)):
        table.caption = name
        outline.table(table)


def _merge(table: Table, bounds: tuple[int, int, int, int], outline: Outline) -> None:
    left, top, right, bottom = bounds
    rows = table.rows[top - 1 : bottom]
    if not rows or len(rows[0]) < left or not (text := rows[0][left - 1]):
        return
    outline.cells.spend(len(rows) * (right - left + 1))
    for number, row in enumerate(rows, top - 1):
        row.extend([""] * (right - len(row)))
        row[left - 1 : right] = [text] * (right - left + 1)
        table.spills.update((number, column) for column in range(left, right))


def _shown(cell: Any, outline: Outline) -> str:
    value = cell.value
    if value is None or cell.data_type == "e":
        return ""
    if isinstance(value, CellRichText):
        return "".join(_unstruck(value, cell.font.strike, outline))
    if cell.font.strike:
        outline.leave_out(STRUCK)
        return ""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, date):
        return _day(value, cell.number_format.lower())
    return _number(value, cell.number_format) if isinstance(value, int | float) else str(value)


def _unstruck(text: CellRichText, is_struck: bool, outline: Outline) -> Iterator[str]:
    for run in text:
        if is_struck if isinstance(run, str) else run.font.strike:
            outline.leave_out(STRUCK)
        else:
            yield str(run)


def _day(value: date, shape: str) -> str:
    if "y" in shape and "d" not in shape:
        return f"{value:%B} {value.year}" if "m" in shape else str(value.year)
    is_timed = isinstance(value, datetime) and value.time() != time()
    return f"{value.day} {value:%B} {value.year}{f' {value:%H:%M}' if is_timed else ''}"


def _number(value: float, shape: str) -> str:
    parsed = _format(shape)
    if parsed is None:
        return f"{value:.15g}" if isinstance(value, float) else str(value)
    before, specification, factor, after = parsed
    return f"{'-' * (value < 0)}{before}{abs(value) * factor:{specification}}{after}"


@functools.lru_cache(256)
def _format(shape: str) -> tuple[str, str, float, str] | None:
    """Return what stands before the digits, how they are written, by what they are multiplied, and what follows."""
    section = shape.partition(";")[0]
    masked = _LITERAL.sub(lambda match: " " * len(match[0]), section)
    digits = _DIGITS.search(masked)
    if not digits or re.search(r"[/Ee#0?]", masked[digits.end() :]):
        return None
    before, after = (
        _LITERAL.sub(lambda match: "".join(filter(None, match.groups())), part)
        for part in (section[: digits.start()], section[digits.end() :])
    )
    # Each comma after the digits drops three of them, which is fair only where a letter then says so.
    thousands = len(digits[0]) - len(digits[0].rstrip(",")) if any(map(str.isalpha, after)) else 0
    factor = (100 if "%" in masked else 1) / 1000**thousands
    grouped = "," * ("," in digits[0].rstrip(","))
    return before.lstrip(), f"{grouped}.{len(digits[1] or '')}f", factor, after.rstrip()

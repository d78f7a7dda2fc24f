"""Plain text, with the headings, lists and tables that people type into it."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from askance.documents.document import Document, Origin, Place, Table
from askance.documents.outline import STRUCK, Outline
from askance.text import markup

_SEPARATORS = {"|": re.compile(r"\|"), "\t": re.compile("\t"), "  ": re.compile(r" {2,}")}
_RULE = re.compile(r"[-=+|: \t]*[-=]{2}[-=+|: \t]*|\|(?: ?:?-:? ?\|)+")
_MARKER = re.compile(r"\W{1,2}|\(?\w{1,2}[.)]")
_MAX_LINE, _MAX_ALIGNED = 2000, 40


def parse(text: str, origin: Origin, called: str = "The text") -> Document:
    return shown(text, called).document(origin)


def shown(text: str, called: str) -> Outline:
    kept, struck = markup.STRUCK.subn("", text) if "~~" in text or "\u0336" in text or "\u0335" in text else (text, 0)
    outline = outlined(kept, called)
    if struck:
        outline.leave_out(STRUCK)
    return outline


def outlined(text: str, called: str = "The text") -> Outline:
    """Every block's text stands in `text` at its offset."""
    outline, done, line = Outline(called), 0, 1
    for separator, rows in _tables(text):
        outline.paragraph(text[done : rows[0].start()], Place(line=line, offset=done))
        table = Table(seems_headed=any(_RULE.fullmatch(row[0]) for row in rows[1:3]))
        for row in rows:
            line, done = line + text.count("\n", done, row.start()), row.start()
            if not _RULE.fullmatch(row[0]):
                table.rows.append(_cells(row[0], separator))
                table.lines.append(row[0].strip())
                table.places.append(Place(line=line, offset=row.end() - len(row[0].lstrip())))
                outline.cells.spend(len(table.rows[-1]))
        outline.table(table)
        done = rows[-1].end()
    outline.paragraph(text[done:], Place(line=line, offset=done))
    return outline


def _tables(text: str) -> Iterator[tuple[str, list[re.Match[str]]]]:
    """Yield each run of lines that have as many cells."""
    run, end, kind = 0, -1, ("", 0)

    def key(line: re.Match[str]) -> tuple[int, str]:
        nonlocal run, end, kind
        is_next = line.start() == end + 1
        own = kind if is_next and kind[0] and _RULE.fullmatch(line[0]) else _kind(line[0])
        run, end, kind = run + (own != kind or not is_next), line.end(), own
        return run, own[0]

    for (_, separator), lines in groupby(_lines(text), key):
        if separator and _is_table(rows := list(lines), separator):
            yield separator, rows


def _lines(text: str) -> Iterator[re.Match[str]]:
    return re.finditer(r"[^\n]+", text)


def _kind(line: str) -> tuple[str, int]:
    separator = next((each for each in _SEPARATORS if each in line.strip()), "")
    if not separator or len(line) > _MAX_LINE or _RULE.fullmatch(line):
        return "", 0
    cells = _cells(line, separator)
    return (separator, len(cells)) if len(cells) > 1 and not _MARKER.fullmatch(cells[0]) else ("", 0)


def _cells(line: str, separator: str) -> list[str]:
    inner = line.rstrip("\r") if separator == "\t" else line.strip().removeprefix("|").removesuffix("|")
    return [cell.strip().strip("*") for cell in _SEPARATORS[separator].split(inner)]


def _is_table(rows: Sequence[re.Match[str]], separator: str) -> bool:
    """Menus are parted by bars too, and sentences by two spaces."""
    if len(rows) < 2 or (separator != "\t" and len(rows) < 3):
        return False
    cells = (cell for row in rows for cell in _cells(row[0], separator) if not _RULE.fullmatch(cell))
    return separator != "  " or all(len(cell) <= _MAX_ALIGNED and not cell.endswith(".") for cell in cells)

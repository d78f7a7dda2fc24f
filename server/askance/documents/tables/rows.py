"""Each row of a table as a block: quoted as its cells stand, and read with its labels, caption, units and scale."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from askance.documents.document import NOWHERE, Block, Table
from askance.documents.tables import header
from askance.text import measures
from askance.text.measures import Measure

_MAX_LABEL, _MAX_CAPTION = 80, 150
# A wider row is read in parts, and a longer cell as running text.
_MAX_READING, _MAX_CELL = 480, 400
_SAMPLE = 30


def blocks(table: Table, remarks: Sequence[str] = (), within: str = "") -> Iterator[Block]:
    """`remarks` are the lines around the table, nearest first, which may give its scale."""
    return _RowReader(table, remarks, within).blocks()


@dataclass
class _Column:
    label: str
    measure: Measure
    is_unscaled: bool


@dataclass
class _Part:
    """The rows under one header. A sheet can hold several tables, with blank rows between them."""

    caption: list[str]
    measure: Measure
    columns: list[_Column] = field(default_factory=list)
    heads: list[list[str]] = field(default_factory=list)
    group: str = ""


class _RowReader:
    def __init__(self, table: Table, remarks: Sequence[str], within: str) -> None:
        self._table, self._remarks = table, remarks
        self._caption = list(filter(None, (within, _listed(table.caption))))
        self._used = sorted({at for row in table.rows for at, cell in enumerate(row) if cell})
        self._has_commas = measures.has_decimal_commas(cell for row in table.rows for cell in row)
        self._nested: dict[int, list[tuple[int, Table]]] = {}
        for (row, column), tables in table.inner.items():
            self._nested.setdefault(row, []).extend((column, each) for each in tables)

    def blocks(self) -> Iterator[Block]:
        part: _Part | None = None
        titles: list[str] = []
        after_blank, body = False, 0
        for at in range(len(self._table.rows)):
            filled = self._filled(at)
            if at < body:
                pass
            elif not filled:
                after_blank = True
            elif len(filled) == 1 and not self._is_value(at, filled[0], part):
                text = self._table.rows[at][filled[0]]
                yield self._block(at, text)
                if len(self._used) > 1 and len(text) <= _MAX_CAPTION:
                    titles = [*titles[-2:], _listed(text)]
                    if part and self._is_group(at, filled[0], part):
                        part.group = titles[-1]
            else:
                if part is None or (after_blank and self._opens_another(at, part)):
                    part = self._part(at, titles, self._table.heads if part is None else None)
                    body = at + len(part.heads)
                if at >= body and self._cells(at) not in part.heads:
                    yield from self._row(at, part)
                titles, after_blank = [], False
            yield from self._inner(at, part, titles)

    def _cells(self, at: int) -> list[str]:
        row = self._table.rows[at]
        return [row[column] if column < len(row) else "" for column in self._used]

    def _filled(self, at: int) -> list[int]:
        spills = self._table.spills
        return [column for column, cell in enumerate(self._table.rows[at]) if cell and (at, column) not in spills]

    def _is_value(self, at: int, column: int, part: _Part | None) -> bool:
        """A lone cell in a later column belongs under its head, or is a head over the columns that it covers."""
        if column == self._used[0]:
            return False
        return bool(part.heads) if part else (at, column + 1) in self._table.spills or len(self._used) == 2

    def _is_group(self, at: int, column: int, part: _Part) -> bool:
        """In a list of records, a lone first cell is one more record, of which nothing is known."""
        is_matrix = bool(part.heads) and (not part.heads[-1][0] or header.shape(part.heads[-1][-1]) == "year")
        return is_matrix or (at, column + 1) in self._table.spills or self._table.rows[at][column].endswith(":")

    def _opens_another(self, at: int, part: _Part) -> bool:
        first, *body = self._run(at)
        return bool(body) and header.is_header(first, body) and first not in part.heads

    def _run(self, at: int) -> list[list[str]]:
        """Return the rows from this one to the next blank one, or as many as show what its columns hold."""
        rows = [self._cells(at)]
        for row in range(at + 1, min(at + _SAMPLE, len(self._table.rows))):
            if not (filled := self._filled(row)) and len(rows) > 2:
                break
            rows += [self._cells(row)] * (len(filled) > 1 and self._cells(row) != rows[0])
        return rows

    def _part(self, at: int, titles: Sequence[str], marked: int | None) -> _Part:
        sample = self._run(at)
        own = [column for column in range(len(self._used)) if any(row[column] for row in sample)]
        if marked is None or 0 < marked <= at:
            count = header.heads(
                [[row[column] for column in own] for row in sample], seems_headed=self._table.seems_headed
            )
        else:
            count = min(max(marked - at, 0), header.MAX_HEADS, len(self._table.rows) - at - 1)
        heads = [self._cells(row) for row in range(at, at + count)]
        labels = _labels(heads, len(self._used))
        remarks = (labels[0], *titles, *self._caption, *self._remarks)
        measure = next(filter(None, map(measures.of_table, remarks)), measures.NONE)
        columns = [
            _Column(*measures.of_label(label), measures.is_unscaled(label) or _holds_years(sample[count:], column))
            for column, label in enumerate(labels)
        ]
        caption = [
            measures.without_scale(each) for each in (*self._caption, *titles) if not measures.is_only_a_measure(each)
        ]
        return _Part(caption, measure, columns, heads)

    def _row(self, at: int, part: _Part) -> Iterator[Block]:
        spills, cells = self._table.spills, self._cells(at)
        shown = [
            (column, cell, _listed(cell))
            for column, place, cell in zip(part.columns, self._used, cells, strict=True)
            if cell and (at, place) not in spills
        ]
        first, key, name = shown[0]
        name, measure = measures.of_label(name) if len(shown) > 1 else (name, measures.NONE)
        group, of_group = measures.of_label(part.group)
        wider = measures.NONE if measures.is_unscaled(f"{name} {group}") else part.measure
        measure = measure.over(of_group.over(wider))
        lead = ", ".join(filter(None, (*part.caption, group.rstrip(":"))))[-_MAX_CAPTION:]
        subject = _pair(first.label, self._value(name, first, measures.NONE))
        if len(key) > _MAX_CELL:
            yield self._block(at, key, section=lead or None)
            key = subject = ""
        parts, size = [list[tuple[str, str]]()], 0
        for column, cell, value in shown[1:]:
            if len(cell) > _MAX_CELL:
                yield self._block(at, cell, section=", ".join(filter(None, (lead, subject, column.label))))
                continue
            pair = _pair(column.label, self._value(value, column, measure))
            if parts[-1] and len(lead) + len(subject) + size + len(pair) > _MAX_READING:
                parts, size = [*parts, []], 0
            parts[-1].append((cell, pair))
            size += len(pair) + 2
        for pairs in (each for each in parts if each or len(shown) == 1):
            values = [pair for _, pair in pairs]
            reading = "; ".join([subject, *values]) if part.heads else f"{subject.rstrip(':')}: {', '.join(values)}"
            written = self._table.lines[at] if self._table.lines else "\t".join([key, *(cell for cell, _ in pairs)])
            yield self._block(at, written.strip(), reading=f"{_pair(lead, reading.strip(':; ')).rstrip('.')}.")

    def _value(self, cell: str, column: _Column, of_row: Measure) -> str:
        cell = measures.with_decimal_point(cell) if self._has_commas else cell
        measure = column.measure.over(measures.NONE if column.is_unscaled else of_row)
        return (measures.spelled(cell, measure) or cell) if measure else cell

    def _inner(self, at: int, part: _Part | None, titles: Sequence[str]) -> Iterator[Block]:
        for column, table in self._nested.get(at, ()):
            name = next((_listed(cell)[:_MAX_LABEL] for cell in self._table.rows[at] if cell), "")
            label = part.columns[self._used.index(column)].label if part and column in self._used else ""
            around = dict.fromkeys([*(part.caption if part else [*self._caption, *titles]), name, label])
            yield from blocks(table, self._remarks, ", ".join(filter(None, around))[-_MAX_CAPTION:])

    def _block(self, at: int, text: str, *, reading: str | None = None, section: str | None = None) -> Block:
        place = self._table.places[at] if self._table.places else NOWHERE
        return Block(
            text, "row" if reading else "paragraph", place, section=section, reading=reading, table=self._table
        )


def _labels(heads: Sequence[Sequence[str]], width: int) -> list[str]:
    """An upper head also stands over the columns after it that have none, as it does in a file with no merged cells."""
    rows = [list(row) for row in heads]
    for row, below in pairwise(rows):
        for column in range(2, width):
            row[column] = row[column] or (row[column - 1] if below[column] and below[column - 1] else "")
    parts = (dict.fromkeys(_listed(row[column], " ") for row in rows if row[column]) for column in range(width))
    return [", ".join(each).replace(", (", " (")[-_MAX_LABEL:] for each in parts]


def _holds_years(body: Sequence[Sequence[str]], column: int) -> bool:
    return {header.shape(row[column]) for row in body} - {None} == {"year"}


def _pair(label: str, value: str) -> str:
    return f"{label}: {value}" if label else value


def _listed(cell: str, joint: str = ", ") -> str:
    """Put a cell's lines on one."""
    if "\n" not in cell:
        return " ".join(cell.split())
    lines = (" ".join(line.split()).rstrip(",") for line in cell.split("\n"))
    return joint.join(filter(None, lines)).replace(", (", " (").replace(".,", ".")

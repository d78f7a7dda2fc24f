"""Each row of a table as a block: quoted as its cells stand, and read with its labels, caption, units and scale."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise

from askance.documents.document import NOWHERE, Block, Table
from askance.documents.tables import header
from askance.text import measures, words
from askance.text.measures import Measure

_MAX_LABEL, _MAX_CAPTION = 80, 150
# A wider row is read in parts, and a longer cell as running text.
_MAX_READING, _MAX_CELL = 480, 400
_SAMPLE = 30
_CROSSES = ("✗", "✘", "❌")
_TICKS = ("☑", "☒", "✓", "✔", "✅", "[x]", "[X]")


def blocks(table: Table, remarks: Sequence[str] = (), within: str = "") -> Iterator[Block]:
    """`remarks` are the lines around the table, nearest first, which may give its scale."""
    for each in _side_by_side(table):
        yield from _RowReader(each, remarks, within).blocks()


def _side_by_side(table: Table) -> list[Table]:
    """An empty column parts two tables, unless only figures follow it, as they do in accounts."""
    used = sorted({at for row in table.rows for at, cell in enumerate(row) if cell})
    starts = [0]
    for before, column in pairwise(used[1:-1] if not (table.inner or table.lines) else ()):
        cells = [row[column] for row in table.rows[:_SAMPLE] if column < len(row) and row[column]]
        is_labels = len(cells) > 1 and all(any(map(str.isalpha, cell)) and not header.is_number(cell) for cell in cells)
        starts += [column] * (column > before + 1 and is_labels and before > starts[-1] and column + 1 in used)
    if len(starts) == 1:
        return [table]
    return [
        replace(
            table,
            rows=[row[start:end] for row in table.rows],
            spills={(row, column - start) for row, column in table.spills if start < column < end},
        )
        for start, end in pairwise([*starts, used[-1] + 1])
    ]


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
    # The stems of what the scale's remark makes an exception of.
    excepted: set[str] = field(default_factory=set)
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
                titles, after_blank = titles if after_blank or not part else [], True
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
            # A row of units under the header may have only one.
            is_row = len(filled) > 1 or (row == at + 1 and bool(filled) and filled[0] != self._used[0])
            rows += [self._cells(row)] * (is_row and self._cells(row) != rows[0])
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
        remark = next(filter(measures.of_table, remarks), "")
        measure, columns = measures.of_table(remark), []
        # "Visitors (thousands)" above a table is about the column of visitors, if there is one.
        named = [bool(words.stems(label) & words.stems(measures.without_scale(remark))) for label in labels]
        is_narrow = any(named[1:]) and measures.without_scale(remark) != remark
        excepted = words.stems(remark.lower().partition("except")[2])
        for column, label in enumerate(labels):
            is_unscaled = (
                measures.is_unscaled(label, measure)
                or bool(excepted & words.stems(label))
                or _holds_years(sample[count:], column)
            )
            columns.append(_Column(*measures.of_label(label), is_unscaled or (is_narrow and not named[column])))
        caption = [
            measures.without_scale(each) for each in (*self._caption, *titles) if not measures.is_only_a_measure(each)
        ]
        return _Part(caption, measure, columns, heads, excepted)

    def _row(self, at: int, part: _Part) -> Iterator[Block]:
        spills, cells = self._table.spills, self._cells(at)
        shown = [
            (column, cell, _listed(cell))
            for column, place, cell in zip(part.columns, self._used, cells, strict=True)
            if cell and (at, place) not in spills
        ]
        if part.heads and header.is_statement(shown[0][2]):
            # Each cell says something by itself, which its column may disown, as "Myth" beside "Fact" does.
            for column, cell, _ in shown:
                yield replace(self._block(at, cell, section=column.label), parents=(f"{column.label}:",))
            return
        first, key, name = shown[0]
        name, measure = measures.of_label(name) if len(shown) > 1 else (name, measures.NONE)
        group, of_group = measures.of_label(part.group)
        is_excepted = part.excepted and part.excepted & words.stems(name)
        wider = measures.NONE if is_excepted or measures.is_unscaled(f"{name} {group}", part.measure) else part.measure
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
            if value in _CROSSES:
                pair = _pair(column.label, "no")
            elif value in _TICKS:
                pair = column.label if column.label.lower() in ("yes", "no") else _pair(column.label, "yes")
            if parts[-1] and len(lead) + len(subject) + size + len(pair) > _MAX_READING:
                parts, size = [*parts, []], 0
            parts[-1].append((cell, pair))
            size += len(pair) + 2
        for pairs in (each for each in parts if each or len(shown) == 1):
            values = [pair for _, pair in pairs]
            reading = "; ".join([subject, *values]) if part.heads else f"{subject.rstrip(':')}: {', '.join(values)}"
            written = self._table.lines[at] if self._table.lines else "\t".join([key, *(cell for cell, _ in pairs)])
            block = self._block(at, written.strip(), reading=f"{_pair(lead, reading.strip(':; ')).rstrip('.')}.")
            if self._table.lines:
                told = ((column.label, self._value(value, column, measure)) for column, _, value in shown[1:])
                block = replace(block, cells=((first.label, name), *told))
            yield block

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

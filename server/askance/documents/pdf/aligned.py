"""The lines of a PDF's page, and the tables among them that only their columns' alignment shows."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from statistics import median

from askance.documents.document import Table
from askance.documents.pdf.page import Box, Phrase

# The most lines of a wrapped cell, and the widest gap between two rows as a multiple of the type's size.
_WRAPPED, _ROW_GAP = 6, 2.2
# Two columns with more words than this in each are running text.
_PROSE_WORDS = 6

Cell = list[Phrase]


def arranged(phrases: Sequence[Phrase]) -> Iterator[Phrase | Table]:
    """Yield lines and tables in the order in which the file has them, which is nearly always the reading order."""
    rows, at = _rows(phrases), 0
    while at < len(rows):
        end = _table_end(rows, at)
        if table := _table(rows[at:end]) if len(rows[at]) > 1 else None:
            yield table
        else:
            yield from _lines([phrase for row in rows[at:end] for cell in row for phrase in cell])
        at = end


def _rows(phrases: Sequence[Phrase]) -> list[list[Cell]]:
    """A phrase to the right of the one before, and no lower, is the next cell. One just below it wraps that cell."""
    rows: list[list[Cell]] = []
    for phrase in phrases:
        last = rows[-1][-1][-1] if rows else None
        box, reach = phrase.box, _WRAPPED * 1.2 * phrase.size
        if (
            last
            and box.left >= _bounds(rows[-1][-1]).right
            and _bounds(rows[-1][-1]).top - reach < box.top < last.box.bottom
        ):
            while (
                len(rows[-1]) == 1
                and len(rows) > 1
                and len(rows[-2]) == 1
                and _is_beside(rows[-2][0][0], rows[-1][0][0], box)
            ):
                rows[-2:] = [[rows[-2][0] + rows[-1][0]]]
            rows[-1].append([phrase])
        elif last and len(rows[-1]) > 1 and _is_below(phrase, last) and box.left >= _bounds(rows[-1][-2]).right:
            rows[-1][-1].append(phrase)
        else:
            rows.append([[phrase]])
    return rows


def _is_beside(earlier: Phrase, later: Phrase, next_cell: Box) -> bool:
    """Say whether a line before a row's first cell is that cell's own first line."""
    is_level = earlier.box.middle > next_cell.top or later.text[:1].islower()
    return is_level and _is_below(later, earlier) and earlier.box.right <= next_cell.left


def _is_below(phrase: Phrase, above: Phrase) -> bool:
    overlaps = phrase.box.left < above.box.right and above.box.left < phrase.box.right
    return overlaps and 0.5 * phrase.size < phrase.box.bottom - above.box.bottom < 1.5 * phrase.size


def _table_end(rows: Sequence[list[Cell]], start: int) -> int:
    """A table goes on through a short line, such as a group's name, if a row of cells follows it."""
    end = start + 1
    if len(rows[start]) == 1:
        return end
    for at in range(start + 1, len(rows)):
        above, own = (_bounds([phrase for cell in rows[each] for phrase in cell]) for each in (at - 1, at))
        first = rows[at][0][0]
        if not -first.size < own.top - above.bottom < _ROW_GAP * first.size or at - end > 1:
            break
        if len(rows[at]) > 1:
            end = at + 1
        elif first.size > 1.1 * rows[start][0][0].size or own.right > _bounds(rows[end - 1][-1]).left:
            break
    return end


def _table(rows: Sequence[list[Cell]]) -> Table | None:
    width = max(map(len, rows))
    full = [[_bounds(cell) for cell in row] for row in rows if len(row) == width]
    columns = [(min(box.left for box in boxes), max(box.right for box in boxes)) for boxes in zip(*full, strict=True)]
    words = [median(len(row[at][0].text.split()) for row in rows if len(row) == width) for at in range(width)]
    several = [row for row in rows if len(row) > 1]
    if len(several) < 2 or min(words) > _PROSE_WORDS or any(a[1] > b[0] for a, b in pairwise(columns)):
        return None
    # Beside a picture or a box, a line of running text can have a gap in it.
    if all(row[0][0].text[:1].islower() and len(row[0][0].text.split()) > 2 for row in several[1:]):
        return None
    table = Table()
    for number, row in enumerate(rows):
        cells = [""] * width
        for cell in row:
            box = _bounds(cell)
            covered = [at for at, (left, right) in enumerate(columns) if left < box.right and box.left < right]
            first, *others = covered or [min(range(width), key=lambda at: abs(sum(columns[at]) / 2 - box.centre))]
            if cells[first] or (others and number > 1 and len(row) > 1):
                return None
            for at in (first, *others):
                cells[at] = "\n".join(phrase.text for phrase in cell)
            table.spills.update((number, at) for at in others)
        if number and len(row) < width and all(cell[:1].islower() for cell in cells if cell) and not cells[-1]:
            table.rows[-1] = ["\n".join(filter(None, pair)) for pair in zip(table.rows[-1], cells, strict=True)]
            cells = [""] * width
        table.rows.append(cells)
    bold = [all(phrase.is_bold for cell in row for phrase in cell) for row in rows]
    table.seems_headed = bold[0] and not all(bold)
    return table


def _lines(phrases: Sequence[Phrase]) -> Iterator[Phrase]:
    """Justified text has wide gaps too."""
    line = phrases[0]
    for phrase in phrases[1:]:
        if phrase.box.is_level_with(line.box) and phrase.box.left >= line.box.right:
            is_bold = line.is_bold and phrase.is_bold
            line = replace(line, text=f"{line.text} {phrase.text}", box=line.box.with_(phrase.box), is_bold=is_bold)
        else:
            yield line
            line = phrase
    yield line


def _bounds(phrases: Sequence[Phrase]) -> Box:
    box = phrases[0].box
    for phrase in phrases[1:]:
        box = box.with_(phrase.box)
    return box

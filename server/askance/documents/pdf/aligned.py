"""The lines of a PDF's page, and the tables among them that only their columns' alignment shows."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from statistics import median

from askance.documents.document import Table
from askance.documents.pdf.page import Box, Piece

# The most lines of a wrapped cell, and the widest gap between two rows as a multiple of the type's size.
_WRAPPED, _ROW_GAP = 6, 2.2
# Two columns with more words than this in each are running text.
_PROSE_WORDS = 6

Cell = list[Piece]


def arranged(pieces: Sequence[Piece]) -> Iterator[Piece | Table]:
    """Yield lines and tables in the order in which the file has them, which is nearly always the reading order."""
    rows, at = _rows(pieces), 0
    while at < len(rows):
        end = _table_end(rows, at)
        if table := _table(rows[at:end]) if len(rows[at]) > 1 else None:
            yield table
        else:
            yield from _lines([piece for row in rows[at:end] for cell in row for piece in cell])
        at = end


def _rows(pieces: Sequence[Piece]) -> list[list[Cell]]:
    """A piece to the right of the one before, and no lower, is the next cell. One just below it wraps that cell."""
    rows: list[list[Cell]] = []
    for piece in pieces:
        last = rows[-1][-1][-1] if rows else None
        box, reach = piece.box, _WRAPPED * 1.2 * piece.size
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
            rows[-1].append([piece])
        elif last and len(rows[-1]) > 1 and _is_below(piece, last) and box.left >= _bounds(rows[-1][-2]).right:
            rows[-1][-1].append(piece)
        else:
            rows.append([[piece]])
    return rows


def _is_beside(earlier: Piece, later: Piece, next_cell: Box) -> bool:
    """Say whether a line before a row's first cell is that cell's own first line."""
    is_level = earlier.box.middle > next_cell.top or later.text[:1].islower()
    return is_level and _is_below(later, earlier) and earlier.box.right <= next_cell.left


def _is_below(piece: Piece, above: Piece) -> bool:
    overlaps = piece.box.left < above.box.right and above.box.left < piece.box.right
    return overlaps and 0.5 * piece.size < piece.box.bottom - above.box.bottom < 1.5 * piece.size


def _table_end(rows: Sequence[list[Cell]], start: int) -> int:
    """A table goes on through a short line, such as a group's name, if a row of cells follows it."""
    end = start + 1
    if len(rows[start]) == 1:
        return end
    for at in range(start + 1, len(rows)):
        above, own = (_bounds([piece for cell in rows[each] for piece in cell]) for each in (at - 1, at))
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
                cells[at] = "\n".join(piece.text for piece in cell)
            table.spills.update((number, at) for at in others)
        if number and len(row) < width and all(cell[:1].islower() for cell in cells if cell) and not cells[-1]:
            table.rows[-1] = ["\n".join(filter(None, pair)) for pair in zip(table.rows[-1], cells, strict=True)]
            cells = [""] * width
        table.rows.append(cells)
    bold = [all(piece.is_bold for cell in row for piece in cell) for row in rows]
    table.seems_headed = bold[0] and not all(bold)
    return table


def _lines(pieces: Sequence[Piece]) -> Iterator[Piece]:
    """Justified text has wide gaps too."""
    line = pieces[0]
    for piece in pieces[1:]:
        if piece.box.is_level_with(line.box) and piece.box.left >= line.box.right:
            is_bold = line.is_bold and piece.is_bold
            line = replace(line, text=f"{line.text} {piece.text}", box=line.box.with_(piece.box), is_bold=is_bold)
        else:
            yield line
            line = piece
    yield line


def _bounds(pieces: Sequence[Piece]) -> Box:
    box = pieces[0].box
    for piece in pieces[1:]:
        box = box.with_(piece.box)
    return box

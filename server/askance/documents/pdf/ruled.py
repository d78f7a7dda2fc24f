"""The tables of a PDF's page whose cells have lines around them."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

from askance.documents.document import Table
from askance.documents.pdf.page import Box, Layout, Phrase
from askance.documents.tables import header

# Lines this close are one.
_SLACK = 2.5


def tables(page: Layout) -> Iterator[tuple[Table, list[Phrase]]]:
    """Yield each table, with the phrases that it is made of."""
    found = [(box, phrase) for phrase in page.phrases if page.down and (box := _cell_around(phrase.box, page))]
    if not found:
        return
    xs, ys = (_edges([value for box, _ in found for value in box[axis::2]]) for axis in (0, 1))
    cells: dict[Box, list[Phrase]] = {}
    for box, phrase in found:
        snapped = Box(*(_nearest(edges, value) for edges, value in zip((xs, ys, xs, ys), box, strict=True)))
        if snapped.left < snapped.right and snapped.top < snapped.bottom:
            cells.setdefault(snapped, []).append(phrase)
    for boxes in _groups(sorted(cells, key=lambda box: box.top), page.down):
        table = _grid({box: cells[box] for box in boxes})
        if sum(sum(map(bool, dict.fromkeys(row))) > 1 for row in table.rows) > 1:
            yield table, [phrase for box in boxes for phrase in cells[box]]


def _edges(values: Sequence[float]) -> list[float]:
    ordered = sorted(values)
    return [ordered[0], *(value for before, value in pairwise(ordered) if value - before > _SLACK)]


def _nearest(edges: Sequence[float], value: float) -> float:
    return edges[bisect_left(edges, value + 1e-6) - 1]


def _cell_around(box: Box, page: Layout) -> Box | None:
    """A table with no outer border ends where its inner lines do."""
    x, y = box.centre, box.middle
    walls = [each for each in page.down if each.top - 1 <= y <= each.bottom + 1]
    floors = [each for each in page.across if each.left - 1 <= x <= each.right + 1]
    left = max((each.centre for each in walls if each.centre < x), default=None)
    right = min((each.centre for each in walls if each.centre > x), default=None)
    # An underline does not reach the walls.
    reaching = [
        each
        for each in floors
        if (left is None or each.left <= left + 2 * _SLACK) and (right is None or each.right >= right - 2 * _SLACK)
    ]
    if not walls or not reaching:
        return None
    nearest, wall = (
        min(reaching, key=lambda each: abs(each.middle - y)),
        min(walls, key=lambda each: abs(each.centre - x)),
    )
    top, bottom = _extent(wall, page.down)
    if not top - _SLACK <= nearest.middle <= bottom + _SLACK:
        return None
    top = max((each.middle for each in reaching if top - _SLACK < each.middle < y), default=top)
    bottom = min((each.middle for each in reaching if y < each.middle < bottom + _SLACK), default=bottom)
    return Box(nearest.left if left is None else left, top, nearest.right if right is None else right, bottom)


def _extent(wall: Box, walls: Sequence[Box]) -> tuple[float, float]:
    """Return the top and bottom of a wall, which may be drawn a row at a time."""
    top, bottom = wall.top, wall.bottom
    parts = [each for each in walls if abs(each.centre - wall.centre) < _SLACK]
    for part in sorted(parts, key=lambda each: each.top):
        bottom = max(bottom, part.bottom) if part.top <= bottom + _SLACK else bottom
    for part in sorted(parts, key=lambda each: -each.bottom):
        top = min(top, part.top) if part.bottom >= top - _SLACK else top
    return top, bottom


def _groups(boxes: Sequence[Box], walls: Sequence[Box]) -> Iterator[list[Box]]:
    """Cells are of one table while some wall runs down between them."""
    group, bottom = list[Box](), 0.0
    for box in boxes:
        between = (bottom + box.top) / 2
        if group and box.top > bottom + _SLACK and not any(each.top <= between <= each.bottom for each in walls):
            yield group
            group = []
        bottom = max(bottom, box.bottom) if group else box.bottom
        group.append(box)
    if group:
        yield group


def _grid(cells: dict[Box, list[Phrase]]) -> Table:
    xs, ys = sorted({box.left for box in cells}), sorted({box.top for box in cells})
    bands: list[list[tuple[list[Phrase], bool]]] = [[([], False)] * len(xs) for _ in ys]
    for box, phrases in cells.items():
        first = bisect_left(xs, box.left)
        for row in range(bisect_left(ys, box.top), bisect_left(ys, box.bottom)):
            for column in range(first, bisect_left(xs, box.right)):
                bands[row][column] = phrases, column > first
    table = Table()
    for band in bands:
        for texts in _rows([phrases for phrases, _ in band]):
            table.spills.update((len(table.rows), at) for at, (_, spills) in enumerate(band) if spills)
            table.rows.append(texts)
    bold = [all(phrase.is_bold for phrases, _ in band for phrase in phrases) for band in bands]
    table.seems_headed = bold[0] and not all(bold)
    return table


def _rows(band: Sequence[Sequence[Phrase]]) -> list[list[str]]:
    """Where only the header is ruled off, each line of figures is a row. Otherwise a cell's lines are one text."""
    lines = [_lines(phrases) for phrases in band]
    figures = [each for each in lines if len(each) > 1 and all(header.is_number(text) for _, text in each)]
    if not figures or sum(len(each) >= len(figures[0]) for each in lines) < 2:
        return [["\n".join(text for _, text in each) for each in lines]]
    levels = [level for level, _ in max(figures, key=len)]
    rows = [[list[str]() for _ in band] for _ in levels]
    for column, own in enumerate(lines):
        for level, text in own:
            rows[max(bisect_left(levels, level + _SLACK) - 1, 0)][column].append(text)
    return [["\n".join(cell) for cell in row] for row in rows]


def _lines(phrases: Sequence[Phrase]) -> list[tuple[float, str]]:
    return [
        (level * _SLACK, " ".join(phrase.text for phrase in same))
        for level, same in groupby(phrases, lambda phrase: round(phrase.box.bottom / _SLACK))
    ]

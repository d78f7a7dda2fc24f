"""Laying out cells that may cover several rows and columns."""

from collections.abc import Sequence
from dataclasses import dataclass

from askance.documents.document import Table
from askance.errors import BadInput

MAX_CELLS = 3_000_000
# HTML's own limit.
_MAX_ACROSS = 1000


@dataclass(frozen=True, slots=True)
class Cell:
    text: str
    across: int = 1
    down: int = 1
    inner: Sequence[Table] = ()


class CellLimit:
    """The cells that one file may still have. A merged one counts for every place that it covers."""

    def __init__(self, called: str) -> None:
        self._called, self._left = called, MAX_CELLS

    def spend(self, cells: int) -> None:
        self._left -= cells
        if self._left < 0:
            raise BadInput(f"{self._called} has more table cells than the limit of {MAX_CELLS:,}.")


def span(written: str | None) -> int:
    """Return a count of rows or columns as markup gives it."""
    digits = (written or "").strip()
    return max(int(digits[:9]), 1) if digits.isdecimal() else 1


def expanded(rows: Sequence[Sequence[Cell]], limit: CellLimit) -> Table:
    table = Table()
    areas = (
        min(cell.across, _MAX_ACROSS) * min(cell.down, len(rows) - at) for at, row in enumerate(rows) for cell in row
    )
    limit.spend(sum(areas))
    # For each column: the text that reaches down into it, its last row, and whether it comes from the left.
    above: dict[int, tuple[str, int, bool]] = {}
    for number, cells in enumerate(rows):
        above = {column: each for column, each in above.items() if each[1] >= number}
        column = 0
        for cell in cells:
            while column in above:
                column += 1
            if cell.inner:
                table.inner[number, column] = list(cell.inner)
            for step in range(min(cell.across, _MAX_ACROSS)):
                above[column] = cell.text, number + cell.down - 1, step > 0
                column += 1
        width = max(above, default=-1) + 1
        limit.spend(width - len(above))
        table.rows.append([above[at][0] if at in above else "" for at in range(width)])
        table.spills.update((number, at) for at, each in above.items() if each[2])
    return table

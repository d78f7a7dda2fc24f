"""Putting headings, paragraphs and tables together into a document's blocks."""

import re
from collections.abc import Sequence

from askance.documents.document import Block

_MAX_HEADING = 100
_MAX_LABEL = 60
# Under these stand the titles of other works, which assert nothing.
_APPARATUS = re.compile(
    r"references|bibliography|works cited|citations|further reading|external links|see also", re.IGNORECASE
)


class Outline:
    def __init__(self) -> None:
        self._blocks: list[Block] = []
        self._headings: list[str] = []
        self._section: str | None = None
        # The text of the first heading of the top level.
        self.title: str | None = None

    def heading(self, text: str, level: int) -> None:
        text = " ".join(text.split())
        self._headings.append(text)
        if level == 1 and self.title is None and not self._blocks:
            self.title, self._section = text or None, None
        elif len(text) > _MAX_HEADING:
            self.paragraph(text)
        else:
            self._section = text or None

    def paragraph(self, text: str, reading: str | None = None) -> None:
        if text.strip() and not _APPARATUS.fullmatch(self._section or ""):
            self._blocks.append(Block(text.strip(), section=self._section, reading=reading))

    def table(self, rows: Sequence[Sequence[str]], *, headed: bool, caption: str = "") -> None:
        """A row is quoted as its cells stand, and read with its labels: the heads of its columns, or its first cell."""
        labels = rows[0] if headed and len(rows) > 1 else ()
        for row in rows[bool(labels) :]:
            cells = [cell.strip() for cell in row]
            filled = [_listed(cell) for cell in cells if cell]
            if len(filled) < 2:
                self.paragraph("".join(cells))
                continue
            if len(labels) == len(cells):
                pairs = [
                    (_listed(label)[:_MAX_LABEL], _listed(cell)) for label, cell in zip(labels, cells, strict=True)
                ]
                reading = "; ".join(f"{label}: {cell}" if label else cell for label, cell in pairs if cell)
            else:
                reading = f"{filled[0].rstrip(':')}: {', '.join(filled[1:])}"
            self.paragraph("\t".join(filter(None, cells)), f"{caption}: {reading}." if caption else f"{reading}.")

    def blocks(self) -> list[Block]:
        """A heading asserts nothing, unless the document has nothing else."""
        return self._blocks or [Block(heading) for heading in self._headings]


def _listed(cell: str) -> str:
    return ", ".join(filter(None, (" ".join(line.split()).rstrip(",") for line in cell.split("\n")))).replace(
        ", (", " ("
    )

"""What every format's reader fills: headings, paragraphs, items and tables in order, which become a document."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from askance.documents import dating, structure
from askance.documents.document import NOWHERE, Block, Document, Kind, LinkedWords, Origin, Place, Table
from askance.documents.structure import Ranked
from askance.documents.tables import grid, rows
from askance.text import measures
from askance.text.sentences import has_ended, line_runs

STRUCK, PICTURES = "struck-out text", "pictures"
_UNTICKED, _REFERENCES = "unticked boxes", "lists of references"
_MAX_HEADING, _MAX_REMARK = 100, 200
_STROKED = re.compile(r"(?:[^\u0335\u0336][\u0335\u0336]+ ?)+")
_BOX = re.compile(r"\s*(?:(?P<empty>\[ ?\]|[☐□❏❑❒⬜◻])|\[[xX✓]\]|[☑☒✅])\ufe0f?\s*")
_REST_OF_LINE = re.compile(r"[^\n\u2028\u2029]*\S")
_NUMBER = re.compile(r"\s*[\[(]?(\d{1,3})[.)\]]\s*")
_UNDERLINE = re.compile(r"\n[ \t]*(?:(={3,})|-{3,})\Z")


class Outline:
    def __init__(self, called: str = "The text") -> None:
        self.called = called
        self.cells = grid.CellLimit(called)
        self.mentions: list[LinkedWords] = []
        self._entries: list[Ranked | Table] = []
        self._left_out: dict[str, None] = {}

    def leave_out(self, what: str) -> None:
        self._left_out[what] = None

    def heading(self, text: str, level: int, place: Place = NOWHERE, *, is_sure: bool = True) -> None:
        """Level 0 is a title. A heading that is only inferred stays a passage too, in case it is none."""
        text = self._unstruck(text).strip()
        if len(text) > _MAX_HEADING:
            self.paragraph(text, place)
        elif text:
            self._entries.append(Ranked(Block(text, "heading", place, is_asserted=not is_sure), level))

    def paragraph(
        self, text: str, place: Place = NOWHERE, *, kind: Kind = "paragraph", depth: int = 0, is_bold: bool = False
    ) -> None:
        """Its lines may turn out to be headings or items of their own. `depth` makes it an item."""
        text = text if place.offset is not None else self._unstruck(text)
        previous, counted, lines = None, 0, 0
        for marker, start, end in _with_tails(text):
            box = _BOX.match(text, start, end)
            start = box.end() if box else start
            lines, counted = lines + text.count("\n", counted, start), start
            gap = None if previous is None else text[previous:start]
            own, level = _heading_marks(text[marker:start] * (place.offset is not None), text[start:end])
            opening = text[max(marker - 40, 0) : marker].rpartition("\n")[2].expandtabs(4)
            indent = len(opening) - len(opening.lstrip())
            counted_as = _NUMBER.fullmatch(opening + text[marker:start])
            is_item = level is None and kind != "note" and (depth or marker < start)
            block = Block(
                own,
                "item" if is_item else "heading" if level else kind,
                _moved(place, start, lines),
                number=int(counted_as[1]) if counted_as else None,
                is_asserted=not (box and box["empty"]),
                gap=None if gap is None or gap.count("\n") > 1 else gap,
            )
            if not block.is_asserted:
                self.leave_out(_UNTICKED)
            rank = (100 * depth + indent) if is_item else level or structure.guessed_rank(block, is_bold=is_bold)
            self._entries += [Ranked(block, rank)] * bool(own)
            previous = start + len(own)

    def table(self, table: Table) -> None:
        for row in table.rows:
            row[:] = [self._unstruck(cell).strip() for cell in row]
            boxes = [_BOX.match(cell) for cell in row]
            if any(box and box["empty"] for box in boxes):
                self.leave_out(_UNTICKED)
                is_ticked = any(box and not box["empty"] for box in boxes)
                row[:] = [
                    "" if not is_ticked or (box and box["empty"]) else cell
                    for cell, box in zip(row, boxes, strict=True)
                ]
        self._entries.append(table)

    def document(self, origin: Origin, *, stamped: str | None = None, warning: str | None = None) -> Document:
        """What `origin` says of the title and date stands. The date that the file is `stamped` with comes last."""
        entries = list(self._with_rows())
        if any(isinstance(each, Table) for each in self._entries):
            entries = [each for each in entries if each.block.reading or not _is_only_a_measure(each.block.text)]
        title = origin.title or structure.title(entries)
        references = list[Block]()
        blocks = list(structure.blocks(entries, title, references.append))
        if references:
            self.leave_out(_REFERENCES)
        if not any(block.is_asserted for block in blocks):
            blocks = [replace(block, is_asserted=block.kind == "heading") for block in blocks]
        date = origin.date or dating.of_lines(blocks) or dating.unless_older(stamped, title)
        origin = replace(origin, title=title, date=date)
        return Document(origin, blocks, warning, tuple(self._left_out), self.mentions, references)

    def _with_rows(self) -> Iterator[Ranked]:
        for at, entry in enumerate(self._entries):
            if isinstance(entry, Ranked):
                yield entry
                continue
            before = _remarks(self._entries[max(at - 3, 0) : at][::-1])
            after = _remarks(self._entries[at + 1 : at + 2]) if not self._leads_on(at + 1) else []
            yield from (Ranked(block, None) for block in rows.blocks(entry, [*before, *after]))

    def _leads_on(self, at: int) -> bool:
        """A line between two tables is about the second."""
        return any(isinstance(each, Table) or each.block.kind == "heading" for each in self._entries[at : at + 2])

    def _unstruck(self, text: str) -> str:
        if "\u0336" not in text and "\u0335" not in text:
            return text
        self.leave_out(STRUCK)
        return _STROKED.sub("", text)


def _with_tails(text: str) -> Iterator[tuple[int, int, int]]:
    """A run keeps the footnote marks at its end."""
    for marker, start, end in line_runs(text):
        tail = _REST_OF_LINE.match(text, end)
        yield marker, start, tail.end() if tail else end


def _heading_marks(marker: str, text: str) -> tuple[str, int | None]:
    """Plain text marks a heading with hashes before it or a line under it."""
    if underline := _UNDERLINE.search(text, 0, 3 * _MAX_HEADING):
        text, marker = text[: underline.start()].rstrip(), "#" if underline[1] else "##"
    is_heading = marker.startswith("#") and len(text) <= _MAX_HEADING and not has_ended(text.rstrip("?"))
    return text, marker.count("#") if is_heading else None


def _moved(place: Place, start: int, lines: int) -> Place:
    if place.offset is None:
        return place
    return Place(place.page, (place.line or 1) + lines, place.offset + start)


def _is_only_a_measure(text: str) -> bool:
    return len(text) <= _MAX_HEADING and measures.is_only_a_measure(text)


def _remarks(entries: Sequence[Ranked | Table]) -> list[str]:
    found = []
    for entry in entries:
        if isinstance(entry, Table):
            break
        found += [" ".join(entry.block.text.split())] * (len(entry.block.text) <= _MAX_REMARK)
    return found

"""A document as it was read, whatever its format."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

Kind = Literal["heading", "paragraph", "item", "row", "note"]


@dataclass(frozen=True, slots=True)
class Origin:
    """What is known of a document besides its text."""

    # Shown where there is no title. Only a title says what the sentences are about; a file's name is no such promise.
    name: str
    title: str | None = None
    url: str | None = None
    date: str | None = None
    # The id that a JSON line gave itself.
    record: str | None = None
    # A fact-check's text is the claim that it reviewed, so it never counts for or against one.
    is_review: bool = False
    publisher: str | None = None
    rating: str | None = None
    # The file that it was read from.
    path: str | None = None
    # The address that a fetched page gives as its own.
    alias: str | None = None


@dataclass(frozen=True, slots=True)
class Place:
    """Where a block stands in the original, as far as its format can say."""

    page: int | None = None
    # Counted from 1: a text file's line, a sheet's row, or a paragraph of a word processor's file.
    line: int | None = None
    # In plain text, where the block's text starts.
    offset: int | None = None
    # The same for a reader, where there are no pages: "row 4" or "footnote 2".
    label: str | None = None


NOWHERE = Place()


@dataclass(slots=True)
class Table:
    """A grid, in which a merged cell's text stands in every place that it covers."""

    rows: list[list[str]] = field(default_factory=list)
    # One for each row, or none.
    places: list[Place] = field(default_factory=list)
    # The row and column of each cell that only continues the one on its left.
    spills: set[tuple[int, int]] = field(default_factory=set)
    # How many rows the file marks as its header. With None the cells decide, and `seems_headed` settles a tie.
    heads: int | None = None
    seems_headed: bool = False
    caption: str = ""
    # The tables inside cells, by row and column.
    inner: dict[tuple[int, int], list["Table"]] = field(default_factory=dict)
    # In plain text, each row's line.
    lines: list[str] = field(default_factory=list)


@dataclass(frozen=True, slots=True)
class Block:
    """A heading, a paragraph, an item of a list, a footnote, or one row of a table."""

    text: str
    kind: Kind = "paragraph"
    place: Place = NOWHERE
    # All the headings that it stands under, and then the items or the line that lead into it. The outermost is first.
    headings: tuple[str, ...] = ()
    parents: tuple[str, ...] = ()
    # Those of them that say what it is about, for the models.
    section: str | None = None
    # How many lists it is inside.
    depth: int = 0
    # The number that was typed before it, as "2." or "[2]".
    number: int | None = None
    # A heading only names what follows, and an unticked box is still to be done.
    is_asserted: bool = True
    # What stands between it and the block before, where the two are lines of one paragraph.
    gap: str | None = None
    # A row's cells with their labels, for the models, and the grid that it is from.
    reading: str | None = None
    # In plain text, also the label and the value of each cell.
    cells: tuple[tuple[str, str], ...] = ()
    table: Table | None = field(default=None, compare=False, repr=False)


@dataclass(frozen=True, slots=True)
class LinkedWords:
    """A link or a footnote in a draft. It is found again by its own words and those on either side of them."""

    lead: str
    words: str
    url: str
    note: str | None = None
    tail: str = ""


@dataclass(frozen=True, slots=True)
class Document:
    origin: Origin
    blocks: Sequence[Block]
    # What the reader should know of the parts that could not be read.
    warning: str | None = None
    # The kinds of thing that were passed over on purpose.
    left_out: tuple[str, ...] = ()
    # Only for a draft.
    mentions: Sequence[LinkedWords] = ()
    # The entries of its lists of references, which are not among its blocks.
    references: Sequence[Block] = ()

    @property
    def has_text(self) -> bool:
        return any(block.is_asserted and any(map(str.isalnum, block.text)) for block in self.blocks)

"""Giving each block its path of headings and list items, also where a heading is only bold or a short line."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from askance.documents.document import Block
from askance.text import words
from askance.text.sentences import has_ended, is_labelled

# The ranks of guessed headings, below every level that a format has. The last is a short line that may be a statement.
_BOLD, _CAPITALS, _SHORT, _CLAUSE = range(10, 14)
_MAX_LINE, _MAX_BOLD, _MAX_LEAD, _MAX_SECTION = 60, 100, 200, 150
# More short lines in a row than this are a list.
_MAX_RUN = 3
_MAX_DEPTH = 20
# Under these stand the titles of other works, which assert nothing.
_APPARATUS = re.compile(
    r"(?:[\d.]+ )?(?:references|bibliography|works cited|citations|further reading|external links|see also)", re.I
)
_CITES = re.compile(
    r"https?://|\b(?:doi|ISBN|et al|Retrieved|pp?\. ?\d)|\(\d{4}[a-z]?\)"
    r"|^[^\s,]+, (?:[A-Z]\.|[A-Z]\w+\.)|[.,] \d{4}[.,;]"
)


@dataclass(frozen=True, slots=True)
class Ranked:
    block: Block
    # A heading's level or an item's indent. For a paragraph, the level that it would have as a heading.
    rank: int | None


def guessed_rank(block: Block, *, is_bold: bool) -> int | None:
    text = block.text
    if text.startswith("**") and text.rstrip(":").endswith("**") and "*" not in text.strip("*:"):
        text, is_bold = text.strip("*"), True
    if block.kind != "paragraph" or len(text) > (_MAX_BOLD if is_bold else _MAX_LINE) or "\n" in text:
        return None
    if has_ended(text.rstrip("?")) or text.endswith((",", ";")) or not any(map(str.isalpha, text)):
        return None
    if is_bold:
        return _BOLD
    if not text[0].isalnum() or text[0].islower() or is_labelled(text):
        return None
    if text.isupper():
        return _CAPITALS
    is_clause = any(word in words.AUXILIARIES or words.is_past_verb(word) for word in text.split()[1:])
    return _CLAUSE if is_clause else _SHORT


def title(entries: Sequence[Ranked]) -> str | None:
    """The heading that opens a document is its title, if no other has its level."""
    levels = [each.rank for each in entries if each.block.kind == "heading" and each.rank is not None]
    first = entries[0] if entries else None
    if first and first.block.kind == "heading" and levels[0] <= 1 and all(level > levels[0] for level in levels[1:]):
        return " ".join(first.block.text.split())
    return None


def blocks(entries: Sequence[Ranked], title: str | None, leave_out: Callable[[Block], None]) -> Iterator[Block]:
    """The entries of a list of references are left out, and its items are counted where they show no number."""
    path, count = _Path(title), 0
    for entry, run in zip(entries, _runs(entries), strict=True):
        block = path.placed(entry, run)
        count = block.number or count + 1 if block.kind == "item" else 0
        is_kept = block.kind == "heading" or block.reading or (block.kind == "note" and block.place.label)
        if path.is_apparatus and not is_kept and _is_citation(block.text):
            leave_out(replace(block, number=count) if count else block)
        else:
            yield block


@dataclass(frozen=True, slots=True)
class _Above:
    rank: int
    text: str
    # False for a guessed heading once later ones have come, since they may have been its equals.
    is_current: bool = True
    is_asserted: bool = True


class _Path:
    def __init__(self, title: str | None) -> None:
        self._title = title
        self._headings: list[_Above] = []
        self._items: list[_Above] = []
        self._lead: tuple[str, ...] = ()
        self._page: int | None = None
        self._describe()

    def placed(self, entry: Ranked, run: int | None) -> Block:
        """`run` counts the guessed headings that open here. It is 0 inside such a run, and None for all else."""
        block, rank = entry.block, entry.rank or 0
        self._mind_the_reach(block)
        if block.kind == "item":
            return self._item(block, rank)
        if block.kind == "heading" or run is not None:
            self._close(rank, 1 if run is None else run)
            self._describe()
        if block.kind == "note":
            return replace(block, headings=self._all, parents=self._lead, section=self._sure)
        # A short line is too weak a sign to tell the models what running text is about.
        section = self._guessed if block.reading or is_labelled(block.text) else self._sure
        placed = replace(block, headings=self._all, section=_joined(section, block.section))
        if block.kind == "heading" or run is not None:
            self._headings.append(_Above(rank, " ".join(block.text.replace("**", "").split())))
            self._describe()
        if block.table:
            return replace(placed, parents=(*self._lead, *block.parents)) if self._lead else placed
        self._items.clear()
        leads = block.text.endswith(":") and run is None
        self._lead = (" ".join(block.text[-_MAX_LEAD:].split()).rpartition(". ")[2],) if leads else ()
        return placed

    def _mind_the_reach(self, block: Block) -> None:
        """A short line is no longer the subject on another page, or once a label under it comes a second time."""
        label = block.text.partition(":")[0] if block.kind == "paragraph" and is_labelled(block.text) else None
        if label in self._labels or block.place.page != self._page:
            self._headings = [replace(each, is_current=False) if each.rank > _BOLD else each for each in self._headings]
            self._describe()
        self._page = block.place.page
        self._labels.update(filter(None, [label]))

    def _item(self, block: Block, rank: int) -> Block:
        self._items = [each for each in self._items if each.rank < rank][:_MAX_DEPTH]
        parents = (*self._lead, *(each.text for each in self._items))
        labels = (each.rstrip(":") for each in parents if not has_ended(each) and len(each) <= _MAX_BOLD)
        # What stands under an unticked box is as open as the box.
        is_asserted = block.is_asserted and all(each.is_asserted for each in self._items)
        self._items.append(_Above(rank, " ".join(block.text[:_MAX_LEAD].split()), is_asserted=is_asserted))
        section = _joined(self._guessed, *labels)
        return replace(
            block, headings=self._all, parents=parents, section=section, depth=len(self._items), is_asserted=is_asserted
        )

    def _close(self, rank: int, equals: int) -> None:
        """A run of two guessed headings ends the last two of its rank, and one ends only the last."""
        above = [each for each in self._headings if each.rank < rank]
        same = [each for each in self._headings if each.rank == rank]
        kept = same[: max(len(same) - equals, 0)][:_MAX_DEPTH]
        self._headings = [*above, *(replace(each, is_current=each.is_current and not equals) for each in kept)]

    def _describe(self) -> None:
        self._labels: set[str | None] = set()
        self._all = tuple(each.text for each in self._headings)
        current = [each for each in self._headings if each.is_current and each.text != self._title]
        self._sure = _joined(*(each.text.rstrip(":") for each in current if each.rank <= _BOLD))
        self._guessed = _joined(*(each.text.rstrip(":") for each in current if each.rank < _CLAUSE))
        self.is_apparatus = any(each.rank <= _BOLD and _APPARATUS.fullmatch(each.text) for each in current)


def _runs(entries: Sequence[Ranked]) -> list[int | None]:
    """Short lines in a row are a heading and its subheadings. Of a longer run, only the ends can be."""
    found: list[int | None] = [None] * len(entries)
    start = 0
    while start < len(entries):
        rank, end = entries[start].rank, start + 1
        if rank is not None and entries[start].block.kind == "paragraph":
            while end < len(entries) and (entries[end].rank, entries[end].block.kind) == (rank, "paragraph"):
                end += 1
            chosen = range(start, end) if end - start <= _MAX_RUN else (start, end - 1)
            for at in chosen:
                found[at] = len(chosen) if at == start else 0
            # A line that leads into a list reaches no further than that list.
            if entries[end - 1].block.text.endswith(":") and end < len(entries) and entries[end].block.kind == "item":
                found[end - 1] = None
        start = end
    return found


def _joined(*parts: str | None) -> str | None:
    """The innermost parts matter most, where not all fit."""
    kept = list(dict.fromkeys(filter(None, parts)))
    while len(kept) > 1 and sum(map(len, kept)) > _MAX_SECTION:
        del kept[0]
    return ", ".join(kept) or None


def _is_citation(text: str) -> bool:
    return bool(_CITES.search(text)) or not (has_ended(text) and words.subject(text))

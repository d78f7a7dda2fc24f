"""Deciding from its cells whether a table opens with a header."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import Literal

from askance.text import units, words

Row = Sequence[str]
Shape = Literal["year", "figure", "amount", "date", "name", "word", "phrase"]

MAX_HEADS = 4
_SHAPES: dict[Shape, re.Pattern[str]] = {
    "year": re.compile(r"(?:1[5-9]|2[01])\d\d(?:[-–/]\d\d(?:\d\d)?)?\W?"),
    "date": re.compile(r"\d{1,4}[-/.]\d\d?[-/.]\d{1,4}\b.*|\d\d? \w{3,9} \d{4}|\w{3,9} \d\d?, \d{4}"),
    "figure": re.compile(r"(?!['’]?000s?$)[-−+(<>~]{0,2}\d[\d.,\s]*\)?"),
    "amount": re.compile(
        rf"(?!.000s?$)[-−+(<>~]?[$£€]? ?\(?\d[\d.,\s]*(?:[-–][\d.,]+)? ?(?:{units.PATTERN}|[mb]illion|bn|k)?\)?", re.I
    ),
    "name": re.compile(r"[A-ZÀ-Þ]\S*\s.*", re.S),
    "word": re.compile(r"[A-ZÀ-Þ]\S*"),
}
_NUMBERS: tuple[Shape, ...] = ("year", "figure", "amount", "date")
_NO_VALUE = re.compile(r"[-–—.?*x]*|n/?a|n\.a\.|nil|none|null|unknown|tb[acd]", re.IGNORECASE)
_USUAL, _STATEMENT_WORDS = 0.7, 5


def shape(cell: str) -> Shape | None:
    if _NO_VALUE.fullmatch(cell):
        return None
    return next((name for name, pattern in _SHAPES.items() if pattern.fullmatch(cell[:60])), "phrase")


def is_number(cell: str) -> bool:
    return shape(cell) in _NUMBERS


def is_statement(cell: str) -> bool:
    return cell.count(" ") >= _STATEMENT_WORDS - 1 and bool(cell.endswith(".") or words.subject(cell[:200]))


def heads(rows: Sequence[Row], *, seems_headed: bool) -> int:
    """Count the header's rows. `rows` is the table's start, with as many cells in each row."""
    if len(rows) < 2 or not _opens_with_header(rows, seems_headed):
        return 0
    count = 1
    # Only a row with a gap or a merged cell, or one above a row of units, has another under it.
    while count < min(MAX_HEADS, len(rows) - 1) and is_header(rows[count], rows[count + 1 :]):
        above = rows[count - 1]
        if all(above[1:]) and len(set(above)) == len(above) and rows[count][0] not in ("", above[0]):
            break
        count += 1
    return count


def is_header(row: Row, body: Sequence[Row]) -> bool:
    """Say whether words or years stand over every column of figures, which is the one sure sign."""
    votes = [_vote(row, column, body) for column in range(len(row)) if _usual(body, column) in _NUMBERS and row[column]]
    return bool(votes) and min(votes) > 0


def _opens_with_header(rows: Sequence[Row], seems_headed: bool) -> bool:
    first, body = rows[0], rows[1:]
    votes = [_vote(first, column, body) for column in range(len(first))]
    if all(len(cell.split()) <= 3 for cell in first) and all(is_statement(row[0]) for row in body):
        return True
    if len(first) > 2:
        return sum(votes) + seems_headed >= 0 or (not first[0] and min(votes) >= 0)
    # Two columns are labels and values, unless one holds a single kind of figure under something else.
    uniform = [len({shape(row[column]) for row in body} - {None}) == 1 for column in range(len(first))]
    if shape(first[-1]) == "year":
        return votes[-1] > 0 and (not first[0] or (seems_headed and len(body) > 1 and uniform[-1]))
    if shape(first[-1]) in _NUMBERS:
        return False
    return seems_headed or not first[0] or any(vote > 1 and alike for vote, alike in zip(votes, uniform, strict=True))


def _vote(row: Row, column: int, body: Sequence[Row]) -> float:
    """Above 0 where this cell looks like its column's head, and below where it looks like one of its values."""
    cell = row[column]
    ours, theirs = shape(cell), _usual(body, column)
    if ours is None:
        return 0
    if ours in ("year", "date") and theirs != ours:
        # One year among other figures may be a value, and a run of them heads the columns.
        return 2 if len(row) == 2 or sum(shape(each) == ours for each in row) > 1 or not row[0] else -1
    if ours in _NUMBERS:
        return 0.5 if theirs not in (*_NUMBERS, None) else -2
    if theirs in _NUMBERS:
        return 2
    # "Orne dam" is one more of "Vire dam" and "Selune dam", where "Dam" is their head.
    if any(
        other[column] == cell or (" " in cell and other[column].endswith(cell[cell.rindex(" ") :])) for other in body
    ):
        return -1
    return 0 if theirs is None or ours == theirs == "word" else -0.5 if ours == theirs else 0.5


def _usual(body: Sequence[Row], column: int) -> Shape | None:
    shapes = Counter(filter(None, (shape(row[column]) for row in body)))
    if not shapes:
        return None
    [(commonest, count)] = shapes.most_common(1)
    if count >= _USUAL * shapes.total():
        return commonest
    return "figure" if sum(shapes[each] for each in _NUMBERS) >= _USUAL * shapes.total() else None

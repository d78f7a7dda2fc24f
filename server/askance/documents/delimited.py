"""CSV and TSV, with whichever separator they were saved."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from askance.documents.document import Document, Origin, Place, Table
from askance.documents.outline import Outline
from askance.errors import BadInput
from askance.text import measures

# Where two fit as well the first is taken, since a decimal comma can make a file of semicolons look like one of commas.
_SEPARATORS = "\t;,|"
_DECLARED = re.compile(r'"?sep=(.)"?\n', re.IGNORECASE)
# No text has this character, so it marks where the file ends.
_END = "\x01"
# A file of tabs often takes quotation marks for plain text.
_STRAY_QUOTE = re.compile(r'(?m)(?:^|\t)"[^"\t\n]*" *[^\s"]')
_SAMPLE_ROWS, _SAMPLE = 200, 200_000


def parse(text: str, origin: Origin, called: str) -> Document:
    declared = _DECLARED.match(text)
    text = text[declared.end() :] if declared else text
    separator = declared[1] if declared else max(_SEPARATORS, key=lambda each: _fit(text[:_SAMPLE], each))
    outline, table = Outline(called), Table()
    # A count of the separators refuses an oversized file before it is read.
    outline.cells.spend(text.count(separator) + text.count("\n"))
    reader = _rows(text, separator)
    try:
        for number, row in enumerate(reader, 1):
            table.rows.append(row)
            table.places.append(Place(line=number, label=f"row {number}"))
    except (csv.Error, ValueError) as error:
        is_long = "field limit" in str(error)
        cause = f"a cell longer than the limit of {csv.field_size_limit():,} characters, or " * is_long
        raise BadInput(
            f"Row {len(table.rows) + 1} of {called} has {cause}a quotation mark that is never closed."
        ) from error
    ragged = _without_ragged_rows(table, called)
    outline.table(table)
    is_unsure = separator == ";" and measures.has_decimal_commas(cell for row in table.rows for cell in row) is None
    unsure = f"{called} does not show which decimal mark it uses, so a point was taken for it."
    return outline.document(origin, warning=" ".join(filter(None, (ragged, unsure * is_unsure))) or None)


def _rows(text: str, separator: str) -> Iterator[list[str]]:
    """Raise `csv.Error` at a quotation mark that would swallow the rest of the file."""
    source = io.StringIO(f"{text}\n{_END}")
    is_raw = separator == "\t" and (text.count('"') % 2 or _STRAY_QUOTE.search(text))
    for row in csv.reader(source, delimiter=separator, skipinitialspace=True, quoting=csv.QUOTE_NONE if is_raw else 0):
        if row == [_END]:
            return
        if row and row[-1].endswith(_END):
            raise csv.Error
        yield row


def _fit(sample: str, separator: str) -> float:
    """Return the share of the rows that have the usual number of cells, if that is more than one."""
    try:
        rows = islice(csv.reader(io.StringIO(sample), delimiter=separator, skipinitialspace=True), _SAMPLE_ROWS)
        widths = Counter(len(row) for row in rows if any(map(str.strip, row)))
    except csv.Error:
        return 0
    return max((count for width, count in widths.items() if width > 1), default=0) / max(widths.total(), 1)


def _without_ragged_rows(table: Table, called: str) -> str | None:
    """Empty each row that is wider than its header, since a stray separator has moved its values."""
    usual, wide, previous = 0, [], list[str]()
    for at, row in enumerate(table.rows):
        # A header follows a blank row or a title, or else a line such as "Source,ONS", and has no figures.
        if sum(map(bool, previous)) < 2 or (usual == 2 and not any(map(str.isdigit, "".join(row)))):
            usual = max(usual, len(row))
        if any(row[usual:]):
            wide.append(at)
        previous = row
    for at in wide:
        table.rows[at] = []
    more = f" and {len(wide) - 1:,} more" * (len(wide) > 1)
    cause = "more cells than the header; put quotation marks around a value that holds the separator"
    return f"Row {wide[0] + 1}{more} of {called} went unread, for having {cause}." if wide else None

"""Joining a PDF's lines into paragraphs and headings, and what a page's end parted."""

import re
from collections import Counter
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from askance.documents.document import Place, Table
from askance.documents.outline import Outline
from askance.documents.pdf import notes
from askance.documents.pdf.page import SMALLER, Phrase
from askance.documents.tables import header
from askance.text import hyphens
from askance.text.files import well_formed
from askance.text.sentences import has_ended, sentence_spans
from askance.text.words import FUNCTION_WORDS

_LARGER = 1.12
_FULL_LINE, _MAX_NOTES = 50, 30
_MAX_LEVEL, _SAMPLE = 8, 30
# Lines of one paragraph are at most this many times the type's size apart, or a little over what is usual in the file.
_LEADING, _LOOSER = 1.45, 1.2


@dataclass
class _Paragraph:
    text: str
    page: int
    last: Phrase
    is_bold: bool


def body_size(pages: Sequence[Sequence[Phrase | Table]]) -> float:
    """Return the size of the running text. A file that is one table has none, and its headings are guessed."""
    sizes: Counter[float] = Counter()
    for line in (each for page in pages for each in page if isinstance(each, Phrase)):
        sizes[line.size] += len(line.text) * (1 + 4 * has_ended(line.text))
    return max(sizes, key=sizes.__getitem__, default=10)


def fill(outline: Outline, pages: Sequence[Sequence[Phrase | Table]], body: float, *, cited: bool = False) -> None:
    lines = [each for page in pages for each in page if isinstance(each, Phrase)]
    known = set[str]().union(*(hyphens.vocabulary(line.text) for line in lines))
    levels = sorted({line.size for line in lines if line.size > _LARGER * body}, reverse=True)
    leading = _leading(lines, body)
    paged = [list(_paragraphs(page, number, leading)) for number, page in enumerate(pages, 1)]
    blocks = [each for page in paged for each in page]
    found = notes.find([_printed(each, body) for each in blocks]) if cited else {}
    noted = {id(blocks[at]): own for at, own in found.items()}
    for each in _joined(paged, body, noted):
        if id(each) in noted:
            page = each.places[0].page if isinstance(each, Table) else each.page
            for number, text in noted[id(each)]:
                outline.paragraph(_clean(text, known), Place(page, label=f"footnote {number}".strip()), kind="note")
        elif isinstance(each, Table):
            each.rows = [[" ".join(_clean(cell, known).split()) for cell in row] for row in each.rows]
            outline.table(each)
        elif each.last.size in levels and not has_ended(each.text.rstrip("?")):
            level = min(levels.index(each.last.size) + 1, _MAX_LEVEL)
            outline.heading(" ".join(_clean(each.text, known).split()), level, Place(each.page), is_sure=False)
        else:
            outline.paragraph(_clean(each.text, known), Place(each.page), is_bold=each.is_bold)


def _printed(each: _Paragraph | Table, body: float) -> notes.PrintedBlock:
    if isinstance(each, _Paragraph):
        return notes.PrintedBlock(each.text, each.last.size)
    # Notes whose numbers stand apart look like two columns. An indent keeps any other table from opening one.
    is_list = all(len(row) == 2 and row[0].rstrip(".").isdecimal() for row in each.rows)
    return notes.PrintedBlock("\n".join(("\t" * (not is_list)) + "\t".join(row) for row in each.rows), body)


def _clean(text: str, known: Container[str]) -> str:
    # A letter outside the basic plane comes in halves.
    whole = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return hyphens.rejoined(well_formed(whole), known)


def _leading(lines: Sequence[Phrase], body: float) -> float:
    """Return how far apart the lines of a paragraph may be, as a multiple of their size."""
    steps = Counter(
        round((line.box.bottom - above.box.bottom) / body, 1)
        for above, line in pairwise(lines)
        if line.size == body and line.text[:1].islower()
    )
    return max(_LEADING, _LOOSER * max(steps, key=steps.__getitem__, default=0))


def _joined(pages: Sequence[list[_Paragraph | Table]], body: float, noted: Container[int]) -> list[_Paragraph | Table]:
    """`noted` has the ids of the blocks that are known to be notes."""
    found: list[_Paragraph | Table] = []
    for own in pages:
        # Footnotes may stand between the two halves.
        earlier = (each for each in reversed(found[-_MAX_NOTES:]) if id(each) not in noted)
        before = next((each for each in earlier if isinstance(each, Table) or each.last.size > SMALLER * body), None)
        match before, own[0] if own and id(own[0]) not in noted else None:
            case Table() as above, Table() as below if _goes_on(above, below):
                above.spills.update((row + len(above.rows), column) for row, column in below.spills)
                above.rows += below.rows
                above.places += below.places
                del own[0]
            case _Paragraph() as start, _Paragraph() as rest if _runs_on(start.text, rest.text) or _is_cut(start, rest):
                # A sentence belongs to the page where it starts.
                end = next((end for _, end in sentence_spans(rest.text[:2000])), len(rest.text))
                start.text, rest.text = f"{start.text}\n{rest.text[:end]}", rest.text[end:].lstrip()
        found += own
    return found


def _paragraphs(page: Sequence[Phrase | Table], number: int, leading: float) -> Iterator[_Paragraph | Table]:
    current: _Paragraph | None = None
    for each in page:
        if isinstance(each, Phrase) and current and _is_next_line(current, each, leading):
            current.text, current.last = f"{current.text}\n{each.text}", each
            current.is_bold &= each.is_bold
            continue
        yield from [current] if current else ()
        if isinstance(each, Phrase):
            current = _Paragraph(each.text, number, each, each.is_bold)
        else:
            current, each.places = None, [Place(number)] * len(each.rows)
            yield each
    yield from [current] if current else ()


def _is_next_line(paragraph: _Paragraph, line: Phrase, leading: float) -> bool:
    last = paragraph.last
    if max(last.size, line.size) > _LARGER * min(last.size, line.size) and not line.text[:1].islower():
        return False
    is_near = 0 < line.box.bottom - last.box.bottom < leading * max(line.size, last.size)
    changes = paragraph.is_bold != line.is_bold and (paragraph.is_bold or has_ended(last.text))
    return (is_near and not changes) or _runs_on(last.text, line.text)


def _runs_on(before: str, after: str) -> bool:
    if not re.search(r"[\w,–-]\Z", before[-1:]) or not after:
        return False
    is_open = before[-1] in ",-–" or before[-20:].rsplit(None, 1)[-1] in FUNCTION_WORDS
    return after[0].islower() or is_open or (after[0].isdigit() and before[-1].islower() and len(before) > _FULL_LINE)


def _is_cut(start: _Paragraph, rest: _Paragraph) -> bool:
    """Running text that fills a page's last line and has not ended goes on, though with a name."""
    is_alike = (start.last.size, start.is_bold) == (rest.last.size, rest.is_bold)
    is_open = len(start.last.text) > _FULL_LINE and start.text[-1].isalnum() and not has_ended(start.text)
    return (
        is_alike and is_open and has_ended(rest.text) and len(sentence_spans(" ".join(start.text[-2000:].split()))) > 1
    )


def _goes_on(above: Table, below: Table) -> bool:
    """It goes on if it has as many columns, and either the same header or none."""
    first, *others = below.rows
    if len(first) != len(above.rows[-1]) or first == above.rows[0]:
        return first == above.rows[0]
    # Two columns with no header are labels and values, which are about their own page.
    is_headed = len(first) > 2 or header.is_header(above.rows[0], above.rows[1:_SAMPLE])
    return is_headed and not (below.seems_headed or header.is_header(first, others[:_SAMPLE]))

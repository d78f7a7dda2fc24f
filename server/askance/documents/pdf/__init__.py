"""A PDF's text and tables, page by page."""

import re
import threading
from contextlib import closing
from dataclasses import replace
from itertools import groupby

import pypdfium2
import pypdfium2.raw

from askance.documents.document import Document, Origin, Table
from askance.documents.outline import PICTURES, STRUCK, Outline
from askance.documents.pdf import aligned, flow, inflation, margins, page, ruled
from askance.documents.pdf.page import Phrase
from askance.errors import BadInput
from askance.text.files import well_formed

MAX_PAGES = 10_000
# PDFium must not be called from two threads at once, even for different files.
_TURN = threading.Lock()
_LOCKED = (pypdfium2.raw.FPDF_ERR_PASSWORD, pypdfium2.raw.FPDF_ERR_SECURITY)
# What a program puts in the title of a file whose author gave it none.
_NO_TITLE = re.compile(r"untitled|anonymous|^microsoft |^(?:document|slide|presentation) ?\d*$|\.\w{2,4}$|^\S*$", re.I)
_NAMED = 10


def parse(data: bytes, origin: Origin, called: str, *, cited: bool = False) -> Document:
    inflation.check(data, called)
    outline, pages, scanned = Outline(called), [], []
    try:
        with _TURN, closing(pypdfium2.PdfDocument(data)) as pdf:
            if len(pdf) > MAX_PAGES:
                raise BadInput(f"{called} has more pages than the limit of {MAX_PAGES:,}.")
            title, stamp = (well_formed(pdf.get_metadata_value(key)).strip() for key in ("Title", "CreationDate"))
            for number in range(len(pdf)):
                read = page.read(pdf[number], cited=cited)
                outline.mentions += read.mentions
                scanned += [str(number + 1)] * read.is_scanned
                pages.append([] if read.is_scanned else _arranged(read, outline))
    except pypdfium2.PdfiumError as error:
        if error.err_code in _LOCKED:
            raise BadInput(f"{called} is encrypted; save a copy without its password.") from error
        raise BadInput(f"{called} is a damaged PDF, which could not be opened.") from error
    if scanned and not any(pages):
        raise BadInput(f"{called} is scanned: its pages are pictures with no text. Run it through OCR first.")
    body = flow.body_size(pages)
    flow.fill(outline, _without_margins(pages, body, outline), body, cited=cited)
    listed = f"page{'s' * (len(scanned) > 1)} {', '.join(scanned[:_NAMED])}{'…' * (len(scanned) > _NAMED)}"
    return outline.document(
        replace(origin, title=origin.title or (None if _NO_TITLE.search(title) else title)),
        stamped=stamp,
        warning=f"{called} has only pictures on {listed}, which went unread." if scanned else None,
    )


def _arranged(read: page.Layout, outline: Outline) -> list[Phrase | Table]:
    for what in [STRUCK] * read.has_struck + [PICTURES] * read.has_pictures:
        outline.leave_out(what)
    tables = list(ruled.tables(read))
    owners = {id(phrase): number for number, (_, phrases) in enumerate(tables) for phrase in phrases}
    found, placed = list[Phrase | Table](), set()
    for owner, phrases in groupby(read.phrases, lambda phrase: owners.get(id(phrase))):
        if owner is None:
            found += aligned.arranged(list(phrases))
        elif owner not in placed:
            found.append(tables[owner][0])
            placed.add(owner)
    outline.cells.spend(sum(len(row) for each in found if isinstance(each, Table) for row in each.rows))
    return found


def _without_margins(pages: list[list[Phrase | Table]], body: float, outline: Outline) -> list[list[Phrase | Table]]:
    running = margins.running([[each for each in own if isinstance(each, Phrase)] for own in pages], body)
    if named := next((line.text for line in running if not margins.is_page_number(line.text)), None):
        outline.leave_out(f"running heads and feet such as “{well_formed(named[:60])}”")
    dropped = set(map(id, running))
    return [[each for each in own if id(each) not in dropped] for own in pages]

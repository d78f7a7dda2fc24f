"""A PDF's text, page by page."""

import re
import threading
from collections import Counter
from contextlib import closing
from dataclasses import replace

import pypdfium2
import pypdfium2.raw

from askance.errors import BadInput
from askance.evidence.passages import Block, Document, Origin
from askance.text.files import well_formed
from askance.text.sentences import sentence_spans

# PDFium must not be called from two threads at once, even for different files.
_TURN = threading.Lock()
_LOCKED = (pypdfium2.raw.FPDF_ERR_PASSWORD, pypdfium2.raw.FPDF_ERR_SECURITY)
# What a program puts in the title of a file whose author gave it none.
_NO_TITLE = re.compile(r"untitled|anonymous|^microsoft |^(?:document|slide|presentation) ?\d*$|\.\w{2,4}$|^\S*$", re.I)
# A scanner may stamp a few words on a picture of a page.
_FEW_LETTERS = 30


def parse(data: bytes, origin: Origin, called: str) -> Document:
    try:
        with _TURN, closing(pypdfium2.PdfDocument(data)) as pdf:
            title = well_formed(pdf.get_metadata_value("Title")).strip()
            pages = [_read(pdf[number]) for number in range(len(pdf))]
    except pypdfium2.PdfiumError as error:
        if error.err_code in _LOCKED:
            raise BadInput(f"{called} is encrypted; save a copy without its password.") from error
        raise BadInput(f"{called} is a damaged PDF, which could not be opened.") from error
    scanned = [str(number) for number, text in enumerate(pages, 1) if text is None]
    if scanned and not any(text and text.strip() for text in pages):
        raise BadInput(f"{called} is scanned: its pages are pictures with no text. Run it through OCR first.")
    texts = _rejoined(_without_margins([text or "" for text in pages]))
    listed = f"page{'s' * (len(scanned) > 1)} {', '.join(scanned[:10])}{'…' * (len(scanned) > 10)}"
    return Document(
        replace(origin, title=origin.title or (None if _NO_TITLE.search(title) else title)),
        [Block(text, page) for page, text in enumerate(texts, 1)],
        f"{called} has only pictures on {listed}, which went unread." if scanned else None,
    )


def _read(page: pypdfium2.PdfPage) -> str | None:
    """None for a page that is only a picture."""
    with closing(page), closing(page.get_textpage()) as characters:
        # PDFium marks a hyphen that only broke a line.
        text = re.sub("[\x02\ufffe](?:\r\n)?", "", characters.get_text_range()).replace("\r\n", "\n")
        pictures = page.get_objects([pypdfium2.raw.FPDF_PAGEOBJ_IMAGE])
        bare = sum(map(str.isalpha, text)) < _FEW_LETTERS and "." not in text
        return None if bare and next(pictures, None) else well_formed(text)


def _without_margins(pages: list[str]) -> list[str]:
    """Less the page numbers, and the first and last lines that most pages repeat."""
    lines = [page.strip().split("\n") for page in pages]

    def shape(line: str) -> str:
        return re.sub(r"\d+", "0", line.strip().lower())

    edges = Counter(edge for page in lines if len(page) > 1 for edge in {shape(page[0]), shape(page[-1])})
    margins = {edge for edge, count in edges.items() if count > max(1, len(pages) / 2) and not edge.endswith(".")}
    margins |= {"0", "- 0 -", "page 0", "page 0 of 0", "0/0"}
    return [
        "\n".join(line for at, line in enumerate(page) if 0 < at < len(page) - 1 or shape(line) not in margins)
        for page in lines
    ]


def _rejoined(pages: list[str]) -> list[str]:
    """A sentence that runs over a page's end belongs to the page where it starts."""
    for number in range(1, len(pages)):
        before, text = pages[number - 1], pages[number]
        runs_on = re.search(r"[\w,]\Z", before) and (re.match(r"[a-z\d]", text) or re.search(r"\b[a-z]{1,4}\Z", before))
        if runs_on and (spans := sentence_spans(text[:2000])):
            pages[number - 1], pages[number] = f"{before}\n{text[: spans[0][1]]}", text[spans[0][1] :].lstrip()
    return pages

"""A PDF's text, page by page."""

import re
import threading
from collections import Counter
from collections.abc import Collection
from contextlib import closing
from dataclasses import replace

import pypdfium2
import pypdfium2.raw

from askance.documents import inflation
from askance.documents.document import Block, Document, Origin
from askance.errors import BadInput
from askance.text.files import well_formed
from askance.text.sentences import raised, sentence_spans

# Left, bottom, right and top.
Box = tuple[float, float, float, float]

# PDFium must not be called from two threads at once, even for different files.
_TURN = threading.Lock()
_LOCKED = (pypdfium2.raw.FPDF_ERR_PASSWORD, pypdfium2.raw.FPDF_ERR_SECURITY)
# What a program puts in the title of a file whose author gave it none.
_NO_TITLE = re.compile(r"untitled|anonymous|^microsoft |^(?:document|slide|presentation) ?\d*$|\.\w{2,4}$|^\S*$", re.I)
# A scanner may stamp a few words on a picture of a page.
_FEW_LETTERS = 30
_PAGE_NUMBERS = ("0", "- 0 -", "page 0", "page 0 of 0", "0/0")


def parse(data: bytes, origin: Origin, called: str) -> Document:
    inflation.check(data, called)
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
    # A running head and a page number may be two lines at one edge.
    texts = _rejoined(_without_margins(_without_margins([text or "" for text in pages], _PAGE_NUMBERS)))
    listed = f"page{'s' * (len(scanned) > 1)} {', '.join(scanned[:10])}{'…' * (len(scanned) > 10)}"
    return Document(
        replace(origin, title=origin.title or (None if _NO_TITLE.search(title) else title)),
        [Block(text, page) for page, text in enumerate(texts, 1)],
        f"{called} has only pictures on {listed}, which went unread." if scanned else None,
    )


def _read(page: pypdfium2.PdfPage) -> str | None:
    """Return None for a page that is only a picture."""
    with closing(page), closing(page.get_textpage()) as characters:
        # PDFium marks a hyphen that only broke a line.
        text = re.sub("[\x02\ufffe](?:\r\n)?", "", _with_superscripts(characters)).replace("\r\n", "\n")
        pictures = page.get_objects([pypdfium2.raw.FPDF_PAGEOBJ_IMAGE])
        bare = sum(map(str.isalpha, text)) < _FEW_LETTERS and "." not in text
        return None if bare and next(pictures, None) else well_formed(text)


def _with_superscripts(characters: pypdfium2.PdfTextPage) -> str:
    text: str = characters.get_text_range()

    def box(position: int) -> Box | None:
        index = pypdfium2.raw.FPDFText_GetCharIndexFromTextIndex(characters, position)
        found = index >= 0 and pypdfium2.raw.FPDFText_GetUnicode(characters, index) == ord(text[position])
        return characters.get_charbox(index, loose=True) if found else None

    def marked(number: re.Match[str]) -> str:
        before = number.start() - 1
        for position in range(*number.span(1)):
            if _stands_above(box(position), box(before)):
                return text[number.start() : before + 1] + raised(text[position : number.end()])
            before = position
        return number[0]

    # PDFium takes the way back down for a new line.
    return re.sub(r"(?<=[⁰¹²³⁴-⁹])\r\n(?=[ ,.;:)])", "", re.sub(r"(?<=\S)\s{0,2}([0-9]+)", marked, text))


def _stands_above(digit: Box | None, before: Box | None) -> bool:
    """A superscript is smaller than the character before it, close on its right, and higher."""
    if not digit or not before:
        return False
    height = before[3] - before[1]
    beside = before[0] < digit[0] < before[2] + height / 4
    return beside and digit[3] - digit[1] < 0.9 * height and 0.2 * height < digit[1] - before[1] < 0.9 * height


def _without_margins(pages: list[str], known: Collection[str] = ()) -> list[str]:
    """Drop the first and last lines that are of a `known` shape, or that most pages repeat."""
    lines = [page.strip().split("\n") for page in pages]

    def shape(line: str) -> str:
        return re.sub(r"\d+", "0", line.strip().lower())

    edges = Counter(edge for page in lines if len(page) > 1 for edge in {shape(page[0]), shape(page[-1])})
    margins = {edge for edge, count in edges.items() if count > max(1, len(pages) / 2) and not edge.endswith(".")}
    margins.update(known)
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

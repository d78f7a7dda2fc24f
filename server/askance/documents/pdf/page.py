"""What one page of a PDF shows: its text in phrases with their places, and the lines that are drawn on it."""

import ctypes
import math
import re
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from itertools import islice, pairwise
from typing import NamedTuple

import pypdfium2
from pypdfium2 import raw

from askance.documents.document import LinkedWords
from askance.documents.pdf import links
from askance.text.sentences import raised

# PDFium writes a hyphen at a line's end as one of these.
_WORD = re.compile(r"[^\s\x02\ufffe]*[\x02\ufffe]|\S+")
_BOLD = re.compile(rb"bold|black|heavy|demi|-medi\b|cmbx|sfbx", re.IGNORECASE)
_LEADS = re.compile(r"[^\w]|\(?\d{1,2}(?:\.\d{1,2})*[.)]|\d{1,2}(?:\.\d{1,2})+|\(?[a-z]\)")
# A scanner may stamp a few words on a picture of a page.
_FEW_LETTERS = 30
# A page with more paths than this is a drawing, whose lines rule no table.
_MAX_PATHS = 3000
_THIN = 2.5
# Type below this share of another's size is smaller, as a footnote's is.
SMALLER = 0.92
# A gap of this many times the type's size parts two cells.
_CELL_GAP = 0.85
# A link is found again in the text by its own line and this many before it.
_LINES_ABOVE = 3


class Box(NamedTuple):
    """Measured from the top left of the page as it is read."""

    left: float
    top: float
    right: float
    bottom: float

    @property
    def middle(self) -> float:
        return (self.top + self.bottom) / 2

    @property
    def centre(self) -> float:
        return (self.left + self.right) / 2

    def is_level_with(self, other: "Box") -> bool:
        return other.top <= self.middle <= other.bottom or self.top <= other.middle <= self.bottom

    def with_(self, other: "Box") -> "Box":
        return Box(min(self[0], other[0]), min(self[1], other[1]), max(self[2], other[2]), max(self[3], other[3]))


@dataclass(slots=True)
class Phrase:
    """Words on one line with no wide gap between them."""

    text: str
    box: Box
    size: float
    is_bold: bool


@dataclass
class Layout:
    phrases: list[Phrase] = field(default_factory=list)
    across: list[Box] = field(default_factory=list)
    down: list[Box] = field(default_factory=list)
    mentions: list[LinkedWords] = field(default_factory=list)
    has_struck: bool = False
    has_pictures: bool = False

    @property
    def is_scanned(self) -> bool:
        text = "".join(phrase.text for phrase in self.phrases)
        return self.has_pictures and sum(map(str.isalpha, text)) < _FEW_LETTERS and "." not in text


def read(page: pypdfium2.PdfPage, *, cited: bool = False) -> Layout:
    with closing(page), closing(page.get_textpage()) as characters:
        return _PageReader(page, characters).read(links.addresses(page, characters) if cited else {})


class _PageReader:
    def __init__(self, page: pypdfium2.PdfPage, characters: pypdfium2.PdfTextPage) -> None:
        self._page, self._characters, self._found = page, characters.raw, Layout()
        count = max(raw.FPDFText_CountChars(characters.raw), 0)
        self._text: str = characters.get_text_range()
        if len(self._text) != count:
            codes = (raw.FPDFText_GetUnicode(characters.raw, at) for at in range(count))
            self._text = "".join(chr(code) if 0 < code <= 0x10FFFF else " " for code in codes)
        starts = [word.start() for word in islice(_WORD.finditer(self._text), 0, None, 10)]
        turns = [round(raw.FPDFText_GetCharAngle(characters.raw, at) / (math.pi / 2)) % 4 for at in starts]
        self._turn = max(set(turns), key=turns.count, default=0)
        self._rectangle, self._matrix, self._name = raw.FS_RECTF(), raw.FS_MATRIX(), ctypes.create_string_buffer(128)

    def read(self, addresses: dict[int, str]) -> Layout:
        found, linked = self._found, list[tuple[int, int, str, str]]()
        self._draw()
        strikes, end = [*found.across, *self._strike_notes()], 0
        for word in _WORD.finditer(self._text):
            box = self._box(word.start()).with_(self._box(word.end() - 1))
            last = found.phrases[-1] if found.phrases else None
            text = self._shown(word, box, [each for each in strikes if _crosses(each, box)], end - 1)
            gap = box.left - last.box.right if last and box.is_level_with(last.box) else -math.inf
            if last and gap > -last.size / 2 and self._continues(last, box, gap):
                # PDFium takes the way down from a superscript for a new line.
                is_glued = text[:1] in "⁰¹²³⁴⁵⁶⁷⁸⁹" or (gap < last.size / 8 and self._text[end : word.start()] != " ")
                last.text += text if is_glued or last.text in ("$", "£", "€") else f" {text}"
                last.box = last.box._replace(right=max(box.right, last.box.right))
                last.is_bold = last.is_bold and (not text or self._is_bold(word.start()))
                last.size = max(last.size, self._size(word.start())) if len(last.text) < len(text) + 4 else last.size
            elif text:
                # A footnote opens with its raised number.
                size = max(self._size(word.start()), self._size(word.end() - 1) if text[0].isdigit() else 0)
                found.phrases.append(Phrase(text, box, size, self._is_bold(word.start())))
            for url in filter(None, map(addresses.get, range(end, word.end()))) if text and addresses else ():
                linked.append((len(found.phrases) - 1, len(found.phrases[-1].text) - len(text), text, url))
            end = word.end()
        found.mentions = [self._mention(*each) for each in linked]
        return found

    def _mention(self, number: int, start: int, word: str, url: str) -> LinkedWords:
        """A hyphen at a line's end may be gone from the text in which the words are sought."""
        *above, line = (
            each.text.rstrip("-") for each in self._found.phrases[max(number - _LINES_ABOVE, 0) : number + 1]
        )
        end = start + len(word)
        return LinkedWords("\n".join([*above, line[:start]]), line[start:end], url, tail=line[end:])

    def _continues(self, last: Phrase, box: Box, gap: float) -> bool:
        is_near = gap < _CELL_GAP * last.size or last.text in "$£€" or (gap < 3 * last.size and _is_marker(last.text))
        walls = (each for each in self._found.down if last.box.right - 1 <= each.centre <= box.left + 1)
        return is_near and not any(each.top <= box.middle <= each.bottom for each in walls)

    def _shown(self, word: re.Match[str], box: Box, strikes: Sequence[Box], before: int) -> str:
        """Return the word without its struck letters, and with its superscripts raised."""
        text = re.sub("[\x02\ufffe]", "-", word[0])
        strikes = strikes if any(map(str.isalnum, text)) else ()
        if not strikes and not any(map(str.isdigit, text)):
            return text
        kept, previous, is_raised = [], self._box(before) if before >= 0 else None, False
        for at, character in enumerate(text, word.start()):
            own = self._box(at)
            is_raised = character.isdigit() and (is_raised or _stands_above(own, previous))
            if any(each.left <= own.centre <= each.right and _crosses(each, own) for each in strikes):
                self._found.has_struck = True
            else:
                kept.append(raised(character) if is_raised else character)
            previous = own
        return "".join(kept)

    def _box(self, at: int) -> Box:
        found = self._rectangle
        raw.FPDFText_GetLooseCharBox(self._characters, at, found)
        return self._upright(found.left, found.bottom, found.right, found.top)

    def _upright(self, left: float, bottom: float, right: float, top: float) -> Box:
        match self._turn:
            case 1:
                return Box(-top, -right, -bottom, -left)
            case 2:
                return Box(-right, bottom, -left, top)
            case 3:
                return Box(bottom, left, top, right)
        return Box(left, -top, right, -bottom)

    def _size(self, at: int) -> float:
        raw.FPDFText_GetMatrix(self._characters, at, self._matrix)
        scale = math.hypot(self._matrix.c, self._matrix.d)
        return float(max(round(abs(raw.FPDFText_GetFontSize(self._characters, at)) * scale, 1), 1))

    def _is_bold(self, at: int) -> bool:
        self._name.value = b""
        raw.FPDFText_GetFontInfo(self._characters, at, self._name, len(self._name), None)
        return bool(_BOLD.search(self._name.value))

    def _draw(self) -> None:
        kinds = [raw.FPDF_PAGEOBJ_PATH, raw.FPDF_PAGEOBJ_IMAGE]
        objects = list(islice(self._page.get_objects(kinds, max_depth=4), _MAX_PATHS + 1))
        self._found.has_pictures = any(each.type == raw.FPDF_PAGEOBJ_IMAGE for each in objects)
        paths = [each for each in objects if each.type == raw.FPDF_PAGEOBJ_PATH and len(objects) <= _MAX_PATHS]
        for box in islice((self._upright(*line) for path in paths for line in _lines(path)), _MAX_PATHS):
            width, height = box.right - box.left, box.bottom - box.top
            if min(width, height) <= _THIN < max(width, height):
                (self._found.across if width > height else self._found.down).append(box)

    def _strike_notes(self) -> Iterator[Box]:
        """Yield the lines that a reviewer's annotations draw through words."""
        points = raw.FS_QUADPOINTSF()
        for number in range(raw.FPDFPage_GetAnnotCount(self._page)):
            note = raw.FPDFPage_GetAnnot(self._page, number)
            is_strike = raw.FPDFAnnot_GetSubtype(note) == raw.FPDF_ANNOT_STRIKEOUT
            for at in range(raw.FPDFAnnot_CountAttachmentPoints(note) if is_strike else 0):
                raw.FPDFAnnot_GetAttachmentPoints(note, at, points)
                xs, ys = (points.x1, points.x2, points.x3, points.x4), (points.y1, points.y2, points.y3, points.y4)
                yield self._upright(min(xs), min(ys), max(xs), max(ys))
            raw.FPDFPage_CloseAnnot(note)


def _lines(path: pypdfium2.PdfObject) -> Iterator[tuple[float, float, float, float]]:
    """Yield the bounds of each straight stroke, or of each shape that is only filled."""
    matrix, container = path.get_matrix(), path.container
    while container is not None:
        matrix, container = matrix.multiply(container.get_matrix()), container.container
    fill, is_stroked, x, y = ctypes.c_int(), ctypes.c_int(), ctypes.c_float(), ctypes.c_float()
    raw.FPDFPath_GetDrawMode(path, fill, is_stroked)
    shapes: list[list[tuple[float, float]]] = [[]]
    for number in range(min(raw.FPDFPath_CountSegments(path), _MAX_PATHS)):
        segment = raw.FPDFPath_GetPathSegment(path, number)
        raw.FPDFPathSegment_GetPoint(segment, x, y)
        if raw.FPDFPathSegment_GetType(segment) != raw.FPDF_SEGMENT_LINETO:
            shapes.append([])
        shapes[-1].append(matrix.on_point(x.value, y.value))
    for shape in shapes:
        for points in pairwise(shape) if is_stroked.value else [shape] * (len(shape) > 2):
            xs, ys = zip(*points, strict=True)
            yield min(xs), min(ys), max(xs), max(ys)


def _is_marker(text: str) -> bool:
    """A bullet or a heading's number stands apart from its words, and is no cell."""
    return bool(_LEADS.fullmatch(text)) and text not in "-–—" and not re.fullmatch(r"\d+\.\d+", text)


def _crosses(line: Box, word: Box) -> bool:
    """An underline runs below the lowest third of the letters."""
    height = word.bottom - word.top
    is_inside = word.top + 0.3 * height < line.middle < word.bottom - 0.3 * height
    return is_inside and line.left < word.right and word.left < line.right


def _stands_above(digit: Box, before: Box | None) -> bool:
    """A superscript is smaller than the character before it, close on its right, and higher."""
    if not before:
        return False
    height = before.bottom - before.top
    is_beside = before.left < digit.left < before.right + height / 4
    is_higher = 0.2 * height < before.bottom - digit.bottom < 0.9 * height
    return is_beside and is_higher and digit.bottom - digit.top < 0.9 * height

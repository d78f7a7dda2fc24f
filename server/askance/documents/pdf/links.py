"""The links that a PDF draws over its words."""

import ctypes
from collections.abc import Iterator
from itertools import islice

import pypdfium2
from pypdfium2 import raw

_MAX_LINKS, _MAX_ADDRESS = 500, 4096


def addresses(page: pypdfium2.PdfPage, characters: pypdfium2.PdfTextPage) -> dict[int, str]:
    """Return each link's address or file, by the number of the character in its middle."""
    found = dict[int, str]()
    for link in islice(_links(page), _MAX_LINKS):
        if address := _address(page.pdf, link):
            left, bottom, right, top = _bounds(link)
            at = characters.get_index((left + right) / 2, (bottom + top) / 2, right - left, (top - bottom) / 2)
            found |= {} if at is None else {at: address}
    return found


def _links(page: pypdfium2.PdfPage) -> Iterator[object]:
    place, link = ctypes.c_int(), raw.FPDF_LINK()
    while raw.FPDFLink_Enumerate(page, place, link):
        yield link


def _address(pdf: pypdfium2.PdfDocument, link: object) -> str:
    """Each call leaves the buffer alone if the action is of another kind, or if its answer would not fit."""
    action, buffer = raw.FPDFLink_GetAction(link), ctypes.create_string_buffer(_MAX_ADDRESS)
    if action:
        raw.FPDFAction_GetURIPath(pdf, action, buffer, len(buffer))
        raw.FPDFAction_GetFilePath(action, buffer, len(buffer))
    return buffer.value.decode(errors="replace").strip()


def _bounds(link: object) -> tuple[float, float, float, float]:
    """The rectangle of a link that runs over several lines also holds other words, so its first line is taken."""
    line, whole = raw.FS_QUADPOINTSF(), raw.FS_RECTF()
    if raw.FPDFLink_GetQuadPoints(link, 0, line):
        xs, ys = [line.x1, line.x2, line.x3, line.x4], [line.y1, line.y2, line.y3, line.y4]
    else:
        raw.FPDFLink_GetAnnotRect(link, whole)
        xs, ys = [whole.left, whole.right], [whole.bottom, whole.top]
    return min(xs), min(ys), max(xs), max(ys)

"""A Word document's text, with tracked changes taken as accepted."""

import io
import re
import zipfile
import zlib
from dataclasses import replace
from typing import Any

import docx
import lxml.etree

from askance.documents.document import Document, Origin
from askance.documents.outline import Outline
from askance.errors import BadInput
from askance.text.sentences import raised

Element = Any

# Markup takes many times its size once it is parsed, and pictures only their own.
_MAX_UNPACKED, _MAX_MARKUP = 500_000_000, 100_000_000
_PICTURE = re.compile(r"/(?:media|embeddings|fonts)/")
_SPACES = {"w": "http://schemas.openxmlformats.org/wordprocessingml/2006/main"}
_OUTERMOST = lxml.etree.XPath("(.//w:p | .//w:tbl)[not(ancestor::w:tbl or ancestor::w:p)]", namespaces=_SPACES)
_SHOWN = lxml.etree.XPath(
    ".//w:r[not(ancestor::w:del or ancestor::w:moveFrom or ancestor::w:txbxContent)]"
    "[not(w:rPr/*[self::w:vanish or self::w:strike][not(@w:val='0' or @w:val='false')])]",
    namespaces=_SPACES,
)
_IS_RAISED = lxml.etree.XPath(
    "w:rPr[w:vertAlign/@w:val='superscript' or w:rStyle[contains(@w:val, 'noteReference')]]", namespaces=_SPACES
)


def parse(data: bytes, origin: Origin, called: str) -> Document:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            _check_size(archive.infolist(), called)
        document = docx.Document(io.BytesIO(data))
    except (zipfile.BadZipFile, zlib.error, KeyError, ValueError, RuntimeError, lxml.etree.LxmlError) as error:
        raise BadInput(f"{called} is damaged, or is not a Word document.") from error
    styles = {style.style_id: (style.name or "").lower() for style in document.styles}
    outline = Outline()
    elements: Any = _OUTERMOST(document.element.body)
    for element in elements:
        if element.tag.endswith("}tbl"):
            rows = [["\n".join(map(_text, cell.xpath(".//w:p"))) for cell in row.tc_lst] for row in element.tr_lst]
            outline.table(rows, headed=bool(rows) and _is_headed(rows))
        elif heading := re.fullmatch(r"title|heading (\d)", styles.get(element.style, "")):
            outline.heading(_text(element), int(heading[1] or 1))
        else:
            outline.paragraph(_text(element))
    title = outline.title or document.core_properties.title.strip()
    return Document(
        replace(origin, title=origin.title or (title if title != "Word Document" else None) or None), outline.blocks()
    )


def _check_size(members: list[zipfile.ZipInfo], called: str) -> None:
    markup = [member for member in members if not _PICTURE.search(member.filename)]
    for counted, limit, what in ((members, _MAX_UNPACKED, "bytes"), (markup, _MAX_MARKUP, "bytes of text")):
        if sum(member.file_size for member in counted) > limit:
            raise BadInput(f"{called} unpacks to more than the limit of {limit:,} {what}.")


def _is_headed(rows: list[list[str]]) -> bool:
    """Two columns are labels and values, unless figures stand under a word."""
    figures = [any(map(str.isdigit, "".join(row[-1:]))) for row in rows]
    return len(rows[0]) > 2 or (not figures[0] and all(figures[1:]))


def _text(paragraph: Element) -> str:
    runs: Any = _SHOWN(paragraph)
    return "".join(raised(run.text) if _IS_RAISED(run) else run.text for run in runs)

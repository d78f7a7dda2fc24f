"""Real files of each format, written by other libraries than the ones that read them where there is a choice."""

import io
import zipfile

import docx
import openpyxl
from libzim.writer import Creator, Hint, Item, StringProvider
from PIL import Image
from reportlab.lib.styles import getSampleStyleSheet
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import Paragraph, SimpleDocTemplate, Table

from askance.documents import formats
from askance.evidence.passages import passages_of

GRID = [("GRID", (0, 0), (-1, -1), 0.5, "black")]
W = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'


def passages(path):
    return [each for document in formats.read(path) for each in passages_of(document, 0, 0)]


def flowed_pdf(*parts, style=(), **options):
    """A part is a paragraph's markup, which `#` makes a heading, or a table's rows."""
    stream, styles = io.BytesIO(), getSampleStyleSheet()

    def flowable(part):
        if isinstance(part, str):
            return Paragraph(part.lstrip("# "), styles[f"Heading{part.count('#')}" if "#" in part else "BodyText"])
        return Table(part, style=list(style), **options)

    SimpleDocTemplate(stream).build(list(map(flowable, parts)))
    return stream.getvalue()


def zipped(parts):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return stream.getvalue()


def word_markup(body, **parts):
    """Each of `parts`, such as `footnotes`, is the markup inside the part of that name."""
    named = {"document": f"<w:body>{body}</w:body>"} | parts
    return zipped({f"word/{name}.xml": f"<w:{name} {W}>{inner}</w:{name}>" for name, inner in named.items()})


def opendocument(body, styles="", kind="text"):
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "text", "table", "style", "draw")
    )
    content = (
        f"<office:automatic-styles>{styles}</office:automatic-styles><office:body><office:text>{body}</office:text>"
    )
    return zipped(
        {
            "mimetype": f"application/vnd.oasis.opendocument.{kind}",
            "content.xml": f"<office:document-content {spaces}>{content}</office:body></office:document-content>",
        }
    )


def epub(*chapters, css="", date="2001-02-03"):
    """The chapters lie in the archive in the reverse of their order."""
    items = "".join(f'<item id="c{n}" href="c%20{n}.xhtml" media-type="application/xhtml+xml"/>' for n in range(9))
    spine = "".join(f'<itemref idref="c{number}"/>' for number in range(len(chapters)))
    about = f'<metadata xmlns:dc="http://purl.org/dc/elements/1.1/"><dc:title>Notes</dc:title><dc:date>{date}</dc:date>'
    head = '<?xml version="1.0" encoding="UTF-8"?><html><head><link rel="stylesheet" href="a.css"/></head>'
    pages = {f"book/c {number}.xhtml": f"{head}<body>{body}</body></html>" for number, body in enumerate(chapters)}
    return zipped(
        {
            "META-INF/container.xml": '<container><rootfile full-path="book/a.opf"/></container>',
            "book/a.opf": f"<package>{about}</metadata><manifest>{items}</manifest><spine>{spine}</spine></package>",
            "book/a.css": css,
            **dict(reversed(pages.items())),
        }
    )


def workbook(rows, change=lambda sheet: None):
    book, stream = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    change(book.active)
    book.save(stream)
    return stream.getvalue()


def pdf(*pages, password=None):
    """A page is its lines, or None for a picture. Here and in `word`, ^this^ is raised."""
    stream = io.BytesIO()
    canvas = Canvas(stream, encrypt=password)
    for lines in pages:
        if lines is None:
            canvas.drawImage(ImageReader(Image.new("L", (60, 80), 200)), 50, 50, 480, 640)
        for number, line in enumerate(lines or ()):
            text = canvas.beginText(72, 760 - 16 * number)
            for at, part in enumerate(line.split("^")):
                text.setFont("Helvetica", 8 if at % 2 else 12)
                text.setRise(5 if at % 2 else 0)
                text.textOut(part)
            canvas.drawText(text)
        canvas.showPage()
    canvas.save()
    return stream.getvalue()


def word(title, *paragraphs, table=(), modified=None):
    document, stream = docx.Document(), io.BytesIO()
    document.add_heading(title, 0)
    if modified:
        document.core_properties.modified = modified
    for paragraph in paragraphs:
        added = document.add_paragraph()
        for at, part in enumerate(paragraph.split("^")):
            added.add_run(part).font.superscript = bool(at % 2)
    grid = document.add_table(0, len(table[0])) if table else None
    for row in table:
        for cell, text in zip(grid.add_row().cells, row, strict=True):
            cell.text = text
    document.save(stream)
    return stream.getvalue()


class _Article(Item):
    def __init__(self, title, body):
        super().__init__()
        self._title = title
        self._html = f'<html><head><title>{title}</title></head><body><div id="mw-content-text">{body}</div></body>'

    def get_path(self):
        return "A/" + self._title.replace(" ", "_")

    def get_title(self):
        return self._title

    def get_mimetype(self):
        return "text/html"

    def get_contentprovider(self):
        return StringProvider(self._html)

    def get_hints(self):
        return {Hint.FRONT_ARTICLE: True}


def zim(path, articles, *, indexed=True, language="eng"):
    with Creator(path).config_indexing(indexed, language) as creator:
        creator.add_metadata("Language", language)
        creator.add_metadata("Date", "2024-05-01")
        for title, body in articles.items():
            creator.add_item(_Article(title, body))
    return path

"""Real files of each format, written by other libraries than the ones that read them where there is a choice."""

import io

import docx
from libzim.writer import Creator, Hint, Item, StringProvider
from PIL import Image
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas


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


def word(title, *paragraphs, table=()):
    document, stream = docx.Document(), io.BytesIO()
    document.add_heading(title, 0)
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

"""Files just past each stated limit, with the command that reads each and the words that its refusal must have."""

import io
import json
import os
import zipfile
import zlib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import openpyxl
import pypdfium2

from askance.claims import MAX_DRAFT, MAX_TEXT
from askance.documents.pdf import MAX_PAGES
from askance.documents.tables.grid import MAX_CELLS
from askance.text.files import MAX_FILE_BYTES, MAX_LINE, MAX_LINES_BYTES

# The memory that a refusal may take, as a process's data segment.
MEMORY_CAP = 400_000_000
_DEEP = 1_000_000
_SPANNING = "<th colspan=1000 rowspan=1000>Tin"


@dataclass(frozen=True)
class Case:
    name: str
    command: tuple[str, ...]
    write: Callable[[Path], object]
    says: str

    def arguments(self, folder: Path) -> list[str]:
        """The settings are read from `folder`, if that is the data folder."""
        self.write(folder / self.name)
        return [*self.command, *([] if self.name == "settings.toml" else [str(folder / self.name)])]


def _text(text: Callable[[], str]) -> Callable[[Path], object]:
    return lambda path: path.write_text(text())


def _line(**fields: object) -> Callable[[Path], object]:
    return _text(lambda: json.dumps({"text": "Tin is soft."} | fields))


def _hollow(size: int) -> Callable[[Path], None]:
    def write(path: Path) -> None:
        path.touch()
        os.truncate(path, size + 1)

    return write


def _word(path: Path) -> None:
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("word/document.xml", b"<p/>" * 25_000_001)


def _workbook(path: Path) -> None:
    empty = io.BytesIO()
    openpyxl.Workbook().save(empty)
    with zipfile.ZipFile(empty) as parts, zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name in parts.namelist():
            cells = b"<sheetData><row>%s</row>" % (b'<c t="n"/>' * (MAX_CELLS + 1))
            archive.writestr(name, parts.read(name).replace(b"<sheetData>", cells))


def _pages(path: Path) -> None:
    pdf = pypdfium2.PdfDocument.new()
    for _ in range(MAX_PAGES + 1):
        pdf.new_page(10, 10).close()
    pdf.save(path)


def _pdf(layers: int) -> Callable[[Path], object]:
    def write(path: Path) -> None:
        data = b" " * 100_000_001
        for _ in range(layers):
            data = zlib.compress(data, 1)
        path.write_bytes(b"%%PDF-1.7\n1 0 obj<</Filter[%s]>>stream\n%s\nendstream" % (b"/FlateDecode" * layers, data))

    return write


_ADD, _BATCH, _IMPORT = ("library", "add"), ("check", "--batch"), ("history", "import")
CASES = (
    Case("text.txt", ("check", "--file"), _text(lambda: "x" * (MAX_DRAFT + 1)), "1,000,000 characters"),
    Case("huge-text.txt", ("check", "--file"), _hollow(MAX_LINES_BYTES), "1,000,000 characters"),
    Case("title.jsonl", _BATCH, _line(title="x" * (MAX_TEXT + 1)), "100,000 characters"),
    Case("samples.jsonl", _BATCH, _line(samples=["Tin."] * 201), "limit of 200"),
    Case("links.jsonl", _BATCH, _line(links=["https://news.example"] * 5001), "limit of 5,000"),
    Case("batch.jsonl", _BATCH, _hollow(MAX_LINES_BYTES), "2,000,000,000 bytes"),
    Case("one-line.jsonl", _BATCH, _text(lambda: "x" * (MAX_LINE + 1)), "line longer"),
    Case("nested.jsonl", _BATCH, _text(lambda: '{"text":' + "[" * _DEEP), "nested too deeply"),
    Case("source.txt", _ADD, _hollow(MAX_FILE_BYTES), "100,000,000 bytes"),
    Case("feed.json", _ADD, _hollow(MAX_LINES_BYTES), "2,000,000,000 bytes"),
    Case("nested.json", _ADD, _text(lambda: "[" * _DEEP), "100 levels"),
    Case("nested.html", _ADD, _text(lambda: "<table><tr><td>Tin. " * 20_000), "levels"),
    Case("packed.docx", _ADD, _word, "unpacks to more"),
    Case("cells.csv", _ADD, _text(lambda: "1,2,3\n" * (MAX_CELLS // 3 + 1)), "table cells"),
    Case("merged.html", _ADD, _text(lambda: f"<table><tr>{_SPANNING * 100}{'<tr><td>1' * 100}"), "table cells"),
    Case("cells.xlsx", _ADD, _workbook, "table cells"),
    Case("pages.pdf", _ADD, _pages, "more pages"),
    Case("packed.pdf", _ADD, _pdf(1), "unpacks to more"),
    Case("packed-twice.pdf", _ADD, _pdf(2), "unpacks to more"),
    Case("export.json", _IMPORT, _hollow(MAX_LINES_BYTES), "2,000,000,000 bytes"),
    Case("nested-export.json", _IMPORT, _text(lambda: '[{"a":' * _DEEP), "100 levels"),
    Case("settings.toml", ("history", "list"), _text(lambda: "#" * 50_001), "50,000 bytes"),
    Case("settings.toml", ("history", "list"), _text(lambda: "port = " + "[" * 40_000), "nested"),
)

"""Files just past each stated limit, with the command that reads each and the words that its refusal must have."""

import json
import os
import zipfile
import zlib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from askance.claims import MAX_TEXT
from askance.text.files import MAX_FILE_BYTES, MAX_LINES_BYTES

# The memory that a refusal may take, as a process's data segment.
MEMORY_CAP = 400_000_000
_DEEP = 1_000_000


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


def _pdf(layers: int) -> Callable[[Path], object]:
    def write(path: Path) -> None:
        data = b" " * 100_000_001
        for _ in range(layers):
            data = zlib.compress(data, 1)
        path.write_bytes(b"%%PDF-1.7\n1 0 obj<</Filter[%s]>>stream\n%s\nendstream" % (b"/FlateDecode" * layers, data))

    return write


_ADD, _BATCH, _IMPORT = ("library", "add"), ("check", "--batch"), ("history", "import")
CASES = (
    Case("text.txt", ("check", "--file"), _text(lambda: "x" * (MAX_TEXT + 1)), "100,000 characters"),
    Case("huge-text.txt", ("check", "--file"), _hollow(MAX_LINES_BYTES), "100,000 characters"),
    Case("title.jsonl", _BATCH, _line(title="x" * (MAX_TEXT + 1)), "100,000 characters"),
    Case("samples.jsonl", _BATCH, _line(samples=["Tin."] * 201), "limit of 200"),
    Case("links.jsonl", _BATCH, _line(links=["https://news.example"] * 201), "limit of 200"),
    Case("batch.jsonl", _BATCH, _hollow(MAX_LINES_BYTES), "2,000,000,000 bytes"),
    Case("one-line.jsonl", _BATCH, _hollow(MAX_LINES_BYTES - 1), "line longer"),
    Case("nested.jsonl", _BATCH, _text(lambda: '{"text":' + "[" * _DEEP), "nested too deeply"),
    Case("source.txt", _ADD, _hollow(MAX_FILE_BYTES), "100,000,000 bytes"),
    Case("feed.json", _ADD, _hollow(MAX_LINES_BYTES), "2,000,000,000 bytes"),
    Case("nested.json", _ADD, _text(lambda: "[" * _DEEP), "100 levels"),
    Case("nested.html", _ADD, _text(lambda: "<table><tr><td>Tin. " * 20_000), "levels"),
    Case("packed.docx", _ADD, _word, "unpacks to more"),
    Case("packed.pdf", _ADD, _pdf(1), "unpacks to more"),
    Case("packed-twice.pdf", _ADD, _pdf(2), "unpacks to more"),
    Case("export.json", _IMPORT, _hollow(MAX_LINES_BYTES), "2,000,000,000 bytes"),
    Case("nested-export.json", _IMPORT, _text(lambda: '[{"a":' * _DEEP), "100 levels"),
    Case("settings.toml", ("history", "list"), _text(lambda: "#" * 50_001), "50,000 bytes"),
    Case("settings.toml", ("history", "list"), _text(lambda: "port = " + "[" * 40_000), "nested"),
)

"""Reading a source file into documents, whatever its format. A format's library loads only when it is needed."""

import os
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from askance.documents.document import Block, Document, Origin
from askance.errors import BadInput
from askance.text import files

_JSON = (".jsonl", ".ndjson", ".json", ".jsonld")
_HTML = (".html", ".htm", ".xhtml")
_MARKDOWN = (".md", ".markdown")
SUFFIXES = (".txt", ".text", ".pdf", ".docx", *_MARKDOWN, *_HTML, *_JSON)

_ZIP, _COMPOUND, _ZIM = b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"ZIM\x04"


@dataclass(frozen=True)
class Listing:
    readable: list[Path] = field(default_factory=list)
    # Files of other kinds, and folders that could not be opened.
    others: list[Path] = field(default_factory=list)


def files_in(path: Path) -> Listing:
    """Return a file itself, or all that a folder holds at any depth, less hidden files and those that editors keep."""
    if not os.path.isdir(path):  # noqa: PTH112  (a Path raises on a name that is too long)
        return Listing([path])
    found = Listing()
    for folder, inner, names in os.walk(path, onerror=lambda error: found.others.append(Path(error.filename))):
        # A browser saves a page's scripts and frames in a folder named after the page.
        saved = {f"{Path(name).stem}_files" for name in names if name.lower().endswith(_HTML)}
        inner[:] = sorted(name for name in inner if not name.startswith(".") and name not in {*saved, "__MACOSX"})
        for file in (Path(folder, name) for name in sorted(names) if not name.startswith((".", "~$"))):
            (found.readable if file.suffix.lower() in SUFFIXES and file.is_file() else found.others).append(file)
    if not found.readable:
        raise BadInput(f"{path} holds no file that Askance reads ({', '.join(SUFFIXES)}).")
    return found


def max_bytes(name: str) -> int:
    return files.MAX_LINES_BYTES if name.lower().endswith(_JSON) else files.MAX_FILE_BYTES


def read(path: Path, *, reviews: bool = False) -> Iterator[Document]:
    """One broken line refuses the whole file, which a caller may learn only after some of its documents."""
    origin = Origin(files.well_formed(path.name), path=files.well_formed(str(path.resolve())))
    files.check_size(path, max_bytes(path.name))
    if path.suffix.lower() in _JSON:
        from askance.documents import records

        documents = records.read(path, origin, reviews=reviews)
    elif reviews:
        raise BadInput(f"{path} is no feed of fact-checks, which is a .json or .jsonl file.")
    else:
        with files.reading(path) as stream:
            data = stream.read(files.MAX_FILE_BYTES)
        documents = iter([parse(data, origin, str(path), path.suffix.lower())])
    empty = True
    for document in documents:
        empty = empty and not any(character.isalpha() for block in document.blocks for character in block.text)
        yield document
    if empty:
        raise BadInput(f"{path} has no text in it.")


def parse(data: bytes, origin: Origin, called: str, suffix: str, charset: str | None = None) -> Document:
    """Parse one document. Its first bytes count for more than its `suffix`, and `called` names it in an error."""
    if data[:1024].lstrip().startswith(b"%PDF-") or (suffix == ".pdf" and b"%PDF-" in data[:1024]):
        from askance.documents import pdf

        return pdf.parse(data, origin, called)
    if data.startswith(_ZIP):
        from askance.documents import word

        return word.parse(data, origin, called)
    if data.startswith(_COMPOUND):
        raise BadInput(f"{called} is encrypted or in an old Office format; save it as .docx without a password.")
    if data.startswith(_ZIM):
        raise BadInput(f"{called} is a Kiwix archive; use it with `askance sources on kiwix FILE`.")
    from askance.documents import html

    text = html.decode(data, called, charset) if suffix in _HTML else files.as_text(data, called)
    kind = files.markup(text)
    if kind == "HTML" or suffix in _HTML:
        return html.parse(text, origin, called)
    if kind:
        raise BadInput(f"{called} is {kind}, which Askance does not read; save it as .docx or plain text.")
    if suffix in (".pdf", ".docx"):
        raise BadInput(f"{called} is damaged, or is not a {suffix} file.")
    if suffix in _MARKDOWN:
        from askance.documents import markdown

        return markdown.parse(text, origin)
    return Document(origin, [Block(text)])

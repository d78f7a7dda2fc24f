"""Reading a file into documents, whatever its format. A format's library loads only when it is needed."""

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from askance.documents import plain
from askance.documents.document import Document, Origin
from askance.errors import BadInput
from askance.text import files

JSON = (".jsonl", ".ndjson", ".json", ".jsonld")
_HTML = (".html", ".htm", ".xhtml")
_MARKDOWN = (".md", ".markdown")
_DELIMITED = (".csv", ".tsv")
_SUBTITLES = (".srt", ".vtt")
_ZIPPED = (".docx", ".docm", ".xlsx", ".xlsm", ".odt", ".epub")
SUFFIXES = (".txt", ".text", ".pdf", *_ZIPPED, *_MARKDOWN, *_HTML, *_DELIMITED, ".eml", *_SUBTITLES, *JSON)

_ZIP, _COMPOUND, _ZIM = b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"ZIM\x04"
# Formats that are not read, and what to save each as.
_OTHERS = {
    **dict.fromkeys((".doc", ".rtf", ".pages", ".wpd"), ".docx"),
    **dict.fromkeys((".xls", ".xlsb", ".ods", ".numbers"), ".xlsx or .csv"),
    **dict.fromkeys((".ppt", ".pptx", ".odp", ".key", ".xps", ".djvu"), ".pdf"),
    **dict.fromkeys((".mobi", ".azw3"), ".epub"),
    ".msg": ".eml",
}
_BY_TYPE = {"ppt": ".pptx", "spreadsheet": ".ods", "presentation": ".odp", "xl": ".xlsb"}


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
            is_readable = file.suffix.lower() in SUFFIXES and file.is_file() and not _is_marked_copy(file)
            (found.readable if is_readable else found.others).append(file)
    if not found.readable:
        raise BadInput(f"{path} holds no file that Askance reads ({', '.join(SUFFIXES)}).")
    return found


def _is_marked_copy(file: Path) -> bool:
    """A draft that Askance handed back would bear out its own errors."""
    with suppress(OSError), file.open("rb") as stream:
        if file.suffix.lower() == ".docx":
            stream.seek(-len(files.MARKED_COPY), os.SEEK_END)
        return files.MARKED_COPY in stream.read(100)
    return False


def max_bytes(name: str) -> int:
    return files.MAX_LINES_BYTES if name.lower().endswith(JSON) else files.MAX_FILE_BYTES


def read(path: Path, *, reviews: bool = False) -> Iterator[Document]:
    """One broken line refuses the whole file, which a caller may learn only after some of its documents."""
    origin = Origin(files.well_formed(path.name), path=files.well_formed(str(path.resolve())))
    files.check_size(path, max_bytes(path.name))
    if path.suffix.lower() in JSON:
        from askance.documents import records

        documents = records.read(path, origin, reviews=reviews)
    elif reviews:
        raise BadInput(f"{path} is no feed of fact-checks, which is a .json or .jsonl file.")
    else:
        with files.reading(path) as stream:
            data = stream.read(files.MAX_FILE_BYTES)
        documents = iter([parse(data, origin, str(path), path.suffix.lower())])
    empty, left_out = True, tuple[str, ...]()
    for document in documents:
        empty, left_out = empty and not document.has_text, document.left_out
        yield document
    if empty:
        raise BadInput(f"{path} has no text in it{f' apart from {listed(left_out)}' if left_out else ''}.")


def listed(things: Sequence[str]) -> str:
    joint = "; " if any("," in each for each in things) else ", "
    return joint.join(things)


def is_plain(data: bytes, suffix: str) -> bool:
    """Say whether a file that opens so is plain text or Markdown, if it is text at all."""
    is_other = data.startswith((_ZIP, _COMPOUND, _ZIM)) or data[:1024].lstrip().startswith(b"%PDF-")
    return not is_other and suffix not in (".pdf", ".eml", *_ZIPPED, *_HTML, *_DELIMITED, *_SUBTITLES)


def is_word(data: bytes) -> bool:
    from askance.documents import archive, word

    with suppress(BadInput), archive.unpacking(""):
        return (word.main_part(archive.Archive(data, "")) or "").startswith("word/")
    return False


def parse(data: bytes, origin: Origin, called: str, suffix: str, *, cited: bool = False) -> Document:
    """Parse one document. Its first bytes count for more than its `suffix`, and `called` names it in an error.

    With `cited`, its links are kept too.
    """
    if not data:
        raise BadInput(f"{called} has no text in it: it is empty.")
    if data[:1024].lstrip().startswith(b"%PDF-") or (suffix == ".pdf" and b"%PDF-" in data[:1024]):
        from askance.documents import pdf

        return pdf.parse(data, origin, called, cited=cited)
    if data.startswith(_ZIP):
        return _zipped(data, origin, called, suffix, cited)
    if data.startswith(_COMPOUND) and suffix not in _OTHERS:
        raise BadInput(f"{called} is encrypted or in an old Office format; save it anew without a password.")
    if data.startswith(_ZIM):
        raise BadInput(f"{called} is a Kiwix archive; use it with `askance sources on kiwix FILE`.")
    if suffix == ".eml":
        from askance.documents import mail

        return mail.parse(data, origin, called, cited=cited)
    return _of_text(text_of(data, called, suffix), origin, called, suffix, cited)


def text_of(data: bytes, called: str, suffix: str) -> str:
    try:
        return files.as_text(data, called)
    except files.NotText:
        if suffix in (".pdf", *_ZIPPED):
            raise _misnamed(called, suffix) from None
        if suffix and suffix not in SUFFIXES:
            raise _unread(called, suffix) from None
        raise


def _of_text(text: str, origin: Origin, called: str, suffix: str, cited: bool) -> Document:
    kind = files.markup(text)
    if kind == "HTML" or suffix in _HTML:
        from askance.documents import html

        return html.parse(text, origin, called, cited=cited)
    if kind == "RTF":
        raise _unread(called, ".rtf")
    if kind or suffix in (".pdf", *_ZIPPED):
        raise _misnamed(called, ".pdf" if kind else suffix)
    if suffix in _MARKDOWN:
        from askance.documents import markdown

        return markdown.parse(text, origin, called)
    if suffix in _DELIMITED:
        from askance.documents import delimited

        return delimited.parse(text, origin, called)
    if suffix in _SUBTITLES or text.startswith("WEBVTT"):
        from askance.documents import subtitles

        return subtitles.parse(text, origin, called)
    return plain.parse(text, origin, called)


def _zipped(data: bytes, origin: Origin, called: str, suffix: str, cited: bool) -> Document:
    from askance.documents import archive, epub, opendocument, word

    if suffix in (*_OTHERS, ".zip") and suffix not in (".doc", ".xls"):
        raise _unread(called, suffix)
    with archive.unpacking(called):
        opened = archive.Archive(data, called)
        opened.check_size(archive.MAX_UNPACKED)
        declared = opened.read("mimetype")[:100].decode().strip() if "mimetype" in opened.names else ""
        main = word.main_part(opened) or ""
        if main.startswith("word/") or "word/document.xml" in opened.names:
            return word.parse(opened, origin, cited=cited)
        if main.startswith("xl/") and main.endswith(".xml"):
            from askance.documents import spreadsheet

            return spreadsheet.parse(opened, origin)
        if "opendocument.text" in declared:
            return opendocument.parse(opened, origin)
        if "META-INF/container.xml" in opened.names:
            return epub.parse(opened, origin, cited=cited)
    raise _unread(called, _BY_TYPE.get(main.partition("/")[0] or declared.rpartition(".")[2], ".zip"))


def _unread(called: str, suffix: str) -> BadInput:
    remedy = f"; save it as {_OTHERS[suffix]}" if suffix in _OTHERS else "; unpack it first" * (suffix == ".zip")
    return BadInput(f"{called} is in the {suffix[1:].upper()} format, which Askance does not read{remedy}.")


def _misnamed(called: str, suffix: str) -> BadInput:
    return BadInput(f"{called} is damaged, or is not a {suffix} file.")

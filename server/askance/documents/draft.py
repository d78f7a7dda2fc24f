"""A draft in any format that a source can have, as the plain text that is checked, with what each place in it cites."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import product
from pathlib import Path
from typing import Any

from askance.claims import MAX_DRAFT, Link, Request, too_long
from askance.documents import formats
from askance.documents.document import Block, Document, LinkedWords, Origin
from askance.errors import BadInput
from askance.text import citations, files, markup
from askance.text.sentences import raised, raised_marks
from askance.text.squeezed import Squeezed, squeeze

# No encoding takes more than four bytes a character, and CRLF doubles a line's end.
MAX_TEXT_BYTES = 8 * MAX_DRAFT
_MARKDOWN_LINK = re.compile(r"(?<!!)\[([^\[\]\n]{1,200})\]\(<?((?:[^\s()<>]|\([^\s()]*\)){1,500})")
_ENTRY = re.compile(r"^\[(\d{1,3})\]\s*", re.M)
_MAX_NOTE, _MAX_LEVEL, _TITLE_WORDS = 300, 6, 3


@dataclass(frozen=True)
class Draft:
    text: str
    origin: Origin
    links: tuple[Link, ...] = ()
    left_out: tuple[str, ...] = ()
    # Whether `text` is the file itself, so that its lines and columns are the file's.
    is_plain: bool = False
    # The file, as it came.
    data: bytes = b""

    def request(self, **options: Any) -> Request:
        of, links = self.origin, (*options.pop("links", ()), *self.links)
        about: dict[str, Any] = {
            "title": of.title,
            "url": of.url,
            "date": of.date,
            "file": of.path,
            "left_out": self.left_out,
        }
        return Request(self.text, draft=True, links=links, **(about | options))


def read(path: Path, called: str) -> Draft:
    origin, suffix = (
        Origin(files.well_formed(path.name), path=files.well_formed(str(path.resolve()))),
        path.suffix.lower(),
    )
    if suffix in formats.JSON:
        files.check_size(path, files.MAX_FILE_BYTES)
        return _joined(formats.read(path), origin, called)
    with files.reading(path) as stream:
        limit = MAX_TEXT_BYTES if formats.is_plain(stream.peek(1024), suffix) else files.MAX_FILE_BYTES
        if limit == MAX_TEXT_BYTES and path.stat().st_size > limit:
            raise too_long(called, MAX_DRAFT)
        if path.stat().st_size > limit or len(data := stream.read(limit + 1)) > limit:
            raise BadInput(f"{called} is larger than the limit of {limit:,} bytes.")
    return parse(data, origin, called, suffix)


def parse(data: bytes, origin: Origin, called: str, suffix: str) -> Draft:
    if data and formats.is_plain(data, suffix) and not files.markup(text := formats.text_of(data, called, suffix)):
        if len(text) > MAX_DRAFT:
            raise too_long(called, MAX_DRAFT)
        links = (Link(each[2], each[1], each.start()) for each in _MARKDOWN_LINK.finditer(text))
        return Draft(text, origin, tuple(links), markup.left_out(text), is_plain=True, data=data)
    document = formats.parse(data, origin, called, suffix, cited=True)
    # A page may claim any address for its own.
    origin = replace(document.origin, url=origin.url or document.origin.url)
    return replace(_joined([document], origin, called), data=data)


def _joined(documents: Iterable[Document], origin: Origin, called: str) -> Draft:
    pieces, size, references = list[str](), 0, list[Block]()
    notes, mentions, left_out = list[tuple[int, Block]](), list[LinkedWords](), dict[str, None]()
    for document in documents:
        for block, piece in _pieces(document.blocks):
            notes += [(size, block)] * (block.kind == "note")
            pieces.append(piece)
            if (size := size + len(piece)) > MAX_DRAFT + 2:
                raise too_long(called, MAX_DRAFT)
        mentions += document.mentions
        references += document.references
        left_out |= dict.fromkeys(filter(None, (*document.left_out, (document.warning or "").rstrip("."))))
    if not (text := "".join(pieces).rstrip()):
        raise BadInput(f"{called} has no text in it{f' apart from {formats.listed([*left_out])}' * bool(left_out)}.")
    links = sorted(_placed(mentions, text), key=lambda link: link.at or 0)
    cited = (*_footnotes(notes, text, links), *_references(references, text, mentions, has_notes=bool(notes)))
    return Draft(text, origin, (*links, *cited), tuple(left_out))


def _pieces(blocks: Sequence[Block]) -> Iterator[tuple[Block, str]]:
    """Write each block as people type it, which is how a text to check is read."""
    written = set[int]()
    for block, following in zip(blocks, [*blocks[1:], None], strict=False):
        if block.table and id(block.table) not in written:
            written.add(id(block.table))
            rows = ("\t".join(" ".join(cell.split()) for cell in row) for row in block.table.rows if any(row))
            yield block, "\n\n".join(filter(None, (block.table.caption, "\n".join(rows)))) + "\n\n"
        elif not block.table:
            is_list = block.kind == "item" and following is not None and following.kind == "item"
            yield block, f"{_marker(block)}{block.text}" + "\n" * (1 if is_list else 2)


def _marker(block: Block) -> str:
    if block.kind == "heading":
        return "#" * min(len(block.headings) + 1, _MAX_LEVEL) + " "
    if block.kind == "item":
        return "  " * max(block.depth - 1, 0) + "• " + "☐ " * (not block.is_asserted)
    return ""


def _placed(mentions: Sequence[LinkedWords], text: str) -> Iterator[Link]:
    """Each is sought after the last, with as many lines of its lead as can be found with it."""
    squeezed, done = Squeezed(text if mentions else ""), 0
    for mention in mentions:
        words, tail = squeeze(mention.words), squeeze(mention.tail)
        lines = mention.lead.split("\n")
        leads = dict.fromkeys(squeeze("".join(lines[first:])) for first in range(len(lines)))
        for start, lead in product((done, 0), leads):
            if lead + words and (found := squeezed.letters.find(lead + words + tail, start)) >= 0:
                done = found
                yield Link(mention.url, mention.words, squeezed.offset(found + len(lead) - (not words)), mention.note)
                break


def _footnotes(notes: Sequence[tuple[int, Block]], text: str, links: Sequence[Link]) -> Iterator[Link]:
    """A note comes after its mark. Two marks side by side read as one number, so such a one is only sought nearby."""
    marks = defaultdict[str, list[int]](list)
    for at, counted in raised_marks(text) if notes else ():
        marks[counted].append(at)
    for start, note in notes:
        number = (note.place.label or "").rpartition(" ")[2]
        if earlier := bisect_right(marks[number], start):
            mark = marks[number][earlier - 1]
        else:
            mark = text.rfind(raised(number), max(start - 20_000, 0), start) if number.isdecimal() else -1
        if mark > 0:
            first = bisect_right(links, start - 1, key=lambda link: link.at or 0)
            inner = [link.url for link in links[first : first + 1] if (link.at or 0) < start + len(note.text)]
            yield _to_note(mark - 1, note.text, inner)


def _references(
    entries: Sequence[Block], text: str, mentions: Sequence[LinkedWords], *, has_notes: bool
) -> Iterator[Link]:
    """A numbered mark leads to the entry with that number. Entries with no space between them are read as one."""
    listed = dict[str, str]()
    for entry in entries:
        if entry.number and any(re.fullmatch(citations.REFERENCES, heading) for heading in entry.headings):
            parts = [str(entry.number), *_ENTRY.split(entry.text)]
            listed |= zip(parts[::2], parts[1::2], strict=True)
    if not listed:
        return
    marks = [(each.start(), each[0]) for each in citations.NUMBERED.finditer(text)]
    titles = {squeeze(each.words): each.url for each in mentions if len(each.words.split()) >= _TITLE_WORDS}

    @cache
    def cited(number: str) -> Link:
        words = squeeze(listed[number])
        return _to_note(0, listed[number], [url for title, url in titles.items() if title in words])

    for at, mark in (*marks, *(() if has_notes else raised_marks(text))):
        yield from (replace(cited(number), at=at) for number in citations.numbers(mark) if number in listed)


def _to_note(at: int, note: str, linked: Sequence[str]) -> Link:
    written = re.findall(r"https?://\S+[^\s.,;)]", note)
    return Link(next(iter([*linked, *written]), ""), "", at, " ".join(note.split())[:_MAX_NOTE])

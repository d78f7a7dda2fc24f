"""Adding comments and tracked changes to a Word file. All else in it stays as it is."""

import copy
import io
import itertools
import posixpath
import re
import zipfile
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import lxml.etree

from askance.claims import now
from askance.documents import word
from askance.documents.archive import Archive, Element, attribute, beside, local
from askance.text.files import MARKED_COPY
from askance.text.squeezed import Squeezed, squeeze

_AUTHOR = "Askance"
_SPACE = "{http://www.w3.org/XML/1998/namespace}space"
_RELATIONSHIPS = "{http://schemas.openxmlformats.org/package/2006/relationships}"
_COMMENTS_TYPE = "application/vnd.openxmlformats-officedocument.wordprocessingml.comments+xml"
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


@dataclass(frozen=True)
class Remark:
    """A comment on a stretch of the draft's text, and the words that take its place as a tracked change."""

    start: int
    end: int
    lines: Sequence[str]
    replacement: str | None = None


def marked(archive: Archive, text: str, remarks: Sequence[Remark]) -> bytes:
    """`text` is the draft that was read from this archive."""
    editor = _Editor(archive, text)
    for remark in remarks:
        editor.add(remark)
    return editor.saved()


class _Editor:
    def __init__(self, archive: Archive, text: str) -> None:
        self._archive, self._main = archive, word.main_part(archive) or "word/document.xml"
        self._parts, shown = word.traced(archive)
        self._shown = [each for each in shown if each.text != "\n"]
        self._starts = [0, *itertools.accumulate(len(each.text) for each in self._shown)][:-1]
        self._ours, self._theirs = Squeezed(text), Squeezed("".join(each.text for each in self._shown))
        self._aligned = _aligned(text, self._ours, self._theirs)
        self._w = self._parts[self._main].tag.rpartition("}")[0] + "}"
        self._changed, self._replaced = set[Element](), set[int]()
        self._comments = self._comments_part()
        # A marked copy may be checked in its turn.
        self._said = Counter(
            "".join(each.itertext()) for each in self._comments if attribute(each, "author") == _AUTHOR
        )
        taken = (attribute(each, "id") or "" for root in self._parts.values() for each in root.iter(f"{self._w}*"))
        self._ids = itertools.count(max((int(each) for each in taken if each.isdecimal()), default=0) + 1)

    def add(self, remark: Remark) -> None:
        start, end, is_exact = self._found(remark)
        self._cut(start)
        self._cut(end)
        inside = self._shown[bisect_left(self._starts, start) : bisect_left(self._starts, end)]
        first, last = inside[0].element.getparent(), inside[-1].element.getparent()
        if first.getroottree().getroot() is not last.getroottree().getroot():
            last = first
        if remark.replacement is not None and is_exact and self._replaced.isdisjoint(range(start, end)):
            self._replaced.update(range(start, end))
            self._changed.add(first.getroottree().getroot())
            first, last = self._replace(inside, remark.replacement)
        lines = remark.lines
        if (note := next(first.iterancestors("{*}footnote", "{*}endnote"), None)) is not None:
            # LibreOffice cannot open a file that has a comment in a note, so that goes on the note's mark.
            marks = self._parts[self._main].iter(f"{note.tag}Reference")
            first = last = next(
                (each.getparent() for each in marks if attribute(each, "id") == attribute(note, "id")), None
            )
            lines = [f"In this {local(note)}, on “{''.join(each.text for each in inside)}”:", *lines]
        if self._said[said := "".join(lines)] > 0:
            self._said[said] -= 1
        elif first is not None:
            self._comment(_outside_boxes(first), _outside_boxes(last), lines)

    def saved(self) -> bytes:
        stream = io.BytesIO()
        with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as out:
            out.comment = MARKED_COPY
            for name in dict.fromkeys([*self._archive.order, *self._parts]):
                if (root := self._parts.get(name)) in self._changed:
                    out.writestr(
                        name, lxml.etree.tostring(root, encoding="UTF-8", xml_declaration=True, standalone=True)
                    )
                elif name in self._archive.names:
                    out.writestr(name, self._archive.read(name))
        return stream.getvalue()

    def _found(self, remark: Remark) -> tuple[int, int, bool]:
        """Return the stretch of what the file shows. Words that it lacks get the nearest that it has."""
        places = self._ours.place(remark.start), self._ours.place(remark.end) - 1
        nearest = (
            self._aligned[max(bisect_right(self._aligned, at, key=lambda each: each[0]) - 1, 0)] for at in places
        )
        first, last = (
            theirs + min(max(at - ours, 0), size - 1) for at, (ours, theirs, size) in zip(places, nearest, strict=True)
        )
        is_exact = self._theirs.letters[first : last + 1] == self._ours.letters[places[0] : places[1] + 1]
        first, last = sorted((first, last))
        return self._theirs.offset(first), self._theirs.offset(last) + 1, is_exact

    def _cut(self, offset: int) -> None:
        """Make a run begin at this offset of what is shown."""
        at = bisect_right(self._starts, offset) - 1
        piece, into = self._shown[at], offset - self._starts[at]
        element = piece.element
        if into >= len(piece.text) or (into and local(element) != "t"):
            element = element.getnext()
        elif into:
            element = self._made("t", text=piece.element.text[into:])
            piece.element.text = piece.element.text[:into]
            piece.element.set(_SPACE, "preserve")
            piece.element.addnext(element)
            self._shown[at : at + 1] = [
                word.Shown(piece.element, piece.text[:into]),
                word.Shown(element, piece.text[into:]),
            ]
            self._starts.insert(at + 1, offset)
        if element is not None and any(local(each) != "rPr" for each in element.itersiblings(preceding=True)):
            run = element.getparent()
            run.addnext(rest := self._like(run))
            rest.extend([element, *element.itersiblings()])

    def _replace(self, inside: Sequence[word.Shown], words: str) -> tuple[Element, Element]:
        """A footnote's mark among the words stays."""
        runs = dict.fromkeys(
            each.element.getparent() for each in inside if not local(each.element).endswith("Reference")
        )
        deletions = [self._revision("del") for _ in runs]
        for run, deletion in zip(runs, deletions, strict=True):
            run.addprevious(deletion)
            deletion.append(run)
            for text in run.iterfind(f"{self._w}t"):
                text.tag = f"{self._w}delText"
        insertion, before = self._revision("ins"), deletions[-1]
        insertion.append(self._like(next(iter(runs))))
        insertion[0].append(self._made("t", text=words))
        if local(outer := before.getparent()) in ("ins", "moveTo"):
            # One insertion cannot hold another, so somebody else's goes on after ours.
            if later := list(before.itersiblings()):
                outer.addnext(
                    rest := outer.makeelement(outer.tag, {**outer.attrib, f"{self._w}id": str(next(self._ids))})
                )
                rest.extend(later)
            before = outer
        before.addnext(insertion)
        return deletions[0], insertion

    def _comment(self, first: Element, last: Element, lines: Sequence[str]) -> None:
        comment = self._revision("comment")
        number = attribute(comment, "id") or ""
        for line in lines:
            comment.append(self._made("p", self._made("r", self._made("t", text=line))))
        self._comments.append(comment)
        self._changed |= {self._comments, self._parts[self._main]}
        # Inside a tracked change, the comment would go when that is accepted or rejected.
        first, last = (each.getparent() if local(each.getparent()) == "del" else each for each in (first, last))
        first.addprevious(self._made("commentRangeStart", id=number))
        last.addnext(self._made("r", self._made("commentReference", id=number)))
        last.addnext(self._made("commentRangeEnd", id=number))

    def _comments_part(self) -> Element:
        name = beside(self._main, f"_rels/{posixpath.basename(self._main)}.rels")
        links = (
            self._archive.xml(name)
            if name in self._archive.names
            else lxml.etree.Element(f"{_RELATIONSHIPS}Relationships", nsmap={None: _RELATIONSHIPS[1:-1]})
        )
        known = next((each.get("Target") for each in links if each.get("Type", "").endswith("/comments")), None)
        part = beside(self._main, known or "comments.xml")
        is_new = part not in self._archive.names
        self._parts[part] = (
            lxml.etree.Element(f"{self._w}comments", nsmap={"w": self._w[1:-1]}) if is_new else self._archive.xml(part)
        )
        if not known:
            # The strict edition of the format names its relationships otherwise.
            kind = next(
                each.get("Type")
                for each in self._archive.xml("_rels/.rels")
                if each.get("Type", "").endswith("/officeDocument")
            )
            attributes = {"Id": "rIdAskance", "Type": f"{posixpath.dirname(kind)}/comments", "Target": "comments.xml"}
            lxml.etree.SubElement(links, f"{_RELATIONSHIPS}Relationship", attributes)
            types = self._archive.xml("[Content_Types].xml")
            if all(each.get("PartName") != f"/{part}" for each in types):
                lxml.etree.SubElement(
                    types, types.tag.replace("}Types", "}Override"), PartName=f"/{part}", ContentType=_COMMENTS_TYPE
                )
            self._parts |= {name: links, "[Content_Types].xml": types}
            self._changed |= {links, types, self._parts[part]}
        return self._parts[part]

    def _like(self, run: Element) -> Element:
        """Make an empty run with the same formatting."""
        made = run.makeelement(run.tag, run.attrib)
        made.extend(copy.deepcopy(each) for each in run if local(each) == "rPr")
        return made

    def _revision(self, name: str) -> Element:
        return self._made(name, id=str(next(self._ids)), author=_AUTHOR, date=now().replace("+00:00", "Z"))

    def _made(self, name: str, *children: Element, text: str | None = None, **attributes: str) -> Element:
        made = lxml.etree.Element(self._w + name, {self._w + key: value for key, value in attributes.items()})
        made.extend(children)
        if text is not None:
            made.text = _NOT_IN_XML.sub("\ufffd", text)
            made.set(_SPACE, "preserve")
        return made


def _aligned(text: str, ours: Squeezed, theirs: Squeezed) -> list[tuple[int, int, int]]:
    """Return where each line or cell of the draft starts in it and in the file, and its size, all without spaces."""
    found, done = [], 0
    for line in re.finditer(r"(?!#+ |• |☐ )\S[^\t\n]*", text):
        letters, start = squeeze(line[0]), ours.place(line.start())
        # A merged cell stands in the draft again for each place that it covers.
        is_repeat = not theirs.letters.startswith(letters, done) and text[line.end() : line.end() + 1] == "\t"
        at = theirs.letters.rfind(letters, max(done - 2000, 0), done) if is_repeat else -1
        if at >= 0 or (at := theirs.letters.find(letters, done)) >= 0:
            done = max(done, at + len(letters))
        elif (at := theirs.letters.rfind(letters)) < 0:
            continue
        found.append((start, at, len(letters)))
    return found or [(0, 0, 1)]


def _outside_boxes(element: Element) -> Element:
    """Word has no comments in a text box, so one goes on the run that holds the box."""
    return [element, *element.iterancestors("{*}r")][-1]

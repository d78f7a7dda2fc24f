"""The zip archives that Word, Excel, OpenDocument and EPUB files are."""

import io
import posixpath
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import lxml.etree

from askance.errors import BadInput

Element = Any

# Markup takes many times its size once it is parsed, and pictures only their own.
MAX_UNPACKED, MAX_MARKUP = 500_000_000, 100_000_000
_MARKUP = re.compile(r"\.(?:xml|rels|x?html?|opf|css)$", re.IGNORECASE)
_FAULTS = (zipfile.BadZipFile, zlib.error, EOFError, LookupError, ValueError, RuntimeError, lxml.etree.LxmlError)


class Archive:
    def __init__(self, data: bytes, called: str) -> None:
        self.data, self.called = data, called
        self._zip = zipfile.ZipFile(io.BytesIO(data))
        self.order = self._zip.namelist()
        self.names = set(self.order)

    def check_size(self, max_markup: int = MAX_MARKUP) -> None:
        members = self._zip.infolist()
        markup = [member for member in members if _MARKUP.search(member.filename)]
        for counted, limit, what in ((members, MAX_UNPACKED, "bytes"), (markup, max_markup, "bytes of text")):
            if sum(member.file_size for member in counted) > limit:
                raise BadInput(f"{self.called} unpacks to more than the limit of {limit:,} {what}.")

    def read(self, name: str) -> bytes:
        return self._zip.read(name)

    def xml(self, name: str) -> Element:
        """A part that is not there is empty."""
        parser = lxml.etree.XMLParser(resolve_entities=False, no_network=True, remove_comments=True, remove_pis=True)
        return lxml.etree.fromstring(self.read(name) if name in self.names else b"<none/>", parser)

    def properties(self) -> tuple[str | None, str | None]:
        """Return the title of a Word or Excel file, and when it was last saved."""
        core = self.xml("docProps/core.xml")
        title = (core.findtext("{*}title") or "").strip()
        return title if title not in ("", "Word Document") else None, core.findtext("{*}modified") or core.findtext(
            "{*}created"
        )


def beside(name: str, relative: str) -> str:
    """Return the name of the part that another one refers to."""
    return posixpath.normpath(posixpath.join(posixpath.dirname(name), relative)).lstrip("/")


def local(element: Element) -> str:
    return str(element.tag).rpartition("}")[2]


def outermost(parent: Element, *names: str) -> Iterator[Element]:
    """Look through content controls, links and insertions, and past properties and deletions."""
    for child in parent:
        name = local(child)
        if name in names:
            yield child
        # A fallback repeats what stands before it.
        elif name not in ("del", "moveFrom", "Fallback") and not name.endswith("Pr"):
            yield from outermost(child, *names)


def attribute(element: Element | None, name: str) -> str | None:
    """Return it in whichever namespace it is, since versions of a format differ in nothing else."""
    items = () if element is None else element.items()
    return next((value for key, value in items if key == name or key.endswith("}" + name)), None)


@contextmanager
def unpacking(called: str) -> Iterator[None]:
    try:
        yield
    except _FAULTS as error:
        raise BadInput(f"{called} is damaged, and could not be opened; it may have been cut short.") from error

"""A document as it was read, whatever its format."""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Origin:
    """What is known of a document besides its text."""

    # Shown where there is no title. Only a title says what the sentences are about; a file's name is no such promise.
    name: str
    title: str | None = None
    url: str | None = None
    date: str | None = None
    # The id that a JSON line gave itself.
    record: str | None = None
    # A fact-check's text is the claim that it reviewed, so it never counts for or against one.
    is_review: bool = False
    publisher: str | None = None
    rating: str | None = None
    # The file that it was read from.
    path: str | None = None
    # The address that a fetched page gives as its own.
    alias: str | None = None


@dataclass(frozen=True, slots=True)
class Block:
    """Running text, or with a `reading` one row of a table."""

    text: str
    page: int | None = None
    # The heading that it stands under.
    section: str | None = None
    # The row with its labels, for the models.
    reading: str | None = None


@dataclass(frozen=True, slots=True)
class Document:
    origin: Origin
    blocks: Sequence[Block]
    # What the reader should know of the parts that could not be read.
    warning: str | None = None

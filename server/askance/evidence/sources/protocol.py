"""The one interface that every source stands behind."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol, runtime_checkable

from askance.claims import Cited, Link
from askance.errors import AskanceError
from askance.evidence.passages import Passage


class Unavailable(AskanceError):
    """A source could not be searched. The message is its cause, as a clause that can follow a colon."""

    code = "source_unavailable"


class AskedToWait(Unavailable):
    """A source wants a pause that is short enough to wait out."""

    def __init__(self, message: str, seconds: float) -> None:
        super().__init__(message)
        self.seconds = seconds


@dataclass(frozen=True)
class Query:
    claim: str
    # What the checked text cites for it.
    links: tuple[Link, ...] = ()
    # The address of the page being checked.
    page: str | None = None
    cancel: threading.Event | None = None
    # Its sentence as it was given to `Gatherer.gather`, if it was, and how that failed.
    gathered: str | None = None
    failure: Unavailable | None = None


@dataclass(frozen=True)
class SearchResults:
    # The best matches first, then the passages around them.
    passages: Sequence[Passage] = ()
    # Why a part of the source, such as one link of three, could not be read.
    failures: Sequence[str] = ()
    cited: Sequence[Cited] = ()


class Source(Protocol):
    @property
    def name(self) -> str:
        """For programs."""

    @property
    def label(self) -> str:
        """For the reader."""

    def search(self, query: Query) -> SearchResults | None:
        """Return None if it holds nothing to search. It raises `Unavailable` if it cannot be searched at all."""


@runtime_checkable
class Gatherer(Protocol):
    """A source that needs fewer requests if it is told of several sentences before any is searched for."""

    def gather(self, sentences: Sequence[str], cancel: threading.Event | None) -> None: ...

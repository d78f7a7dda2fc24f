"""The one interface that every source stands behind."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from askance.errors import AskanceError
from askance.evidence.passages import Passage


class Unavailable(AskanceError):
    """A source could not be searched. The message is its cause, as a clause that can follow a colon."""

    code = "source_unavailable"


@dataclass(frozen=True)
class Query:
    claim: str
    # The addresses that the checked text cites for it.
    links: tuple[str, ...] = ()
    # The address of the page being checked.
    page: str | None = None
    cancel: threading.Event | None = None


@dataclass(frozen=True)
class SearchResults:
    # The best matches first, then the passages around them.
    passages: Sequence[Passage] = ()
    # Why a part of the source, such as one link of three, could not be read.
    failures: Sequence[str] = ()


class Source(Protocol):
    @property
    def name(self) -> str:
        """For programs."""

    @property
    def label(self) -> str:
        """For the reader."""

    def search(self, query: Query) -> SearchResults | None:
        """Return None if it holds nothing to search. It raises `Unavailable` if it cannot be searched at all."""

"""The one place where settings become working parts."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from askance.evidence.documents import Documents
from askance.evidence.library import Library
from askance.history.store import History
from askance.models.catalog import Role, find
from askance.models.loaded import Models
from askance.models.store import Store
from askance.settings import Settings

if TYPE_CHECKING:
    from askance.check.checker import Checker
    from askance.evidence.search import Source


def open_models(settings: Settings, devices: Sequence[str] | None = None) -> Models:
    names: dict[Role, str] = {
        "reranker": settings.reranker,
        "entailment": settings.entailment,
        "generator": settings.generator,
    }
    chosen = {role: find(name, role) for role, name in names.items()}
    return Models(Store(settings.store), chosen, devices or settings.devices)


def open_library(settings: Settings) -> Library:
    return Library(settings.home / "library.db")


def open_history(settings: Settings) -> History:
    return History(settings.home / "history.db")


def open_checker(settings: Settings, documents: Sequence[Path] = ()) -> Checker:
    """A checker on the library and these documents. No model loads until a check needs it."""
    # Commands that check nothing start faster without NumPy.
    from askance.check.checker import Checker

    sources: list[Source] = [Documents(documents)] if documents else []
    return Checker(open_models(settings), [*sources, open_library(settings)])

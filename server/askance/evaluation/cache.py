"""Keeping what the models said, so that a run resumes where it stopped and a refit runs no model."""

from pathlib import Path
from typing import Any, cast

from askance.errors import AskanceError
from askance.models.catalog import Role
from askance.models.generator import Generator
from askance.models.loaded import Models
from askance.models.remembered import RememberedModels


class CachedModels(RememberedModels):
    """The same models, each loaded only when it is asked something that the file at `path` does not hold."""

    limit = None
    wait_s = 60

    def __init__(self, models: Models, path: Path) -> None:
        super().__init__(models, path)
        self._read([])

    @property
    def generator(self) -> Generator:
        return cast("Generator", self)

    def is_loaded(self, role: Role) -> bool:
        return True

    def load(self, role: Role) -> Any:
        return self

    def _do_without(self, error: Exception) -> None:
        raise AskanceError(f"{self._path} cannot keep the models' outputs ({error}). It is safe to delete.") from error

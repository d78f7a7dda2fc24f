"""The files of the drafts that a browser gave: each check's draft, its sources, and where the reader left off."""

import re
import shutil
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from askance.errors import BadInput, StorageError
from askance.history.check import ID
from askance.storage import private_files


@dataclass(frozen=True)
class Desks:
    root: Path

    def folder(self, check_id: str) -> Path:
        if not re.fullmatch(ID, check_id):
            raise BadInput("A check's id is 12 hexadecimal digits.")
        return self.root.resolve() / check_id

    def made(self, check_id: str, part: str) -> Path:
        """Return the check's folder for its "draft" or its "sources"."""
        private_files.folder(self.root)
        return private_files.folder(private_files.folder(self.folder(check_id)) / part)

    def holds(self, file: Path) -> bool:
        return file.is_relative_to(self.root.resolve())

    def copied(self, file: Path, check_id: str) -> Path:
        """Give a check its own copy of another check's file, so that either can be deleted. Any other stays put."""
        if not self.holds(file) or not file.is_file():
            return file
        try:
            return Path(shutil.copy(file, self.made(check_id, file.parent.name)))
        except OSError as error:
            raise StorageError(f"Could not copy {file.name} ({error.strerror}).") from error

    def place(self, check_id: str) -> str | None:
        """Return the key of the claim that the reader was at."""
        with suppress(OSError, UnicodeError):
            return (self.folder(check_id) / "place").read_text(encoding="utf-8")
        return None

    def keep_place(self, check_id: str, key: str) -> None:
        private_files.write(self.made(check_id, "draft").parent / "place", key)

    def ids(self) -> list[str]:
        return [each.name for each in self.root.glob("*") if re.fullmatch(ID, each.name)]

    def forget(self, check_ids: Iterable[str]) -> None:
        for folder in map(self.folder, {*check_ids} & {*self.ids()}):
            try:
                shutil.rmtree(folder)
            except OSError as error:
                raise StorageError(f"Could not delete {folder} ({error.strerror}).") from error

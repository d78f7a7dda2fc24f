"""The local page's choice of sources: turning them on and off, taking documents, and fetching an offline Wikipedia."""

import re
import shutil
import tempfile
import threading
from collections.abc import Callable
from dataclasses import asdict, replace
from pathlib import Path
from typing import IO, Any

from askance import wiring
from askance.documents import formats
from askance.errors import AskanceError, BadInput, StorageError
from askance.evidence import choices
from askance.evidence.library import Entry
from askance.evidence.sources import kiwix
from askance.settings import Settings, reloaded
from askance.storage import private_files
from askance.text.files import well_formed

_MAX_NAME = 150


class Sources:
    def __init__(self, settings: Settings, changed: Callable[[], None] = lambda: None) -> None:
        """`changed` hears when a download starts or ends."""
        self._changed = changed
        self._settings, self._library = settings, wiring.open_library(settings)
        self._lock = threading.Lock()
        self.fetching: dict[str, Any] | None = None

    def state(self) -> dict[str, Any]:
        settings, count = reloaded(self._settings), self._library.count()
        return {
            "chosen": settings.sources_chosen or not choices.is_bare(settings, count),
            "choices": choices.described(settings, count),
            "editions": [{"id": name, **asdict(edition)} for name, edition in choices.EDITIONS.items()],
            "downloaded": bool(choices.downloaded(settings)),
            "download": self.fetching,
            "needs": None if kiwix.is_installed() else kiwix.NOT_INSTALLED,
            "suffixes": formats.SUFFIXES,
        }

    def switch(self, name: str, *, on: bool, value: str) -> None:
        if on:
            choices.turn_on(reloaded(self._settings), name, value)
        else:
            choices.turn_off(self._settings, name)

    def download(self, edition: str) -> None:
        """It returns at once, and `state` has the progress."""
        if edition not in choices.EDITIONS:
            raise BadInput(f"The edition must be one of {', '.join(choices.EDITIONS)}.")
        settings = reloaded(self._settings)
        with self._lock:
            if not self.fetching or self.fetching["error"]:
                self.fetching = {"edition": edition, "done_bytes": 0, "total_bytes": 0, "error": None}
                threading.Thread(target=self._fetch, args=(settings, self.fetching), name="kiwix", daemon=True).start()

    def _fetch(self, settings: Settings, progress: dict[str, Any]) -> None:
        self._changed()
        try:
            choices.download(
                settings, progress["edition"], lambda done, total: progress.update(done_bytes=done, total_bytes=total)
            )
            self.fetching = None
        except AskanceError as error:
            progress["error"] = str(error)
        self._changed()

    def keeps(self, entry: Entry) -> bool:
        """Say whether the file is Askance's own copy of one that a browser gave it."""
        return Path(entry.path).parent == (self._settings.home / "documents").resolve()

    def remove(self, number: int) -> None:
        entry = self._library.remove(str(number))
        try:
            if self.keeps(entry):
                Path(entry.path).unlink(missing_ok=True)
        except OSError as error:
            raise StorageError(f"Could not delete {entry.path} ({error.strerror}).") from error

    def add(self, name: str, content: IO[bytes]) -> Entry:
        """A browser gives no path, so the file is kept in Askance's own folder. One of the same name is updated."""
        plain = re.sub(r'[\x00-\x1f<>:"/\\|?*]', "_", well_formed(name)).strip(". ")
        if not plain or len(plain.encode()) > _MAX_NAME:
            raise BadInput(f"A document needs a name of at most {_MAX_NAME} bytes.")
        folder = self._settings.home / "documents"
        try:
            with tempfile.TemporaryDirectory(dir=private_files.folder(folder), prefix=".") as scratch:
                draft = private_files.file(Path(scratch, plain))
                with draft.open("wb") as stream:
                    shutil.copyfileobj(content, stream)
                try:
                    # Read to its end first, so that a broken file does not replace a sound one.
                    for _ in formats.read(draft):
                        pass
                except BadInput as error:
                    raise BadInput(str(error).replace(str(draft), plain)) from None
                entry = self._library.add(draft.replace(folder / plain))
                return replace(entry, note=entry.note and entry.note.replace(str(folder / plain), plain))
        except OSError as error:
            raise StorageError(f"Could not keep {plain} in {folder} ({error.strerror}).") from error

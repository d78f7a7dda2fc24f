"""The local page's choice of sources: turning them on and off, taking documents, and fetching an offline Wikipedia."""

import re
import shutil
import tempfile
import threading
import time
from collections.abc import Callable
from dataclasses import asdict, replace
from pathlib import Path
from typing import IO, Any

from askance import wiring
from askance.documents import formats
from askance.errors import AskanceError, BadInput, StorageError
from askance.evidence import choices, health
from askance.evidence.library import Entry
from askance.evidence.sources import kiwix
from askance.settings import Settings, reloaded
from askance.storage import private_files
from askance.text.files import well_formed

_MAX_NAME = 150
_TRY_S = 60


class Sources:
    def __init__(self, settings: Settings, changed: Callable[[], None] = lambda: None) -> None:
        """`changed` hears when a download starts or ends."""
        self._changed = changed
        self._settings, self._library = settings, wiring.open_library(settings)
        self._lock = threading.Lock()
        self.fetching: dict[str, Any] | None = None
        self._tried: tuple[object, dict[str, str]] = None, {}

    def state(self) -> dict[str, Any]:
        settings, count = reloaded(self._settings), self._library.count()
        return {
            "chosen": settings.sources_chosen or not choices.is_bare(settings, count),
            "choices": choices.described(settings, count, self._problems(settings)),
            "editions": [{"id": name, **asdict(edition)} for name, edition in choices.EDITIONS.items()],
            "downloaded": bool(choices.downloaded(settings)),
            "download": self.fetching,
            "needs": None if kiwix.is_installed() else kiwix.NOT_INSTALLED,
            "suffixes": formats.SUFFIXES,
        }

    def _problems(self, settings: Settings) -> dict[str, str]:
        """The page asks each second, and the sources are tried once a minute or when they change."""
        state = (settings.searxng, settings.kiwix, Path(settings.kiwix).exists(), time.monotonic() // _TRY_S)
        if self._tried[0] != state:
            self._tried = state, health.problems(settings)
        return self._tried[1]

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

    def add(self, name: str, content: IO[bytes], *, replacing: bool) -> Entry:
        plain = re.sub(r'[\x00-\x1f<>:"/\\|?*]', "_", well_formed(name)).strip(". ")
        if not plain or len(plain.encode()) > _MAX_NAME:
            raise BadInput(f"A document needs a name of at most {_MAX_NAME} bytes.")
        folder = self._library.uploads
        try:
            with tempfile.TemporaryDirectory(dir=private_files.folder(folder), prefix=".") as scratch:
                draft = private_files.file(Path(scratch, plain))
                with draft.open("wb") as stream:
                    shutil.copyfileobj(content, stream)
                try:
                    entry = self._library.add_upload(draft, replacing=replacing)
                except BadInput as error:
                    raise type(error)(str(error).replace(str(draft), plain)) from None
                # It also takes the words of a file that was replaced out of the index.
                self._library.catch_up()
                return replace(entry, note=entry.note and entry.note.replace(str(draft), plain))
        except OSError as error:
            raise StorageError(f"Could not keep {plain} in {folder} ({error.strerror}).") from error

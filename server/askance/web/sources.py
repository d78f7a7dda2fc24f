"""The local page's choice of sources: turning them on and off, taking documents, and fetching an offline Wikipedia."""

import contextlib
import hashlib
import io
import json
import threading
import time
from collections.abc import Callable
from dataclasses import asdict, replace
from pathlib import Path
from typing import IO, Any

from askance import wiring
from askance.claims import SourceText
from askance.documents import formats
from askance.errors import AskanceError, BadInput, Cancelled, stop_if_set
from askance.evidence import addresses, choices, health
from askance.evidence.library import Entry
from askance.evidence.sources import kiwix
from askance.settings import Settings, reloaded
from askance.web.uploads import received

_MAX_TITLE = 100
_TRY_S = 60


class Sources:
    def __init__(self, settings: Settings, changed: Callable[[], None] = lambda: None) -> None:
        """`changed` hears when a download starts or ends."""
        self._changed = changed
        self._settings, self._library = settings, wiring.open_library(settings)
        self._lock = threading.Lock()
        self.fetching: dict[str, Any] | None = None
        self._stop = threading.Event()
        self._tried: tuple[object, dict[str, str]] = None, {}

    def state(self) -> dict[str, Any]:
        settings, count = reloaded(self._settings), self._library.count()
        archives = list(map(_archive, choices.downloaded(settings)))
        return {
            "chosen": settings.sources_chosen or not choices.is_bare(settings, count),
            "choices": choices.described(settings, count, self._problems(settings)),
            "editions": [{"id": name, **asdict(edition)} for name, edition in choices.EDITIONS.items()],
            "downloaded": any(each["is_whole"] for each in archives),
            "archives": archives,
            "contact": settings.contact,
            "contact_buys": choices.CONTACT_BUYS,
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
            choices.turn_off(reloaded(self._settings), name)

    def download(self, edition: str) -> None:
        """It returns at once, and `state` has the progress."""
        if edition not in choices.EDITIONS:
            raise BadInput(f"The edition must be one of {', '.join(choices.EDITIONS)}.")
        settings = reloaded(self._settings)
        with self._lock:
            if not self.fetching or self.fetching["error"]:
                self._stop.clear()
                self.fetching = {"edition": edition, "done_bytes": 0, "total_bytes": 0, "error": None}
                threading.Thread(target=self._fetch, args=(settings, self.fetching), name="kiwix", daemon=True).start()

    def stop_download(self) -> None:
        """What has arrived is kept, so that the same download can go on."""
        with self._lock:
            self._stop.set()
            if self.fetching and self.fetching["error"]:
                self.fetching = None

    def delete(self, name: str) -> None:
        if name.endswith(".part") and self.fetching and not self.fetching["error"]:
            raise BadInput("Stop the download first.")
        choices.delete(reloaded(self._settings), name)

    def _fetch(self, settings: Settings, progress: dict[str, Any]) -> None:
        def report(done: int, total: int) -> None:
            stop_if_set(self._stop)
            progress.update(done_bytes=done, total_bytes=total)

        self._changed()
        try:
            with contextlib.suppress(Cancelled):
                choices.download(settings, progress["edition"], report)
            self.fetching = None
        except AskanceError as error:
            progress["error"] = str(error)
        self._changed()

    def add_page(self, page: SourceText, *, is_part: bool) -> str:
        """Keep a tab's text in the library, and say so. A page that is added again replaces its earlier text."""
        identity = repr(addresses.identity(page.url)) if page.url else page.text
        digest = hashlib.sha256((identity + page.text * is_part).encode()).hexdigest()[:6]
        title = " ".join((page.title or addresses.shown(page.url or "") or "A page").split())
        short = title.encode()[:_MAX_TITLE].decode(errors="ignore")
        self.add(f"{short} ({digest}).jsonl", io.BytesIO(json.dumps(asdict(page)).encode()), replacing=True)
        return f"{'The highlighted text of ' * is_part}“{short}” is in your library."

    def add(self, name: str, content: IO[bytes], *, replacing: bool) -> Entry:
        with received(name, content, self._library.uploads) as file:
            entry = self._library.add_upload(file, replacing=replacing)
            # It also takes the words of a file that was replaced out of the index.
            self._library.catch_up()
            return replace(entry, note=entry.note and entry.note.replace(str(file), file.name))


def _archive(file: Path) -> dict[str, Any]:
    size_bytes = 0
    # A download's file is renamed as it ends.
    with contextlib.suppress(OSError):
        size_bytes = file.stat().st_size
    return {"name": file.name, "path": str(file.resolve()), "bytes": size_bytes, "is_whole": file.suffix == ".zim"}

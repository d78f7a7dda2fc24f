"""Running, caching, recalling and saving a check. Every front end calls this, and so does evaluation."""

import secrets
import threading
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Literal

from askance import events, fingerprint, wiring
from askance.claims import MAX_CLAIM, Claim, Request, Segment
from askance.documents.sentences import read
from askance.errors import BadInput, NeedsConfirmation
from askance.evidence.citing import Citing
from askance.evidence.sources.protocol import Source
from askance.history import recall
from askance.history.check import OPEN_AGAIN, Check, Reference
from askance.history.desks import Desks
from askance.history.store import UnknownCheck
from askance.models.cache import CachedModels, EvaluationCache
from askance.models.protocols import Models
from askance.models.registry import ModelRegistry
from askance.open_check import OpenCheck
from askance.settings import Settings, reloaded

# "history" saves each check, recalls earlier ones and caches the latest model outputs. "outputs" keeps every model
# output and no check, as an evaluation needs. "nothing" writes neither.
Keep = Literal["history", "outputs", "nothing"]

# Finished private checks are held in memory alone, so that their questions can still be answered.
_MAX_PRIVATE = 64


class Service:
    def __init__(
        self,
        settings: Settings,
        documents: Sequence[Path] = (),
        *,
        keep: Keep = "history",
        sources: Sequence[Source] | None = None,
        live: Callable[[], ModelRegistry] | None = None,
    ) -> None:
        """`sources` take the place of the documents, the library and all that the reader turned on.

        A server gives `live`, which returns the models as they are chosen now. Each check then reads the settings anew
        too, so that a source that is turned off is off at once.
        """
        self._settings, self._documents, self._keep, self._live = settings, documents, keep, live
        self._registry = None if live else wiring.open_models(settings)
        self._only, self._sources = sources, dict[bool, Sequence[Source]]()
        self.history = wiring.open_history(settings) if keep == "history" else None
        self._private: dict[str, tuple[Check, Sequence[Source] | None]] = {}
        self._private_lock = threading.Lock()

    def settings(self) -> Settings:
        return reloaded(self._settings) if self._live else self._settings

    def registry(self) -> ModelRegistry:
        registry = self._live() if self._live else self._registry
        assert registry
        return registry

    def models(self, text: str = "", *, private: bool = False) -> Models:
        """Return the models behind the cache that a check of `text` may use."""
        if self._keep == "outputs":
            return EvaluationCache(self.registry(), self._settings.outputs)
        if self._keep == "history" and not private:
            return CachedModels(self.registry(), self._settings.results, text)
        return self.registry()

    def sources(self, documents: Sequence[Path] | None = None, *, remember: bool = True) -> Sequence[Source]:
        """Without `remember`, online sources are asked anew and what they answer is not kept.

        `documents` are those of a saved check. One that can no longer be read is reported with each result.
        """
        if self._only is not None:
            return self._only
        settings = self.settings()
        if documents and documents != wiring.absolute(self._documents):
            return wiring.open_sources(settings, documents, remember=remember, strict=False)
        if self._live or remember not in self._sources:
            self._sources[remember] = wiring.open_sources(settings, self._documents, remember=remember)
        return self._sources[remember]

    def check(self, request: Request, *, sources: Sequence[Source] | None = None) -> events.Claims:
        """Run a check to its end without saving it, and return its claims."""
        return tuple(self.finished(request, sources=sources).claims)

    def finished(
        self, request: Request, cancel: threading.Event | None = None, *, sources: Sequence[Source] | None = None
    ) -> OpenCheck:
        """Return a new check that has run to its end, and is not saved."""
        check = self.begin(request, sources=sources)
        check.cancel = cancel or check.cancel
        for step in check.start():
            check.apply(step)
        return check

    def begin(
        self,
        request: Request,
        check_id: str | None = None,
        *,
        private: bool = False,
        sources: Sequence[Source] | None = None,
        documents: Sequence[Path] = (),
    ) -> OpenCheck:
        """Open a new check with its sentences pending. No model runs yet. With `sources`, no other is searched."""
        settings = self.settings()
        record = wiring.new_check(request, settings, self.registry(), self._documents or documents)
        record = replace(record, id=check_id or record.id, claims=read(request))
        # A history that cannot be used also says so here, before the work and not after it.
        if record.id in self._private or (self.history and self.history.has(record.id)):
            raise BadInput("A check with this id exists already.")
        if request.draft and self.history:
            record = replace(record, inputs=fingerprint.of(record, settings))
        check = OpenCheck(self, record, private=private, sources=sources)
        for role, model in self.registry().chosen.items():
            if (chosen := getattr(settings, role, model.name)) != model.name and self._live:
                check.notice = f"{chosen} is not downloaded yet, so {model.name} did its job."
        return check

    def begin_draft(
        self, request: Request, check_id: str | None = None, documents: Sequence[Path] = (), old: Check | None = None
    ) -> OpenCheck:
        """Open a check that has the results of its unchanged sentences from `old`, or from its file's last check."""
        check = self.begin(request, check_id, documents=documents)
        if old := old or (self.history.last_of_draft(request) if self.history else None):
            check.carry_over(old)
        return check

    def with_documents(self, check: Check, documents: Sequence[Path]) -> Check:
        is_current = check.request.draft and check.models == self.registry().revisions()
        changed = replace(check, settings={**check.settings, "documents": wiring.listed(documents)})
        return replace(changed, inputs=fingerprint.of(changed, self.settings()) if is_current else "")

    def reopen(self, check_id: str) -> OpenCheck:
        """Open a finished check, so that it can be shown, answered, ruled on or deepened."""
        held, sources = self._private.get(check_id, (None, None))
        record = held or (self.history.get(check_id) if self.history else None)
        if record is None or self.history is None:
            raise UnknownCheck("Askance no longer has this check; check the text again.")
        check = OpenCheck(self, record, private=held is not None, sources=sources, is_kept=True)
        check.earlier = recall.resolved(self.history, record)
        if record.stopped and record.follows and not record.follows.key:
            check.replayed = old.claims if (old := self.history.get(record.follows.id)) else ()
        return check

    def recheck(
        self,
        old: Check,
        check_id: str | None = None,
        *,
        key: str | None = None,
        text: str = "",
        private: bool = False,
        confirmed: bool = False,
    ) -> OpenCheck:
        """Open a new check of all the text of `old`, or of its claim `key` in the reader's own words `text`."""
        if old.request.citations and key is None and not (confirmed or self.settings().links):
            raise NeedsConfirmation(OPEN_AGAIN)
        request = old.request if key is None else _reworded(old.request, old.require(key), text)
        check_id, documents, desks = check_id or secrets.token_hex(6), old.documents, Desks(self._settings.desks)
        if request.draft and not private:
            documents = tuple(desks.copied(each, check_id) for each in documents)
            request = replace(request, file=request.file and str(desks.copied(Path(request.file), check_id)))
        check = self.begin(request, check_id, private=private, documents=documents)
        check.record = replace(check.record, follows=Reference(old.id, key))
        check.replayed = old.claims if key is None else ()
        return check

    def hold(self, record: Check, sources: Sequence[Source] | None) -> None:
        """Keep a private check in memory, in place of the oldest."""
        with self._private_lock:
            others = [item for item in self._private.items() if item[0] != record.id]
            self._private = dict([*others, (record.id, (record, sources))][-_MAX_PRIVATE:])


def _reworded(request: Request, claim: Claim, text: str) -> Request:
    """Put the reader's words in the claim's place on its page."""
    if len(text) > MAX_CLAIM:
        raise BadInput(f"A claim can be at most {MAX_CLAIM:,} characters long.")
    written = request.text[claim.start : claim.end]
    about, cited = request.segment_at(claim.start) or request, Citing(request).of(claim)
    start, end = (about.start, about.end) if isinstance(about, Segment) else (0, len(request.text))
    return replace(
        request,
        text=text,
        author=about.author,
        date=about.date,
        prompt=about.prompt,
        segments=(),
        on_screen=0,
        left_out=(),
        as_written=request.as_written or written,
        before=((request.before or "") + request.text[start : claim.start])[-3000:],
        after=(request.text[claim.end : end] + (request.after or ""))[:600],
        links=tuple(replace(link, text="", at=None) for link in cited),
        split=False,
        whole_page=False,
        draft=False,
        answer=None,
    )

"""Running, caching, recalling and saving a check. Every front end calls this, and so does evaluation."""

import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from askance import events, wiring
from askance.check.checker import Checker, Inquiry
from askance.claims import MAX_CLAIM, SOURCED, Claim, Earlier, Request
from askance.documents.sentences import read
from askance.errors import BadInput, ModelError
from askance.evidence.sources.protocol import Source
from askance.history import recall
from askance.history.check import Check, Reference
from askance.history.store import UnknownCheck
from askance.models.cache import CachedModels, EvaluationCache
from askance.models.protocols import Models
from askance.models.registry import ModelRegistry
from askance.notes import Code
from askance.settings import Settings, reloaded

# "history" saves each check, recalls earlier ones and caches the latest model outputs. "outputs" keeps every model
# output and no check, as an evaluation needs. "nothing" writes neither.
Keep = Literal["history", "outputs", "nothing"]

# Finished private checks are held in memory alone, so that their questions can still be answered.
_MAX_PRIVATE = 64


@dataclass(frozen=True)
class Recalled:
    """The history holds this claim already."""

    claim: Claim
    earlier: Earlier


Step = events.Event | Recalled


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
        self._sources = {} if sources is None else {True: sources, False: sources}
        self.history = wiring.open_history(settings) if keep == "history" else None
        self._private: dict[str, tuple[Check, Sequence[Source] | None]] = {}
        self._private_lock = threading.Lock()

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

    def sources(self, *, remember: bool = True) -> Sequence[Source]:
        """Without `remember`, online sources are asked anew and what they answer is not kept."""
        if self._live:
            return wiring.open_sources(reloaded(self._settings), remember=remember)
        if remember not in self._sources:
            self._sources[remember] = wiring.open_sources(self._settings, self._documents, remember=remember)
        return self._sources[remember]

    def check(self, request: Request, *, sources: Sequence[Source] | None = None) -> events.Claims:
        """Run a check to its end without saving it, and return its claims."""
        check = self.begin(request, sources=sources)
        for step in check.start():
            check.apply(step)
        return tuple(check.claims)

    def begin(
        self,
        request: Request,
        check_id: str | None = None,
        *,
        private: bool = False,
        sources: Sequence[Source] | None = None,
    ) -> "OpenCheck":
        """Open a new check with its sentences pending. No model runs yet. With `sources`, no other is searched."""
        settings = reloaded(self._settings) if self._live else self._settings
        record = replace(wiring.new_check(request, settings, self.registry(), self._documents), claims=read(request))
        record = replace(record, id=check_id or record.id)
        # A history that cannot be used also says so here, before the work and not after it.
        if record.id in self._private or (self.history and self.history.get(record.id)):
            raise BadInput("A check with this id exists already.")
        return OpenCheck(self, record, private=private, sources=sources)

    def reopen(self, check_id: str) -> "OpenCheck":
        """Open a finished check, so that it can be shown, answered, ruled on or deepened."""
        held, sources = self._private.get(check_id, (None, None))
        record = held or (self.history.get(check_id) if self.history else None)
        if record is None or self.history is None:
            raise UnknownCheck("Askance no longer has this check; check the text again.")
        check = OpenCheck(self, record, private=held is not None, sources=sources, is_kept=True)
        check.earlier = recall.resolved(self.history, record)
        return check

    def recheck(
        self, old: Check, check_id: str | None = None, *, key: str | None = None, text: str = "", private: bool = False
    ) -> "OpenCheck":
        """Open a new check of all the text of `old`, or of its claim `key` in the reader's own words `text`."""
        request = old.request if key is None else _reworded(old.request, old.require(key), text)
        check = self.begin(request, check_id, private=private)
        check.record = replace(check.record, follows=Reference(old.id, key))
        check.replayed = old.claims if key is None else ()
        return check

    def hold(self, record: Check, sources: Sequence[Source] | None) -> None:
        """Keep a private check in memory, in place of the oldest."""
        with self._private_lock:
            others = [item for item in self._private.items() if item[0] != record.id]
            self._private = dict([*others, (record.id, (record, sources))][-_MAX_PRIVATE:])


class OpenCheck:
    """One check while a front end works on it.

    `start`, `answer` and `deepen` return lazy streams, which run the models and leave the check as it is. The caller
    hands each step to `apply`, so a server can run the models outside its lock and change the check inside it.
    """

    def __init__(
        self, service: Service, record: Check, *, private: bool, sources: Sequence[Source] | None, is_kept: bool = False
    ) -> None:
        self._service, self._sources, self.private = service, sources, private
        # `record` is the check as it was opened, and `snapshot` gives it as it now stands.
        self.record, self.claims = record, list(record.claims)
        self.earlier: dict[str, Earlier] = {}
        # Whether it has run to an end before, and so is in the history unless it is private.
        self.is_kept = is_kept
        # The claims of an earlier check, whose answers `start` gives again.
        self.replayed: Sequence[Claim] = ()
        self.cancel = threading.Event()
        # Something that the reader should know of the check as a whole.
        self.notice: str | None = None
        self._inquiry: Inquiry | None = None

    def snapshot(self) -> Check:
        earlier = {key: Reference(each.check_id, each.claim.key) for key, each in self.earlier.items()}
        return replace(self.record, claims=tuple(self.claims), earlier=earlier)

    def start(self) -> Iterator[Step]:
        yield from self._recalling(_with_answers(self._running(), self.replayed))

    def answer(self, key: str, answer: str, gap_id: str | None = None) -> Iterator[Step]:
        """Reply to the claim's open question, or correct its gap `gap_id`. A bad answer is refused at once."""
        replace(self.record.request, answer=answer)  # Refuses an answer past the limit.
        claim = self.snapshot().claim(key)
        if gap_id and not (claim and any(gap.id == gap_id for gap in claim.gaps)):
            raise BadInput("That claim has no such gap.")
        if claim is None or not (gap_id or claim.verdict == "needs_context"):
            raise BadInput("That claim has no open question.")

        def steps() -> Iterator[Step]:
            yield from self._recalling(self._running().answer(claim, answer, gap_id))

        return steps()

    def deepen(self, claim: Claim, cancel: threading.Event) -> Iterator[Step]:
        """Question the model in depth on one claim. `cancel` stops this alone."""
        if claim.verdict not in (*SOURCED, "unverified"):
            raise BadInput("Only a claim that has been checked can be questioned in depth.")

        def steps() -> Iterator[Step]:
            if self._service.registry().missing():
                raise ModelError("The language model is not downloaded yet, so it cannot be questioned.")
            yield from self._new_inquiry(replace(self.record.request, depth="deep"), cancel).deepen(claim)

        return steps()

    def apply(self, step: Step) -> None:
        """Change the check by one step. A finding costs about the same however many claims there are."""
        if isinstance(step, Recalled):
            self.earlier[step.claim.key] = step.earlier
        elif isinstance(step, events.Found) and self.earlier:
            before = {claim.key: claim for claim in self.claims}
            events.update(self.claims, step)
            unchanged = {claim.key for claim in self.claims if before.get(claim.key) is claim}
            self.earlier = {key: each for key, each in self.earlier.items() if key in unchanged}
        else:
            events.update(self.claims, step)

    def save_rulings(self, ruled: Check) -> None:
        """Store the rulings of a check that is kept already. Those of a first run are stored when it is saved."""
        if self.is_kept and self.private:
            self._service.hold(ruled, self._sources)
        elif self.is_kept and self._service.history:
            self._service.history.change(ruled.id, lambda saved: replace(saved, rulings=ruled.rulings))

    def end(self) -> bool:
        """Mark what was never judged, so that it does not look like a result. Return whether to save the check."""
        judged = any(claim.verdict for claim in self.claims)
        self.claims[:] = events.abandon(tuple(self.claims))
        # A whole page's list leaves out what failed, and would not show why it is empty.
        if 2 * sum(Code.NOT_ENGLISH() in claim.note_codes for claim in self.claims) > len(self.claims):
            self.notice = self.notice or "This text is not in English, and other languages are unsupported."
        return judged or self.is_kept or self.private

    def save(self) -> None:
        check, history = self.snapshot(), self._service.history
        if self.private:
            self._service.hold(check, self._sources)
        elif history and self.is_kept:
            # Not `save`, which would bring back a check that was deleted meanwhile.
            history.change(check.id, lambda saved: replace(saved, claims=check.claims, earlier=check.earlier))
        elif history:
            history.save(check)

    def _running(self) -> Inquiry:
        """Without the generator, check at `quick` depth and say so."""
        if self._inquiry is None:
            request = self.record.request
            if request.depth != "quick" and self._service.registry().missing():
                request = replace(request, depth="quick")
                self.notice = "The language model is not downloaded yet, so only your sources were searched."
                self.record = self.record if self.is_kept else replace(self.record, request=request)
            self._inquiry = self._new_inquiry(request, self.cancel)
        return self._inquiry

    def _new_inquiry(self, request: Request, cancel: threading.Event) -> Inquiry:
        service, sources = self._service, self._sources
        if sources is None:
            sources = service.sources(remember=not (self.private or self.record.follows))
        checker = Checker(service.models(request.text, private=self.private), sources)
        return Inquiry(checker, request, cancel, self.record.claims if self.is_kept else ())

    def _recalling(self, stream: Iterable[events.Event]) -> Iterator[Step]:
        """Follow the first finding on each wording with what the history has on it."""
        service, sought = self._service, set[tuple[str, str]]()
        memory = service.history and recall.Recall(service.history, self.record.id, service.registry(), self.cancel)
        for event in stream:
            yield event
            if memory and isinstance(event, events.Finding) and (event.claim.key, event.claim.text) not in sought:
                sought.add((event.claim.key, event.claim.text))
                if earlier := memory.find(event.claim):
                    yield Recalled(event.claim, earlier)


def _with_answers(inquiry: Inquiry, answered: Sequence[Claim]) -> Iterator[events.Event]:
    """Run the check, and then give the answers that the reader gave in an earlier check of the same text."""
    claims: list[Claim] = []

    def followed(stream: Iterator[events.Event]) -> Iterator[events.Event]:
        for event in stream:
            events.update(claims, event)
            yield event

    yield from followed(inquiry.start())
    for old, gap in ((claim, its) for claim in answered for its in claim.gaps if its.answer is not None):
        # "Today" was another day then.
        answer = (gap.meant if gap.question.category == "date" else None) or gap.answer or ""
        new = next((claim for claim in claims if claim.sentence == old.sentence), None)
        if new and any(its.id == gap.id and its.answer not in (answer, gap.answer) for its in new.gaps):
            yield from followed(inquiry.answer(new, answer, gap.id))


def _reworded(request: Request, claim: Claim, text: str) -> Request:
    """Put the reader's words in the claim's place on its page."""
    if len(text) > MAX_CLAIM:
        raise BadInput(f"A claim can be at most {MAX_CLAIM:,} characters long.")
    written = request.text[claim.start : claim.end]
    return replace(
        request,
        text=text,
        as_written=request.as_written or written,
        before=((request.before or "") + request.text[: claim.start])[-3000:],
        after=(request.text[claim.end :] + (request.after or ""))[:600],
        links=tuple(link for link in request.links if link.text in written),
        split=False,
        whole_page=False,
        answer=None,
    )

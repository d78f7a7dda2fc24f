"""Running checks on one thread, a step of each in turn, and telling the clients that follow them."""

import logging
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace

from askance import events
from askance.check.checker import Checker, Inquiry
from askance.claims import Request
from askance.errors import AskanceError, BadInput, Cancelled, stop_if_set
from askance.evidence.source import Source
from askance.history.store import Check, History
from askance.web import protocol
from askance.web.downloads import Downloads

# Must return at once: it is called with the lock held.
Listener = Callable[[protocol.Message], None]
Begin = Callable[[Inquiry], Iterator[events.Event]]

_MAX_TASKS = 64
# How long a check goes on with no client, so that a dropped socket can resume it.
_GRACE_S = 30
_DOWNLOAD_POLL_S = 0.3


class Busy(AskanceError):
    code = "busy"


class UnknownCheck(BadInput):
    code = "unknown_check"


@dataclass
class _Job:
    check: Check
    listeners: set[Listener] = field(default_factory=set)
    cancel: threading.Event = field(default_factory=threading.Event)
    # Streams of events still running: the check's own, and one for each answer.
    tasks: int = 0
    heard: float = field(default_factory=time.monotonic)
    notice: str | None = None
    error: AskanceError | None = None
    # Touched only by the worker.
    inquiry: Inquiry | None = None

    def send(self, message: protocol.Message) -> None:
        for listener in self.listeners:
            listener(message)


class Jobs:
    """Holds only running checks. A finished one is read back from the history, so it outlives a restart."""

    def __init__(self, sources: Callable[[], Sequence[Source]], history: History, downloads: Downloads) -> None:
        self._sources, self._history, self._downloads = sources, history, downloads
        self._running: dict[str, _Job] = {}
        self._tasks: deque[tuple[_Job, Iterator[events.Event]]] = deque()
        self._changed = threading.Condition()
        self._stopping = False
        self._worker = threading.Thread(target=self._work, name="checks", daemon=True)

    def start(self) -> None:
        self._worker.start()

    def stop(self) -> None:
        """Cancel every check, and wait until what they found is saved."""
        with self._changed:
            self._stopping = True
            for job in self._running.values():
                job.cancel.set()
            self._changed.notify()
        self._worker.join()

    def check(self, check_id: str, request: Request, listener: Listener) -> None:
        with self._changed:
            if check_id in self._running or self._history.get(check_id):
                raise BadInput("A check with this id exists already.")
            job = _Job(Check(request, (), self._downloads.models.revisions(), check_id))
            self._add(job, listener, Inquiry.start)

    def answer(self, check_id: str, key: str, answer: str, listener: Listener, gap_id: str | None = None) -> None:
        """Reply to the claim's open question, or correct what its gap `gap_id` was taken to mean."""
        with self._changed:
            job = self._find(check_id)
            replace(job.check.request, answer=answer)  # Refuses an answer past the limit.
            claim = next((claim for claim in job.check.claims if claim.key == key), None)
            if gap_id and not (claim and any(gap.id == gap_id for gap in claim.gaps)):
                raise BadInput("That claim has no such gap.")
            if claim is None or not (gap_id or claim.verdict == "needs_context"):
                raise BadInput("That claim has no open question.")
            self._add(job, listener, lambda inquiry: inquiry.answer(claim, answer, gap_id))
            # At once, so that a second answer to the same question is refused.
            self._publish(job, events.Found((replace(claim, verdict=None, p_true=None, basis=None),), key))

    def cancel(self, check_id: str) -> None:
        with self._changed:
            if job := self._running.get(check_id):
                job.cancel.set()

    def resume(self, check_id: str, listener: Listener) -> None:
        with self._changed:
            job = self._find(check_id)
            job.listeners.add(listener)
            listener(protocol.claims(job.check))
            if not job.tasks:
                listener(protocol.done(job.check, None))

    def leave(self, listener: Listener) -> None:
        with self._changed:
            for job in self._running.values():
                if listener in job.listeners:
                    job.listeners.remove(listener)
                    job.heard = time.monotonic()

    def _find(self, check_id: str) -> _Job:
        if job := self._running.get(check_id):
            return job
        if check := self._history.get(check_id):
            return _Job(check)
        raise UnknownCheck("Askance no longer has this check; check the text again.")

    def _add(self, job: _Job, listener: Listener, begin: Begin) -> None:
        if self._stopping or len(self._tasks) >= _MAX_TASKS:
            raise Busy("Askance has too many checks waiting; try again when some have finished.")
        job.listeners.add(listener)
        job.tasks += 1
        self._running[job.check.id] = job
        self._tasks.appendleft((job, self._when_ready(job, begin)))
        self._changed.notify()

    def _when_ready(self, job: _Job, begin: Begin) -> Iterator[events.Event]:
        """Wait for the encoders. Without the generator, check at `quick` depth and say so."""
        models = self._downloads.models
        if models.missing():
            self._downloads.retry()
        while models.missing(generator=False):
            stop_if_set(job.cancel)
            if self._downloads.error:
                raise self._downloads.error
            yield events.Status("Waiting for the models to download…")
            time.sleep(_DOWNLOAD_POLL_S)
        request = job.check.request
        if request.depth != "quick" and models.missing():
            request = replace(request, depth="quick")
            job.notice = "The language model is not downloaded yet, so only your sources were searched."
            if not job.check.claims:
                with self._changed:
                    job.check = replace(job.check, request=request)
        job.inquiry = job.inquiry or Inquiry(Checker(models, self._sources()), request, job.cancel, job.check.claims)
        yield from begin(job.inquiry)

    def _work(self) -> None:
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._tasks or self._stopping)
                if not self._tasks:
                    return
                job, stream = task = self._tasks.popleft()
                if not job.listeners and time.monotonic() - job.heard > _GRACE_S:
                    job.cancel.set()
            event = self._step(job, stream)
            with self._changed:
                if event:
                    self._publish(job, event)
                    self._tasks.append(task)
                else:
                    self._finish(job)

    def _step(self, job: _Job, stream: Iterator[events.Event]) -> events.Event | None:
        try:
            stop_if_set(job.cancel)
            return next(stream, None)
        except Cancelled as cancelled:
            job.notice = "Askance was stopped during the check." if self._stopping else str(cancelled)
        except AskanceError as error:
            job.error = error
        except Exception:  # One check's bug must not take the worker from all the others.
            logging.getLogger(__name__).exception("A check failed")
            job.error = AskanceError("The check failed on a fault in Askance; its terminal has the details.")
        return None

    def _publish(self, job: _Job, event: events.Event) -> None:
        job.check = replace(job.check, claims=events.apply(job.check.claims, event))
        match event:
            case events.Status(text):
                job.send(protocol.status(job.check, text))
            case events.Found():
                job.send(protocol.claims(job.check))
            case events.Finding(claim):
                job.send(protocol.finding(job.check, claim))

    def _finish(self, job: _Job) -> None:
        job.tasks -= 1
        if job.tasks:
            return
        del self._running[job.check.id]
        judged = any(claim.verdict for claim in job.check.claims)
        job.check = replace(job.check, claims=events.abandon(job.check.claims))
        try:
            if judged:
                self._history.save(job.check)
        except AskanceError as error:
            job.error = error
        job.send(protocol.claims(job.check))
        job.send(protocol.error(job.check.id, job.error) if job.error else protocol.done(job.check, job.notice))

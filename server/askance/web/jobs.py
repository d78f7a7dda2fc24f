"""What a client can ask of a check that the server's queue runs, and what it is told when the work ends."""

import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from weakref import WeakValueDictionary

from askance import error_log, events
from askance.claims import Claim, Request, SourceText
from askance.errors import AskanceError, BadInput, ModelError, StorageError, stop_if_set
from askance.evidence.sources.protocol import Source
from askance.history import index, recall
from askance.history.check import Check
from askance.open_check import OpenCheck, Step
from askance.service import Service
from askance.text import language
from askance.web import memory, protocol
from askance.web.downloads import Downloads
from askance.web.job import Job, Listener, Task
from askance.web.worker import Worker

_DOWNLOAD_POLL_S = 0.3
_MAX_RESTORED = 50


class Jobs:
    """Holds running checks. A finished one is read back from the history, so it outlives a restart.

    The queue's lock guards only memory, so a slow disk never holds up a cancel. SQLite is used outside it, under a
    lock of the one check concerned, which is always taken first.
    """

    def __init__(
        self,
        service: Service,
        downloads: Downloads,
        unload_s: Callable[[], float | None] = lambda: None,
        changed: Callable[[], None] = lambda: None,
    ) -> None:
        """The models are unloaded after `unload_s` without work. `changed` hears when work starts or ends."""
        # Why the last check could not run, if the cause was not its own text.
        self.failure: AskanceError | None = None
        self._service, self._downloads, self._changed = service, downloads, changed
        self._running: dict[str, Job] = {}
        self._check_locks: WeakValueDictionary[str, threading.Lock] = WeakValueDictionary()
        self._worker = Worker(self._finish, self._rest, unload_s)
        self._lock = self._worker.lock

    def start(self) -> None:
        self._worker.start()

    def stop(self) -> None:
        """Cancel every check, and wait until what they found is saved."""
        self._worker.stop(self._cancel_all)

    @property
    def busy(self) -> bool:
        return bool(self._running)

    @property
    def paused(self) -> bool:
        return self._worker.paused

    def pause(self, paused: bool) -> None:
        """While paused, running checks end with what they found, new ones are refused, and no model is loaded."""
        with self._lock:
            self._worker.pause(paused)
            if paused:
                self._cancel_all()

    def check(
        self,
        check_id: str,
        request: Request,
        listener: Listener,
        *,
        private: bool = False,
        sources: Sequence[Source] | None = None,
    ) -> None:
        """With `sources`, no other is searched."""
        self._begin(
            check_id, listener, lambda: self._service.begin(request, check_id, private=private, sources=sources)
        )

    def check_draft(self, check_id: str, request: Request, documents: Sequence[Path], old: Check | None) -> None:
        """A client follows it with `resume`."""
        self._begin(check_id, None, lambda: self._service.begin_draft(request, check_id, documents, old))

    def use_documents(self, check_id: str, change: Callable[[Sequence[Path]], Sequence[Path]]) -> None:
        with self._holding(check_id) as job:
            check = job.check
            changed = self._service.with_documents(check.record, change(check.record.documents))
            with self._lock:
                self._add(Task(job, check.with_sources(changed), check.cancel, gives_way=True), None)
                job.drop_deep_results()

    def recheck(
        self,
        check_id: str,
        of: str,
        key: str | None,
        text: str,
        listener: Listener,
        *,
        private: bool,
        confirmed: bool = False,
    ) -> None:
        """Start a new check of all the text of another, or of one of its claims in the reader's own words."""
        with self._holding(of) as job, self._lock:
            old, private = job.check.snapshot(), private or job.check.private
        self._begin(
            check_id,
            listener,
            lambda: self._service.recheck(old, check_id, key=key, text=text, private=private, confirmed=confirmed),
        )

    def answer(self, check_id: str, key: str, answer: str, listener: Listener, gap_id: str | None = None) -> None:
        """Reply to the claim's open question, or correct what its gap `gap_id` was taken to mean."""
        with self._holding(check_id) as job, self._lock:
            self._add(Task(job, job.check.answer(key, answer, gap_id), job.check.cancel), listener)
            job.drop_deep_results()
            # At once, so that a second answer to the same question is refused.
            pending = replace(job.check.snapshot().require(key), verdict=None, p_true=None, basis=None)
            job.publish(events.Found((pending,), key))

    def look_up(self, check_id: str, key: str, listener: Listener) -> None:
        with self._holding(check_id) as job, self._lock:
            self._add(Task(job, job.check.look_up(job.check.snapshot().require(key)), job.check.cancel), listener)
            job.drop_deep_results()

    def supply(self, check_id: str, sources: Sequence[SourceText], listener: Listener) -> None:
        with self._holding(check_id) as job, self._lock:
            check = job.check
            self._add(Task(job, check.supply(sources), check.cancel, gives_way=check.record.request.is_long), listener)
            job.drop_deep_results()

    def go_on(self, check_id: str, listener: Listener) -> None:
        """Check the claims that a stop left unreached."""
        with self._holding(check_id) as job, self._lock:
            if job.tasks:
                self._show(job, listener)
            else:
                check = job.check
                self._add(Task(job, check.go_on(), check.cancel, gives_way=check.record.request.is_long), listener)

    def deepen(self, check_id: str, key: str, listener: Listener) -> None:
        with self._holding(check_id) as job, self._lock:
            claim, cancel = job.check.snapshot().require(key), threading.Event()
            steps = job.check.deepen(claim, cancel)
            if all(task.deep != key for task in job.tasks):
                self._add(Task(job, steps, cancel, deep=key), listener)
            job.listeners.add(listener)
            self._lock.notify()
            job.send(protocol.finding(job.view(), claim))

    def rule(
        self, check_id: str, key: str, finding: str | None, note: str, listener: Listener, *, accepted: bool = False
    ) -> None:
        with self._holding(check_id) as job:
            with self._lock:
                shown = job.check.snapshot()
            ruled = job.check.save_ruling(shown, key, finding, note, accepted=accepted)
            with self._lock:
                job.check.record = replace(job.check.record, rulings=ruled.rulings, past_rulings=ruled.past_rulings)
                self._show(job, listener, shown.require(key) if shown.request.draft else None)

    def cancel(self, check_id: str, key: str | None = None) -> None:
        """With a key, only that claim's deep questioning stops."""
        with self._lock:
            if (job := self._running.get(check_id)) and key is None:
                job.stop()
            elif job:
                for task in (task for task in job.tasks if task.deep == key):
                    task.cancel.set()
            self._lock.notify()

    def resume(self, check_id: str, listener: Listener) -> None:
        with self._holding(check_id) as job, self._lock:
            self._show(job, listener)

    def restore(self, order_id: str, url: str, listener: Listener) -> None:
        history = self._service.history
        assert history
        here = [view for view in self.running() if index.page(view.check.request.url or "") == index.page(url)]
        views = {view.check.id: view for view in here}
        for each in history.of_page(url, _MAX_RESTORED):
            views.setdefault(each.id, protocol.View.of(each, recall.resolved(history, each)))
        listener(protocol.saved(order_id, list(views.values())))

    def running(self) -> list[protocol.View]:
        """Return the checks that are at work and not private, newest first."""
        with self._lock:
            return [job.view() for job in reversed(self._running.values()) if not job.check.private]

    def leave(self, listener: Listener) -> None:
        """Its checks go on."""
        with self._lock:
            for job in self._running.values():
                job.listeners.discard(listener)

    def _cancel_all(self) -> None:
        for job in self._running.values():
            job.stop()

    def _rest(self) -> None:
        self._downloads.working().unload()
        language.identifier.cache_clear()
        memory.give_back()

    def _lock_of(self, check_id: str) -> threading.Lock:
        with self._lock:
            return self._check_locks.setdefault(check_id, threading.Lock())

    @contextmanager
    def _holding(self, check_id: str) -> Iterator[Job]:
        """Give the running or saved check. Nothing else can save it or open it until the block ends."""
        with self._lock_of(check_id):
            yield self._running.get(check_id) or Job(self._service.reopen(check_id))

    def _begin(self, check_id: str, listener: Listener | None, begin: Callable[[], OpenCheck]) -> None:
        self._downloads.refresh()
        with self._lock_of(check_id):
            if check_id in self._running:
                raise BadInput("A check with this id exists already.")
            check = begin()
            with self._lock:
                job = Job(check)
                self._add(Task(job, check.start(), check.cancel, gives_way=check.record.request.is_long), listener)
                # The sentences are marked as pending now, however long the check waits for its turn.
                if listener:
                    job.send(protocol.claims(job.view()))

    def _show(self, job: Job, listener: Listener, only: Claim | None = None) -> None:
        job.listeners.add(listener)
        self._lock.notify()
        listener(protocol.finding(job.view(), only) if only else protocol.claims(job.view()))
        if not job.tasks:
            listener(protocol.done(job.id, job.check.snapshot().stopped, saved=not job.check.private))

    def _add(self, task: Task, listener: Listener | None) -> None:
        job = task.job
        task.steps = self._once_downloaded(task.steps, task.cancel)
        self._worker.add(task)
        job.listeners.update(filter(None, [listener]))
        job.tasks.append(task)
        self._running[job.id] = job
        self._changed()

    def _once_downloaded(self, steps: Iterator[Step], cancel: threading.Event) -> Iterator[Step]:
        """Wait for the encoders, and then run the steps."""
        self._downloads.refresh()
        models = self._downloads.models
        if models.missing():
            self._downloads.retry()
        while self._downloads.working().missing(generator=False):
            stop_if_set(cancel)
            if self._downloads.error:
                raise self._downloads.error
            if models is not self._downloads.models:
                raise ModelError("Other models were chosen while this check waited; check the text again.")
            yield events.Status("Waiting for the models to download…")
            time.sleep(_DOWNLOAD_POLL_S)
        yield from steps

    def _finish(self, task: Task) -> None:
        job, check = task.job, task.job.check
        with self._lock_of(job.id):
            with self._lock:
                job.tasks.remove(task)
                if job.tasks:
                    if task.deep:
                        job.send(protocol.claims(job.view()))
                    return
            saved = False
            try:
                with self._lock:
                    worth_saving = check.end()
                if worth_saving:
                    check.save()
                    saved = not check.private
            except Exception as error:  # The clients must hear of it, whatever it is.
                job.error = error_log.explained(error)
            with self._lock:
                del self._running[job.id]
                self.failure = job.error if isinstance(job.error, ModelError | StorageError) else None
                self._report(job, saved)

    def _report(self, job: Job, saved: bool) -> None:
        try:
            self._changed()
            job.send(protocol.claims(job.view()))
        except Exception as error:  # A client must still learn that the check has ended.
            job.error = error_log.explained(error)
        job.send(
            protocol.error(job.id, job.error) if job.error else protocol.done(job.id, job.check.notice, saved=saved)
        )

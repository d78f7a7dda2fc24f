"""What a client can ask of a check, and what becomes of the check when its work ends."""

import threading
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from askance import events, faults
from askance.check import checkable, split
from askance.check.checker import Checker, Inquiry
from askance.claims import Claim, Request
from askance.errors import AskanceError, BadInput, Busy, ModelError, StorageError, stop_if_set
from askance.evidence.source import Source
from askance.history import recall
from askance.history.check import Check, Reference
from askance.history.store import History, UnknownCheck
from askance.models.loaded import Models
from askance.models.remembered import RememberedModels
from askance.text import language
from askance.web import memory, protocol
from askance.web.downloads import Downloads
from askance.web.job import Job, Listener, Recalled, Step, Task
from askance.web.worker import Worker

__all__ = ["Busy", "Jobs", "Listener", "UnknownCheck"]

Begin = Callable[[Inquiry], Iterator[events.Event]]

_DOWNLOAD_POLL_S = 0.3
# Finished private checks are held in memory alone, so that their questions can still be answered.
_MAX_PRIVATE = 64
_MAX_RESTORED = 50


def _unrecorded(request: Request, models: Models) -> Check:
    return Check(request, (), models.revisions())


class Jobs:
    """Holds running checks. A finished one is read back from the history, so it outlives a restart."""

    def __init__(
        self,
        sources: Callable[..., Sequence[Source]],
        history: History,
        downloads: Downloads,
        new_check: Callable[[Request, Models], Check] = _unrecorded,
        unload_s: Callable[[], float | None] = lambda: None,
        changed: Callable[[], None] = lambda: None,
    ) -> None:
        """`sources` is given `remember=False` where nothing that they answer may be kept or reused.

        The models are unloaded after `unload_s` without work. `changed` hears when work starts or ends.
        """
        # Why the last check could not run, if the cause was not its own text.
        self.failure: AskanceError | None = None
        self._changed = changed
        self._sources, self._history, self._downloads, self._new_check = sources, history, downloads, new_check
        self._running: dict[str, Job] = {}
        self._private: dict[str, Check] = {}
        # By a check's id, the sources that stand in for the reader's, also when its questions are answered.
        self._confined: dict[str, Sequence[Source]] = {}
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
        if sources:
            self._confined[check_id] = sources
        self._begin(Job(self._new(check_id, request), private=private), listener, Inquiry.start)

    def recheck(self, check_id: str, of: Reference, text: str | None, listener: Listener, *, private: bool) -> None:
        """A new check of all the text of another, or of one of its claims in the reader's own words."""
        with self._lock:
            old = self._find(of.id)
        request, answered = old.check.request, old.check.claims
        if of.key is not None:
            claim = _claim(old, of.key)
            if len(text or "") > checkable.MAX_CLAIM:
                raise BadInput(f"A claim can be at most {checkable.MAX_CLAIM:,} characters long.")
            request, answered = _reworded(request, claim, text or ""), ()
        job = Job(replace(self._new(check_id, request), follows=of), private=private or old.private)
        self._begin(job, listener, lambda inquiry: inquiry.again(answered))

    def answer(self, check_id: str, key: str, answer: str, listener: Listener, gap_id: str | None = None) -> None:
        """Reply to the claim's open question, or correct what its gap `gap_id` was taken to mean."""
        with self._lock:
            job = self._find(check_id)
            replace(job.check.request, answer=answer)  # Refuses an answer past the limit.
            claim = job.check.claim(key)
            if gap_id and not (claim and any(gap.id == gap_id for gap in claim.gaps)):
                raise BadInput("That claim has no such gap.")
            if claim is None or not (gap_id or claim.verdict == "needs_context"):
                raise BadInput("That claim has no open question.")
            self._add(Task(job, job.cancel), listener, lambda inquiry: inquiry.answer(claim, answer, gap_id))
            # The answer can reword any claim, and a deep result would then be of the old words.
            job.deepened.clear()
            for task in (task for task in job.tasks if task.deep):
                task.cancel.set()
            # At once, so that a second answer to the same question is refused.
            job.publish(events.Found((replace(claim, verdict=None, p_true=None, basis=None),), key))

    def deepen(self, check_id: str, key: str, listener: Listener) -> None:
        with self._lock:
            job = self._find(check_id)
            claim = _claim(job, key)
            if claim.verdict in (None, "needs_context", "not_checkable", "failed"):
                raise BadInput("Only a claim that has been checked can be questioned in depth.")
            if all(task.deep != key for task in job.tasks):
                self._add(Task(job, threading.Event(), deep=key), listener, lambda inquiry: inquiry.review(claim))
            job.listeners.add(listener)
            self._lock.notify()
            job.send(protocol.finding(job.view(), claim))

    def rule(self, check_id: str, key: str, finding: str | None, note: str, listener: Listener) -> None:
        with self._lock:
            job = self._find(check_id)
            ruled = job.check.ruled(key, finding, note)
            if job.private and not job.tasks:
                self._private[check_id] = ruled
            elif job.resumed and not job.private:
                self._history.change(check_id, lambda saved: replace(saved, rulings=ruled.rulings))
            job.check = ruled
            self._show(job, listener)

    def cancel(self, check_id: str, key: str | None = None) -> None:
        """With a key, only that claim's deep questioning."""
        with self._lock:
            if (job := self._running.get(check_id)) and key is None:
                job.stop()
            elif job:
                for task in (task for task in job.tasks if task.deep == key):
                    task.cancel.set()
            self._lock.notify()

    def resume(self, check_id: str, listener: Listener) -> None:
        with self._lock:
            self._show(self._find(check_id), listener)

    def restore(self, order_id: str, url: str, listener: Listener) -> None:
        views = [
            protocol.View(each, recall.resolved(self._history, each))
            for each in self._history.of_page(url, _MAX_RESTORED)
        ]
        listener(protocol.saved(order_id, views))

    def leave(self, listener: Listener) -> None:
        with self._lock:
            for job in self._running.values():
                if listener in job.listeners:
                    job.listeners.remove(listener)
                    job.heard = time.monotonic()
            self._lock.notify()

    def _cancel_all(self) -> None:
        for job in self._running.values():
            job.stop()

    def _rest(self) -> None:
        self._downloads.models.unload()
        language.identifier.cache_clear()
        memory.give_back()

    def _new(self, check_id: str, request: Request) -> Check:
        self._downloads.refresh()
        # The sentences are marked as pending now, however long the check waits for its turn.
        return replace(self._new_check(request, self._downloads.models), id=check_id, claims=split.sentences(request))

    def _begin(self, job: Job, listener: Listener, begin: Begin) -> None:
        with self._lock:
            if job.check.id in self._running or job.check.id in self._private or self._history.get(job.check.id):
                raise BadInput("A check with this id exists already.")
            self._add(Task(job, job.cancel, gives_way=job.check.request.whole_page), listener, begin)
            job.send(protocol.claims(job.view()))

    def _find(self, check_id: str) -> Job:
        if job := self._running.get(check_id):
            return job
        if check := self._private.get(check_id) or self._history.get(check_id):
            earlier = dict(recall.resolved(self._history, check))
            return Job(check, resumed=True, private=check_id in self._private, earlier=earlier)
        raise UnknownCheck("Askance no longer has this check; check the text again.")

    def _show(self, job: Job, listener: Listener) -> None:
        job.listeners.add(listener)
        self._lock.notify()
        listener(protocol.claims(job.view()))
        if not job.tasks:
            listener(protocol.done(job.check, None, saved=not job.private))

    def _add(self, task: Task, listener: Listener, begin: Begin) -> None:
        job = task.job
        task.steps = self._steps(task, begin, job.check.claims if job.resumed else ())
        self._worker.add(task)
        job.listeners.add(listener)
        job.tasks.append(task)
        self._running[job.check.id] = job
        self._changed()

    def _steps(self, task: Task, begin: Begin, saved: Sequence[Claim]) -> Iterator[Step]:
        self._downloads.refresh()
        job, models = task.job, self._downloads.models
        yield from self._downloaded(models, task.cancel)
        if task.deep and models.missing():
            raise ModelError("The language model is not downloaded yet, so it cannot be questioned.")
        request = replace(job.check.request, depth="deep") if task.deep else self._feasible(job, models)
        if task.deep or not job.inquiry:
            afresh = job.private or job.check.follows
            confined = self._confined.get(job.check.id)
            results = None if job.private else self._history.results
            working = RememberedModels(models, results, request.text) if results else models
            checker = Checker(working, confined or (self._sources(remember=False) if afresh else self._sources()))
            inquiry = Inquiry(checker, request, task.cancel, saved)
        else:
            inquiry = job.inquiry
        job.inquiry = job.inquiry if task.deep else inquiry
        recalled = set[tuple[str, str]]()
        for event in begin(inquiry):
            yield event
            if (
                isinstance(event, events.Finding)
                and not task.deep
                and (event.claim.key, event.claim.text) not in recalled
            ):
                recalled.add((event.claim.key, event.claim.text))
                yield Recalled(
                    event.claim.key, recall.find(self._history, job.check.id, event.claim, models, task.cancel)
                )

    def _downloaded(self, models: Models, cancel: threading.Event) -> Iterator[Step]:
        """Wait for the encoders."""
        if models.missing():
            self._downloads.retry()
        while models.missing(generator=False):
            stop_if_set(cancel)
            if self._downloads.error:
                raise self._downloads.error
            if models is not self._downloads.models:
                raise ModelError("Other models were chosen while this check waited; check the text again.")
            yield events.Status("Waiting for the models to download…")
            time.sleep(_DOWNLOAD_POLL_S)

    def _feasible(self, job: Job, models: Models) -> Request:
        """Without the generator, check at `quick` depth and say so."""
        request = job.check.request
        if request.depth != "quick" and models.missing():
            request = replace(request, depth="quick")
            job.notice = "The language model is not downloaded yet, so only your sources were searched."
            if not job.resumed:
                with self._lock:
                    job.check = replace(job.check, request=request)
        return request

    def _finish(self, task: Task) -> None:
        job = task.job
        job.tasks.remove(task)
        if job.tasks:
            if task.deep:
                job.send(protocol.claims(job.view()))
            return
        del self._running[job.check.id]
        judged = any(claim.verdict for claim in job.check.claims)
        job.check = replace(job.check, claims=events.abandon(job.check.claims))
        job.notice = job.notice or _unread(job.check.claims)
        try:
            self._keep(job, judged)
        except AskanceError as error:
            job.error = error
        except Exception as error:  # The worker must outlive it.
            job.error = faults.report(error)
        self.failure = job.error if isinstance(job.error, ModelError | StorageError) else None
        self._changed()
        job.send(protocol.claims(job.view()))
        saved = (judged or job.resumed) and not job.private
        job.send(
            protocol.error(job.check.id, job.error) if job.error else protocol.done(job.check, job.notice, saved=saved)
        )

    def _keep(self, job: Job, judged: bool) -> None:
        check = job.check
        if job.private:
            self._private.pop(check.id, None)
            self._private = dict([*self._private.items(), (check.id, check)][-_MAX_PRIVATE:])
        elif job.resumed:
            # Not `save`, which would bring back a check that was deleted meanwhile.
            self._history.change(check.id, lambda saved: replace(saved, claims=check.claims, earlier=check.earlier))
        elif judged:
            self._history.save(check)


def _unread(claims: Sequence[Claim]) -> str | None:
    """A whole page's list leaves out what failed, and would not show why it is empty."""
    foreign = sum(language.UNSUPPORTED in claim.notes for claim in claims)
    return "This text is not in English, and other languages are unsupported." if 2 * foreign > len(claims) else None


def _claim(job: Job, key: str) -> Claim:
    if claim := job.check.claim(key):
        return claim
    raise BadInput("The check has no such claim.")


def _reworded(request: Request, claim: Claim, text: str) -> Request:
    """The reader's words in the claim's place on its page."""
    before, after = (
        (request.before or "") + request.text[: claim.start],
        request.text[claim.end :] + (request.after or ""),
    )
    links = tuple(link for link in request.links if link.text in request.text[claim.start : claim.end])
    return replace(
        request,
        text=text,
        as_written=request.as_written or request.text[claim.start : claim.end],
        before=before[-3000:],
        after=after[:600],
        links=links,
        split=False,
        whole_page=False,
        answer=None,
    )

"""The one thread that runs the models. Tasks take turns step by step, and a whole page gives way to all others."""

import threading
from collections import deque
from collections.abc import Callable

from askance import error_log
from askance.errors import Busy, Cancelled, stop_if_set
from askance.models.runtime.subprocess_registry import watching
from askance.web.job import Task

_MAX_TASKS = 64


class Paused(Busy):
    """It has `Busy`'s code, for which a client offers to try again."""


class Worker:
    def __init__(
        self,
        finish: Callable[[Task], None],
        rest: Callable[[], None] = lambda: None,
        patience_s: Callable[[], float | None] = lambda: None,
    ) -> None:
        """`rest` is called after `patience_s` without work, or on a pause. The lock is not held for any of them."""
        self.paused = False
        self._rest, self._patience_s = rest, patience_s
        self.lock = threading.Condition()
        self._finish = finish
        self._tasks: deque[Task] = deque()
        self._stopping = False
        self._thread = threading.Thread(target=self._work, name="checks", daemon=True)

    def start(self) -> None:
        self._thread.start()

    def stop(self, cancel_all: Callable[[], None]) -> None:
        with self.lock:
            self._stopping = True
            cancel_all()
            self.lock.notify()
        self._thread.join()

    def add(self, task: Task) -> None:
        with self.lock:
            if self.paused:
                raise Paused("Askance is paused. Untick Pause in its menu or window, and try again.")
            if self._stopping or len(self._tasks) >= _MAX_TASKS:
                for other in (other for other in self._tasks if not other.job.listeners):
                    other.job.stop()
                self.lock.notify()
                raise Busy(f"The queue is full, at {_MAX_TASKS} checks; try again when some have finished.")
            self._tasks.appendleft(task)
            self.lock.notify()

    def pause(self, paused: bool) -> None:
        with self.lock:
            self.paused = paused
            self.lock.notify()

    def _work(self) -> None:
        """This is the only worker, so no exception may end it."""
        while self._tasks or not self._stopping:
            try:
                if task := self._take():
                    self._advance(task)
                else:
                    self._idle()
            except Exception as error:
                error_log.report(error)

    def _take(self) -> Task | None:
        """A cancelled task goes first, since it has only to end. One that no client follows goes last."""
        with self.lock:
            ranks = {task: (not task.cancel.is_set(), not task.job.listeners, task.gives_way) for task in self._tasks}
            if task := min(ranks, key=ranks.__getitem__, default=None):
                self._tasks.remove(task)
            return task

    def _idle(self) -> None:
        """Wait for work, and let the models go if none comes in time."""
        try:
            patience_s = self._patience_s()
            with self.lock:
                self.lock.wait_for(lambda: self._tasks or self._stopping or self.paused, patience_s)
            if not self._tasks:
                self._rest()
        finally:
            with self.lock:
                self.lock.wait_for(lambda: self._tasks or self._stopping)

    def _advance(self, task: Task) -> None:
        """Run one step of the task outside the lock, and then queue the task again or finish it."""
        job = task.job
        try:
            stop_if_set(task.cancel)
            with watching(task.cancel):
                step = next(task.steps, None)
            if step:
                with self.lock:
                    job.publish(step, task)
                    self._tasks.append(task)
                return
        except Cancelled as cancelled:
            if self._stopping or not task.deep:
                how = "stopped" if self._stopping else "paused" if self.paused else None
                job.check.notice = f"Askance was {how} during the check." if how else str(cancelled)
        except Exception as error:  # One check's bug ends that check alone.
            job.error = error_log.explained(error)
        self._finish(task)

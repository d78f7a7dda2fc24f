"""The one thread that runs the models. Tasks take turns step by step, and a whole page gives way to all others."""

import threading
import time
from collections import deque
from collections.abc import Callable

from askance import faults
from askance.errors import AskanceError, Busy, Cancelled, stop_if_set
from askance.web.job import Step, Task

_MAX_TASKS = 64
# How long a check with no client is held still, so that a dropped socket can resume it.
_GRACE_S = 30


class Paused(Busy):
    """It has `Busy`'s code, for which a client offers to try again."""


class Worker:
    def __init__(
        self,
        finish: Callable[[Task], None],
        rest: Callable[[], None] = lambda: None,
        patience_s: Callable[[], float | None] = lambda: None,
    ) -> None:
        """`finish` is called with the lock held, and `rest` once nothing has run for `patience_s`, or on a pause."""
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
        while True:
            with self.lock:
                if not self._tasks:
                    self.lock.wait_for(lambda: self._tasks or self._stopping or self.paused, self._patience_s())
                if not self._tasks:
                    self._rest()
                    self.lock.wait_for(lambda: self._tasks or self._stopping)
                if not self._tasks:
                    return
                while not (task := self._next()):
                    self.lock.wait(1)
                self._tasks.remove(task)
            step = self._step(task)
            with self.lock:
                if step:
                    task.job.publish(step, task)
                    self._tasks.append(task)
                else:
                    self._finish(task)

    def _next(self) -> Task | None:
        """A cancelled task first, since it has only to end. None if every task waits for its client to return."""
        for task in self._tasks:
            if not task.job.listeners and time.monotonic() - task.job.heard > _GRACE_S:
                task.job.stop()
        able = (task for task in self._tasks if task.cancel.is_set() or task.job.listeners)
        return min(able, key=lambda task: (not task.cancel.is_set(), task.gives_way), default=None)

    def _step(self, task: Task) -> Step | None:
        job = task.job
        try:
            stop_if_set(task.cancel)
            return next(task.steps, None)
        except Cancelled as cancelled:
            if self._stopping or not task.deep:
                how = "stopped" if self._stopping else "paused" if self.paused else None
                job.notice = f"Askance was {how} during the check." if how else str(cancelled)
        except AskanceError as error:
            job.error = error
        except Exception as error:  # One check's bug must not take the worker from all the others.
            job.error = faults.report(error)
        return None

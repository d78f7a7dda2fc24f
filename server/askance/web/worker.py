"""The one thread that runs the models. Tasks take turns step by step, and a whole page gives way to all others."""

import logging
import threading
import time
from collections import deque
from collections.abc import Callable

from askance.errors import AskanceError, Cancelled, stop_if_set
from askance.web.job import Step, Task

_MAX_TASKS = 64
# How long a check goes on with no client, so that a dropped socket can resume it.
_GRACE_S = 30


class Busy(AskanceError):
    code = "busy"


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
                raise Paused("Askance is paused. Resume it from its icon or window, and try again.")
            if self._stopping or len(self._tasks) >= _MAX_TASKS:
                raise Busy("Askance has too many checks waiting; try again when some have finished.")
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
                task = next(
                    (task for task in self._tasks if not task.gives_way or task.cancel.is_set()), self._tasks[0]
                )
                self._tasks.remove(task)
                if not task.job.listeners and time.monotonic() - task.job.heard > _GRACE_S:
                    task.job.stop()
            step = self._step(task)
            with self.lock:
                if step:
                    task.job.publish(step, task)
                    self._tasks.append(task)
                else:
                    self._finish(task)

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
        except Exception:  # One check's bug must not take the worker from all the others.
            logging.getLogger(__name__).exception("A check failed")
            job.error = AskanceError("The check failed on a fault in Askance; its log or terminal has the details.")
        return None

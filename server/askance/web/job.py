"""One check while the server holds it: who follows it, and the work still running on it."""

import threading
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace

from askance import error_log, events
from askance.errors import AskanceError
from askance.open_check import OpenCheck, Recalled, Step
from askance.web import protocol

# It must return at once, because it is called with the queue's lock held.
Listener = Callable[[protocol.Message], None]


@dataclass(eq=False)
class Task:
    """A stream of steps: the check's own, an answer's, or that of the claim `deep` at `deep` depth."""

    job: "Job"
    steps: Iterator[Step]
    cancel: threading.Event
    deep: str | None = None
    # It runs only while no other task waits.
    gives_way: bool = False


@dataclass(eq=False)
class Job:
    """The queue's lock guards all of it."""

    check: OpenCheck
    listeners: set[Listener] = field(default_factory=set)
    tasks: list[Task] = field(default_factory=list)
    error: AskanceError | None = None
    # Claims with a deep result, which a shallower one that comes later must not replace.
    deepened: set[str] = field(default_factory=set)

    @property
    def id(self) -> str:
        return self.check.record.id

    def send(self, message: protocol.Message) -> None:
        for listener in list(self.listeners):
            try:
                listener(message)
            except Exception as error:  # One client's fault must not cost the others their result.
                error_log.report(error)
                self.listeners.remove(listener)

    def view(self) -> protocol.View:
        check = replace(self.check.record, claims=tuple(self.check.claims))
        deepening = {task.deep for task in self.tasks if task.deep}
        return protocol.View(check, check.claims, dict(self.check.earlier), deepening, bool(self.tasks))

    def stop(self) -> None:
        self.check.cancel.set()
        for task in self.tasks:
            task.cancel.set()

    def drop_deep_results(self) -> None:
        """Claims are about to be checked anew, and a deep result would then be of the old words or sources."""
        self.deepened.clear()
        for task in (task for task in self.tasks if task.deep):
            task.cancel.set()

    def publish(self, step: Step, task: Task | None = None) -> None:
        match step:
            case events.Status(text):
                self.send(protocol.status(self.id, text))
            case events.Found(parts, key):
                before = list(self.check.claims)
                self.check.apply(step)
                if self.check.claims == before:
                    return
                if key and self.check.record.request.is_long:
                    self.send(protocol.replaced(self.view(), key, parts))
                else:
                    self.send(protocol.claims(self.view()))
            case events.Finding(claim):
                if task and task.deep and not task.cancel.is_set():
                    self.deepened.add(claim.key)
                elif claim.key in self.deepened or (task and task.deep):
                    return
                self.check.apply(step)
                self.send(protocol.finding(self.view(), claim))
            case Recalled(claim):
                # An answer may have reworded the claim since.
                at = events.place(self.check.claims, claim)
                if at is not None and (current := self.check.claims[at]).text == claim.text:
                    self.check.apply(step)
                    self.send(protocol.finding(self.view(), current))

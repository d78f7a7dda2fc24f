"""One check while the server holds it: what it has found, who follows it, and the work still running on it."""

import threading
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace

from askance import events
from askance.check.checker import Inquiry
from askance.errors import AskanceError
from askance.history import recall
from askance.history.check import Check
from askance.web import protocol

# Must return at once: it is called with the lock held.
Listener = Callable[[protocol.Message], None]


@dataclass(frozen=True)
class Recalled:
    key: str
    earlier: recall.Earlier | None


Step = events.Event | Recalled


@dataclass(eq=False)
class Task:
    """A stream of steps: the check's own, an answer's, or that of the claim `deep` at `deep` depth."""

    job: "Job"
    cancel: threading.Event
    deep: str | None = None
    # It runs only while no other task waits.
    gives_way: bool = False
    steps: Iterator[Step] = field(default_factory=lambda: iter(()))


@dataclass(eq=False)
class Job:
    check: Check
    # Whether it has run to an end before, and so is in the history unless it is private.
    resumed: bool = False
    private: bool = False
    earlier: dict[str, recall.Earlier] = field(default_factory=dict)
    listeners: set[Listener] = field(default_factory=set)
    cancel: threading.Event = field(default_factory=threading.Event)
    tasks: list[Task] = field(default_factory=list)
    heard: float = field(default_factory=time.monotonic)
    notice: str | None = None
    error: AskanceError | None = None
    # Claims with a deep result, which a shallower one that comes later must not replace.
    deepened: set[str] = field(default_factory=set)
    # Touched only by the worker.
    inquiry: Inquiry | None = None

    def send(self, message: protocol.Message) -> None:
        for listener in self.listeners:
            listener(message)

    def view(self) -> protocol.View:
        return protocol.View(self.check, self.earlier, {task.deep for task in self.tasks if task.deep})

    def stop(self) -> None:
        self.cancel.set()
        for task in self.tasks:
            task.cancel.set()

    def publish(self, step: Step, task: Task | None = None) -> None:
        match step:
            case events.Status(text):
                self.send(protocol.status(self.check, text))
            case events.Found():
                if (claims := events.apply(self.check.claims, step)) != self.check.claims:
                    self._recall({key: each for key, each in self.earlier.items() if self.check.claim(key) in claims})
                    self.check = replace(self.check, claims=claims)
                    self.send(protocol.claims(self.view()))
            case events.Finding(claim):
                if task and task.deep and not task.cancel.is_set():
                    self.deepened.add(claim.key)
                elif claim.key in self.deepened or (task and task.deep):
                    return
                self.check = replace(self.check, claims=events.apply(self.check.claims, step))
                self.send(protocol.finding(self.view(), claim))
            case Recalled(key, earlier):
                if earlier and (found := self.check.claim(key)):
                    self._recall(self.earlier | {key: earlier})
                    self.send(protocol.finding(self.view(), found))

    def _recall(self, earlier: dict[str, recall.Earlier]) -> None:
        self.earlier = earlier
        self.check = replace(self.check, earlier={key: recall.reference(each) for key, each in earlier.items()})

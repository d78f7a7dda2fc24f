"""Models in a process of their own, for a program that runs all day.

Ending that process gives back all of their memory and the GPU's, and a driver that crashes takes no check with it.
"""

from __future__ import annotations

import contextlib
import logging
import os
import pickle
import queue
import subprocess
import sys
import threading
import weakref
from collections.abc import Iterator, Mapping, Sequence
from contextvars import ContextVar
from pathlib import Path
from typing import IO, Any

from askance.errors import ModelError, stop_if_set
from askance.models.protocols import Cancel
from askance.models.registry import ModelRegistry
from askance.models.runtime.subprocess_main import HEARTBEAT, CancelMarker
from askance.models.store.catalog import Model, Role
from askance.models.store.folder import Report, Store

# What a bundle's program is started with, to become the host.
FLAG = "--host-models"

_POLL_S = 0.05
# How long the process may send no heartbeat, take over one call, and go on after a cancel.
_SILENCE_S, _LONGEST_S, _CANCEL_S = 30, 1800, 10
# The same first two for the calls during which a library may keep the heartbeat's thread from running.
_DEADLINES_S = {"load": (600, 1800), "gpus": (120, 120), "convert": (3600, 6 * 3600)}
_watched = ContextVar[Cancel]("watched", default=None)
_log = logging.getLogger(__name__)


class _Crashed(ModelError):
    pass


class _Host:
    """For one thread at a time. The process ends with `close`, or when this object is gone."""

    def __init__(self) -> None:
        arguments = [FLAG] if getattr(sys, "frozen", False) else ["-P", "-m", "askance.models.runtime.subprocess_main"]
        try:
            self._process = subprocess.Popen(
                [sys.executable, *arguments],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=None if sys.__stderr__ else subprocess.DEVNULL,
                env=os.environ | {"PYINSTALLER_RESET_ENVIRONMENT": "1"},
                creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
            )
        except OSError as error:
            raise ModelError(f"The models' process could not start ({error.strerror}).") from error
        # A frozen process does not read, and a write to it must not hold up the caller.
        self._calls: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        threading.Thread(target=_write, args=(self._process.stdin, self._calls), name="host", daemon=True).start()
        self._replies: queue.SimpleQueue[Any] = queue.SimpleQueue()
        threading.Thread(target=_read, args=(self._process.stdout, self._replies), name="host", daemon=True).start()
        self.close = weakref.finalize(self, _end, self._process, self._calls)
        # For each loaded role, its device and why better ones were passed over.
        self.places: dict[str, tuple[str, dict[str, str]]] = {}

    def call(self, role: str, method: str, *arguments: Any) -> Any:
        cancel = next((each for each in arguments if isinstance(each, threading.Event)), None)
        call = (role, method, tuple(CancelMarker if cancel and each is cancel else each for each in arguments))
        self._calls.put(pickle.dumps(call))
        reply = self._reply(cancel or _watched.get(), *_DEADLINES_S.get(method, (_SILENCE_S, _LONGEST_S)))
        result, places = reply
        self.places |= places
        if isinstance(result, Exception):
            raise result
        return result

    def _reply(self, cancel: Cancel, silence_s: float, longest_s: float) -> Any:
        """End a process that is silent, overdue or deaf to a cancel. Only waiting counts, so a laptop may sleep."""
        silent_s = waited_s = cancelled_s = 0.0
        while silent_s < silence_s and waited_s < longest_s and cancelled_s < _CANCEL_S:
            if cancel and cancel.is_set():
                if not cancelled_s:
                    self._calls.put(pickle.dumps(None))
                cancelled_s += _POLL_S
            try:
                reply = self._replies.get(timeout=_POLL_S)
            except queue.Empty:
                silent_s, waited_s = silent_s + _POLL_S, waited_s + _POLL_S
                continue
            if reply is None:
                self.close()
                status = self._process.returncode
                raise _Crashed(f"The models' process ended (status {status}), perhaps for lack of memory.")
            if reply != HEARTBEAT:
                return reply
            silent_s = 0.0
        self.close()
        stop_if_set(cancel)
        raise _Crashed("The models' process stopped answering, and was ended.")


class SubprocessRegistry(ModelRegistry):
    def __init__(
        self, store: Store, chosen: Mapping[Role, Model], devices: Sequence[str], is_timed: bool = False
    ) -> None:
        super().__init__(store, chosen, devices, is_timed)
        self._host: _Host | None = None
        # By role, the devices that crashed. They are not tried again while the program runs.
        self._failed: dict[Role, dict[str, str]] = {role: {} for role in chosen}

    def pull(self, model: Model, report: Report) -> None:
        self.store.pull(model, report, _convert)

    def unload(self) -> None:
        super().unload()
        if self._host:
            self._host.close()
        self._host = None

    def _run(self, role: Role, method: str | None, *arguments: object) -> Any:
        """A process that had ended or frozen is started again once. If it ends again on a GPU, the model moves on."""
        model, failed, crashes = self.chosen[role], self._failed[role], 0
        while True:
            host = self._host = self._host if self._host and self._host.close.alive else _Host()
            devices = [device for device in self.devices if device not in failed]
            try:
                if role not in host.places:
                    host.call(role, "load", model, self.store.folder(model), devices, self.is_timed)
                result = host.call(role, method, *arguments) if method else None
            except _Crashed:
                crashes += 1
                device = host.places[role][0] if role in host.places else devices[0]
                if crashes > 1 and device == devices[-1]:
                    raise
                failed |= {device: "it crashed"} if crashes > 1 else {}
                continue
            device, reasons = host.places[role]
            if (self.placed.get(role), self.passed_over.get(role)) != (device, failed | reasons):
                _log.info("%s runs on %s. Passed over: %s", model.name, device, failed | reasons or "none")
            self.placed[role], self.passed_over[role] = device, failed | reasons
            return result


@contextlib.contextmanager
def watching(cancel: threading.Event) -> Iterator[None]:
    """Let this event also end the calls that take none, such as loading a model."""
    token = _watched.set(cancel)
    try:
        yield
    finally:
        _watched.reset(token)


def gpus() -> list[str]:
    """Return the devices other than the CPU that are worth a trial."""
    with contextlib.suppress(ModelError), contextlib.closing(_Host()) as host:
        return list(host.call("", "gpus"))
    return []


def _convert(model: Model, folder: Path) -> None:
    with contextlib.closing(_Host()) as host:
        host.call("", "convert", model, folder)


def _read(stream: IO[bytes], replies: queue.SimpleQueue[Any]) -> None:
    with stream, contextlib.suppress(EOFError, OSError, pickle.UnpicklingError):
        while True:
            replies.put(pickle.load(stream))
    replies.put(None)


def _write(stream: IO[bytes], calls: queue.SimpleQueue[bytes]) -> None:
    with contextlib.suppress(OSError), stream:
        while call := calls.get():
            stream.write(call)
            stream.flush()


def _end(process: subprocess.Popen[bytes], calls: queue.SimpleQueue[bytes]) -> None:
    process.kill()
    calls.put(b"")
    # A process that is stuck in a driver can outlast a kill.
    with contextlib.suppress(subprocess.TimeoutExpired):
        process.wait(_CANCEL_S)

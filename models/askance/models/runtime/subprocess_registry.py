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
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import IO, Any

from askance.errors import ModelError
from askance.models.registry import ModelRegistry
from askance.models.runtime.subprocess_main import CancelMarker
from askance.models.store.catalog import Model, Role
from askance.models.store.folder import Report, Store

# What a bundle's program is started with, to become the host.
FLAG = "--host-models"

_POLL_S = 0.05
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
        assert self._process.stdin
        self._calls = self._process.stdin
        self._replies: queue.SimpleQueue[Any] = queue.SimpleQueue()
        threading.Thread(target=_read, args=(self._process.stdout, self._replies), name="host", daemon=True).start()
        self.close = weakref.finalize(self, _end, self._process, self._calls)
        # For each loaded role, its device and why better ones were passed over.
        self.places: dict[str, tuple[str, dict[str, str]]] = {}

    def call(self, role: str, method: str, *arguments: Any) -> Any:
        cancel = next((each for each in arguments if isinstance(each, threading.Event)), None)
        self._send((role, method, tuple(CancelMarker if cancel and each is cancel else each for each in arguments)))
        while True:
            if cancel and cancel.is_set():
                self._send(cancel := None)
            with contextlib.suppress(queue.Empty):
                reply = self._replies.get(timeout=_POLL_S)
                break
        if reply is None:
            self.close()
            raise _Crashed(
                f"The models' process ended (status {self._process.returncode}), perhaps for lack of memory."
            )
        result, places = reply
        self.places |= places
        if isinstance(result, Exception):
            raise result
        return result

    def _send(self, call: object) -> None:
        with contextlib.suppress(OSError, ValueError):
            self._calls.write(pickle.dumps(call))
            self._calls.flush()


class SubprocessRegistry(ModelRegistry):
    def __init__(self, store: Store, chosen: Mapping[Role, Model], devices: Sequence[str]) -> None:
        super().__init__(store, chosen, devices)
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
        """A process that had ended is started again once. If it ends again on a GPU, the model moves on."""
        model, failed, crashes = self.chosen[role], self._failed[role], 0
        while True:
            host = self._host = self._host or _Host()
            devices = [device for device in self.devices if device not in failed]
            try:
                if role not in host.places:
                    host.call(role, "load", model, self.store.folder(model), devices)
                result = host.call(role, method, *arguments) if method else None
            except _Crashed:
                self._host, crashes = None, crashes + 1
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


def _end(process: subprocess.Popen[bytes], calls: IO[bytes]) -> None:
    process.kill()
    with contextlib.suppress(OSError):
        calls.close()
    process.wait()

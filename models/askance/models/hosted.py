"""Models in a process of their own, for a program that runs all day.

Ending that process gives back all of their memory and the GPU's, and a driver that crashes takes no check with it.
"""

from __future__ import annotations

import contextlib
import functools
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
from typing import IO, TYPE_CHECKING, Any, cast

from askance.errors import ModelError
from askance.models.catalog import Model, Role
from askance.models.host import Cancel
from askance.models.loaded import Models
from askance.models.store import Report, Store

if TYPE_CHECKING:
    from askance.models.runners import Runner

# What a bundle's program is started with, to become the host.
FLAG = "--host-models"

_POLL_S = 0.05
_log = logging.getLogger(__name__)


class _Crashed(ModelError):
    pass


class _Host:
    """For one thread at a time. The process ends with `close`, or when this object is gone."""

    def __init__(self) -> None:
        arguments = [FLAG] if getattr(sys, "frozen", False) else ["-P", "-m", "askance.models.host"]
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
        self._replies: queue.SimpleQueue[Any] = queue.SimpleQueue()
        threading.Thread(target=_read, args=(self._process.stdout, self._replies), name="host", daemon=True).start()
        self.close = weakref.finalize(self, _end, self._process)
        # For each loaded role, its device and why better ones were passed over.
        self.places: dict[str, tuple[str, dict[str, str]]] = {}

    def call(self, role: str, method: str, *arguments: Any) -> Any:
        cancel = next((each for each in arguments if isinstance(each, threading.Event)), None)
        self._send((role, method, tuple(Cancel if cancel and each is cancel else each for each in arguments)))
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

    def _send(self, order: object) -> None:
        with contextlib.suppress(OSError, ValueError):
            stream = cast("IO[bytes]", self._process.stdin)
            stream.write(pickle.dumps(order))
            stream.flush()


class HostedModels(Models):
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

    def _open(self, role: Role) -> tuple[Runner, dict[str, str]]:
        stand_in = _StandIn(weakref.proxy(self), role)
        self._call(role, stand_in, None)
        return cast("Runner", stand_in), self.passed_over[role]

    def _call(self, role: Role, stand_in: _StandIn, method: str | None, *arguments: Any) -> Any:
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
            stand_in.device, reasons = host.places[role]
            if (self.placed.get(role), self.passed_over.get(role)) != (stand_in.device, failed | reasons):
                _log.info("%s runs on %s. Passed over: %s", model.name, stand_in.device, failed | reasons or "none")
            self.placed[role], self.passed_over[role] = stand_in.device, failed | reasons
            return result


class _StandIn:
    """Has a runner's methods, which take their arguments by position."""

    def __init__(self, models: HostedModels, role: Role) -> None:
        self._models, self._role, self.device = models, role, ""

    def __getattr__(self, method: str) -> Any:
        return functools.partial(self._models._call, self._role, self, method)


def gpus() -> list[str]:
    """The devices other than the CPU that are worth a trial."""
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


def _end(process: subprocess.Popen[bytes]) -> None:
    process.kill()
    with contextlib.suppress(OSError):
        cast("IO[bytes]", process.stdin).close()
    process.wait()

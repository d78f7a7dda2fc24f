"""What converts and what runs a model of each role, and the trial that ties the two together."""

import contextlib
import functools
from collections.abc import Sequence
from pathlib import Path
from typing import Any, cast

import numpy as np

from askance.errors import DeviceError, ModelError
from askance.models.catalog import WEIGHTS, Model
from askance.models.device import keeps_labels, open_best, threads
from askance.models.encoders import Entailment, Reranker
from askance.models.exported import ExportedGenerator
from askance.models.generator import Generator
from askance.models.layout import DATA_FILE, HALF_GRAPH_FILE, TRIAL_FILE, Array
from askance.models.packed import PackedGenerator

Runner = Reranker | Entailment | Generator


def convert(model: Model, folder: Path) -> None:
    """Convert the publisher's files in `folder`, and record the trial."""
    from askance.models.convert.deberta import convert_deberta
    from askance.models.convert.encoder import SHIPPED_GRAPHS, convert_encoder
    from askance.models.convert.llama import convert_llama

    if model.role == "generator":
        convert_llama(folder / WEIGHTS, folder)
    elif model.role == "entailment":
        convert_deberta(folder / WEIGHTS, folder)
    else:
        convert_encoder(SHIPPED_GRAPHS / f"{model.name}.onnx", folder / WEIGHTS, folder)
    record_trial(model, folder)


def record_trial(model: Model, folder: Path) -> Array:
    """Keep the CPU's trial logits, for other devices to match."""
    logits = _kind(model, folder, "cpu")(folder, "cpu").trial()
    np.save(folder / TRIAL_FILE, logits)
    return logits


def load(model: Model, folder: Path, devices: Sequence[str]) -> tuple[Runner, dict[str, str]]:
    """The model on the first of `devices` that works, and why each before it was passed over.

    If a GPU fails later, the model moves to the next device, and the reasons grow.
    """
    threads()  # A bad count is not to be taken for a damaged model.
    try:
        placed = _Placed(model, folder, devices)
        runner = placed.runner
    except (OSError, ValueError, EOFError, ModelError) as error:
        remedy = "add it again" if model.added else "`askance models pull`"
        raise ModelError(
            f"{model.name} does not run ({error}): if its files are damaged, "
            f"run `askance models remove {model.name}` and then {remedy}."
        ) from error
    return runner if runner.device == "cpu" else cast("Runner", placed), placed.passed_over


def _kind(model: Model, folder: Path, device: str) -> type[Runner]:
    if model.role != "generator":
        return Reranker if model.role == "reranker" else Entailment
    if not (folder / HALF_GRAPH_FILE).exists():
        return ExportedGenerator
    return PackedGenerator if device == "cpu" else Generator


class _Placed:
    """Stands in for a runner, and repeats on the next device any call that its own device fails."""

    def __init__(self, model: Model, folder: Path, devices: Sequence[str]) -> None:
        self._kind = functools.partial(_kind, model, folder)
        self._folder, self._devices = folder, devices
        self._expected: Array = np.load(folder / TRIAL_FILE)
        # A graph that came ready runs as it is.
        self._may_halve = (folder / DATA_FILE).exists()
        self._runner: Runner | None = None
        self.passed_over: dict[str, str] = {}

    @property
    def runner(self) -> Runner:
        if self._runner is None:
            left = [device for device in self._devices if device not in self.passed_over]
            self._runner, reasons = open_best(self._open, self._expected, left)
            self.passed_over |= reasons
        return self._runner

    def __getattr__(self, name: str) -> Any:
        value = getattr(self.runner, name)
        return functools.partial(self._call, name) if callable(value) else value

    def _open(self, device: str) -> Runner:
        half = self._halved(device) if device != "cpu" and self._may_halve else None
        return half or self._kind(device)(self._folder, device)

    def _halved(self, device: str) -> Runner | None:
        with contextlib.suppress(Exception):  # A driver can fail in any way, and 32 bits may still work.
            half = self._kind(device)(self._folder, device, half=True)
            if keeps_labels(half.trial(), self._expected):
                return half
        return None

    def _call(self, name: str, *arguments: Any, **options: Any) -> Any:
        while True:
            try:
                return getattr(self.runner, name)(*arguments, **options)
            except DeviceError as error:
                if self.runner.half:
                    self._may_halve = False
                elif self.runner.device == self._devices[-1]:
                    raise
                else:
                    self.passed_over[self.runner.device] = f"it failed at work: {str(error).partition(': ')[2][:-1]}"
                self._runner = None

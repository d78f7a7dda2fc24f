"""Putting a converted model on the best device that runs it, and moving it on if that device fails."""

import contextlib
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from askance.errors import DeviceError, ModelError
from askance.models.generation.batched import BatchedGenerator
from askance.models.generation.exported import ExportedGenerator
from askance.models.generation.speculative import SpeculativeGenerator
from askance.models.runtime.device import keeps_labels, open_best, threads
from askance.models.runtime.encoders import OnnxReranker, OnnxVerifier
from askance.models.runtime.timing import Timings
from askance.models.store.catalog import Model
from askance.models.store.layout import DATA_FILE, HALF_GRAPH_FILE, TRIAL_FILE, Array

Runner = OnnxReranker | OnnxVerifier | BatchedGenerator


def open_runner(model: Model, folder: Path, device: str, half: bool = False) -> Runner:
    """Open the model on exactly this device, with no trial. `half` asks for fp16 matrix multiplication."""
    if model.role != "generator":
        return (OnnxReranker if model.role == "reranker" else OnnxVerifier)(folder, device, half)
    if not (folder / HALF_GRAPH_FILE).exists():
        return ExportedGenerator(folder, device, half)
    return (SpeculativeGenerator if device == "cpu" else BatchedGenerator)(folder, device, half)


def record_trial(model: Model, folder: Path) -> Array:
    """Save the CPU's logits for a fixed input, which any other device must then match."""
    logits = open_runner(model, folder, "cpu").trial()
    np.save(folder / TRIAL_FILE, logits)
    return logits


class Placement:
    """A model on the first of `devices` that works. `passed_over` says why each device before it was not used."""

    def __init__(self, model: Model, folder: Path, devices: Sequence[str], is_timed: bool = False) -> None:
        """With `is_timed`, a GPU must also be quicker than the CPU."""
        self._model, self._folder, self._devices = model, folder, devices
        self._timings = Timings(folder, lambda: open_runner(model, folder, "cpu").exercise) if is_timed else None
        # A graph that came prebuilt runs as it is.
        self._may_halve = (folder / DATA_FILE).exists()
        self.passed_over: dict[str, str] = {}
        threads()  # A bad count is not to be taken for a damaged model.
        try:
            self._expected: Array = np.load(folder / TRIAL_FILE)
            self._runner: Runner | None = self._open_best()
        except (OSError, ValueError, EOFError, ModelError) as error:
            remedy = "add it again" if model.added else "`askance models pull`"
            raise ModelError(
                f"{model.name} does not run ({error}): if its files are damaged, "
                f"run `askance models remove {model.name}` and then {remedy}."
            ) from error

    @property
    def runner(self) -> Runner:
        self._runner = self._runner or self._open_best()
        return self._runner

    def call(self, method: str, *arguments: object) -> Any:
        """Call the runner's method. If its device fails, try without fp16, and then on the next device."""
        while True:
            try:
                return getattr(self.runner, method)(*arguments)
            except DeviceError as error:
                if self.runner.half:
                    self._may_halve = False
                elif self.runner.device == self._devices[-1]:
                    raise
                else:
                    self.passed_over[self.runner.device] = f"it failed at work: {error.reason}"
                self._runner = None

    def _open_best(self) -> Runner:
        left = [device for device in self._devices if device not in self.passed_over]
        runner, reasons = open_best(self._open, self._expected, left, self._race)
        self.passed_over |= reasons
        return runner

    def _race(self, runner: Runner) -> None:
        if self._timings and runner.device != "cpu":
            self._timings.race(runner.device, runner.exercise)

    def _open(self, device: str) -> Runner:
        if self._timings and device != "cpu":
            self._timings.require_not_slower(device)
        half = self._open_half(device) if device != "cpu" and self._may_halve else None
        return half or open_runner(self._model, self._folder, device)

    def _open_half(self, device: str) -> Runner | None:
        with contextlib.suppress(Exception):  # A driver can fail in any way, and fp32 may still work.
            half = open_runner(self._model, self._folder, device, half=True)
            if keeps_labels(half.trial(), self._expected):
                return half
        return None

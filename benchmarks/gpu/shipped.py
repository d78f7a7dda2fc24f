"""Askance's own runners on one device, placed as they are for a check."""

from askance.models.registry import ModelRegistry
from askance.models.runtime.placement import open_runner
from askance.models.store.catalog import ROLES
from askance.models.store.folder import Store
from benchmarks.gpu.logits import fixed_logits
from benchmarks.gpu.results import Measured
from benchmarks.gpu.script import Scripts
from benchmarks.gpu.shapes import DEFAULTS
from benchmarks.gpu.timing import time_scripts


def measure(device: str, store: Store, scripts: Scripts, rounds: int) -> Measured:
    """A model that the device cannot run falls back to the CPU. If all three do, nothing is timed."""
    models, measured = ModelRegistry(store, DEFAULTS, list(dict.fromkeys((device, "cpu")))), Measured()
    for role in ROLES:
        models.load(role)
    if device in models.placed.values():
        measured.laps = time_scripts(models.call, scripts, rounds)
    measured.remarks = _placements(models)
    models.unload()
    for half in (False,) if device == "cpu" else (True, False):
        _add_logits(measured, store, device, half)
    return measured


def _placements(models: ModelRegistry) -> list[str]:
    alike: dict[str, list[str]] = {}
    for role in ROLES:
        placement = models.placement(role)
        reasons = "; ".join(f"not on {device}: {reason}" for device, reason in placement.passed_over.items())
        place = reasons or f"on {_label(placement.runner.device, placement.runner.half)}"
        alike.setdefault(place, []).append(role)
    return [f"{', '.join(roles)} {place}" for place, roles in alike.items()]


def _add_logits(measured: Measured, store: Store, device: str, half: bool) -> None:
    """With no trial, so that a precision or a device that the trial refused shows how wrong it is."""
    for role, model in DEFAULTS.items():
        try:
            logits = fixed_logits(open_runner(model, store.folder(model), device, half))
        except Exception as error:  # A driver can fail in any way.
            if measured.laps:
                measured.remarks.append(f"{role} gave no logits on {_label(device, half)}: {error}")
        else:
            measured.logits.setdefault(_label(device, half), {})[role] = logits


def _label(device: str, half: bool) -> str:
    return f"{device} {'int8' if device == 'cpu' else 'fp16' if half else 'fp32'}"

"""Each model's fitted numbers: the reader's own, or else those that ship, or else the default model's as a stand-in."""

import functools
import json
import math
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from filelock import FileLock

from askance import owned
from askance.errors import StorageError
from askance.models.catalog import Model

CALIBRATION = Path(__file__).with_name("calibration.json")

_STAND_INS = {"entailment": "deberta-base", "generator": "smollm2-1.7b"}
# A model that was never measured is given this share of the stand-in's say.
_TEMPERING = 0.6


@functools.cache
def fitted() -> Any:
    return json.loads(CALIBRATION.read_text(encoding="utf-8"))


def numbers(model: Model) -> dict[str, Any]:
    borrowed = dict(fitted()[_STAND_INS[model.role]])
    for depth in borrowed.keys() & {"standard", "deep"}:
        borrowed[depth] = borrowed[depth] | {"trust": _TEMPERING, "caution": _TEMPERING}
    own = _own(model)
    if "standard" in own:
        own = {"deep": own["standard"] | {"evidence": [*own["standard"]["evidence"], 0.0]}} | own
    return {**borrowed, **fitted().get(_shipped_name(model), {}), **own}


def is_fitted(model: Model) -> bool:
    """A reranker rates nothing, and so needs no fit."""
    return model.role == "reranker" or _shipped_name(model) in fitted() or bool(_own(model))


def caveat(model: Model) -> str | None:
    if is_fitted(model):
        return None
    return (
        f"{model.revision if model.endpoint else model.name} has no fitted calibration, so its chances are a rough "
        "guide. `askance evaluate FILE --fit` fits one on labelled claims."
    )


def save(model: Model, fit: Mapping[str, Any]) -> Path:
    if (file := model.fits) is None:
        raise StorageError(f"There is no place to keep a calibration of {model.name}.")
    try:
        owned.folder(file.parent)
        with FileLock(file.with_suffix(".lock"), mode=owned.FILE_MODE):
            stored = _read(file) | {_key(model): _own(model) | dict(fit)}
            owned.write(file, json.dumps(stored, indent=2) + "\n")
    except OSError as error:
        raise StorageError(f"Could not write {file} ({error.strerror}).") from error
    return file


def _shipped_name(model: Model) -> str | None:
    return None if model.added else model.name


def _key(model: Model) -> str:
    return f"{model.name}@{model.revision}"


def _own(model: Model) -> dict[str, Any]:
    own = _read(model.fits).get(_key(model), {}) if model.fits else {}
    usual = fitted().get(_STAND_INS.get(model.role), {})
    if not isinstance(own, dict) or not all(_is_like(value, usual.get(name)) for name, value in own.items()):
        raise _damaged(model.fits)
    return own


def _is_like(value: Any, usual: Any) -> bool:
    if isinstance(usual, dict):
        return (
            isinstance(value, dict)
            and value.keys() == usual.keys()
            and all(_is_like(value[k], usual[k]) for k in usual)
        )
    if isinstance(usual, list):
        return isinstance(value, list) and len(value) == len(usual) and all(map(_is_like, value, usual))
    return isinstance(value, int | float) and math.isfinite(value)


def _read(file: Path) -> dict[str, Any]:
    try:
        return dict(json.loads(file.read_bytes()))
    except FileNotFoundError:
        return {}
    except (OSError, ValueError, TypeError) as error:
        raise _damaged(file) from error


def _damaged(file: Path | None) -> StorageError:
    return StorageError(f"{file} is damaged: delete it, and fit again with `askance evaluate FILE --fit`.")

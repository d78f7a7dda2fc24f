"""What converts and what runs a model of each role, and the trial that ties the two together."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from askance.errors import ModelError
from askance.models.catalog import WEIGHTS, Model
from askance.models.device import open_best
from askance.models.encoders import Entailment, Reranker
from askance.models.generator import Generator
from askance.models.layout import TRIAL_FILE

Runner = Reranker | Entailment | Generator

_RUNNERS: dict[str, type[Runner]] = {"reranker": Reranker, "entailment": Entailment, "generator": Generator}


def convert(model: Model, folder: Path) -> None:
    """Convert the publisher's files in `folder`, and record the CPU's trial logits for other devices to match."""
    from askance.models.convert.encoder import SHIPPED_GRAPHS, convert_encoder
    from askance.models.convert.llama import convert_llama

    if model.role == "generator":
        convert_llama(folder / WEIGHTS, folder)
    else:
        convert_encoder(SHIPPED_GRAPHS / f"{model.name}.onnx", folder / WEIGHTS, folder)
    np.save(folder / TRIAL_FILE, _RUNNERS[model.role](folder, "cpu").trial())


def load(model: Model, folder: Path, devices: Sequence[str]) -> tuple[Runner, dict[str, str]]:
    """The model on the first of `devices` that works, and why each before it was passed over."""
    try:
        expected = np.load(folder / TRIAL_FILE)
        return open_best(lambda device: _RUNNERS[model.role](folder, device), expected, devices)
    except (OSError, ValueError, EOFError, ModelError) as error:
        raise ModelError(
            f"{model.name} does not run ({error}): if its files are damaged, "
            f"run `askance models remove {model.name}` and then `askance models pull`."
        ) from error

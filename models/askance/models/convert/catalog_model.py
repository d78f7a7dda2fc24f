"""Converting a catalog model from its publisher's files."""

from pathlib import Path

from askance.models.convert.deberta import convert_deberta
from askance.models.convert.encoder import SHIPPED_GRAPHS, convert_encoder
from askance.models.convert.llama import convert_llama
from askance.models.runtime.placement import record_trial
from askance.models.store.catalog import WEIGHTS, Model


def convert(model: Model, folder: Path) -> None:
    """Convert the publisher's files in `folder`, and record the trial."""
    if model.role == "generator":
        convert_llama(folder / WEIGHTS, folder)
    elif model.role == "entailment":
        convert_deberta(folder / WEIGHTS, folder)
    else:
        convert_encoder(SHIPPED_GRAPHS / f"{model.name}.onnx", folder / WEIGHTS, folder)
    record_trial(model, folder)

"""Tracing a model through PyTorch: an added one whole, or an encoder into the weightless graph that ships.

Needs the `[export]` extra.
"""

import contextlib
import sys
import tempfile
import warnings
from pathlib import Path
from typing import Any

import onnx
import torch
from optimum.exporters.onnx import onnx_export_from_model
from safetensors import safe_open
from transformers import AutoModelForCausalLM, AutoModelForSequenceClassification, AutoTokenizer

from askance.models.convert.graph import OPSET
from askance.models.store.catalog import WEIGHTS
from askance.storage import atomic


def export_whole(source: Path, target: Path, *, generator: bool) -> None:
    """Write the model in `source` to `target` as ONNX, with its tokenizer. No code that comes with it is run."""
    loader: Any = AutoModelForCausalLM if generator else AutoModelForSequenceClassification
    task = "text-generation-with-past" if generator else "text-classification"
    # The tracer prints where results belong.
    with warnings.catch_warnings(), contextlib.redirect_stdout(sys.stderr):
        warnings.simplefilter("ignore")
        model = loader.from_pretrained(
            source, dtype=torch.float32, attn_implementation="eager", trust_remote_code=False
        )
        onnx_export_from_model(model, target, task=task, opset=OPSET, do_validation=False)
        AutoTokenizer.from_pretrained(source, trust_remote_code=False).save_pretrained(target)


def export_graph(source: Path, target: Path) -> None:
    """Trace the publisher's model in `source`, and write its graph to `target` without the weights."""
    model = AutoModelForSequenceClassification.from_pretrained(source, dtype=torch.float32, attn_implementation="eager")
    with tempfile.TemporaryDirectory() as scratch, warnings.catch_warnings():
        warnings.simplefilter("ignore")
        # With folding off, every weight keeps the name that it has in the safetensors.
        onnx_export_from_model(
            model, scratch, task="text-classification", opset=OPSET, do_constant_folding=False, do_validation=False
        )
        traced = onnx.load(Path(scratch) / "model.onnx")
    with safe_open(source / WEIGHTS, "np") as weights:
        published = set(weights.keys())
    for tensor in traced.graph.initializer:
        if tensor.name in published:
            tensor.ClearField("raw_data")
    _shorten(traced.graph, {})
    atomic.write(target, traced.SerializeToString())


def _shorten(graph: onnx.GraphProto, names: dict[str, str]) -> None:
    """Number the inner values. The tracer's names and notes are most of the file, and hold local paths."""
    del graph.value_info[:]
    for node in graph.node:
        node.ClearField("name")
        node.ClearField("doc_string")
        node.input[:] = [names.get(name, name) for name in node.input]
        node.output[:] = [
            name if name == "logits" else names.setdefault(name, f"v{len(names)}") for name in node.output
        ]
        for attribute in node.attribute:
            if attribute.HasField("g"):
                _shorten(attribute.g, names)
    for output in graph.output:
        output.name = names.get(output.name, output.name)

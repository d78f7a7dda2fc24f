"""Putting a graph that is ONNX already into the store as it is."""

import json
import math
import shutil
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from tokenizers import Tokenizer

from askance.errors import ModelError
from askance.models.store.layout import GRAPH_FILE, WORDS_FILE

_USUAL_TOKENS = 512


def take(graph: Path, folder: Path) -> None:
    """Copy the graph and the files of weights that it names."""
    tensors = onnx.load(graph, load_external_data=False).graph.initializer
    for name in {entry.value for tensor in tensors for entry in tensor.external_data if entry.key == "location"}:
        if Path(name).name != name:
            raise ModelError(f"its weights are in {name}, and must be beside its graph")
        shutil.copyfile(graph.with_name(name), folder / name)
    shutil.copyfile(graph, folder / GRAPH_FILE)


def complete_encoder(config: Mapping[str, Any], folder: Path, *, reranker: bool) -> None:
    """Write what the runners read of every encoder, where publishers differ."""
    file = folder / "tokenizer_config.json"
    stated = json.loads(file.read_bytes()).get("model_max_length") if file.exists() else None
    positions = config.get("max_position_embeddings") or _USUAL_TOKENS
    # RoBERTa's family counts two positions that no token can take.
    limit = min(positions - positions % 8, stated or positions)
    completed = {**config, "max_position_embeddings": int(limit), "pad_token_id": config.get("pad_token_id") or 0}
    (folder / "config.json").write_text(json.dumps(completed), encoding="utf-8")
    if reranker:
        _keep_words(folder)


def _keep_words(folder: Path) -> None:
    """Save the largest table with a row for every token. A quantised one is centred, which is all that cosines need."""
    count = Tokenizer.from_file(str(folder / "tokenizer.json")).get_vocab_size(with_added_tokens=False)
    tensors = onnx.load(folder / GRAPH_FILE, load_external_data=False).graph.initializer
    tables = [tensor for tensor in tensors if len(tensor.dims) == 2 and tensor.dims[0] >= count]
    if not tables:
        raise ModelError("its graph has no table of word vectors")
    table = onnx.numpy_helper.to_array(max(tables, key=lambda tensor: math.prod(tensor.dims)), str(folder))
    np.save(folder / WORDS_FILE, (table - table.mean() if table.dtype.kind in "iu" else table).astype(np.float16))

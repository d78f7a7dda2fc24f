"""llama.cpp through its C interface, on the same generator in its own 8-bit form, Q8_0."""

import functools
import json
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import gguf
import llama_cpp as llama
import numpy as np
import psutil
from safetensors import safe_open

from askance.models.convert import families, weights
from askance.models.store.catalog import WEIGHTS, find
from askance.settings import load_settings
from benchmarks.peers.environment import published

_CONTEXT, _ROWS = 512, 9


def convert() -> str:
    folder = published(find(load_settings().generator))
    if not (target := folder / "q8_0.gguf").exists():
        _write(folder, target.with_suffix(".partial"))
        target.with_suffix(".partial").rename(target)
    return str(target)


def _write(folder: Path, target: Path) -> None:
    """Without a tokenizer, since the benchmark gives it tokens."""
    config = json.loads((folder / "config.json").read_bytes())
    heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    writer = gguf.GGUFWriter(target, "llama")
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_head_count(heads["q_proj"])
    writer.add_head_count_kv(heads["k_proj"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(families.rope(config)["rope_theta"])
    writer.add_vocab_size(config["vocab_size"])
    writer.add_tokenizer_model("none")
    names, kind = (
        gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"]),
        gguf.GGMLQuantizationType,
    )
    with safe_open(folder / WEIGHTS, "np") as file:
        listed = list(file.keys())
    for name in listed:
        tensor, theirs = weights.read(folder / WEIGHTS, name), names.get_name(name, [".weight"])
        if count := heads.get(name.split(".")[-2]):
            # llama.cpp rotates neighbouring pairs, where transformers pairs the halves of a head.
            tensor = tensor.reshape(count, 2, -1, tensor.shape[1]).swapaxes(1, 2).reshape(tensor.shape)
        if tensor.ndim == 1:
            writer.add_tensor(theirs, tensor)
        else:
            writer.add_tensor(theirs, gguf.quantize(tensor, kind.Q8_0), raw_dtype=kind.Q8_0)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


@functools.cache
def _context() -> tuple[Any, int]:
    llama._logger.set_verbose(False)
    llama.llama_backend_init()
    model = llama.llama_model_load_from_file(convert().encode(), llama.llama_model_default_params())
    options = llama.llama_context_default_params()
    options.n_ctx, options.n_seq_max, options.kv_unified = _CONTEXT, _ROWS, True
    options.n_threads = options.n_threads_batch = psutil.cpu_count(logical=False)
    return llama.llama_init_from_model(model, options), llama.llama_vocab_n_tokens(llama.llama_model_get_vocab(model))


def tokens(prompt: Sequence[int], rows: Sequence[Sequence[int]]) -> tuple[float, float, list[int]]:
    """As `ours.tokens`. The rows share the prompt's key-values here too."""
    context, vocabulary = _context()
    memory = llama.llama_get_memory(context)
    llama.llama_memory_clear(memory, True)
    start = time.perf_counter()
    _decode(context, [(token, at, 0, at == len(prompt) - 1) for at, token in enumerate(prompt)])
    read = time.perf_counter()
    sequels = np.ctypeslib.as_array(llama.llama_get_logits_ith(context, -1), (vocabulary,)).argsort()[-10:].tolist()
    for row in range(1, len(rows)):
        llama.llama_memory_seq_cp(memory, 0, row, -1, -1)
    begun = time.perf_counter()
    for at, column in enumerate(zip(*rows, strict=True), len(prompt)):
        _decode(context, [(token, at, row, True) for row, token in enumerate(column)])
    return read - start, time.perf_counter() - begun, sequels


def _decode(context: Any, entries: Sequence[tuple[int, int, int, bool]]) -> None:
    """Each entry is a token, its position, its row, and whether its logits are wanted."""
    batch = llama.llama_batch_init(len(entries), 0, 1)
    batch.n_tokens = len(entries)
    for at, entry in enumerate(entries):
        batch.token[at], batch.pos[at], batch.seq_id[at][0], batch.logits[at] = entry
        batch.n_seq_id[at] = 1
    if llama.llama_decode(context, batch):
        raise RuntimeError("llama.cpp could not decode the batch")
    llama.llama_synchronize(context)
    llama.llama_batch_free(batch)

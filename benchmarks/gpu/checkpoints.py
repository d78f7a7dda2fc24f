"""Checkpoints of random weights, laid out as the publishers' are and converted as theirs are."""

import json
import zlib
from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np
from safetensors.numpy import save_file

from askance.models.convert.catalog_model import convert
from askance.models.store.catalog import WEIGHTS, Role
from askance.models.store.folder import Store
from askance.models.store.layout import Array
from benchmarks.gpu.shapes import DEFAULTS, Shape
from benchmarks.gpu.vocabulary import END_TOKEN, write_tokenizer

# With the usual initialisation a deep encoder gives every input nearly the same logits, and a broken kernel could pass.
# Attention that is sharp, on branches that are small beside the residual, keeps the input alive and is not chaotic.
_ATTENTION_GAIN, _BRANCH_GAIN = 1.5, 0.3
# About the standard deviation of a trained model's logits.
_LOGIT_GAIN = 3.0
_EMBEDDINGS = "model.embed_tokens.weight"


@dataclass(frozen=True)
class RandomTensor:
    name: str
    shape: tuple[int, ...]
    deviation: float
    mean: float = 0

    def draw(self) -> Array:
        normal = np.random.default_rng(zlib.crc32(self.name.encode())).standard_normal(self.shape, np.float32)
        return (normal * self.deviation + self.mean).astype(np.float16)


def build(store: Store, shapes: Mapping[Role, Shape]) -> None:
    """Fill `store` with the default models. Each keeps its safetensors, for PyTorch."""
    for role, shape in shapes.items():
        folder = store.folder(DEFAULTS[role])
        folder.mkdir(parents=True)
        (folder / "config.json").write_text(json.dumps(shape), encoding="utf-8")
        write_tokenizer(folder, shape["vocab_size"])
        save_file(_draw(shape), folder / WEIGHTS, {"format": "pt"})
        convert(DEFAULTS[role], folder)


def _draw(shape: Shape) -> dict[str, Array]:
    tensors = list({"bert": _bert, "deberta-v2": _deberta, "llama": _llama}[shape["model_type"]](shape))
    with ThreadPoolExecutor() as pool:
        drawn = dict(zip((tensor.name for tensor in tensors), pool.map(RandomTensor.draw, tensors), strict=True))
    if _EMBEDDINGS in drawn:
        # Its logit is then always 0, far below the highest, so every reply runs to its limit.
        drawn[_EMBEDDINGS][END_TOKEN] = 0
    return drawn


def _bert(shape: Shape) -> Iterator[RandomTensor]:
    width = shape["hidden_size"]
    yield from _encoder("bert", shape, "")
    yield RandomTensor("bert.embeddings.position_embeddings.weight", (shape["max_position_embeddings"], width), 0.3)
    yield RandomTensor("bert.embeddings.token_type_embeddings.weight", (shape["type_vocab_size"], width), 0.3)
    yield from _dense("bert.pooler.dense", width, width)


def _deberta(shape: Shape) -> Iterator[RandomTensor]:
    width = shape["hidden_size"]
    yield from _encoder("deberta", shape, "_proj")
    yield RandomTensor("deberta.encoder.rel_embeddings.weight", (2 * shape["position_buckets"], width), 1)
    yield from _layer_norm("deberta.encoder", width)
    yield from _dense("pooler.dense", width, width)


def _encoder(root: str, shape: Shape, projection: str) -> Iterator[RandomTensor]:
    width, inner = shape["hidden_size"], shape["intermediate_size"]
    yield RandomTensor(f"{root}.embeddings.word_embeddings.weight", (shape["vocab_size"], width), 1)
    yield from _layer_norm(f"{root}.embeddings", width)
    for layer in range(shape["num_hidden_layers"]):
        name = f"{root}.encoder.layer.{layer}"
        for part, gain in (("query", _ATTENTION_GAIN), ("key", _ATTENTION_GAIN), ("value", 1)):
            yield from _dense(f"{name}.attention.self.{part}{projection}", width, width, gain)
        yield from _dense(f"{name}.intermediate.dense", inner, width)
        for output, inputs in ((f"{name}.attention.output", width), (f"{name}.output", inner)):
            yield from _dense(f"{output}.dense", width, inputs, _BRANCH_GAIN)
            yield from _layer_norm(output, width)
    yield from _dense("classifier", len(shape["id2label"]), width, _LOGIT_GAIN)


def _llama(shape: Shape) -> Iterator[RandomTensor]:
    width, inner = shape["hidden_size"], shape["intermediate_size"]
    yield RandomTensor(_EMBEDDINGS, (shape["vocab_size"], width), 1)
    # The head shares the embeddings. Random signs here keep each token from always predicting itself.
    yield RandomTensor("model.norm.weight", (width,), _LOGIT_GAIN / width**0.5)
    for layer in range(shape["num_hidden_layers"]):
        name = f"model.layers.{layer}"
        for part, gain in (("q", _ATTENTION_GAIN), ("k", _ATTENTION_GAIN), ("v", 1), ("o", _BRANCH_GAIN)):
            yield _matrix(f"{name}.self_attn.{part}_proj", width, width, gain)
        yield from (_matrix(f"{name}.mlp.{part}_proj", inner, width) for part in ("gate", "up"))
        yield _matrix(f"{name}.mlp.down_proj", width, inner, _BRANCH_GAIN)
        yield from (_scale(f"{name}.{part}_layernorm", width) for part in ("input", "post_attention"))


def _dense(name: str, outputs: int, inputs: int, gain: float = 1) -> tuple[RandomTensor, RandomTensor]:
    return _matrix(name, outputs, inputs, gain), _bias(name, outputs)


def _layer_norm(owner: str, width: int) -> tuple[RandomTensor, RandomTensor]:
    return _scale(f"{owner}.LayerNorm", width), _bias(f"{owner}.LayerNorm", width)


def _matrix(name: str, outputs: int, inputs: int, gain: float = 1) -> RandomTensor:
    return RandomTensor(f"{name}.weight", (outputs, inputs), gain / inputs**0.5)


def _scale(name: str, width: int) -> RandomTensor:
    return RandomTensor(f"{name}.weight", (width,), 0.05, mean=1)


def _bias(name: str, width: int) -> RandomTensor:
    return RandomTensor(f"{name}.bias", (width,), 0.02)

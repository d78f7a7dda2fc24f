"""Building a Llama or Qwen3 generator's graph directly from its configuration and safetensors."""

import json
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from onnx import TensorProto
from onnx.helper import make_node, make_tensor_value_info

from askance.models.convert import families, weights
from askance.models.convert.graph import CONTRIB, Graph
from askance.models.store.layout import DATA_FILE, GRAPH_FILE, HALF_GRAPH_FILE, LAST_TOKEN, MAX_POSITIONS, Array


def convert_llama(safetensors: Path, folder: Path) -> None:
    """Write the generator beside the `config.json` in `folder`. It returns logits for the last position only."""
    config = json.loads((folder / "config.json").read_text(encoding="utf-8"))
    with (folder / DATA_FILE).open("wb") as data:
        graph = Graph(data)
        for file, precision in ((GRAPH_FILE, TensorProto.FLOAT), (HALF_GRAPH_FILE, TensorProto.FLOAT16)):
            graph.nodes.clear()
            _Llama(graph, config, safetensors, precision).save(folder / file)


class _Llama:
    def __init__(self, graph: Graph, config: dict[str, Any], safetensors: Path, attention_type: int) -> None:
        self._graph = graph
        self._config = config
        self._safetensors = safetensors
        self._attention_type = attention_type
        self._head_size: int = families.head_size(config)
        self._heads: int = config["num_attention_heads"]
        self._key_heads: int = config.get("num_key_value_heads") or self._heads

    def save(self, path: Path) -> None:
        graph, config = self._graph, self._config
        embeddings = "model.embed_tokens"
        hidden = graph.lookup("input_ids", embeddings, lambda: self._read(embeddings))
        rotary = self._rotary()
        layers = range(config["num_hidden_layers"])
        for layer in layers:
            hidden = graph.add("Add", hidden, self._attention(hidden, layer, rotary))
            hidden = graph.add("Add", hidden, self._mlp(hidden, layer))
        last = graph.add("Gather", hidden, graph.constant(LAST_TOKEN, np.array(-1, np.int64)), axis=1)
        head = embeddings if config.get("tie_word_embeddings") else "lm_head"
        graph.linear(self._norm(last, "model.norm"), "head", lambda: self._read(head), output="logits")

        shape: list[str | int] = ["batch", self._key_heads, "capacity", self._head_size]
        caches = [f"{layer}.{part}" for layer in layers for part in ("key", "value")]
        inputs = [
            make_tensor_value_info("input_ids", TensorProto.INT64, ["batch", "tokens"]),
            make_tensor_value_info("last_positions", TensorProto.INT32, ["batch"]),
            make_tensor_value_info("longest", TensorProto.INT32, []),
            *(make_tensor_value_info(f"past.{name}", self._attention_type, shape) for name in caches),
        ]
        outputs = [
            make_tensor_value_info("logits", TensorProto.FLOAT, ["batch", config["vocab_size"]]),
            *(make_tensor_value_info(f"present.{name}", self._attention_type, shape) for name in caches),
        ]
        graph.save(path, inputs, outputs)

    def _attention(self, hidden: str, layer: int, rotary: list[str]) -> str:
        name = f"model.layers.{layer}.self_attn"
        normed = self._norm(hidden, f"model.layers.{layer}.input_layernorm")
        packed = self._linear(normed, *(f"{name}.{part}_proj" for part in "qkv"))
        if self._config["model_type"] == "qwen3":
            packed = self._norm_heads(packed, name)
        packed = self._graph.add("Cast", packed, to=self._attention_type)
        self._graph.nodes.append(
            make_node(
                "GroupQueryAttention",
                [packed, "", "", f"past.{layer}.key", f"past.{layer}.value", "last_positions", "longest", *rotary],
                [name, f"present.{layer}.key", f"present.{layer}.value"],
                domain=CONTRIB,
                num_heads=self._heads,
                kv_num_heads=self._key_heads,
                do_rotary=1,
            )
        )
        return self._linear(self._graph.add("Cast", name, to=TensorProto.FLOAT), f"{name}.o_proj")

    def _norm_heads(self, packed: str, name: str) -> str:
        """Normalise each query head and each key head by itself, before it is rotated."""
        graph, parts = self._graph, [f"{name}.{part}" for part in "qkv"]

        def numbers(label: str, *values: int) -> str:
            return graph.constant(label, np.array(values, np.int64))

        heads = graph.add("Reshape", packed, numbers("by_head", 0, 0, -1, self._head_size))
        counts = numbers("head_counts", self._heads, self._key_heads, self._key_heads)
        graph.nodes.append(make_node("Split", [heads, counts], parts, axis=2))
        normed = [self._norm(part, f"{part}_norm") for part in parts[:2]]
        return graph.add("Reshape", graph.add("Concat", *normed, parts[2], axis=2), numbers("packed", 0, 0, -1))

    def _mlp(self, hidden: str, layer: int) -> str:
        name, add = f"model.layers.{layer}.mlp", self._graph.add
        normed = self._norm(hidden, f"model.layers.{layer}.post_attention_layernorm")
        gate = self._linear(normed, f"{name}.gate_proj")
        gated = add("Mul", add("Mul", gate, add("Sigmoid", gate)), self._linear(normed, f"{name}.up_proj"))
        return self._linear(gated, f"{name}.down_proj")

    def _rotary(self) -> list[str]:
        rope = families.rope(self._config)
        frequencies = float(rope["rope_theta"]) ** -(np.arange(0, self._head_size, 2) / self._head_size)
        if rope["rope_type"] == "llama3":
            # Slow waves are stretched by the factor, fast ones are kept, and those between are blended.
            turns = rope["original_max_position_embeddings"] * frequencies / (2 * np.pi)
            kept = np.interp(turns, [rope["low_freq_factor"], rope["high_freq_factor"]], [0, 1])
            frequencies *= kept + (1 - kept) / rope["factor"]
        angles = np.outer(np.arange(min(self._config["max_position_embeddings"], MAX_POSITIONS)), frequencies)
        dtype = onnx.helper.tensor_dtype_to_np_dtype(self._attention_type)
        return [self._graph.constant(f"{f.__name__}.{dtype}", f(angles).astype(dtype)) for f in (np.cos, np.sin)]

    def _norm(self, value: str, name: str) -> str:
        scale = self._graph.constant(name, self._read(name))
        return self._graph.add(
            "SimplifiedLayerNormalization", value, scale, axis=-1, epsilon=self._config["rms_norm_eps"]
        )

    def _linear(self, value: str, *names: str) -> str:
        """Add one matrix multiplication for all of the named matrices, their outputs side by side."""
        return self._graph.linear(value, names[0], lambda: np.concatenate([self._read(name) for name in names]))

    def _read(self, name: str) -> Array:
        return weights.read(self._safetensors, f"{name}.weight")

"""Building a DeBERTa-v3 classifier's graph directly. A traced one spends half its time on other operations."""

import json
import math
from pathlib import Path
from typing import Any

import numpy as np
from onnx import TensorProto
from onnx.helper import make_node, make_tensor_value_info

from askance.models.convert import weights
from askance.models.convert.graph import CONTRIB, Graph
from askance.models.store.layout import DATA_FILE, DISTANCE_TABLES, GRAPH_FILE, Array

_HIDDEN = 1e9


def convert_deberta(safetensors: Path, folder: Path) -> None:
    """Write the model beside the `config.json` in `folder`."""
    config = json.loads((folder / "config.json").read_text(encoding="utf-8"))
    with (folder / DATA_FILE).open("wb") as data:
        _Deberta(Graph(data), config, safetensors).save(folder / GRAPH_FILE)


class _Deberta:
    def __init__(self, graph: Graph, config: dict[str, Any], safetensors: Path) -> None:
        self._graph, self._config, self._safetensors = graph, config, safetensors
        self._heads: int = config["num_attention_heads"]
        self._head_size: int = config["hidden_size"] // self._heads
        table = self._read("deberta.encoder.rel_embeddings.weight")
        normed = (table - table.mean(1, keepdims=True)) / np.sqrt(
            table.var(1, keepdims=True) + config["layer_norm_eps"]
        )
        scale, shift = (self._read(f"deberta.encoder.LayerNorm.{part}") for part in ("weight", "bias"))
        self._distances = normed * scale + shift

    def save(self, path: Path) -> None:
        graph, add, table = self._graph, self._graph.add, "deberta.embeddings.word_embeddings.weight"
        hidden = self._norm(graph.lookup("input_ids", table, lambda: self._read(table)), "deberta.embeddings")
        self._place_tokens()
        layers = self._config["num_hidden_layers"]
        for layer in range(layers):
            name = f"deberta.encoder.layer.{layer}"
            attended = self._attention(hidden, f"{name}.attention.self")
            if layer == layers - 1:
                # Only the first token is classified.
                hidden, attended = (add("Gather", each, self._numbers(0), axis=1) for each in (hidden, attended))
            hidden = self._output(attended, hidden, f"{name}.attention.output")
            inner = add("Gelu", self._dense(hidden, f"{name}.intermediate.dense"), domain=CONTRIB)
            hidden = self._output(inner, hidden, f"{name}.output")
        pooled = add("Gemm", add("Flatten", hidden), *self._constants("pooler.dense"), transB=1)
        add("Gemm", add("Gelu", pooled, domain=CONTRIB), *self._constants("classifier"), transB=1, output="logits")
        inputs = [
            make_tensor_value_info(name, TensorProto.INT64, ["batch", "tokens"])
            for name in ("input_ids", "attention_mask")
        ]
        graph.save(path, inputs, [make_tensor_value_info("logits", TensorProto.FLOAT, ["batch", None])])

    def _place_tokens(self) -> None:
        """Build what every layer shares: the mask, the range of distances that occur, and where each pair's score
        lies.
        """
        add, numbers, constant = self._graph.add, self._numbers, self._graph.constant
        mask = add("Unsqueeze", add("Cast", "attention_mask", to=TensorProto.FLOAT), numbers(1, 2))
        far = constant("far", np.array(_HIDDEN, np.float32))
        add("Sub", add("Mul", mask, far), far, output="unseen")
        batch, length = add("Shape", "input_ids", end=1), add("Shape", "input_ids", start=1)
        buckets = add(
            "Slice", constant("buckets", self._buckets()), numbers(0, 0), add("Concat", length, length, axis=0)
        )
        add("Reshape", add("ReduceMin", buckets), numbers(1), output="lowest")
        add("Add", add("Reshape", add("ReduceMax", buckets), numbers(1)), numbers(1), output="highest")
        places = add(
            "Slice",
            constant("places", np.arange(self._config["max_position_embeddings"], dtype=np.int64)),
            numbers(0),
            length,
        )
        rows, columns = add("Mul", places, add("Sub", "highest", "lowest")), add("Sub", buckets, "lowest")
        shape = add("Concat", batch, numbers(self._heads, 1), axis=0)
        for name, axis in zip(DISTANCE_TABLES, (1, 0), strict=True):
            flat = add("Reshape", add("Add", add("Unsqueeze", rows, numbers(axis)), columns), numbers(1, 1, -1))
            add("Expand", flat, shape, output=name)
        add("Concat", batch, numbers(self._heads), length, length, axis=0, output="square")

    def _buckets(self) -> Array:
        """Return, for each query and key, the row of their distance. Far ones share rows, on a log scale."""
        limit, count = self._config["max_position_embeddings"], self._config["position_buckets"]
        distance, middle = np.subtract.outer(np.arange(limit), np.arange(limit)), count // 2
        far = np.log(np.maximum(abs(distance), middle) / middle) / math.log((limit - 1) / middle)
        bucket = np.where(abs(distance) <= middle, distance, np.sign(distance) * (np.ceil(far * (middle - 1)) + middle))
        buckets: Array = np.clip(bucket + count, 0, 2 * count - 1).astype(np.int64)
        return buckets

    def _attention(self, hidden: str, name: str) -> str:
        """A score is the sum of three: content to content, a query to its distance, and a key to its distance."""
        graph, add, numbers = self._graph, self._graph.add, self._numbers
        factors = {"query": (3 * self._head_size) ** -0.5, "key": 1, "value": 1}
        matrices, biases = (
            [self._read(f"{name}.{part}_proj.{kind}") * factor for part, factor in factors.items()]
            for kind in ("weight", "bias")
        )
        packed = graph.linear(hidden, name, lambda: np.concatenate(matrices))
        packed = add("Add", packed, graph.constant(f"{name}.bias", np.concatenate(biases)))
        heads = add("Transpose", add("Reshape", packed, numbers(0, 0, -1, self._head_size)), perm=[0, 2, 1, 3])
        query, key, value = parts = [f"{name}.{part}" for part in factors]
        graph.nodes.append(make_node("Split", [heads], parts, axis=1, num_outputs=3))
        terms = []
        for own, other, picks in zip((query, key), (1, 0), DISTANCE_TABLES, strict=True):
            projected = (self._distances @ matrices[other].T + biases[other]).T.reshape(
                self._heads, self._head_size, -1
            )
            near = add("Slice", graph.constant(f"{own}.distances", projected), "lowest", "highest", numbers(2))
            flat = add("Reshape", add("MatMul", own, near), numbers(0, 0, -1))
            terms.append(add("GatherElements", flat, picks, axis=2))
        scores = add("MatMul", query, add("Transpose", key, perm=[0, 1, 3, 2]))
        scores = add("Add", add("Add", scores, add("Reshape", add("Add", *terms), "square")), "unseen")
        attended = add("Transpose", add("MatMul", add("Softmax", scores), value), perm=[0, 2, 1, 3])
        return add("Reshape", attended, numbers(0, 0, -1))

    def _output(self, value: str, residual: str, name: str) -> str:
        return self._norm(self._graph.add("Add", self._dense(value, f"{name}.dense"), residual), name)

    def _dense(self, value: str, name: str) -> str:
        product = self._graph.linear(value, name, lambda: self._read(f"{name}.weight"))
        return self._graph.add("Add", product, self._graph.constant(f"{name}.bias", self._read(f"{name}.bias")))

    def _norm(self, value: str, name: str) -> str:
        parameters = self._constants(f"{name}.LayerNorm")
        return self._graph.add("LayerNormalization", value, *parameters, epsilon=self._config["layer_norm_eps"])

    def _constants(self, name: str) -> list[str]:
        return [self._graph.constant(each, self._read(each)) for each in (f"{name}.weight", f"{name}.bias")]

    def _numbers(self, *values: int) -> str:
        return self._graph.constant(f"numbers{values}", np.array(values, np.int64))

    def _read(self, name: str) -> Array:
        return weights.read(self._safetensors, name)

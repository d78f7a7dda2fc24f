"""Filling an encoder's weightless graph from the publisher's safetensors."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import onnx
from onnx.reference import ReferenceEvaluator

from askance.models.convert import weights
from askance.models.convert.graph import OPSET, Graph
from askance.models.store.layout import DATA_FILE, GRAPH_FILE, Array

SHIPPED_GRAPHS = Path(__file__).with_name("graphs")


def convert_encoder(weightless: Path, safetensors: Path, folder: Path) -> None:
    """Fold all that depends on weights alone, which makes each transposed weight a plain operand; then quantise."""
    traced = onnx.load(weightless).graph
    known: dict[str, Array] = {
        tensor.name: onnx.numpy_helper.to_array(tensor) if tensor.raw_data else weights.read(safetensors, tensor.name)
        for tensor in traced.initializer
    }
    last_reader = {name: index for index, node in enumerate(traced.node) for name in _reads(node)}
    with (folder / DATA_FILE).open("wb") as data:
        graph = Graph(data)
        for index, node in enumerate(traced.node):
            reads = set(_reads(node))
            if reads <= known.keys():
                values: Any = ReferenceEvaluator(node, opsets={"": OPSET}).run(
                    None, {name: known[name] for name in reads}
                )
                known.update(zip(node.output, values, strict=True))
            else:
                _copy(node, known, graph)
            for name in reads:
                if last_reader[name] == index:
                    known.pop(name, None)
        graph.save(folder / GRAPH_FILE, traced.input, traced.output)


def _copy(node: onnx.NodeProto, known: dict[str, Array], graph: Graph) -> None:
    first, last = node.input[0], node.input[-1]
    if node.op_type == "MatMul" and last in known and known[last].ndim == 2:
        graph.linear(first, last, lambda: known[last].T, output=node.output[0])
    elif node.op_type == "Gather" and first.endswith("word_embeddings.weight"):
        graph.lookup(last, first, lambda: known[first], output=node.output[0])
    else:
        for name in _reads(node):
            if name in known:
                graph.constant(name, known[name])
        graph.nodes.append(node)


def _reads(node: onnx.NodeProto) -> Iterator[str]:
    """Return the values that a node needs, counting those that its branches take from outside."""
    yield from filter(None, node.input)
    for attribute in node.attribute:
        made = {name for inner in attribute.g.node for name in inner.output}
        yield from (name for inner in attribute.g.node for name in _reads(inner) if name not in made)

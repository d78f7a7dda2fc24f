"""A model's graph edited so that it returns hidden states. Its weights stay in the file beside it."""

from collections.abc import Sequence
from pathlib import Path

import onnx

STATES = "states"


def cut(graph_file: Path, layers: Sequence[int]) -> bytes:
    """Cut the graph after the last of these layers, counted from 1. It returns their outputs, one above the other."""
    model = onnx.load(graph_file, load_external_data=False)
    graph = model.graph
    ends = [_last_nodes(graph, layer)[0] for layer in layers]
    outputs = [graph.node[end].output[0] for end in ends]
    del graph.node[max(ends) + 1 :]
    graph.node.append(onnx.helper.make_node("Concat", outputs, [STATES], axis=0))
    del graph.output[:]
    graph.output.append(onnx.helper.make_tensor_value_info(STATES, onnx.TensorProto.FLOAT, None))
    return bytes(model.SerializeToString())


def tapped(graph_file: Path, layer: int) -> bytes | None:
    """Return the whole graph with the output of `layer` beside its logits, or None if it has no such layer."""
    model = onnx.load(graph_file, load_external_data=False)
    if not (found := _last_nodes(model.graph, layer)):
        return None
    model.graph.node.append(onnx.helper.make_node("Identity", model.graph.node[found[0]].output[:1], [STATES]))
    model.graph.output.append(onnx.helper.make_tensor_value_info(STATES, onnx.TensorProto.FLOAT, None))
    return bytes(model.SerializeToString())


def tap_decoder(model: onnx.ModelProto, layers: Sequence[int]) -> None:
    """Add the outputs of a generator's `layers` beside its logits, by layer, token and dimension."""
    graph = model.graph
    # What one layer gives out is what the next one normalises first.
    entering = {node.input[1]: node.input[0] for node in graph.node if node.op_type == "SimplifiedLayerNormalization"}
    outputs = [entering[f"model.layers.{layer}.input_layernorm"] for layer in layers]
    graph.node.append(onnx.helper.make_node("Concat", outputs, ["tapped"], axis=0))
    graph.node.append(onnx.helper.make_node("Cast", ["tapped"], [STATES], to=onnx.TensorProto.FLOAT))
    graph.output.append(onnx.helper.make_tensor_value_info(STATES, onnx.TensorProto.FLOAT, None))


def _last_nodes(graph: onnx.GraphProto, layer: int) -> list[int]:
    ending = f".layer.{layer - 1}.output.LayerNorm.weight"
    return [index for index, node in enumerate(graph.node) if any(name.endswith(ending) for name in node.input)]

"""A verifier's graph cut short at a middle layer, so that it returns that layer's hidden states."""

from pathlib import Path

import onnx

STATES = "states"


def cut(graph_file: Path, layer: int) -> bytes:
    """Cut the graph after the output of `layer`, counted from 1. Its weights stay in the file beside it."""
    model = onnx.load(graph_file, load_external_data=False)
    graph, ending = model.graph, f".layer.{layer - 1}.output.LayerNorm.weight"
    last = next(index for index, node in enumerate(graph.node) if any(name.endswith(ending) for name in node.input))
    del graph.node[last + 1 :]
    graph.node[last].output[0] = STATES
    del graph.output[:]
    graph.output.append(onnx.helper.make_tensor_value_info(STATES, onnx.TensorProto.FLOAT, None))
    return bytes(model.SerializeToString())

"""A converted graph whose matrix products are in 16-bit floats, which most GPUs compute faster."""

from pathlib import Path

import onnx
from onnx import TensorProto
from onnx.helper import make_node


def halved(graph_file: Path) -> bytes:
    """Sums and norms stay in 32 bits, where they cannot overflow. The weights stay in the file beside `graph_file`."""
    model = onnx.load(graph_file, load_external_data=False)
    nodes = []
    for node in model.graph.node:
        if node.op_type != "MatMulNBits":
            nodes.append(node)
            continue
        (value, codes, scales), [result] = node.input, node.output
        product = make_node(node.op_type, [f"{result}.in", codes, f"{result}.scales"], [f"{result}.half"])
        product.domain = node.domain
        product.attribute.extend(each for each in node.attribute if each.name != "accuracy_level")
        nodes += [
            make_node("Cast", [value], [product.input[0]], to=TensorProto.FLOAT16),
            make_node("Cast", [scales], [product.input[2]], to=TensorProto.FLOAT16),
            product,
            make_node("Cast", product.output, [result], to=TensorProto.FLOAT),
        ]
    graph = model.graph
    edited = onnx.helper.make_graph(nodes, graph.name, graph.input, graph.output, graph.initializer)
    model.graph.CopyFrom(edited)
    return bytes(model.SerializeToString())

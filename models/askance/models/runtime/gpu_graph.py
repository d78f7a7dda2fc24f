"""A converted graph as a GPU takes it. The store keeps the weights once, laid out for int8 matrix multiplication."""

from pathlib import Path

import numpy as np
import onnx
from onnx import TensorProto
from onnx.helper import make_node

from askance.models.runtime.tensors import mapped
from askance.models.store.layout import BLOCK, CODES, CPU_ONLY, DATA_FILE, DISTANCE_TABLES, INT8_MATMUL, ROTATED, Array

# Transposed at a time, few enough to stay in the processor's cache.
_TILE = 256


def for_gpu(graph: onnx.GraphProto, folder: Path) -> dict[str, Array]:
    """Put MatMulNBits, which takes float inputs, in each int8 multiplication's place. Return the weights it needs."""
    tensors, brought = {tensor.name: tensor for tensor in graph.initializer}, dict[str, Array]()
    products = {node.output[0]: node for node in graph.node if node.op_type == INT8_MATMUL}
    nodes = [node for node in graph.node if not node.name.startswith(CPU_ONLY)]
    for node in nodes:
        if node.op_type == "Mul" and (product := products.get(node.input[0])):
            value, codes, _, scales, _ = product.input
            inputs, outputs = tensors[codes].dims
            brought[codes] = _in_blocks(mapped(tensors[codes], folder))
            brought[scales] = np.repeat(mapped(tensors[scales], folder)[:, None], inputs // BLOCK, axis=1)
            operands = [value.removesuffix(CODES) + ROTATED, codes, scales]
            shape = {"K": inputs, "N": outputs, "bits": 8, "block_size": BLOCK, "accuracy_level": 4}
            node.CopyFrom(make_node("MatMulNBits", operands, node.output, domain=product.domain, **shape))
    for name, array in brought.items():
        kind = onnx.helper.np_dtype_to_tensor_dtype(array.dtype)
        stand_in = TensorProto(name=name, dims=array.shape, data_type=kind, data_location=TensorProto.EXTERNAL)
        stand_in.external_data.add(key="location", value=DATA_FILE)
        tensors[name].CopyFrom(stand_in)
    nodes = [each for node in nodes for each in _in_32_bits(node)]
    for node in nodes:
        node.name = node.name or node.output[0]
    _set_nodes(graph, nodes)
    return brought


def _in_32_bits(node: onnx.NodeProto) -> list[onnx.NodeProto]:
    """DeBERTa repeats its tables of distances for every head. WebGPU would leave that to the CPU in 64 bits."""
    if node.op_type != "Expand" or node.output[0] not in DISTANCE_TABLES:
        return [node]
    narrow = make_node("Cast", node.input[:1], [f"{node.output[0]}.narrow"], to=TensorProto.INT32)
    return [narrow, make_node("Expand", [narrow.output[0], node.input[1]], node.output)]


def halve(graph: onnx.GraphProto) -> None:
    """Make a GPU graph's multiplications fp16, which most run faster. Sums and norms stay in 32 bits."""
    nodes = []
    for node in graph.node:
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
    _set_nodes(graph, nodes)


def _set_nodes(graph: onnx.GraphProto, nodes: list[onnx.NodeProto]) -> None:
    graph.CopyFrom(onnx.helper.make_graph(nodes, graph.name, graph.input, graph.output, graph.initializer))


def _in_blocks(codes: Array) -> Array:
    """Repack from signed (inputs, outputs) to unsigned (outputs, blocks, block), centred on 128."""
    rows = np.empty(codes.shape[::-1], np.uint8)
    for top in range(0, codes.shape[0], _TILE):
        for left in range(0, codes.shape[1], _TILE):
            tile = codes[top : top + _TILE, left : left + _TILE].view(np.uint8) ^ 128
            rows[left : left + _TILE, top : top + _TILE] = tile.T
    return rows.reshape(len(rows), -1, BLOCK)

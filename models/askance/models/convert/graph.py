"""An ONNX graph under construction, whose weights go straight to disk."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import onnx

from askance.models.convert import weights
from askance.models.layout import LOOKUP_NODES, Array

OPSET = 18
CONTRIB = "com.microsoft"
# Fixed, because a newer onnx package defaults to a version that the runtime may not read yet.
_IR_VERSION = 10


class Graph:
    """Each method adds nodes and returns the name of the value that they make.

    A named weight is read and written once, so graphs built in turn share one data file.
    """

    def __init__(self, data: BinaryIO) -> None:
        self.nodes: list[onnx.NodeProto] = []
        self._data = data
        self._tensors: dict[str, onnx.TensorProto] = {}

    def constant(self, name: str, array: Array) -> str:
        if name not in self._tensors:
            self._tensors[name] = weights.write(self._data, name, array)
        return name

    def add(self, op: str, *inputs: str, output: str = "", **attributes: Any) -> str:
        output = output or f"{op}_{len(self.nodes)}"
        self.nodes.append(onnx.helper.make_node(op, inputs, [output], **attributes))
        return output

    def linear(self, value: str, name: str, read: Callable[[], Array], output: str = "") -> str:
        """`value` times the transpose of a matrix, stored in 8 bits and computed in int8 where the device can."""
        parts = f"{name}.codes", f"{name}.scales"
        if parts[0] not in self._tensors:
            for part, array in zip(parts, weights.quantise(read()), strict=True):
                self.constant(part, array)
        rows, blocks, _ = self._tensors[parts[0]].dims
        return self.add(
            "MatMulNBits",
            value,
            *parts,
            output=output,
            domain=CONTRIB,
            N=rows,
            K=blocks * weights.BLOCK,
            bits=weights.BITS,
            block_size=weights.BLOCK,
            accuracy_level=4,
        )

    def lookup(self, ids: str, name: str, read: Callable[[], Array], output: str = "") -> str:
        """Rows of an embedding table, which is stored in 16 bits."""
        if name not in self._tensors:
            self.constant(name, read().astype(np.float16))
        rows = self.add("Gather", name, ids, name=LOOKUP_NODES[0])
        return self.add("Cast", rows, output=output, name=LOOKUP_NODES[1], to=onnx.TensorProto.FLOAT)

    def save(self, path: Path, inputs: Sequence[onnx.ValueInfoProto], outputs: Sequence[onnx.ValueInfoProto]) -> None:
        graph = onnx.helper.make_graph(self.nodes, path.stem, inputs, outputs, list(self._tensors.values()))
        opsets = [onnx.helper.make_opsetid("", OPSET), onnx.helper.make_opsetid(CONTRIB, 1)]
        path.write_bytes(
            onnx.helper.make_model(graph, opset_imports=opsets, ir_version=_IR_VERSION).SerializeToString()
        )

"""An ONNX graph under construction, whose weights go straight to disk."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import onnx

from askance.models.convert import weights
from askance.models.store.layout import CODES, CPU_ONLY, INT8_MATMUL, LOOKUP_NODES, ROTATED, STEP, Array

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
        """`value` times the transpose of a matrix, both in 8 bits. `gpu_form` rewrites these nodes for a GPU."""
        codes, scales = f"{name}.codes", f"{name}.scales"
        if codes not in self._tensors:
            for part, array in zip((codes, scales), weights.quantise(read()), strict=True):
                self.constant(part, array)
        if not any(f"{value}{CODES}" in node.output for node in self.nodes):
            self._quantise(value, self._tensors[codes].dims[0])
        one, middle = self._number(1), self._number(128, np.uint8)
        product = self._on_cpu(INT8_MATMUL, f"{value}{CODES}", codes, one, scales, middle, domain=CONTRIB)
        return self.add("Mul", product, f"{value}{STEP}", output=output)

    def _quantise(self, value: str, width: int) -> None:
        """Each token has a scale of its own, so that its result does not depend on what it is batched with."""
        add, basis = self.add, weights.rotation(width)
        blocks = add("Reshape", value, self.constant(f"blocks.{len(basis)}", np.array([-1, len(basis)], np.int64)))
        rotated = add("MatMul", blocks, self.constant(f"turn.{len(basis)}", basis))
        rotated = add("Reshape", rotated, add("Shape", value), output=f"{value}{ROTATED}")
        add = self._on_cpu
        peak = add("ReduceMax", add("Abs", rotated), self.constant("last_axis", np.array([-1], np.int64)))
        step = add("Max", add("Div", peak, self._number(127)), self._number(1e-20), output=f"{value}{STEP}")
        scaled = add("Div", rotated, step)
        add("QuantizeLinear", scaled, self._number(1), self._number(128, np.uint8), output=f"{value}{CODES}")

    def _on_cpu(self, op: str, *inputs: str, output: str = "", **attributes: Any) -> str:
        return self.add(op, *inputs, output=output, name=f"{CPU_ONLY}{len(self.nodes)}", **attributes)

    def _number(self, number: float, dtype: type = np.float32) -> str:
        return self.constant(f"{dtype.__name__}.{number}", np.array(number, dtype))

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

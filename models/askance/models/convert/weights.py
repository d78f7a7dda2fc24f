"""Reading published weights, quantising them, and writing them beside a graph."""

import functools
import json
import math
from pathlib import Path
from typing import BinaryIO

import ml_dtypes  # noqa: F401  (teaches NumPy the bfloat16 that publishers use)
import numpy as np
import onnx
from safetensors import safe_open

from askance.models.store.layout import DATA_FILE, Array

# ONNX Runtime maps a tensor from the file when it starts on Windows' allocation granularity.
_ALIGNMENT = 1 << 16
# Shape inference reads small tensors from the graph and cannot follow them into another file.
_INLINE_BYTES = 1 << 10
# Quantised at a time, few enough to stay in the processor's cache.
_ROWS = 64
# A wider rotation spreads further, and costs more at every token.
_WIDEST_ROTATION = 128


def read(path: Path, name: str) -> Array:
    """Return one tensor as float32, from the file or from the shards that stand for it.

    The file is mapped anew each time, so that its pages do not pile up in memory.
    """
    if not path.exists():
        index = path.with_name(f"{path.name}.index.json")
        path = path.with_name(json.loads(index.read_text(encoding="utf-8"))["weight_map"][name])
    with safe_open(path, "np") as weights:
        tensor: Array = weights.get_tensor(name)
    return tensor if tensor.dtype.kind == "i" else tensor.astype(np.float32, copy=False)


@functools.cache
def rotation(inputs: int) -> Array:
    """Return a Hadamard matrix with random signs, by which each block of a product's inputs, and of its weights, is
    rotated.

    Rotating both changes no product. It spreads a few huge values over their block, so that one scale can serve a row.
    """
    size = math.gcd(inputs, _WIDEST_ROTATION)
    places = np.arange(size)
    hadamard = (-1.0) ** np.bitwise_count(places[:, None] & places)
    signs = np.random.default_rng(size).choice([-1, 1], (size, 1))
    basis: Array = (hadamard * signs / math.sqrt(size)).astype(np.float32)
    return basis


def quantise(matrix: Array) -> tuple[Array, Array]:
    """Rotate an (outputs, inputs) matrix. Return its (inputs, outputs) int8 codes, and a scale for each output.

    Without VNNI, a processor adds each two neighbouring products in 16 bits. So no two neighbouring codes may add up to
    more than 128, which times an input of 255 still fits.
    """
    outputs, inputs = matrix.shape
    basis = rotation(inputs)
    codes, scales = np.empty((inputs, outputs), np.int8), np.empty(outputs, np.float32)
    for start in range(0, outputs, _ROWS):
        rows = (matrix[start : start + _ROWS].reshape(-1, len(basis)) @ basis).reshape(-1, inputs)
        peaks = np.maximum(np.abs(rows).max(axis=1), np.abs(rows[:, ::2] + rows[:, 1::2]).max(axis=1))
        scales[start : start + _ROWS] = steps = np.where(peaks > 0, peaks / 127, 1)
        codes[:, start : start + _ROWS] = np.rint(rows / steps[:, None]).astype(np.int8).T
    return codes, scales


def write(stream: BinaryIO, name: str, array: Array) -> onnx.TensorProto:
    """Append `array` to the data file, and return the initializer that points at it."""
    if array.nbytes <= _INLINE_BYTES:
        return onnx.numpy_helper.from_array(array, name)
    stream.write(bytes(-stream.tell() % _ALIGNMENT))
    tensor = onnx.TensorProto(
        name=name,
        dims=array.shape,
        data_type=onnx.helper.np_dtype_to_tensor_dtype(array.dtype),
        data_location=onnx.TensorProto.EXTERNAL,
    )
    for key, value in (("location", DATA_FILE), ("offset", stream.tell()), ("length", array.nbytes)):
        tensor.external_data.add(key=key, value=str(value))
    stream.write(np.ascontiguousarray(array).data)
    return tensor

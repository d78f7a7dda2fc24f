"""Reading published weights, quantising them, and writing them beside a graph."""

import json
from pathlib import Path
from typing import BinaryIO

import ml_dtypes  # noqa: F401  (teaches NumPy the bfloat16 that publishers use)
import numpy as np
import onnx
from safetensors import safe_open

from askance.models.layout import DATA_FILE, Array

BITS = 8
BLOCK = 32

# ONNX Runtime maps a tensor from the file when it starts on Windows' allocation granularity.
_ALIGNMENT = 1 << 16
# Shape inference reads small tensors from the graph and cannot follow them into another file.
_INLINE_BYTES = 1 << 10


def read(path: Path, name: str) -> Array:
    """One tensor as float32, from the file or from the shards that stand for it.

    The file is mapped anew each time, so that its pages do not pile up in memory.
    """
    if not path.exists():
        index = path.with_name(f"{path.name}.index.json")
        path = path.with_name(json.loads(index.read_text(encoding="utf-8"))["weight_map"][name])
    with safe_open(path, "np") as weights:
        tensor: Array = weights.get_tensor(name)
    return tensor if tensor.dtype.kind == "i" else tensor.astype(np.float32, copy=False)


def quantise(matrix: Array) -> tuple[Array, Array]:
    """Codes and scales of an (outputs, inputs) matrix as MatMulNBits takes them: symmetric around 128, in blocks."""
    blocks = matrix.reshape(matrix.shape[0], -1, BLOCK)
    scales = np.maximum(blocks.max(axis=2), -blocks.min(axis=2)) / np.float32(127)
    codes = blocks / np.where(scales > 0, scales, np.float32(1))[..., None]
    np.rint(codes, out=codes)
    codes += 128
    return codes.astype(np.uint8), scales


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

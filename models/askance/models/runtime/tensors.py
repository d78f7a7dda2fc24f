"""Reading one tensor of a converted model."""

from pathlib import Path

import numpy as np
import onnx

from askance.models.store.layout import DATA_FILE, Array


def mapped(tensor: onnx.TensorProto, folder: Path) -> Array:
    """Map it from the data file in `folder`, or from the graph itself, which holds the small ones."""
    offset = next((int(entry.value) for entry in tensor.external_data if entry.key == "offset"), None)
    if offset is None:
        return onnx.numpy_helper.to_array(tensor)
    dtype = onnx.helper.tensor_dtype_to_np_dtype(tensor.data_type)
    return np.asarray(np.memmap(folder / DATA_FILE, dtype, "r", offset, tuple(tensor.dims)))

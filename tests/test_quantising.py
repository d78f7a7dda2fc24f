"""The 8-bit product, against the float one that it stands for."""

import numpy as np
import pytest
from onnx import TensorProto
from onnx.helper import make_tensor_value_info

from askance.models.convert import weights
from askance.models.convert.graph import Graph
from askance.models.runtime.device import Session
from askance.models.store.layout import DATA_FILE, GRAPH_FILE


def product(matrix, folder, half=False):
    with (folder / DATA_FILE).open("wb") as data:
        graph = Graph(data)
        graph.linear("x", "matrix", lambda: matrix, output="logits")
        ends = [[make_tensor_value_info(name, TensorProto.FLOAT, None)] for name in ("x", "logits")]
        graph.save(folder / GRAPH_FILE, *ends)
    session = Session(folder / GRAPH_FILE, "cpu", half=half)
    return lambda rows: session.run({"x": rows.astype(np.float32)})


@pytest.mark.parametrize("half", [False, True], ids=["cpu", "gpu"])
@pytest.mark.parametrize("width", [96, 1024])
def test_a_huge_value_spoils_neither_its_own_row_nor_another(tmp_path, width, half):
    random = np.random.default_rng(0)
    matrix, rows = random.normal(size=(300, width)).astype(np.float32), random.normal(size=(4, width))
    matrix[7], rows[0, 5], rows[3] = 0, 300, 0
    multiply, expected = product(matrix, tmp_path, half), rows @ matrix.T
    found = multiply(rows)
    assert (np.linalg.norm(found - expected, axis=1) <= 0.025 * np.linalg.norm(expected, axis=1)).all()
    assert multiply(rows[1:2])[0] == pytest.approx(found[1], abs=0.05)


def test_the_largest_inputs_do_not_saturate_the_processors_sums(tmp_path):
    """Once turned, every weight and every input is at its peak."""
    level = np.ones(128, np.float32) @ weights.rotation(128).T
    matrix = np.outer([1, -1] * 16, level).astype(np.float32)
    assert product(matrix, tmp_path)(np.array([level] * 8))[0] == pytest.approx(matrix @ level, rel=0.02)

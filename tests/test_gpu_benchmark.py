"""The GPU benchmark, on the CPU and with tiny models."""

import numpy as np
import pytest

from askance.models.store.catalog import ROLES
from askance.models.store.folder import Store
from benchmarks.gpu import checkpoints, pytorch, report, script, shapes, shipped
from benchmarks.gpu.logits import relative_error
from benchmarks.gpu.sides import measure_sides


@pytest.fixture(scope="module")
def random_store(tmp_path_factory):
    store = Store(tmp_path_factory.mktemp("random"))
    checkpoints.build(store, shapes.TINY)
    return store


@pytest.fixture(scope="module")
def sides(random_store):
    scripts = script.scripts(tiny=True)
    return {
        "cpu": shipped.measure("cpu", random_store, scripts, 1),
        "pytorch": pytorch.measure(random_store, scripts, 1, even_on_cpu=True),
    }


@pytest.mark.parametrize("role", ROLES)
def test_logits_match_the_reference_and_those_of_other_inputs_do_not(sides, role):
    reference = sides["pytorch"].logits["PyTorch fp32"][role]
    assert relative_error(sides["cpu"].logits["cpu int8"][role], reference) < 0.1
    assert relative_error(sides["pytorch"].logits["PyTorch fp16"][role], reference) < 0.02
    assert relative_error(np.roll(reference, 1, axis=0), reference) > 0.5


def test_an_absent_device_gives_its_reason_and_no_row(random_store, sides, monkeypatch):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "-1")
    measured = sides | dict(measure_sides(("cuda",), random_store, 1, tiny=True))
    [remark] = measured["cuda"].remarks
    assert remark.startswith("reranker, entailment, generator not on cuda: ")
    tables = "\n".join((*report.speed_table(measured), *report.error_table(measured)))
    assert "cuda" not in tables and all(f"| {row} |" in tables for row in ("cpu", "pytorch", "cpu int8"))

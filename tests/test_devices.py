"""The choice of device, moving on when one fails, and the process that holds a server's models."""

import json
import os
import shutil
import subprocess
import sys
import threading
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import onnx
import psutil
import pytest

from askance import events, wiring
from askance.check import scheduling
from askance.check.checker import Checker
from askance.claims import Request
from askance.errors import Cancelled, DeviceError, ModelError
from askance.models.generation.batched import BatchedGenerator
from askance.models.protocols import Prompt, Sampling
from askance.models.runtime import device, encoders, subprocess_registry, timing
from askance.models.runtime.device import keeps_labels, open_best
from askance.models.runtime.placement import Placement
from askance.models.runtime.subprocess_registry import SubprocessRegistry
from askance.models.store.layout import GRAPH_FILE, LOOKUP_NODES
from askance.settings import load_settings
from tests.support import ASKANCE, DATA, PATIENCE_S, program
from tests.tiny import tiny_generator

PAIRS = [("Tin is a soft metal.", "Tin is soft."), ("The Orne dam opened in 1931.", "The Orne dam opened in 1987.")]
ON_WEBGPU = f"""
import json
from askance import settings, wiring
from askance.models.protocols import Prompt
from askance.models.runtime.encoders import OnnxVerifier
from askance.models.protocols import Sampling
models = wiring.open_models(settings.load_settings(), ["webgpu", "cpu"])
generator, reranker, kept = models.placement("generator").runner, models.placement("reranker").runner, []
bound = generator._session.run_with_cache
def watched(inputs, cache, **options):
    logits = bound(inputs, cache, **options)
    kept.append(type(cache["0.key"]).__name__)
    return logits
generator._session.run_with_cache = watched
[[reply]] = generator.generate([Prompt("Be brief.", (), "Name a river.")], Sampling(3))
# Opened directly, since its trial alone takes a software adapter a minute.
judge = OnnxVerifier(models.store.folder(models.chosen["entailment"]), "webgpu")
logits = reranker.logits({PAIRS[:1]}).tolist()
devices = [each.device for each in (reranker, judge, generator)]
[read] = judge.token_states({PAIRS[:1]})
sessions = [*(each._session for each in (reranker, judge, generator)), judge._first_half]
on_cpu = [each.left_to_cpu() for each in sessions]
found = [logits, read.judgement.entails]
print(json.dumps([devices, found, reply.log_probabilities, kept, read.states.tolist(), on_cpu]))
"""


def outside_layers(file):
    """The names of the look-up, and of the nodes that read no hidden state other than for its shape."""
    hidden, names = set(), set(LOOKUP_NODES)
    for node in onnx.load(file, load_external_data=False).graph.node:
        if node.name in LOOKUP_NODES or (node.op_type != "Shape" and hidden.intersection(node.input)):
            hidden.update(node.output)
        else:
            names.add(node.name or node.output[0])
    return names


@pytest.fixture
def software_adapter():
    program("chromium")
    driver = Path("/usr/lib/chromium/vk_swiftshader_icd.json")
    if not driver.exists() or not list(Path("/usr/lib").glob("*/libvulkan.so.1")):
        pytest.skip("There is no software Vulkan driver: install Debian's chromium and libvulkan1")
    return os.environ | {"VK_DRIVER_FILES": str(driver)}


@pytest.fixture
def pretended(models, monkeypatch):
    """Every device is really the CPU. One that is put in the returned set fails from then on."""
    failing = set()
    models.load("reranker")  # Other tests share it, so it must not be opened on a pretended device.

    class Pretended(device.Session):
        def __init__(self, graph, name, edited=None, half=False):
            super().__init__(graph, "cpu", edited, half)
            self.name = f"{name} fp16" if half else name

        def run(self, *arguments):
            if self.name in failing:
                raise DeviceError(self.name, "out of memory")
            return super().run(*arguments)

    monkeypatch.setattr(encoders, "Session", Pretended)
    return failing


def test_a_device_that_fails_or_answers_wrongly_is_passed_over():
    def open_on(device):
        if device == "cuda":
            raise RuntimeError("out of memory\nwith details")
        return SimpleNamespace(device=device, trial=lambda: np.array([0.0, np.nan if device == "webgpu" else 5.0]))

    runner, reasons = open_best(open_on, np.array([0.0, 5.0]), ["cuda", "webgpu", "cpu"])
    assert (runner.device, reasons) == ("cpu", {"cuda": "out of memory", "webgpu": "it gave wrong answers in a trial"})


def test_a_damaged_model_says_how_to_mend_it(models, tmp_path):
    with pytest.raises(ModelError, match="askance models remove minilm-reranker"):
        Placement(models.chosen["reranker"], tmp_path, ["cpu"])


def test_the_threads_can_be_limited(askance, models, monkeypatch):
    monkeypatch.setenv("ASKANCE_THREADS", "3")
    limited = wiring.open_models(load_settings(), ["cpu"]).placement("reranker").runner
    assert limited._session._session.get_session_options().intra_op_num_threads == 3
    monkeypatch.setenv("ASKANCE_THREADS", "-1")
    refused = askance("check", "Tin is soft.", "--depth", "quick")
    assert refused.exit_code == 2 and "ASKANCE_THREADS" in refused.stderr and "damaged" not in refused.stderr


def test_a_model_that_fails_at_work_moves_on_and_gives_its_answer(models, pretended):
    moving = wiring.open_models(load_settings(), ["cuda", "webgpu", "cpu"])
    expected, places = models.call("reranker", "logits", PAIRS), []
    for broken in ((), ["cuda fp16"], ["cuda"], ["webgpu"]):
        pretended.update(broken)
        assert moving.call("reranker", "logits", PAIRS) == pytest.approx(expected, abs=0.3)
        places.append((moving.device("reranker"), moving.placement("reranker").runner.half))
    assert places == [("cuda", True), ("cuda", False), ("webgpu", False), ("cpu", False)]
    assert moving.passed_over["reranker"] == dict.fromkeys(("cuda", "webgpu"), "it failed at work: out of memory")
    pretended.add("cpu")
    with pytest.raises(ModelError, match="out of memory"):
        moving.call("reranker", "logits", PAIRS)


def test_a_gpu_that_is_slower_than_the_cpu_is_passed_over_and_not_tried_again(models, pretended, tmp_path, monkeypatch):
    model, clock, costs = models.chosen["reranker"], [0.0], {"cuda": 3, "webgpu": 0.5, "cpu": 1}
    folder = shutil.copytree(models.store.folder(model), tmp_path / "model")
    timed = []

    def exercise(runner):
        # The first run on a device compiles its kernels.
        clock[0] += costs[runner.device] + 10 * (runner.device not in timed)
        timed.append(runner.device)

    monkeypatch.setattr(encoders.OnnxReranker, "exercise", exercise)
    monkeypatch.setattr(timing, "time", SimpleNamespace(perf_counter=lambda: clock[0]))
    for _ in range(2):
        ran, placed = len(timed), Placement(model, folder, ["cuda", "webgpu", "cpu"], is_timed=True)
        assert placed.runner.device == "webgpu"
        assert placed.passed_over == {"cuda": "it took 3.0 times as long as the CPU in a trial"}
    assert len(timed) == ran > 0
    assert Placement(model, folder, ["cuda", "cpu"]).runner.device == "cuda"
    monkeypatch.setattr(device, "hardware", lambda: [(1, 2)])
    costs["cuda"] = 0.1
    assert Placement(model, folder, ["cuda", "cpu"], is_timed=True).runner.device == "cuda"


def test_on_a_gpu_the_claims_share_the_verifiers_pass_and_get_the_same_results(models, monkeypatch):
    text, source = f"{PAIRS[1][1]} Tin is soft. Harlow Bay has 40,212 residents.", (DATA / "notes.txt").read_text()
    request, sizes = Request(text, depth="quick", sources=[source, PAIRS[0][0]]), []
    alone = events.collect(Checker(models, []).check(request))
    read = encoders.OnnxVerifier.token_states
    monkeypatch.setattr(
        encoders.OnnxVerifier, "token_states", lambda *given: sizes.append(len(given[1])) or read(*given)
    )
    monkeypatch.setattr(models, "is_on_gpu", lambda _: True)
    monkeypatch.setattr(scheduling, "_PATIENCE_S", PATIENCE_S)
    together = events.collect(Checker(models, []).check(request))
    assert len(sizes) == 1 and sizes[0] >= 3
    assert [(each.verdict, each.spans) for each in together] == [(each.verdict, each.spans) for each in alone]
    assert [each.support for each in together] == pytest.approx([each.support for each in alone], abs=0.03)


def test_fp16_is_kept_only_where_it_keeps_the_labels(models):
    for role, kind in (("entailment", encoders.OnnxVerifier), ("generator", BatchedGenerator)):
        full = models.placement(role).runner
        half = kind(models.store.folder(models.chosen[role]), "cpu", half=True)
        assert keeps_labels(half.trial(), full.trial())
    close = np.array([[5.0, 4.9, -5.0]])
    assert keeps_labels(close + 0.2, close) and not keeps_labels(close[:, [1, 0, 2]], close)
    assert not keeps_labels(np.array([[0.1], [9.0]]), np.array([[-0.1], [9.0]]))


def test_cuda_that_is_listed_without_its_libraries_is_passed_over_with_the_reason(askance, models, monkeypatch):
    if "CUDAExecutionProvider" not in device.ort.get_available_providers():
        pytest.skip("This platform's ONNX Runtime lists no CUDA")
    # As if a driver were installed. With no card either, the provider cannot load wherever this runs.
    monkeypatch.setattr(device, "_load_cuda", lambda: None)
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "-1")
    report = json.loads(askance("doctor", "--json").stdout)
    assert report["problems"] == []
    assert all(model["device"] != "cuda" and model["passed_over"]["cuda"] for model in report["models"])
    assert f"not on cuda: {report['models'][0]['passed_over']['cuda']}" in askance("doctor").stdout


def test_a_software_adapter_is_never_chosen_unasked(models, software_adapter):
    report = json.loads(subprocess.check_output([*ASKANCE, "doctor", "--json"], env=software_adapter))
    assert all("no GPU was found" in model["passed_over"]["webgpu"] for model in report["models"])


def test_all_three_models_run_through_webgpu_and_the_key_values_stay_there(
    askance, models, store, software_adapter, tmp_path
):
    # The real generator takes a software adapter minutes, so a tiny one with the same nodes usually stands in.
    if not os.environ.get("ASKANCE_TEST_SLOW"):
        tiny_generator(models, tmp_path / "tiny", "qwen3")
        askance("models", "add", tmp_path / "tiny", "--use")
    environment = software_adapter | {"ORT_WEBGPU_EP_ALLOW_SOFTWARE_ADAPTER": "1"}
    printed = subprocess.check_output([sys.executable, "-c", ON_WEBGPU], env=environment)
    devices, (logits, entails), scores, kept, states, on_cpu = json.loads(printed)
    assert devices == ["webgpu"] * 3 and kept[-2:] == ["OrtValue"] * 2
    chosen = wiring.open_models(load_settings()).chosen
    for role, nodes in zip(("reranker", "entailment", "generator", "entailment"), on_cpu, strict=True):
        allowed = outside_layers(store.folder(chosen[role]) / GRAPH_FILE)
        assert (
            nodes
            and [(name, op) for name, op in nodes if name.removesuffix(".narrow") not in allowed or op == "Expand"]
            == []
        )
    assert np.array(logits) == pytest.approx(models.placement("reranker").runner.logits(PAIRS[:1]), abs=0.3)
    [read] = models.verifier.token_states(PAIRS[:1])
    assert entails == pytest.approx(read.judgement.entails, abs=0.05)
    assert np.linalg.norm(states - read.states) < 0.2 * np.linalg.norm(read.states)
    generator = wiring.open_models(load_settings(), ["cpu"]).generator
    [[reply]] = generator.generate([Prompt("Be brief.", (), "Name a river.")], Sampling(3))
    assert scores == pytest.approx(reply.log_probabilities, abs=0.15)


def hosts():
    return [
        child for child in psutil.Process().children() if "askance.models.runtime.subprocess_main" in child.cmdline()
    ]


def test_hosted_models_answer_alike_outlive_a_crash_cancel_and_leave_nothing(models):
    hosted = wiring.open_models(load_settings(), kind=SubprocessRegistry)
    assert hosted.call("reranker", "logits", PAIRS) == pytest.approx(models.call("reranker", "logits", PAIRS))
    assert Path(f"/proc/{hosts()[0].pid}/fd/0").readlink() == Path(os.devnull)
    hosts()[0].kill()
    assert hosted.call("reranker", "logits", PAIRS) == pytest.approx(models.call("reranker", "logits", PAIRS))
    assert hosted.passed_over["reranker"] == models.passed_over["reranker"]
    generator, cancel = hosted.generator, threading.Event()
    threading.Timer(0.2, cancel.set).start()
    with pytest.raises(Cancelled):
        generator.generate([Prompt("Be thorough.", (), "Tell me a long story.")] * 50, Sampling(400), cancel)
    assert generator.generate([Prompt("Be brief.", (), "Name a river.")], Sampling(4), threading.Event())[0][0].text
    hosted.unload()
    assert not hosts() and not hosted.is_loaded("generator")


def test_a_frozen_host_is_ended_on_a_cancel_or_a_deadline_and_another_started(models, monkeypatch):
    monkeypatch.setattr(subprocess_registry, "_SILENCE_S", 3)
    monkeypatch.setattr(subprocess_registry, "_CANCEL_S", 0.5)
    hosted, cancel = wiring.open_models(load_settings(), ["cpu"], SubprocessRegistry), threading.Event()
    expected = hosted.reranker.similarity("Tin", ["Tin is soft."])
    hosts()[0].suspend()
    assert hosted.reranker.similarity("Tin", ["Tin is soft."]) == expected
    hosts()[0].suspend()
    cancel.set()
    # More than a pipe holds, for a call that takes no cancel of its own.
    with pytest.raises(Cancelled), subprocess_registry.watching(cancel):
        hosted.reranker.similarity("Tin", ["Tin is soft. " * 50_000])
    assert not hosts() and hosted.reranker.similarity("Tin", ["Tin is soft."]) == expected
    hosted.unload()

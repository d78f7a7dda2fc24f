"""Opening a graph on the best device that gives the right answers. The only module that imports ONNX Runtime."""

import contextlib
import ctypes
import functools
import io
import os
import sys
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, Protocol, TypeVar

import numpy as np
import onnx

from askance.errors import BadInput, DeviceError, ModelError, stop_if_set
from askance.models.runtime import gpu_graph
from askance.models.store.layout import DATA_FILE, LOOKUP_NODES, Array

# The runtime reads this as it loads, and otherwise reports to its maker.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import onnxruntime as ort

ort.disable_telemetry_events()
_FATAL_ONLY = 4
ort.set_default_logger_severity(_FATAL_ONLY)

RUNTIME_VERSION: str = ort.__version__

_PROVIDERS = {"cuda": "CUDAExecutionProvider", "webgpu": "WebGpuExecutionProvider", "cpu": "CPUExecutionProvider"}
# Devices round differently (int8 on a CPU, floats on a GPU). A broken kernel is wrong by far more.
_TOLERANCE = 0.1
_HALF_TOLERANCE = 0.04
# PCI ids of software adapters: Microsoft's Basic Render Driver, Google's SwiftShader and Mesa's lavapipe.
_SOFTWARE = (0x1414, 0x1AE0, 0x10005)
_ALLOW_SOFTWARE = "ORT_WEBGPU_EP_ALLOW_SOFTWARE_ADAPTER"
_CANCEL_POLL_S = 0.02


class Session:
    """One graph on one device."""

    def __init__(self, graph: Path, device: str, edited: bytes | None = None, half: bool = False) -> None:
        """`edited` stands in for the graph in the file, and finds the same weights. `half` asks for fp16 arithmetic."""
        options = ort.SessionOptions()
        options.log_severity_level = _FATAL_ONLY
        options.intra_op_num_threads = threads()
        # Three models take turns on the same cores; spinning threads would steal them from each other.
        options.add_session_config_entry("session.force_spinning_stop", "1")
        options.add_session_config_entry("session.record_ep_graph_assignment_info", str(int(device != "cpu")))
        providers: list[str] | None = [_PROVIDERS[device]]
        if device == "cuda":
            _load_cuda()
        elif device == "webgpu":
            # Not every adapter has 16-bit floats, and the look-up is too little work to need one.
            options.add_provider_for_devices([_webgpu_adapter()], {"forceCpuNodeNames": "\n".join(LOOKUP_NODES)})
            providers = None
        if (half or device != "cpu") and graph.with_name(DATA_FILE).exists():
            model = onnx.load_from_string(edited or graph.read_bytes())
            # The runtime copies these as the session opens, and they must live until then.
            brought = gpu_graph.for_gpu(model.graph, graph.parent)
            values = list(map(ort.OrtValue.ortvalue_from_numpy, brought.values()))
            if values:
                options.add_external_initializers(list(brought), values)
            if half:
                gpu_graph.halve(model.graph)
            edited = model.SerializeToString()
        if edited:
            options.add_session_config_entry("session.model_external_initializers_file_folder_path", str(graph.parent))
        self.device = device
        self._session = ort.InferenceSession(edited or graph, options, providers, enable_fallback=False)
        # A provider whose libraries are missing is still listed, and is then left out without an error.
        if self._session.get_providers()[0] != _PROVIDERS[device]:
            hint = '; `pip install ".[cuda]"` in the checkout adds them' if device == "cuda" else ""
            raise ModelError(f"its libraries did not load{hint}")
        self.inputs: dict[str, Any] = {value.name: value for value in self._session.get_inputs()}
        self.input_names = list(self.inputs)

    def left_to_cpu(self) -> list[tuple[str, str]]:
        """Return the name and the operator of each node that a GPU's session runs on the CPU."""
        parts = (
            each for each in self._session.get_provider_graph_assignment_info() if each.ep_name == _PROVIDERS["cpu"]
        )
        return [(node.name, node.op_type) for part in parts for node in part.get_nodes()]

    def run(self, inputs: Mapping[str, Array], output: str = "logits", cancel: threading.Event | None = None) -> Array:
        return self.run_all(inputs, [output], cancel)[0]

    def run_all(
        self, inputs: Mapping[str, Array], outputs: Sequence[str], cancel: threading.Event | None = None
    ) -> list[Array]:
        with self._running(cancel) as options:
            first, *others = self._session.run(list(outputs), dict(inputs), options)
        return [self._sound(first), *others]

    def run_with_cache(
        self,
        inputs: Mapping[str, Array],
        cache: dict[str, Any],
        *,
        keep_on_device: bool,
        outputs: Sequence[str] = ("logits",),
        cancel: threading.Event | None = None,
    ) -> list[Array]:
        """Return the outputs, with each of `cache`'s buffers bound as both `past.NAME` and `present.NAME`.

        Arrays are updated in place. With `keep_on_device`, a GPU swaps them for buffers of its own, which later
        calls then update without a copy.
        """
        with self._running(cancel) as options:
            found = self._run_bound(inputs, outputs, cache, keep_on_device and self.device != "cpu", options)
        return list(map(self._sound, found))

    def _sound(self, result: Array) -> Array:
        if not np.isfinite(result).all():
            raise DeviceError(self.device, "its numbers overflowed")
        return result

    def _run_bound(
        self, inputs: Mapping[str, Array], outputs: Sequence[str], cache: dict[str, Any], move: bool, options: Any
    ) -> list[Array]:
        binding = self._session.io_binding()
        for name, array in inputs.items():
            binding.bind_cpu_input(name, array)
        for name in outputs:
            binding.bind_output(name)
        for name, buffer in cache.items():
            on_host = isinstance(buffer, np.ndarray)
            value = ort.OrtValue.ortvalue_from_numpy(buffer) if on_host else buffer
            binding.bind_ortvalue_input(f"past.{name}", value)
            if on_host and move:
                binding.bind_output(f"present.{name}", self.device)
            else:
                binding.bind_ortvalue_output(f"present.{name}", value)
        self._session.run_with_iobinding(binding, options)
        found = binding.get_outputs()
        if move:
            cache.update(zip(list(cache), found[len(outputs) :], strict=True))
        return [each.numpy().copy() for each in found[: len(outputs)]]

    @contextlib.contextmanager
    def _running(self, cancel: threading.Event | None) -> Iterator[Any]:
        """Give the options for one run, which a cancel ends at its next node. A GPU's run is too short to need that."""
        stop_if_set(cancel)
        options, ended = ort.RunOptions(), threading.Event()

        def watch(cancel: threading.Event) -> None:
            while not ended.wait(_CANCEL_POLL_S):
                options.terminate = cancel.is_set()

        if cancel and self.device == "cpu":
            threading.Thread(target=watch, args=(cancel,), daemon=True).start()
        try:
            yield options
        except Exception as error:  # The runtime's errors share no narrower base.
            stop_if_set(cancel)
            raise DeviceError(self.device, _first_line(error)) from error
        finally:
            ended.set()


class Triable(Protocol):
    def trial(self) -> Array:
        """Return the logits of a fixed input, run the way that real work is."""


Tried = TypeVar("Tried", bound=Triable)


def open_best(
    open_on: Callable[[str], Tried],
    expected: Array,
    devices: Sequence[str],
    vet: Callable[[Tried], None] = lambda _: None,
) -> tuple[Tried, dict[str, str]]:
    """Return the model on the first of `devices` whose trial gives the `expected` logits, and to which `vet` raises
    no objection, and why each before it lost.
    """
    passed_over: dict[str, str] = {}
    for device in devices:
        try:
            return _vetted(open_on(device), expected, vet), passed_over
        except Exception as error:  # A driver can fail in any way, and the next device still deserves its turn.
            passed_over[device] = _first_line(error)
    raise ModelError("; ".join(f"{device}: {reason}" for device, reason in passed_over.items()))


def _vetted(runner: Tried, expected: Array, vet: Callable[[Tried], None]) -> Tried:
    """Only this call holds the runner, so one that fails is freed before the next device is tried."""
    if not np.abs(runner.trial() - expected).max() <= _TOLERANCE * np.ptp(expected):
        raise ModelError("it gave wrong answers in a trial")
    vet(runner)
    return runner


def keeps_labels(logits: Array, expected: Array) -> bool:
    """Whether fp16 arithmetic may stand in for full ones. A row's label is its highest logit, or a lone one's sign."""
    found, wanted = (rows.argmax(axis=1) if rows.shape[1] > 1 else rows > 0 for rows in (logits, expected))
    return bool((found == wanted).all() and np.abs(logits - expected).max() <= _HALF_TOLERANCE * np.ptp(expected))


def gpus() -> list[str]:
    """Return the devices other than the CPU that are worth a trial."""
    found = []
    for name, find in (("cuda", _load_cuda), ("webgpu", _webgpu_adapter)):
        with contextlib.suppress(Exception):  # A driver can fail in any way.
            find()
            found.append(name)
    return found


def hardware() -> list[tuple[int, int]]:
    """Return the vendor's and the device's id of each processor and card that the runtime knows of."""
    with contextlib.suppress(Exception):  # A driver can fail in any way.
        _register_webgpu()
    return sorted({(each.device.vendor_id, each.device.device_id) for each in ort.get_ep_devices()})


def threads() -> int:
    """With 0 the runtime takes one for each core."""
    given = os.environ.get("ASKANCE_THREADS", "").strip() or "0"
    if not (given.isascii() and given.isdigit() and len(given) <= 3):
        raise BadInput(f"ASKANCE_THREADS is {given!r}; give a whole number up to 999, or unset it to use every core.")
    return int(given)


@functools.cache
def _load_cuda() -> None:
    if getattr(sys, "frozen", False):
        raise ModelError("the app reaches every GPU through WebGPU")
    if _PROVIDERS["cuda"] not in ort.get_available_providers():
        raise ModelError("this build of ONNX Runtime has no CUDA")
    try:
        ctypes.CDLL("nvcuda.dll" if sys.platform == "win32" else "libcuda.so.1")
    except OSError:
        raise ModelError("no NVIDIA driver is installed") from None
    # This finds the libraries of the `[cuda]` extra, and prints its complaints where results belong.
    with contextlib.redirect_stdout(io.StringIO()):
        ort.preload_dlls()


@functools.cache
def _register_webgpu() -> None:
    import onnxruntime_ep_webgpu

    ort.register_execution_provider_library("webgpu", onnxruntime_ep_webgpu.get_library_path())


def _webgpu_adapter() -> Any:
    """A software adapter is far slower than the CPU, so only the variable that tests set lets one through."""
    _register_webgpu()
    for adapter in ort.get_ep_devices():
        is_real = adapter.device.type == ort.OrtHardwareDeviceType.GPU and adapter.device.vendor_id not in _SOFTWARE
        if adapter.ep_name == _PROVIDERS["webgpu"] and (is_real or os.environ.get(_ALLOW_SOFTWARE) == "1"):
            return adapter
    raise ModelError("no GPU was found" + (" (WebGPU needs a Vulkan driver)" if sys.platform == "linux" else ""))


def _first_line(error: Exception) -> str:
    return str(error).strip().partition("\n")[0][:300].rstrip(".") or type(error).__name__

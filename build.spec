# A folder that runs the command line with no Python installed: `pyinstaller build.spec` makes dist/askance.

from importlib.util import find_spec

from PyInstaller.utils.hooks import collect_data_files, collect_dynamic_libs, copy_metadata

analysis = Analysis(
    ["desktop/launch.py"],
    pathex=["server", "desktop", "models"],
    binaries=collect_dynamic_libs("onnxruntime_ep_webgpu"),
    datas=[
        ("extension", "askance/extension"),
        ("models/askance/models/graphs", "askance/models/graphs"),
        ("server/askance/check/*.json", "askance/check"),
        ("server/askance/evaluation/report.html", "askance/evaluation"),
        ("server/askance/history/report.html", "askance/history"),
        ("server/askance/web/static", "askance/web/static"),
        *copy_metadata("askance"),
        *collect_data_files("trafilatura"),
        *collect_data_files("justext"),
    ],
    # One compiled module that makes its submodules as it loads, so no import of those leads to it.
    hiddenimports=["libzim"] if find_spec("libzim") else [],
    hooksconfig={"matplotlib": {"backends": ["Agg", "svg", "pdf"]}},
    # Readline is under the GPL, Tk draws nothing here, and the rest serve only `askance models export`.
    excludes=["readline", "tkinter", "askance.models.export", "optimum", "torch", "transformers"],
)
# CUDA's provider is useless without NVIDIA's libraries, which are too large to ship. WebGPU serves those cards too.
binaries = [entry for entry in analysis.binaries if not any(f"providers_{name}" in entry[0] for name in ("cuda", "tensorrt"))]
program = EXE(PYZ(analysis.pure), analysis.scripts, exclude_binaries=True, name="askance")
COLLECT(program, binaries, analysis.datas, name="askance")

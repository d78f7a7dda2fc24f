# A folder that needs no Python: `askance` for the command line, and the windowed `askance-app`.
# `python -m desktop.bundle` runs this and archives the result.

import re
import shutil
import subprocess
import sys
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path

from PyInstaller.depend.bindepend import get_imports
from PyInstaller.utils.hooks import collect_data_files, collect_dynamic_libs, copy_metadata

sys.path.insert(0, SPECPATH)
from desktop import licences

# CUDA's provider is useless without NVIDIA's libraries, which are too large to ship; WebGPU serves those cards too.
# Of Qt's plugins, a few windows need no GTK, no embedded screen, no network and no image but PNG.
UNUSED = re.compile(
    r"providers_(cuda|tensorrt)|opengl32sw|PySide6/(Qt/)?translations/|babel/locale-data/(?!root|en)|mpl-data/sample_data"
    r"|PySide6/(Qt/)?plugins/(?!platforms/(lib)?q(xcb|wayland|offscreen|windows|cocoa)|styles/|wayland-(shell|decoration)"
    r"|platformthemes/libqxdg|platforminputcontexts/lib(compose|ibus))"
)
# Each system has its own, which its graphics drivers are built against.
SYSTEMS_OWN = re.compile(r"lib(stdc\+\+|gcc_s|fontconfig|freetype|gbm|vulkan)\.so")
IN_RUST = ("tantivy/*.so", "tokenizers/*.so", "sentencex/*.so", "cryptography/**/*.so")

analysis = Analysis(
    ["desktop/launch.py"],
    pathex=["server", "desktop", "models"],
    binaries=collect_dynamic_libs("onnxruntime_ep_webgpu"),
    datas=[
        ("desktop/askance/desktop/sample.txt", "askance/desktop"),
        ("extension", "askance/extension"),
        ("models/askance/models/convert/graphs", "askance/models/convert/graphs"),
        ("models/askance/models/store/fitted", "askance/models/store/fitted"),
        ("server/askance/evaluation/report.html", "askance/evaluation"),
        ("server/askance/history/report.html", "askance/history"),
        ("server/askance/history/copies/copy.html", "askance/history/copies"),
        ("server/askance/web/static", "askance/web/static"),
        *copy_metadata("askance"),
        *copy_metadata("mcp"),
        *collect_data_files("py3langid"),
        *collect_data_files("chardet"),
        *collect_data_files("spellchecker", includes=["resources/en.json.gz"]),
        *collect_data_files("trafilatura"),
        *(collect_data_files("justext") if find_spec("justext") else ()),
    ],
    # One compiled module that makes its submodules as it loads, so no import of those leads to it.
    hiddenimports=["libzim"] if find_spec("libzim") else [],
    hooksconfig={"matplotlib": {"backends": ["Agg", "svg", "pdf"]}},
    # Readline is under the GPL and Tk draws nothing here. The rest serve only exports, or libraries' optional parts.
    excludes=(
        "readline tkinter askance.models.convert.export optimum torch transformers huggingface_hub onnxruntime.transformers "
        "onnxruntime.tools onnxruntime.quantization IPython pytest hypothesis scipy pandas sympy mypy "
        "setuptools pip reportlab _pytest yaml uvloop httptools watchfiles PIL._avif PIL._webp"
    ).split(),
)


def used(entries):
    return [entry for entry in entries if not UNUSED.search(Path(entry[0]).as_posix())]


def unreached(entries):
    """The shared libraries that only an unused plugin asked for, and those that are left to the system."""
    loose = {Path(name).name: source for name, source, _ in entries if re.match(r"(PySide6/Qt/lib/)?lib(?!python)[^/]*$", name)}
    waiting, kept = [source for name, source, _ in entries if Path(name).name not in loose], set()
    while waiting:
        for name, _ in get_imports(waiting.pop()):
            if name in loose and name not in kept and not SYSTEMS_OWN.match(name):
                kept.add(name)
                waiting.append(loose[name])
    return loose.keys() - kept


binaries, datas = used(analysis.binaries), used(analysis.datas)
spare = unreached([entry for entry in binaries if entry[2] != "SYMLINK"]) if sys.platform == "linux" else set()
binaries, datas = ([entry for entry in each if Path(entry[0]).name not in spare] for each in (binaries, datas))
present = {Path(name).name for name, _, kind in (*binaries, *datas) if kind != "SYMLINK"}
datas = [entry for entry in datas if entry[2] != "SYMLINK" or sys.platform != "linux" or Path(entry[1]).name in present]

code = PYZ(analysis.pure)
icon = None if sys.platform == "linux" else "extension/icons/128.png"
programs = [
    EXE(code, analysis.scripts, exclude_binaries=True, name=name, console=console, icon=icon)
    for name, console in (("askance-app", False), ("askance", True))
    if console or sys.platform != "linux"
]
folder = COLLECT(*programs, binaries, datas, name="askance")
if sys.platform == "linux":
    # Each program holds all the Python code, and on Linux a windowed one differs only in its name.
    Path(DISTPATH, "askance", "askance-app").symlink_to("askance")
if sys.platform == "linux" and shutil.which("strip"):
    # Only these, since strip can break a library that a wheel's maker has patched.
    for pattern in ("libpython*", "python3*/lib-dynload/*.so", "kiwisolver/*.so", "fontTools/**/*.so", *IN_RUST):
        for file in Path(DISTPATH, "askance", "_internal").glob(pattern):
            subprocess.run(["strip", "--strip-unneeded", file], check=True)
licences.write(Path(DISTPATH, "askance", "licences"), [entry[1] for entry in (*analysis.pure, *binaries) if entry[1]])
if sys.platform == "darwin":
    # It lives in the menu bar, and has no place in the Dock.
    plist = {"CFBundleExecutable": "askance-app", "LSUIElement": True, "LSBackgroundOnly": False}
    BUNDLE(folder, name="Askance.app", icon=icon, bundle_identifier="app.askance", version=version("askance"), info_plist=plist)

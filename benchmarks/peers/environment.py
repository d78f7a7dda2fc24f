"""What the peers need, kept apart from Askance's own: an environment, and the publishers' unconverted weights."""

import os
import subprocess
import sys
from pathlib import Path

from askance.models.store.catalog import Model
from askance.models.store.fetching import fetch_all

ROOT = Path(__file__).parents[2]
FOLDER = Path(os.environ.get("ASKANCE_PEERS") or ROOT / "build" / "peers")
_REQUIREMENTS = Path(__file__).with_name("requirements.txt")


def python() -> Path:
    """The first call installs the peers, and compiles llama.cpp for this processor."""
    venv = FOLDER / "venv"
    program, installed = venv / ("Scripts" if os.name == "nt" else "bin") / "python", venv / _REQUIREMENTS.name
    if not installed.exists() or installed.read_bytes() != _REQUIREMENTS.read_bytes():
        print(f"Installing the peers in {venv}, which takes some minutes…", file=sys.stderr)
        subprocess.run([sys.executable, "-m", "venv", venv], check=True)
        install: list[str | Path] = ["-m", "pip", "install", "-q", "--no-binary", "llama-cpp-python"]
        flags = {"CMAKE_ARGS": "-DGGML_NATIVE=ON -DLLAVA_BUILD=OFF"}
        subprocess.run([program, *install, "-r", _REQUIREMENTS, "-e", ROOT], check=True, env=os.environ | flags)
        installed.write_bytes(_REQUIREMENTS.read_bytes())
    return program


def release(commit: str) -> Path:
    """Return the Python of an environment that has Askance as it was at this commit."""
    venv = FOLDER / commit
    program = venv / ("Scripts" if os.name == "nt" else "bin") / "python"
    if not program.with_name("askance").exists():
        subprocess.run([sys.executable, "-m", "venv", venv], check=True)
        subprocess.run(["git", "archive", "-o", venv / "askance.tar", commit], check=True, cwd=ROOT)
        subprocess.run([program, "-m", "pip", "install", "-q", venv / "askance.tar"], check=True)
    return program


def published(model: Model) -> Path:
    folder = FOLDER / model.name
    if not all((folder / file.name).exists() for file in model.files):
        folder.mkdir(parents=True, exist_ok=True)
        fetch_all(model, folder, lambda _: None)
    return folder

"""Askance as a user installs it: outside the checkout, with no PyTorch."""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
from importlib import metadata
from pathlib import Path

import pytest
from packaging.requirements import Requirement

from tests.support import ROOT, program


def run(*command, **options):
    return subprocess.run(list(map(str, command)), check=True, text=True, stdout=subprocess.PIPE, **options).stdout


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """The sources as they stand, committed or not."""
    git, copy = program("git"), tmp_path_factory.mktemp("repository")
    for name in ("server", "desktop", "models", "extension"):
        shutil.copytree(ROOT / name, copy / name)
    for name in ("pyproject.toml", "README.md", "LICENSE", ".gitignore"):
        shutil.copy(ROOT / name, copy)
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.org", "-c", "commit.gpgsign=false"]
    for step in (["init", "-q"], ["add", "."], ["commit", "-qm", "Copy"]):
        run(git, *identity, *step, cwd=copy)
    return copy


def dependencies(name, extras=()):
    """What installing it brings, by the metadata of each."""
    for wanted in map(Requirement, metadata.requires(name) or ()):
        if not wanted.marker or any(wanted.marker.evaluate({"extra": extra}) for extra in ("", *extras)):
            yield wanted.name
            yield from dependencies(wanted.name, wanted.extras)


@pytest.fixture(scope="module")
def scripts(tmp_path_factory):
    """Of a new environment. The declared dependencies, and nothing else, are linked into it to save their download."""
    run(sys.executable, "-m", "venv", venv := tmp_path_factory.mktemp("venv"))
    packages = Path(sysconfig.get_path("purelib", vars={"base": venv}))
    for installed in map(metadata.distribution, set(dependencies("askance"))):
        for name in {file.parts[0] for file in installed.files} - {
            "..",
            "__pycache__",
            *(path.name for path in packages.iterdir()),
        }:
            (packages / name).symlink_to(installed.locate_file(name))
    yield venv / ("Scripts" if os.name == "nt" else "bin")
    shutil.rmtree(venv)


@pytest.mark.parametrize("way", ["wheel", "git"])
def test_an_installed_askance_contradicts_with_a_quote_and_has_no_torch(
    repository, scripts, way, home, models, write, tmp_path
):
    run(scripts / "pip", "uninstall", "-q", "-y", "askance")
    target = f"git+{repository.as_uri()}"
    if way == "wheel":
        run(scripts / "pip", "wheel", "-q", "--no-deps", "-w", tmp_path, repository)
        [target] = tmp_path.glob("*.whl")
    run(scripts / "pip", "install", "-q", "--no-compile", target)
    source = write("source.txt", "The Orne dam opened in 1931.\n")
    # One of the two also makes its own store, which shows that a first run needs nothing that is not installed.
    options = {
        "cwd": tmp_path,
        "env": os.environ | ({"ASKANCE_MODELS": str(tmp_path / "store")} if way == "wheel" else {}),
    }
    printed = run(scripts / "askance", "check", "The Orne dam opened in 1987.", "--source", source, "--json", **options)
    [claim] = json.loads(printed)["claims"]
    assert (claim["verdict"], claim["evidence"][0]["quote"]) == ("contradicted", "The Orne dam opened in 1931.")
    installed = {package["name"] for package in json.loads(run(scripts / "pip", "list", "--format=json"))}
    assert "askance" in installed and not installed & {"torch", "transformers"}
    extension = Path(json.loads(run(scripts / "askance", "doctor", "--json", **options))["extension"])
    assert extension.is_relative_to(scripts.parent.resolve()) and (extension / "shared" / "card.js").exists()
    shutil.rmtree(tmp_path)

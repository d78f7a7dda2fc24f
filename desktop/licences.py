"""Gathering the licences of everything in the bundle, from the files that went into it."""

import importlib.metadata
import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from pathlib import Path

import httpx

_NOTICE = re.compile(r"licen[cs]e|copying|notice|authors|sboms/", re.IGNORECASE)
_CODE = (".py", ".pyc", ".pyi", ".so", ".pyd")
_OPENING = """Askance is under the MIT licence, in askance/. It is bundled with the software below, each part under
its own licence, whose text is in the folder of its name.

Qt and PySide6 are used under the LGPL, version 3, whose text is in gnu/. They are separate shared libraries that you
may replace, and their source is at https://download.qt.io/official_releases/.
"""
_ZIM = "\nThis bundle holds libzim, and so may be passed on as a whole only under the GPL, version 3.\n"


def write(folder: Path, sources: Iterable[str]) -> None:
    bundled = {Path(source).resolve() for source in sources}
    lines = []
    _keep(Path(__file__).parent.parent / "LICENSE", folder / "askance")
    for package in importlib.metadata.distributions():
        files = {file: Path(str(file.locate())).resolve() for file in package.files or ()}
        # PyInstaller's loader is in both programs.
        if package.name != "askance" and (package.name == "pyinstaller" or not bundled.isdisjoint(files.values())):
            bundled -= set(files.values())
            lines.append(f"{package.name} {package.version}: {_licence(package)}")
            (folder / package.name).mkdir(parents=True, exist_ok=True)
            (folder / package.name / "METADATA").write_text(package.read_text("METADATA") or "", encoding="utf-8")
            for file, path in files.items():
                if _NOTICE.search(file.as_posix()) and path.suffix not in _CODE and path.is_file():
                    _keep(path, folder / package.name, "-".join(file.parts[1:]))
    for place in (sysconfig.get_path("stdlib"), sys.base_prefix):
        if (path := Path(place, "LICENSE.txt")).exists():
            _keep(path, folder / "python")
    lines.append(f"python {sys.version.split()[0]}: PSF-2.0")
    for name, path in sorted(set(_system_packages(bundled))):
        _keep(path, folder / name)
        lines.append(f"{name}: a system library")
    for name in ("LGPL-3", "GPL-3"):
        _gnu(name, folder / "gnu")
    opening = _OPENING + _ZIM * any(line.startswith("libzim ") for line in lines)
    (folder / "README.txt").write_text("\n".join([opening, *sorted(lines, key=str.lower), ""]), encoding="utf-8")


def _licence(package: importlib.metadata.Distribution) -> str:
    fields = package.metadata
    classified = [line.rpartition(":: ")[2] for line in fields.get_all("Classifier", []) if line.startswith("License")]
    stated = [*fields.get_all("License-Expression", []), *classified, *fields.get_all("License", []), "see its folder"]
    return str(stated[0]).strip().partition("\n")[0][:100]


def _system_packages(files: Iterable[Path]) -> Iterator[tuple[str, Path]]:
    """Where Debian or one of its kin supplied them."""
    libraries = [f"*/{file.name}" for file in files if ".so" in file.name and file.is_relative_to("/usr/lib")]
    if libraries and shutil.which("dpkg-query"):
        found = subprocess.run(["dpkg-query", "--search", *libraries], capture_output=True, text=True).stdout
        for name in re.findall(r"(?m)^([\w.+-]+)[:,]", found):
            if (file := Path("/usr/share/doc", name, "copyright")).exists():
                yield name, file


def _gnu(name: str, folder: Path) -> None:
    """Qt's wheels name the LGPL and do not carry it."""
    if (file := Path("/usr/share/common-licenses", name)).exists():
        _keep(file, folder)
    else:
        reply = httpx.get(f"https://www.gnu.org/licenses/{name.lower()}.0.txt", timeout=60).raise_for_status()
        folder.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(reply.content)


def _keep(file: Path, folder: Path, name: str = "") -> None:
    folder.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(file, folder / (name or file.name))

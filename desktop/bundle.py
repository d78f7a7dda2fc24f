"""Build the bundle and archive it: `python -m desktop.bundle [FOLDER]`, into `dist` by default."""

import importlib.metadata
import platform
import shutil
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
MAX_BYTES = 400_000_000
_SYSTEMS = {"win32": "windows", "darwin": "macos"}
_READ_ME = """Askance, a local fact-checker

Keep this folder whole, in a place where it can stay, and start {app}.
It puts an icon in the tray, and walks you through its first run.

`askance` is the command line. The licences of all that is bundled are in `licences`.
"""


def build(dist: Path) -> Path:
    """Return the folder to pass on."""
    with tempfile.TemporaryDirectory() as work:
        options = ["--noconfirm", "--log-level", "WARN", "--distpath", str(dist), "--workpath", work]
        subprocess.run([sys.executable, "-m", "PyInstaller", *options, "build.spec"], cwd=ROOT, check=True)
    folder, app = dist / "askance", "askance-app"
    if sys.platform == "darwin":
        # The app holds both programs and all their libraries, so the plain folder's copies go.
        app = "Askance.app"
        shutil.rmtree(folder / "_internal")
        for name in ("askance", "askance-app"):
            (folder / name).unlink()
        (dist / app).rename(folder / app)
        (folder / "askance").symlink_to(f"{app}/Contents/MacOS/askance")
    (folder / "README.txt").write_text(_READ_ME.format(app=app), encoding="utf-8")
    return folder


def size_bytes(folder: Path) -> int:
    return sum(file.lstat().st_size for file in folder.rglob("*") if not file.is_dir())


def archive(folder: Path) -> Path:
    """A zip for Windows. Elsewhere a tar file, which keeps links and what may be run."""
    system = _SYSTEMS.get(sys.platform, sys.platform)
    stem = folder.with_name(f"askance-{importlib.metadata.version('askance')}-{system}-{platform.machine().lower()}")
    if sys.platform == "win32":
        return Path(shutil.make_archive(str(stem), "zip", folder.parent, folder.name))
    with tarfile.open(file := Path(f"{stem}.tar.gz"), "w:gz", compresslevel=6) as packed:
        packed.add(
            folder, folder.name, filter=lambda entry: entry.replace(uid=0, gid=0, uname="", gname="", deep=False)
        )
    return file


def main() -> None:
    folder = build(Path(sys.argv[1] if sys.argv[1:] else "dist").resolve())
    if (size := size_bytes(folder)) > MAX_BYTES:
        sys.exit(f"{folder} takes {size / 1e6:.0f} MB, past the limit of {MAX_BYTES / 1e6:.0f}.")
    packed = archive(folder)
    print(f"{size / 1e6:.0f} MB unpacked, {packed.stat().st_size / 1e6:.0f} MB packed.", file=sys.stderr)
    print(packed)


if __name__ == "__main__":
    main()

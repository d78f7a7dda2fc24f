"""The folder of converted models. A model's own folder appears only once the model is whole and has run."""

import shutil
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from filelock import FileLock, Timeout

from askance.errors import DownloadError
from askance.models.catalog import WEIGHTS, Model

# Raise this when a change to conversion makes stored models unusable.
_FORMAT = 1
# While a model is converted, its download and the result are both on disk.
_DISK_FACTOR = 1.9


@dataclass(frozen=True)
class Progress:
    model: Model
    stage: Literal["waiting", "downloading", "converting", "ready"]
    done_bytes: int


Report = Callable[[Progress], None]


@dataclass(frozen=True)
class Store:
    root: Path

    def folder(self, model: Model) -> Path:
        return self.root / f"{model.name}-{model.revision[:8]}-v{_FORMAT}"

    def has(self, model: Model) -> bool:
        return self.folder(model).is_dir()

    def size_bytes(self, model: Model) -> int:
        return sum(file.stat().st_size for file in self.folder(model).glob("*"))

    def pull(self, model: Model, report: Report) -> None:
        """Download and convert `model` unless it is here. An interrupted pull goes on where it stopped."""
        if self.has(model):
            return
        try:
            self.root.mkdir(parents=True, exist_ok=True)
            lock = FileLock(self.root / f".{model.name}.lock")
            try:
                lock.acquire(blocking=False)
            except Timeout:
                report(Progress(model, "waiting", 0))
                lock.acquire()
            try:
                if not self.has(model):
                    self._install(model, report)
            finally:
                lock.release()
        except OSError as error:
            raise DownloadError(
                f"Could not store {model.name} in {self.root} ({error.strerror or error}): "
                "free some space, or set ASKANCE_MODELS to another folder."
            ) from error
        report(Progress(model, "ready", model.download_bytes))

    def remove(self, model: Model) -> bool:
        """Delete the model and any unfinished download of it; say whether there was either."""
        folders = [folder for folder in (self.folder(model), self._staging(model)) if folder.is_dir()]
        for folder in folders:
            shutil.rmtree(folder)
        return bool(folders)

    def _staging(self, model: Model) -> Path:
        return self.root / f"{self.folder(model).name}.partial"

    def _install(self, model: Model, report: Report) -> None:
        from askance.models.download import fetch_all
        from askance.models.runners import convert

        staging = self._staging(model)
        staging.mkdir(exist_ok=True)
        needed = _DISK_FACTOR * model.download_bytes - sum(file.stat().st_size for file in staging.iterdir())
        if shutil.disk_usage(staging).free < needed:
            raise OSError(f"it needs {needed / 1e9:.1f} GB free")
        fetch_all(model, staging, lambda done: report(Progress(model, "downloading", done)))
        report(Progress(model, "converting", model.download_bytes))
        convert(model, staging)
        (staging / WEIGHTS).unlink()
        staging.rename(self.folder(model))

"""The folder of converted models. A model's own folder appears only once the model is whole and has run."""

import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

import msgspec
from filelock import FileLock, Timeout

from askance.errors import DownloadError
from askance.models.store.catalog import CATALOG, Model, Role, find

# Raise this when a change to conversion makes stored models unusable.
_FORMAT = 1
# While a model is converted, its download and the result are both on disk.
_DISK_FACTOR = 1.9
# What the catalog would say of a model that the reader added.
_ADDED_FILE = "added.json"


@dataclass(frozen=True)
class Progress:
    model: Model
    stage: Literal["waiting", "downloading", "converting", "ready"]
    done_bytes: int


Report = Callable[[Progress], None]
Convert = Callable[[Model, Path], None]


@dataclass(frozen=True)
class Store:
    root: Path

    def folder(self, model: Model) -> Path:
        return self.root / f"{model.name}-{model.revision[:8]}-v{_FORMAT}"

    def has(self, model: Model) -> bool:
        return model.endpoint is not None or self.folder(model).is_dir()

    def catalog(self) -> tuple[Model, ...]:
        """Return the catalog with the models that the reader added."""
        added = []
        for file in sorted(self.root.glob(f"*-v{_FORMAT}/{_ADDED_FILE}")):
            with suppress(OSError, msgspec.DecodeError):
                added.append(msgspec.json.decode(file.read_bytes(), type=Model))
        return (*CATALOG, *added)

    def find(self, name: str, role: Role | None = None) -> Model:
        return find(name, role, self.catalog())

    def size_bytes(self, model: Model) -> int:
        return sum(file.stat().st_size for file in self.folder(model).rglob("*"))

    def pull(self, model: Model, report: Report, convert: Convert | None = None) -> None:
        """Download and convert `model` unless it is here. An interrupted pull goes on where it stopped."""
        if self.has(model):
            return
        from askance.models.store import fetching, hub

        with self.building(model, report) as staging:
            if self.has(model):
                return
            pinned = model if model.files else replace(model, files=hub.pinned_generator(model))
            fetching.fetch_all(
                pinned, staging, lambda done: report(Progress(model, "downloading", min(done, model.download_bytes)))
            )
            report(Progress(model, "converting", model.download_bytes))
            (convert or _convert)(model, staging)
            for file in staging.glob("*.safetensors*"):
                file.unlink()

    @contextmanager
    def building(self, model: Model, report: Report) -> Iterator[Path]:
        """Give a folder that becomes the model's own if the block ends well. One process at a time has it."""
        staging = self._staging(model)
        try:
            self.root.mkdir(parents=True, exist_ok=True)
            lock = FileLock(self.root / f".{model.name}.lock")
            try:
                lock.acquire(blocking=False)
            except Timeout:
                report(Progress(model, "waiting", 0))
                lock.acquire()
            try:
                if self.has(model):
                    yield staging
                else:
                    _make_room(staging, model)
                    yield staging
                    if model.added:
                        (staging / _ADDED_FILE).write_bytes(msgspec.json.encode(model))
                    staging.rename(self.folder(model))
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
        whole, staging = self.folder(model), self._staging(model)
        was_there = whole.is_dir() or staging.is_dir()
        if staging.is_dir():
            shutil.rmtree(staging)
        if whole.is_dir() and not whole.is_symlink():
            # Windows deletes no file that is in use, and moves no folder that has one. So it goes whole or stays.
            whole = whole.rename(staging)
        if whole.is_dir():
            shutil.rmtree(whole)
        return was_there

    def _staging(self, model: Model) -> Path:
        return self.root / f"{self.folder(model).name}.partial"


def _make_room(staging: Path, model: Model) -> None:
    staging.mkdir(exist_ok=True)
    needed = _DISK_FACTOR * model.download_bytes - sum(file.stat().st_size for file in staging.rglob("*"))
    if shutil.disk_usage(staging).free < needed:
        raise OSError(f"it needs {needed / 1e9:.1f} GB free")


def _convert(model: Model, folder: Path) -> None:
    from askance.models.convert.catalog_model import convert

    convert(model, folder)

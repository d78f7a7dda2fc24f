"""Fetching a model's pinned files.

huggingface_hub starts an interrupted file again in each new process, so it is not used.
"""

from collections.abc import Callable
from pathlib import Path

from askance.errors import DownloadError
from askance.models.store import hub
from askance.models.store.catalog import File, Model
from askance.storage import download

_REMEDY = "try again, or copy a model store from another machine and set ASKANCE_MODELS to it"


def fetch_all(model: Model, folder: Path, report: Callable[[int], None]) -> None:
    """Put the model's verified files in `folder`, calling `report` with the number of their bytes on disk."""
    done = 0
    for file in model.files:
        _fetch(model, file, folder, lambda count: report(done + count))  # noqa: B023  (called before `done` moves)
        done += file.size_bytes


def _fetch(model: Model, file: File, folder: Path, report: Callable[[int], None]) -> None:
    endpoint, url = hub.endpoint(), hub.address(model.repository, model.revision, file.name)
    (folder / file.name).parent.mkdir(parents=True, exist_ok=True)
    try:
        download.fetch(url, folder / file.name, file.size_bytes, file.sha256, report)
    except download.Stalled as cause:
        raise DownloadError(
            f"Could not download {model.name} from {endpoint} ({cause}): check the network connection and {_REMEDY}."
        ) from None
    except download.WrongHash:
        raise DownloadError(
            f"{file.name} of {model.name} does not match its pinned hash and was deleted: {_REMEDY}."
        ) from None

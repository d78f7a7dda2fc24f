"""What the server is doing, in a word and in a sentence."""

from dataclasses import dataclass
from typing import Literal

from askance.models.store.catalog import Role
from askance.web.downloads import Downloads
from askance.web.jobs import Jobs

_DEVICES = {"cuda": "the GPU (CUDA)", "webgpu": "the GPU (WebGPU)", "cpu": "the processor", "remote": "your server"}


@dataclass(frozen=True)
class Activity:
    state: Literal["downloading", "ready", "checking", "paused", "failed"]
    text: str
    # From 0 to 1, while downloading.
    progress: float | None = None


def of(downloads: Downloads, jobs: Jobs) -> Activity:
    if jobs.paused:
        return Activity("paused", "Paused")
    if downloads.error:
        return Activity("failed", str(downloads.error))
    if downloads.models.missing():
        done, total = downloads.progress()
        step = "Preparing" if downloads.is_converting() else "Downloading"
        return Activity(
            "downloading", f"{step} the models: {done * 100 // total}% of {total / 1e9:.1f} GB", done / total
        )
    if jobs.busy:
        return Activity("checking", "Checking…")
    if jobs.failure:
        return Activity("failed", str(jobs.failure))
    return Activity("ready", "Ready" + _where(downloads.working().placed))


def _where(placed: dict[Role, str]) -> str:
    devices = [words for device, words in _DEVICES.items() if device in placed.values()]
    return f" on {' and '.join(devices)}" if devices else ""

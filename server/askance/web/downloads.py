"""Fetching the missing models while the server already answers."""

import threading
from collections.abc import Callable

from askance.errors import AskanceError, Cancelled
from askance.models.registry import ModelRegistry
from askance.models.store.folder import Progress, Report


class Downloads:
    """The server's host calls `run`, and again whenever `wanted` is set."""

    def __init__(self, models: ModelRegistry, chosen: Callable[[], ModelRegistry] | None = None) -> None:
        """`chosen` gives the models as the settings now have them."""
        self.models = models
        self.paused = False
        self._chosen = chosen
        self.wanted = threading.Event()
        self.error: AskanceError | None = None
        self._latest: Progress | None = None
        self._standing_in: ModelRegistry | None = None

    def working(self) -> ModelRegistry:
        """Return the models for a check now. An encoder that is here does the job of a chosen one that is not."""
        models, standing_in = self.models, self._standing_in
        others = {model.role: other for model in models.missing(generator=False) if (other := models.stand_in(model))}
        if not others:
            standing_in = None
        elif not standing_in or (standing_in.chosen, standing_in.devices) != (
            {**models.chosen, **others},
            models.devices,
        ):
            standing_in = type(models)(models.store, {**models.chosen, **others}, models.devices, models.is_timed)
        self._standing_in = standing_in
        return standing_in or models

    def run(self, report: Report) -> AskanceError | None:
        models = self.models

        def record(progress: Progress) -> None:
            if progress.stage == "downloading" and (self.paused or progress.model not in self.models.chosen.values()):
                raise Cancelled
            self._latest = progress
            report(progress)

        self.error = None
        try:
            for model in () if self.paused else models.missing():
                models.pull(model, record)
        except Cancelled:
            # What has arrived is kept.
            pass
        except AskanceError as error:
            self.error = error
        return self.error

    def use(self, models: ModelRegistry) -> None:
        """Use them for every later check. What is missing of them is fetched."""
        self.models = models
        self.retry()

    def refresh(self) -> None:
        """Follow the settings, wherever they were changed."""
        now = self._chosen() if self._chosen else self.models
        if (now.chosen, now.devices) != (self.models.chosen, self.models.devices):
            self.use(now)

    def retry(self) -> None:
        self.error = None
        self.wanted.set()

    def progress(self) -> tuple[int, int]:
        """Return the bytes that are here, and those of all the chosen models."""
        models, arriving = self.models, self._arriving()
        total = sum(model.download_bytes for model in models.chosen.values())
        lacking = sum(model.download_bytes for model in models.missing())
        return total - lacking + (arriving.done_bytes if arriving else 0), total

    def is_converting(self) -> bool:
        return (arriving := self._arriving()) is not None and arriving.stage == "converting"

    def _arriving(self) -> Progress | None:
        latest = self._latest
        return latest if latest and latest.model in self.models.missing() else None

    def state(self) -> dict[str, object]:
        arriving, (done, total) = self._arriving(), self.progress()
        return {
            "quick": not self.models.missing(generator=False),
            "ready": not self.models.missing(),
            "step": arriving and f"{arriving.model.name}: {arriving.stage}",
            "done_bytes": done,
            "total_bytes": total,
            "error": self.error and str(self.error),
        }

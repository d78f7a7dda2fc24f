"""Fetching the missing models while the server already answers."""

import threading

from askance.errors import AskanceError
from askance.models.loaded import Models
from askance.models.store import Progress, Report


class Downloads:
    """The server's host calls `run`, and again whenever `wanted` is set."""

    def __init__(self, models: Models) -> None:
        self.models = models
        self.wanted = threading.Event()
        self.error: AskanceError | None = None
        self._latest: Progress | None = None

    def run(self, report: Report) -> AskanceError | None:
        def record(progress: Progress) -> None:
            self._latest = progress
            report(progress)

        self.error = None
        try:
            for model in self.models.missing():
                self.models.store.pull(model, record)
        except AskanceError as error:
            self.error = error
        return self.error

    def use(self, models: Models) -> None:
        """For every later check. What is missing of them is fetched."""
        self.models = models
        self.retry()

    def retry(self) -> None:
        self.error = None
        self.wanted.set()

    def state(self) -> dict[str, object]:
        missing, latest = self.models.missing(), self._latest
        total = sum(model.download_bytes for model in self.models.chosen.values())
        arriving = latest if latest and latest.model in missing else None
        return {
            "quick": not self.models.missing(generator=False),
            "ready": not missing,
            "step": arriving and f"{arriving.model.name}: {arriving.stage}",
            "done_bytes": total
            - sum(model.download_bytes for model in missing)
            + (arriving.done_bytes if arriving else 0),
            "total_bytes": total,
            "error": self.error and str(self.error),
        }

"""Showing model downloads on standard error."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

from askance.cli.output import tell
from askance.models.catalog import Model
from askance.models.store import Progress, Report, Store

if TYPE_CHECKING:
    from rich.progress import TaskID

_STAGES = {"waiting": "being fetched by another process"}


def size(count: float) -> str:
    return f"{count / 1e9:.1f} GB" if count >= 1e9 else f"{count / 1e6:.0f} MB"


def pull(store: Store, models: Sequence[Model]) -> None:
    with progress_bars(store, models) as report:
        for model in models:
            store.pull(model, report)


@contextmanager
def progress_bars(store: Store, models: Sequence[Model]) -> Iterator[Report]:
    """Say how much will be downloaded, then draw a bar for each model. A log file gets a line for each tenth."""
    if not models:
        yield lambda _: None
        return
    from rich import progress as bars
    from rich.console import Console

    total = sum(model.download_bytes for model in models)
    tell(f"Downloading {', '.join(model.name for model in models)} to {store.root}: {size(total)} in all, once.")
    console = Console(stderr=True)
    columns = ("{task.description}", bars.BarColumn(), bars.DownloadColumn(), bars.TimeRemainingColumn())
    with bars.Progress(*columns, console=console, disable=not console.is_terminal, redirect_stdout=False) as display:
        tasks: dict[Model, TaskID] = {
            model: display.add_task(model.name, total=model.download_bytes) for model in models
        }
        logged = ""

        def report(progress: Progress) -> None:
            nonlocal logged
            model = progress.model
            label = f"{model.name}: {_STAGES.get(progress.stage, progress.stage)}"
            display.update(tasks[model], completed=progress.done_bytes, description=label)
            tenths = 10 * progress.done_bytes // model.download_bytes
            line = f"[{'#' * tenths:.<10}] {label}"
            if not console.is_terminal and line != logged:
                tell(logged := line)

        yield report

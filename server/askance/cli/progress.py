"""Showing downloads, steps and counts on standard error."""

import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, TypeVar

from askance.cli.output import tell
from askance.events import Status
from askance.models.store.catalog import Model
from askance.models.store.folder import Progress, Report, Store

if TYPE_CHECKING:
    from rich.progress import TaskID

Item = TypeVar("Item")

_LOGGED_S = 15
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


def shown(stream: Iterable[Item]) -> Iterator[Item]:
    """Return the same events, with the current step beside a spinner on a terminal.

    A log file gets a line now and then on how long is left.
    """
    from rich.console import Console
    from rich.text import Text

    logged = time.monotonic()
    with Console(stderr=True, quiet=not sys.stderr.isatty()).status("Checking…") as status:
        for event in stream:
            if isinstance(event, Status):
                status.update(Text(event.text))
                if event.is_progress and not sys.stderr.isatty() and time.monotonic() > logged + _LOGGED_S:
                    logged = time.monotonic()
                    tell(event.text)
            yield event


def counted(lines: Sequence[Item]) -> Iterator[Item]:
    """Return the same lines, with a bar on a terminal. A log file gets a line for each twentieth."""
    from rich import progress as bars
    from rich.console import Console

    columns = ("Evaluating", bars.BarColumn(), bars.MofNCompleteColumn(), bars.TimeRemainingColumn())
    console = Console(stderr=True)
    with bars.Progress(*columns, console=console, disable=not console.is_terminal, speed_estimate_period=300) as bar:
        for number, line in enumerate(bar.track(lines), 1):
            yield line
            if not console.is_terminal and 20 * number // len(lines) > 20 * (number - 1) // len(lines):
                tell(f"Evaluated {number} of {len(lines)} lines.")


@contextmanager
def download_bar(name: str) -> Iterator[Callable[[int, int], None]]:
    """Give a reporter for one file, given its bytes on disk and in all. A log file gets a line for each tenth."""
    from rich import progress as bars
    from rich.console import Console

    console = Console(stderr=True)
    columns = (name, bars.BarColumn(), bars.DownloadColumn(), bars.TimeRemainingColumn())
    with bars.Progress(*columns, console=console, disable=not console.is_terminal) as display:
        task, logged = display.add_task(name, total=None), set[int]()

        def report(done: int, total: int) -> None:
            display.update(task, completed=done, total=total)
            if not console.is_terminal and (tenths := 10 * done // total) not in logged:
                logged.add(tenths)
                tell(f"[{'#' * tenths:.<10}] {name}: {size(done)} of {size(total)}")

        yield report

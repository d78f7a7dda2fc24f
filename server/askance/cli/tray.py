"""`askance tray`."""

import importlib.util
import os

import click

from askance.cli import options
from askance.desktop import NO_DISPLAY, has_display
from askance.errors import AskanceError


@click.command()
@options.port
@click.option("--background", is_flag=True, help="As at login: show only the tray icon.")
@click.pass_context
def tray(context: click.Context, port: int | None, background: bool) -> None:
    """Start the desktop app, which hosts the server behind a tray icon."""
    if not (has_display() or os.environ.get("QT_QPA_PLATFORM")):
        raise AskanceError(NO_DISPLAY)
    if not all(map(importlib.util.find_spec, ("PySide6", "psutil"))):
        raise AskanceError(
            'The desktop app needs Qt: run `pip install ".[desktop]"` in the checkout, or use `askance serve`.'
        )
    try:
        from askance.desktop import app
    except ImportError as error:
        raise AskanceError(f"Qt lacks a system library ({error}): install it, or use `askance serve`.") from error
    context.exit(app.run(port, background=background))

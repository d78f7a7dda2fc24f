"""`askance serve`."""

import signal
import threading

import click

from askance.cli import options
from askance.cli.output import complain, tell
from askance.cli.progress import progress_bars
from askance.desktop.browser import open_page
from askance.settings import load_settings


@click.command()
@options.port
@click.option("--no-open", is_flag=True, help="Do not open the local page in a browser.")
def serve(port: int | None, no_open: bool) -> None:
    """Start the server for the extension and the local page, downloading any missing model meanwhile."""
    from askance.web.server import Server

    settings = load_settings()
    server = Server(settings, settings.port if port is None else port, tell)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        server.start()
        click.echo(f"Askance is running at {server.link}")
        tell("Open that link to paste text or to set up the extension. Ctrl+C stops Askance.")
        if not no_open:
            open_page(server.link)
        downloads = server.downloads
        while True:
            if missing := downloads.models.missing():
                with progress_bars(downloads.models.store, missing) as report:
                    error = downloads.run(report)
                if error:
                    complain(error)
                elif not downloads.models.missing():
                    tell("All models are ready.")
            _wait(downloads.wanted)
    except KeyboardInterrupt:
        tell("Stopping.")
    finally:
        server.stop()


def _wait(event: threading.Event) -> None:
    # Windows delivers Ctrl+C only between waits.
    while not event.wait(1):
        pass
    event.clear()

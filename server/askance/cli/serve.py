"""`askance serve`."""

import signal
import threading

import click

from askance.cli.output import complain, tell
from askance.cli.progress import progress_bars
from askance.desktop.browser import open_page
from askance.settings import DEFAULT_PORT, load_settings


@click.command()
@click.option("--port", type=click.IntRange(0, 65535), default=DEFAULT_PORT, show_default=True, help="0 takes any.")
@click.option("--no-open", is_flag=True, help="Do not open the local page in a browser.")
def serve(port: int, no_open: bool) -> None:
    """Start the server for the extension and the local page, downloading any missing model meanwhile."""
    from askance.web.server import Server

    server = Server(load_settings(), port, tell)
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
                else:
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

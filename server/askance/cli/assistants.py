"""`askance mcp`."""

import click

from askance import wiring
from askance.claims import Depth
from askance.cli.progress import pull
from askance.evidence.sources.published import Published
from askance.settings import load_settings


@click.command()
@click.option("--library", is_flag=True, help="Also search your library. The assistant then sees quotes from it.")
def mcp(library: bool) -> None:
    """Serve the tool `check` to an assistant, over MCP on standard input and output."""
    from askance.mcp import create_server
    from askance.service import Service

    settings = load_settings()
    held = [wiring.open_library(settings)] if library else []
    service = Service(settings, keep="nothing", sources=[*held, Published(held)])

    def ready(depth: Depth) -> Service:
        pull(service.registry().store, service.registry().missing(generator=depth != "quick"))
        return service

    create_server(ready).run()

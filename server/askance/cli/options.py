"""Options that several commands share."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click

from askance.claims import DEPTHS, RESPONSE_TOKENS
from askance.settings import DEFAULT_PORT

Command = TypeVar("Command", bound=Callable[..., Any])

# Unreadable paths get our own one-sentence messages, so click is told to check nothing.
FILE = click.Path(path_type=Path, readable=False)

max_tokens = click.option(
    "--max-tokens",
    type=click.IntRange(16, 512),
    default=RESPONSE_TOKENS,
    show_default=True,
    help="The longest response that the model may write.",
)
port = click.option(
    "--port", type=click.IntRange(0, 65535), help=f"By default the port setting, or {DEFAULT_PORT}. 0 takes any."
)
sources = click.option(
    "--source", "sources", type=FILE, multiple=True, help="Also check against this file or folder. Repeatable."
)

_CHECKING = (
    click.option("--depth", type=click.Choice(DEPTHS, case_sensitive=False), default="standard", show_default=True),
    click.option("--no-split", is_flag=True, help="Take the text as one claim."),
    click.option("--no-ask", is_flag=True, help="Skip every question and rate anyway."),
    sources,
)


def checking(command: Command) -> Command:
    """Add the options for how a text is checked."""
    for option in reversed(_CHECKING):
        command = option(command)
    return command

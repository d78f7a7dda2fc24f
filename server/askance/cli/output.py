"""Printing for people and for programs."""

import json
import os
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

import click

from askance.claims import Earlier
from askance.errors import AskanceError, BadInput, StorageError
from askance.history.check import Check
from askance.presentation import lines
from askance.presentation.card import card

json_option = click.option("--json", "as_json", is_flag=True, help="Print one line of JSON for each result.")

_COLOURS = {
    "supported": "green",
    "partly": "yellow",
    "contradicted": "red",
    "disputed": "magenta",
    "needs_context": "cyan",
}


def print_json(value: object) -> None:
    click.echo(json.dumps(value))


def plain(text: str) -> str:
    """Return the text on one line, with nothing in it that a terminal would take as a command."""
    return _printable(text).strip()


def _printable(text: str) -> str:
    return re.sub(r"[\x00-\x1f\x7f-\x9f]", "\ufffd", re.sub(r"\s+", " ", text))


def tell(text: str) -> None:
    click.echo(plain(text), err=True)


def complain(error: AskanceError) -> None:
    tell(str(error))


def check_writable(path: Path, reading: Iterable[Path] = ()) -> None:
    """Refuse a place for a result before the work starts, not after it."""
    with writing(path):
        if path.is_dir() or not path.parent.is_dir() or not os.access(path.parent, os.W_OK):
            raise BadInput(f"{path} cannot be written: name a file in a folder that exists and is yours.")
        if any(path.resolve() == other.resolve() for other in reading):
            raise BadInput(f"{path} is an input, and would be overwritten.")


@contextmanager
def writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise StorageError(f"Could not write {path} ({error.strerror}).") from error


def print_claims(check: Check, earlier: Mapping[str, Earlier] | None = None, *, keyed: bool = False) -> None:
    for claim in check.claims:
        shown = card(claim, check.ruling(claim), (earlier or {}).get(claim.key))
        heading = click.style(shown.headline, fg=_COLOURS.get(shown.mark), bold=True)
        wording = "".join(
            click.style(_printable(piece.text), bold=True, underline=True) if piece.kind else _printable(piece.text)
            for piece in shown.pieces
        )
        click.echo(f"{f'[{claim.key}] ' * keyed}{wording}\n  {heading}{lines.chance(shown)}")
        for line in (*([lines.ruling(shown.ruling)] if shown.ruling else []), *map(lines.indented, lines.body(shown))):
            click.echo(f"  {plain(line)}")
        click.echo()

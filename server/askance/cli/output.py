"""Printing for people and for programs."""

import json
import os
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import click

from askance import account
from askance.claims import Claim
from askance.errors import AskanceError, BadInput, StorageError
from askance.marks import headline, mark

json_option = click.option("--json", "as_json", is_flag=True, help="Print one line of JSON for each result.")

_COLOURS = {"supported": "green", "contradicted": "red", "disputed": "magenta", "needs_context": "cyan"}


def print_json(value: object) -> None:
    click.echo(json.dumps(value))


def plain(text: str) -> str:
    """The text on one line, with nothing in it that a terminal would take as a command."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f]", "\ufffd", " ".join(text.split()))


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


def print_claims(
    claims: Iterable[Claim], remarks: Callable[[Claim], Iterable[str]] = lambda _: (), *, keyed: bool = False
) -> None:
    """`remarks` gives what the reader's history has to say of a claim."""
    for claim in claims:
        heading = click.style(headline(claim), fg=_COLOURS.get(mark(claim)), bold=True)
        key = f"[{claim.key}] " if keyed else ""
        click.echo(f"{key}{plain(claim.text)}\n  {heading}{account.chance(claim)}")
        for line in (*remarks(claim), *(line.text for line in account.lines(claim))):
            click.echo(f"  {plain(line)}")
        click.echo()

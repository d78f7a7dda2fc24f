"""`askance library`."""

from dataclasses import asdict
from pathlib import Path

import click

from askance.cli.options import FILE
from askance.cli.output import complain, json_option, plain, print_json, tell
from askance.errors import BadInput
from askance.evidence.library import Entry
from askance.settings import load_settings
from askance.wiring import open_library


@click.group()
def library() -> None:
    """The documents that every check searches."""


@library.command()
@click.argument("paths", metavar="PATH...", type=FILE, nargs=-1, required=True)
@json_option
def add(paths: tuple[Path, ...], as_json: bool) -> None:
    """Copy in plain text or .jsonl files. Adding a file again updates it."""
    documents, refused = open_library(load_settings()), False
    for path in paths:
        try:
            _print(documents.add(path), as_json)
        except BadInput as error:
            complain(error)
            refused = True
    if refused:
        raise click.exceptions.Exit(BadInput.exit_status)


@library.command("list")
@json_option
def list_entries(as_json: bool) -> None:
    """Show each file with its id."""
    entries = open_library(load_settings()).entries()
    for entry in entries:
        _print(entry, as_json)
    if not entries and not as_json:
        tell("The library is empty; `askance library add FILE` adds a document.")


@library.command()
@click.argument("entry_id", metavar="ID")
def remove(entry_id: str) -> None:
    """Take a file out of the library. The file itself is left alone."""
    tell(f"Removed {open_library(load_settings()).remove(entry_id).path} from the library.")


def _print(entry: Entry, as_json: bool) -> None:
    if as_json:
        print_json(asdict(entry))
    else:
        click.echo(f"{entry.id}  {plain(entry.path)}  ({entry.passages:,} passage{'s' * (entry.passages != 1)})")

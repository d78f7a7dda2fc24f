"""`askance library`."""

from dataclasses import asdict
from pathlib import Path

import click

from askance.cli.options import FILE
from askance.cli.output import complain, json_option, plain, print_json, require_yes, tell, yes_option
from askance.documents import formats
from askance.errors import BadInput
from askance.evidence import choices
from askance.evidence.library import Entry, Library
from askance.settings import load_settings
from askance.wiring import damaged, open_library

_NAMED = 5


@click.group()
def library() -> None:
    """The documents that every check searches."""


@library.command()
@click.argument("paths", metavar="PATH...", type=FILE, nargs=-1, required=True)
@click.option("--fact-checks", is_flag=True, help="The JSON lines are published fact-checks, even without a rating.")
@json_option
def add(paths: tuple[Path, ...], fact_checks: bool, as_json: bool) -> None:
    """Copy in files or folders: documents, web pages, tables, e-mails, subtitles, JSON Lines or a ClaimReview feed.

    Adding a file again updates it. One that cannot be read is named and skipped, and the rest are added.
    """
    settings = load_settings()
    documents, refused = open_library(settings), False
    for path in paths:
        try:
            if path.suffix.lower() == ".zim":
                choices.turn_on(settings, "kiwix", str(path))
                tell(f"{path} is now your offline Wikipedia. It is searched in place, so leave it where it is.")
            else:
                refused |= not _add_all(documents, path, fact_checks, as_json)
        except BadInput as error:
            complain(error)
            refused = True
    documents.catch_up()
    if refused:
        raise click.exceptions.Exit(BadInput.exit_status)


def _add_all(documents: Library, path: Path, fact_checks: bool, as_json: bool) -> bool:
    """Say whether every file that should be readable was."""
    listing, whole = formats.files_in(path), True
    for file in listing.readable:
        try:
            entry = documents.add(file, reviews=fact_checks)
        except BadInput as error:
            complain(error)
            whole = False
            continue
        _print(entry, as_json)
        if entry.note:
            tell(entry.note)
    if listing.others:
        names = ", ".join(str(file.relative_to(path)) for file in listing.others[:_NAMED])
        more = f" and {len(listing.others) - _NAMED} more" * (len(listing.others) > _NAMED)
        tell(f"Left out of {path}, as Askance does not read them: {names}{more}.")
    if listing.readable != [path]:
        for entry in documents.entries():
            if Path(entry.path).is_relative_to(path.resolve()) and not Path(entry.path).exists():
                tell(f"{entry.path} is gone but still searched; `askance library remove {entry.id}` drops it.")
    return whole


@library.command("list")
@json_option
def list_entries(as_json: bool) -> None:
    """Show each file with its id."""
    settings = load_settings()
    for sentence in damaged(settings):
        tell(sentence)
    entries = open_library(settings).entries()
    for entry in entries:
        _print(entry, as_json)
    if not entries and not as_json:
        tell("The library is empty; `askance library add FILE` adds a document.")


@library.command()
@click.argument("entry_ids", metavar="ID...", nargs=-1, required=True)
@yes_option
def remove(entry_ids: tuple[str, ...], yes: bool) -> None:
    """Take files out of the library, each by its id, its path or its folder. Your own files are left alone."""
    documents = open_library(load_settings())
    entries = list(dict.fromkeys(entry for name in entry_ids for entry in documents.named(name)))
    if lost := [entry.path for entry in entries if not Path(entry.path).exists()]:
        require_yes(f"The library has the only copy of {', '.join(lost[:_NAMED])}. Delete it?", yes)
    documents.remove(entries)
    for entry in entries:
        tell(f"Removed {entry.path} from the library.")


def _print(entry: Entry, as_json: bool) -> None:
    if as_json:
        print_json(asdict(entry))
        return
    counts = {"passage": entry.passages - entry.reviews, "fact-check": entry.reviews}
    holds = ", ".join(f"{count:,} {kind}{'s' * (count != 1)}" for kind, count in counts.items() if count)
    gone = "" if Path(entry.path).exists() else "; the file is gone, and its copy is still searched"
    earlier = "; read by an earlier version" * entry.earlier_reader
    click.echo(f"{entry.id}  {plain(entry.path)}  ({holds}{gone}{earlier})")

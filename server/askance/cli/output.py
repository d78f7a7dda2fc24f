"""Printing for people and for programs."""

import json
import re
import sys
from collections.abc import Mapping

import click

from askance.claims import Earlier
from askance.errors import AskanceError, BadInput
from askance.history.check import Check
from askance.presentation import lines

json_option = click.option("--json", "as_json", is_flag=True, help="Print one line of JSON for each result.")
yes_option = click.option("--yes", is_flag=True, help="Do not ask before deleting. Needed where there is no terminal.")

COLOURS = {
    "misquoted": "red",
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


def require_yes(question: str, yes: bool) -> None:
    """Go on only with the reader's yes. A pipe cannot give one, so with no terminal it takes the option."""
    if yes:
        return
    if not sys.stdin.isatty():
        raise BadInput(f"{question} There is no terminal to ask on, so nothing was done; give --yes to go ahead.")
    click.confirm(plain(question), abort=True, err=True)


def print_claims(check: Check, earlier: Mapping[str, Earlier] | None = None, *, keyed: bool = False) -> None:
    for claim in check.claims:
        shown = check.card(claim, (earlier or {}).get(claim.key))
        heading = click.style(shown.headline, fg=COLOURS.get(shown.mark), bold=True)
        wording = "".join(
            click.style(_printable(piece.text), bold=True, underline=True) if piece.kind else _printable(piece.text)
            for piece in shown.pieces
        )
        click.echo(f"{f'[{claim.key}] ' * keyed}{wording}\n  {heading}{lines.chance(shown)}")
        for line in (*([lines.ruling(shown.ruling)] if shown.ruling else []), *map(lines.indented, lines.body(shown))):
            click.echo(f"  {plain(line)}")
        click.echo()

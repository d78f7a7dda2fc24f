"""`askance history`."""

import textwrap
from collections import Counter
from datetime import datetime

import click

from askance.cli.output import json_option, plain, print_claims, print_json, tell
from askance.errors import BadInput
from askance.history.store import Check
from askance.settings import load_settings
from askance.text.files import well_formed
from askance.wiring import open_history


@click.group()
def history() -> None:
    """Your past checks."""


@history.command("list")
@json_option
def list_checks(as_json: bool) -> None:
    """Show every check, newest first."""
    checks = open_history(load_settings()).recent()
    for check in checks:
        if as_json:
            print_json(check.to_json())
            continue
        counts = Counter(claim.verdict for claim in check.claims)
        verdicts = ", ".join(f"{count} {str(verdict).replace('_', ' ')}" for verdict, count in counts.items())
        opening = "".join(textwrap.wrap(plain(check.request.text[:200]), 60, max_lines=1, placeholder="…"))
        click.echo(f"{check.id}  {_when(check)}  {opening}  ({verdicts})")
    if not checks and not as_json:
        tell("Nothing has been checked yet.")


@history.command()
@click.argument("check_id", metavar="ID")
@json_option
def show(check_id: str, as_json: bool) -> None:
    """Show one check in full."""
    check = open_history(load_settings()).get(well_formed(check_id).strip().lower())
    if check is None:
        raise BadInput(f"The history has no check {check_id!r}; `askance history list` shows the ids.")
    if as_json:
        print_json(check.to_json())
        return
    request = check.request
    click.echo(plain(", ".join(filter(None, (_when(check), request.depth, request.title, request.url)))) + "\n")
    print_claims(check.claims)


def _when(check: Check) -> str:
    return f"{datetime.fromisoformat(check.checked_at).astimezone():%Y-%m-%d %H:%M}"

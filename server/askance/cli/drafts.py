"""A draft in the terminal: reading it, listing its problems, and writing its marked copy."""

import sys
from bisect import bisect_right
from dataclasses import replace
from itertools import accumulate
from pathlib import Path

import click

from askance.claims import MAX_DRAFT, too_long
from askance.cli.output import COLOURS, plain, print_claims, tell
from askance.documents import draft, formats
from askance.documents.document import Origin
from askance.evidence.addresses import is_web
from askance.history.check import Check
from askance.presentation.problems import worst_first
from askance.text.files import MAX_FILE_BYTES

# Past this many claims, the cards of the others would push the problems out of sight.
_FEW = 20


def read(given: str) -> draft.Draft:
    if is_web(given):
        from askance.evidence.net import drafts

        return drafts.fetch(given)
    if given != "-":
        return draft.read(Path(given), given)
    data = sys.stdin.buffer.read(draft.MAX_TEXT_BYTES + 1)
    if len(data) > draft.MAX_TEXT_BYTES and not formats.is_plain(data, ""):
        data += sys.stdin.buffer.read(MAX_FILE_BYTES - len(data))
    if len(data) > draft.MAX_TEXT_BYTES and (formats.is_plain(data, "") or len(data) == MAX_FILE_BYTES):
        raise too_long("Standard input", MAX_DRAFT)
    return draft.parse(data, Origin(""), "Standard input", "")


def show(check: Check, given: str, *, has_lines: bool) -> None:
    """Lead with the problems, as an editor or a build tool reads them, and end on the tally."""
    text, name = check.request.text, plain("<stdin>" if given == "-" else given)
    starts = [0, *accumulate(len(line) + 1 for line in text.split("\n"))]
    found = worst_first(check.problems())
    for problem in found:
        line = bisect_right(starts, problem.start)
        place = f"{name}:{line}:{problem.start - starts[line - 1] + 1}:" if has_lines else f"{name}:"
        click.echo(f"{place} {click.style(plain(problem.summary), fg=COLOURS.get(problem.kind), bold=True)}")
        for detail in (text[problem.claim.start : problem.claim.end], *(each.text for each in problem.details)):
            click.echo(f"  {plain(detail)}")
    click.echo("\n" * bool(found), nl=False)
    if len(check.claims) <= _FEW:
        listed = {problem.claim.key for problem in found}
        print_claims(replace(check, claims=tuple(claim for claim in check.claims if claim.key not in listed)))
    else:
        tell(f"`askance history show {check.id}` has every claim, and the local page has it on the desk.")
    if check.request.left_out:
        tell(f"Left out: {formats.listed(check.request.left_out)}.")
    click.echo(check.tally())

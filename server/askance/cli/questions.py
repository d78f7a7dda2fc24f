"""Putting a question to the reader in the terminal, and saying how to answer or correct one without it."""

import re
from collections.abc import Sequence

import click

from askance.claims import MAX_ANSWER, Claim, Request
from askance.cli.output import plain, tell
from askance.text.files import well_formed


def ask(claim: Claim) -> str:
    """Return the reader's answer, which is empty for "I don't know"."""
    assert claim.question
    choices = {str(number): candidate for number, candidate in enumerate(claim.question.candidates, 1)}
    click.echo(f"{plain(claim.text)}\n  {click.style(plain(claim.question.text), bold=True)}", err=True)
    for number, candidate in choices.items():
        click.echo(f"  {number}. {plain(candidate)}", err=True)
    how = f"  {'A number or your' if choices else 'Your'} answer (Enter if you don’t know)"
    while True:
        reply = well_formed(click.prompt(how, "", err=True, show_default=False)).strip()
        if len(reply) > MAX_ANSWER:
            tell(f"An answer can be at most {MAX_ANSWER} characters long.")
        elif choices and re.fullmatch(r"\d\d?", reply) and reply not in choices:
            tell(f"There is no choice {reply}.")
        else:
            return choices.get(reply.rstrip("."), reply)


def advise(claims: Sequence[Claim], request: Request) -> None:
    gaps = [gap for claim in claims for gap in claim.gaps]
    used = {gap.answer for gap in gaps}
    if request.answer is not None and request.answer not in used:
        tell("Nothing was asked, so --answer was not used.")
    for unclear in (unclear for unclear, meant in request.means.items() if meant not in used):
        tell(f"No claim needed to know what “{unclear}” means, so that --means was not used.")
    if any(claim.verdict == "needs_context" for claim in claims):
        tell(
            'Run it again with --answer TEXT to reply, with --means "he=Ada Quill" for each of several questions, '
            "or with --no-ask to rate it as it stands."
        )
    elif assumed := next((gap for gap in gaps if gap.origin_code), None):
        unclear = "date" if assumed.question.category == "date" else assumed.words.lower()
        tell(f'If an assumption is wrong, run it again with the right meaning, as in --means "{unclear}=…".')

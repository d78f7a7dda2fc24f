"""Running one check in the terminal, with its questions, and keeping it in the history."""

from __future__ import annotations

import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from askance import events, wiring
from askance.claims import Claim, Depth
from askance.cli import questions
from askance.cli.output import print_claims, tell
from askance.cli.progress import pull, shown
from askance.history import case_file, recall
from askance.history.check import Check
from askance.history.store import History
from askance.settings import Settings

if TYPE_CHECKING:
    from askance.check.checker import Checker


def ready(settings: Settings, sources: Sequence[Path], depth: Depth, *, remember: bool = True) -> Checker:
    """Bad sources are refused before anything is downloaded."""
    checker = wiring.open_checker(settings, sources, remember=remember)
    for sentence in wiring.damaged(settings):
        tell(sentence)
    pull(checker.models.store, checker.models.missing(generator=depth != "quick"))
    return checker


@contextmanager
def checking(
    check: Check, checker: Checker, history: History, as_json: bool, earlier: Sequence[Claim] = ()
) -> Iterator[Check]:
    """The finished check, with the answers given to the `earlier` claims. What was found is saved however it ends."""
    from askance.check.checker import Inquiry
    from askance.models.remembered import RememberedModels

    # A history that cannot be used says so before the work, not after it.
    history.get(check.id)
    models = checker.models
    working = RememberedModels(models, history.results, check.request.text) if history.results else models
    inquiry = Inquiry(replace(checker, models=working), check.request)

    def follow(stream: Iterable[events.Event]) -> None:
        nonlocal check
        claims = list(check.claims)
        try:
            for event in shown(stream):
                events.update(claims, event)
        finally:
            check = replace(check, claims=tuple(claims))

    try:
        follow(inquiry.again(earlier))
        if not as_json and sys.stdin.isatty() and sys.stderr.isatty():
            while waiting := next((claim for claim in check.claims if claim.verdict == "needs_context"), None):
                follow(inquiry.answer(waiting, questions.ask(waiting)))
        found = {claim.key: recall.find(history, check.id, claim, models, None) for claim in check.claims}
        check = replace(check, earlier={key: recall.reference(each) for key, each in found.items() if each})
    except BaseException:
        if judged := sum(bool(claim.verdict) for claim in check.claims):
            history.save(replace(check, claims=events.abandon(check.claims)))
            tell(f"Stopped with {judged} of {len(check.claims)} claims judged: `askance history show {check.id}`")
        raise
    with saved(check, history):
        yield check


@contextmanager
def saved(check: Check, history: History) -> Iterator[None]:
    """Saves before the block shows the check. If that fails, the check is still shown, and the error follows."""
    try:
        history.save(check)
    finally:
        yield


def print_check(check: Check, history: History, *, keyed: bool = False) -> None:
    earlier = recall.resolved(history, check)

    def remarks(claim: Claim) -> Iterator[str]:
        before = earlier.get(claim.key)
        return filter(None, (case_file.ruling(check, claim), case_file.reminder(before) if before else None))

    print_claims(check.claims, remarks, keyed=keyed and len(check.claims) > 1)

"""Running one check in the terminal, with its questions, and showing it once it is saved."""

from __future__ import annotations

import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from askance import wiring
from askance.claims import Depth, Request
from askance.cli import questions
from askance.cli.output import print_claims, tell
from askance.cli.progress import pull, shown
from askance.history import recall, retention
from askance.history.check import Check
from askance.history.store import History
from askance.settings import Settings

if TYPE_CHECKING:
    from askance.open_check import OpenCheck, Step
    from askance.service import Keep, Service


def ready(
    settings: Settings, documents: Sequence[Path], depth: Depth, *, keep: Keep = "history", remember: bool = True
) -> Service:
    """Open the service and download what it lacks. Bad sources are refused before anything is downloaded."""
    # Commands that check nothing start faster without NumPy.
    from askance.service import Service

    service = Service(settings, documents, keep=keep)
    service.sources(remember=remember)
    for sentence in (*wiring.damaged(settings), *(retention.held_back(service.history) if service.history else ())):
        tell(sentence)
    pull(service.registry().store, service.registry().missing(generator=depth != "quick"))
    return service


def follow(check: OpenCheck, steps: Iterable[Step]) -> None:
    for step in shown(steps):
        check.apply(step)


def each(service: Service, requests: Sequence[Request]) -> Iterator[OpenCheck]:
    """Yield the finished check of each request, in order."""
    if requests[0].depth != "quick" and (remote := service.registry().remote()):
        from askance.batch import side_by_side

        yield from side_by_side(service, requests, remote)
        return
    for check in map(service.begin, requests):
        follow(check, check.start())
        yield check


@contextmanager
def checking(check: OpenCheck, *, may_ask: bool) -> Iterator[Check]:
    """Give the finished check to a block that shows it. What was found is saved however it ends."""
    try:
        follow(check, check.go_on() if check.is_kept else check.start())
        if may_ask and sys.stdin.isatty() and sys.stderr.isatty():
            while waiting := next((claim for claim in check.claims if claim.verdict == "needs_context"), None):
                follow(check, check.answer(waiting.key, questions.ask(waiting)))
    except BaseException:
        if check.end():
            check.save()
            stopped = check.snapshot().stopped
            if stopped and check.record.request.draft:
                tell(f"{stopped} The same command goes on from there.")
            else:
                command = f"askance history {'continue' if stopped else 'show'} {check.record.id}"
                tell(f"{stopped or 'Stopped.'} See `{command}`.")
        raise
    try:
        check.save()
    finally:
        # If saving fails, the check is still shown, and the error follows.
        yield check.snapshot()


def print_check(check: Check, history: History | None, *, keyed: bool = False) -> None:
    earlier = recall.resolved(history, check) if history else {}
    print_claims(check, earlier, keyed=keyed and len(check.claims) > 1)

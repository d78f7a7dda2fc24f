"""Changing how long checks are kept. Whatever that deletes needs the reader's yes."""

from collections.abc import Callable
from dataclasses import replace

from askance.history.store import History


def apply(history: History, days: int, confirm: Callable[[str], None]) -> int:
    """Delete what a period of `days` leaves out, once `confirm` has been given the question and has returned."""
    shortened = replace(history, days=days, as_of=None)
    if not (due := shortened.due()):
        return 0
    confirm(f"Delete {due:,} check{'s' * (due != 1)} older than {days:,} day{'s' * (days != 1)}, with any notes?")
    return shortened.expire()


def held_back(history: History) -> list[str]:
    """Return a sentence on the checks that only a doubted clock calls old, if there are any."""
    if not (due := replace(history, as_of=None).due() - history.due()):
        return []
    return [
        f"The clock has leapt ahead since Askance was last used, so {due:,} check{'s' * (due != 1)} past the retention "
        f"period {'is' if due == 1 else 'are'} kept for now. "
        f"If the date is right, run `askance history keep {history.days}`."
    ]

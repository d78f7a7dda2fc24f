"""Logging a fault in Askance without the reader's text, which an exception's message often quotes."""

import logging
import traceback

from askance.errors import AskanceError


def report(error: BaseException | None) -> AskanceError:
    """Log the kind of the error and where it arose. Returns what to tell the reader."""
    accounts: list[str] = []
    while error and len(accounts) < 5:
        accounts.append(f"{''.join(traceback.format_tb(error.__traceback__))}{type(error).__qualname__}")
        error = error.__cause__ or error.__context__
    logging.getLogger(__name__).error("A fault in Askance:\n%s", "\nwhich followed:\n".join(accounts))
    return AskanceError("That failed on a fault in Askance; its log or terminal has the details.")


def explained(error: Exception) -> AskanceError:
    """Return the error if the reader can be told it as it is, and otherwise report it as a fault."""
    return error if isinstance(error, AskanceError) else report(error)

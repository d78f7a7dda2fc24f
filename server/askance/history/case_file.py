"""The parts of a case file that are put into words the same way in the terminal and in reports."""

from collections.abc import Iterator
from pathlib import PurePath

from askance.history.changes import shown
from askance.history.check import Check


def disclaimer(check: Check) -> str | None:
    """So that a reader's rewording is never quoted as the page's."""
    written = check.request.as_written
    return written and f"These are your own words. As written: “{written}”"


def name(check: Check) -> str:
    request = check.request
    return (
        request.title
        if request.url and request.title
        else PurePath(request.file or "").name or request.title or request.url or "a text"
    )


def particulars(check: Check) -> Iterator[tuple[str, str]]:
    """Return what it takes to say how the result came about."""
    request, follows = check.request, check.follows
    known = {
        "Check": check.id,
        "Unfinished": check.stopped,
        "Recheck of": follows.id if follows and not follows.key else None,
        "Rewords": f"claim {follows.key} of {follows.id}" if follows and follows.key else None,
        "As written": request.as_written,
        "Author": request.author,
        "Published": request.date,
        "File": request.file,
        "Left out": ", ".join(request.left_out),
        "Given sources": "; ".join(each.title or each.url or "untitled" for each in request.sources),
        "Prompt": request.prompt,
        **{f"Sample {number}": " ".join(text.split()) for number, text in enumerate(request.samples, 1)},
        "Depth": request.depth,
        "Models": ", ".join(check.models.values()),
        "Settings": "; ".join(f"{name} {shown(value)}" for name, value in check.settings.items() if value != ()),
        "Seed": str(check.seed),
    }
    return ((name, value) for name, value in known.items() if value)

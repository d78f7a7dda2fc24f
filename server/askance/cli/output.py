"""Printing for people and for programs."""

import json
import os
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import click

from askance.claims import Claim, Evidence, Question
from askance.errors import AskanceError, BadInput, StorageError
from askance.marks import headline, mark

json_option = click.option("--json", "as_json", is_flag=True, help="Print one line of JSON for each result.")

_PUBLISHED = ("U_S", "U_R", "U_A", "U_E", "U_P", "U_V", "U_RV", "U_GC")
_COLOURS = {"supported": "green", "contradicted": "red", "disputed": "magenta", "needs_context": "cyan"}


def print_json(value: object) -> None:
    click.echo(json.dumps(value))


def plain(text: str) -> str:
    """The text on one line, with nothing in it that a terminal would take as a command."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f]", "\ufffd", " ".join(text.split()))


def tell(text: str) -> None:
    click.echo(plain(text), err=True)


def complain(error: AskanceError) -> None:
    tell(str(error))


def check_writable(path: Path, reading: Iterable[Path] = ()) -> None:
    """Refuse a place for a result before the work starts, not after it."""
    with writing(path):
        if path.is_dir() or not path.parent.is_dir() or not os.access(path.parent, os.W_OK):
            raise BadInput(f"{path} cannot be written: name a file in a folder that exists and is yours.")
        if any(path.resolve() == other.resolve() for other in reading):
            raise BadInput(f"{path} is an input, and would be overwritten.")


@contextmanager
def writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise StorageError(f"Could not write {path} ({error.strerror}).") from error


def print_claims(claims: Iterable[Claim]) -> None:
    for claim in claims:
        heading = click.style(headline(claim), fg=_COLOURS.get(mark(claim)), bold=True)
        chance = "" if claim.p_true is None else f" ({claim.p_true:.0%} likely to be true)"
        click.echo(f"{plain(claim.text)}\n  {heading}{chance}")
        for line in _details(claim):
            click.echo(f"  {plain(line)}")
        click.echo()


def _quotes(evidence: Iterable[Evidence]) -> Iterator[str]:
    """Those from one place stand together, since one of them alone may not bear out their stance."""
    groups: dict[tuple[str, str], list[Evidence]] = {}
    for item in evidence:
        origin = ", ".join(filter(None, (item.title, f"page {item.page}" if item.page else "", item.date, item.url)))
        groups.setdefault((item.stance, origin), []).append(item)
    for (stance, origin), items in groups.items():
        quotes = " and ".join(f"“{item.quote}”" for item in items)
        yield f"{stance.capitalize()}: {quotes} ({origin})"
        yield from (f"With its labels: {item.reading}" for item in items if item.reading)


def _details(claim: Claim) -> Iterable[str]:
    if claim.original and any(gap.meant for gap in claim.gaps):
        yield f"As written: {claim.original}"
    exchanges: list[tuple[Question, str | None]] = [(g.question, g.answer) for g in claim.gaps if g.answer is not None]
    if claim.question and (claim.answer is None or not exchanges):
        exchanges.append((claim.question, claim.answer))
    for question, answer in exchanges:
        if answer is not None:
            yield f"Question: {question.text} Your answer: {answer.strip() or 'I don’t know'}"
        else:
            yield f"Question: {question.text}" + "".join(f" [{candidate}]" for candidate in question.candidates)
    yield from claim.notes
    decisive = [item for item in claim.evidence if item.stance != "related"]
    reviews = [item for item in claim.evidence if item.source == "published"]
    yield from _quotes(decisive or [item for item in claim.evidence if item not in reviews][:1])
    for item in reviews:
        rated = f", rated “{item.rating}”" if item.rating else ""
        where = ", ".join(filter(None, (item.date, item.url))) or item.title
        by = f" by {item.publisher}" if item.publisher else ""
        if not item.doubtful:
            yield f"A like claim was already checked{by}{rated}: “{item.quote}” ({where})"
        elif not decisive:
            yield f"Perhaps related, a claim that was checked{by}: “{item.quote}” ({where})"
    if searched := [source.label for source in claim.sources if source.status != "unavailable"]:
        yield f"Searched: {', '.join(searched)}."
    for source in claim.sources:
        if source.reason:
            state = "Source unavailable" if source.status == "unavailable" else "Partly unavailable"
            yield f"{state}, {source.label}: {source.reason}."
    for probe in claim.probes:
        yield f"The model was asked: {probe.text}"
        for answer, stance in zip(probe.answers, probe.stances, strict=True):
            yield f"- {answer}" + {"supports": " [agrees]", "contradicts": " [clashes]", "related": ""}[stance]
    if claim.uncertainty is not None:
        published = ", ".join(f"{name} {claim.scores[name]:.2f}" for name in _PUBLISHED if name in claim.scores)
        yield f"Uncertainty, from 0 to 1: {claim.uncertainty:.2f}"
        if published:
            yield f"The IUQ paper's scores, higher is worse: {published}"

"""`askance check`."""

import os
import re
import sys
from dataclasses import asdict
from pathlib import Path
from typing import Any

import click

from askance.claims import MAX_TEXT, Depth, Link, Request
from askance.cli import questions, saving
from askance.cli.options import FILE, checking
from askance.cli.output import complain, json_option, plain, print_claims, print_json
from askance.cli.sources import offer
from askance.errors import BadInput
from askance.evidence.addresses import is_web
from askance.requests import read_batch, split_samples
from askance.settings import Settings, load_settings
from askance.text.files import decode, read_text, well_formed

# No encoding takes more than four bytes a character, and CRLF doubles a line's end.
_MAX_BYTES = 8 * MAX_TEXT


@click.command()
@click.argument("text", required=False)
@click.option("--file", type=FILE, help="Check the text in this file; - is standard input.")
@click.option(
    "--batch", type=FILE, help='Check each line {"id", "text"} of this JSON Lines file. Not saved to history.'
)
@json_option
@checking
@click.option("--answer", help="Your reply to whatever is asked, such as who “he” is.")
@click.option("--means", multiple=True, metavar="WORDS=MEANING", help="Such as “he=Ada Quill”. Repeatable.")
@click.option("--prompt", help="For a chatbot's answer: what it was asked.")
@click.option("--sample", "samples", multiple=True, help="Another of its answers, as text or a file. Repeatable.")
@click.option("--link", "links", multiple=True, metavar="ADDRESS", help="A page that the text cites. Repeatable.")
def check(
    text: str | None,
    file: Path | None,
    batch: Path | None,
    as_json: bool,
    depth: Depth,
    no_split: bool,
    no_ask: bool,
    answer: str | None,
    means: tuple[str, ...],
    prompt: str | None,
    samples: tuple[str, ...],
    links: tuple[str, ...],
    sources: tuple[Path, ...],
) -> None:
    """Check TEXT against your sources, and question the model about it."""
    if sum(given is not None for given in (text, file, batch)) != 1:
        raise BadInput("Give exactly one of TEXT, --file PATH and --batch PATH.")
    options: dict[str, Any] = {"depth": depth, "split": not no_split, "ask": not no_ask}
    options["answer"] = answer and well_formed(answer)
    options["means"] = dict(map(_as_meaning, means))
    if batch and (prompt or samples or links):
        raise BadInput('In a batch, each line gives its own "prompt", "samples" and "links".')
    settings = load_settings()
    if not all(is_web(url.strip()) for url in links):
        raise BadInput("A --link must be an address that starts with http:// or https://.")
    if links and not settings.links:
        raise BadInput("Askance opens no link until you allow it with `askance sources on links`.")
    if batch:
        _check_batch(batch, options, settings, sources, as_json)
        return
    options["prompt"] = well_formed(prompt or "").strip() or None
    options["samples"] = split_samples(map(_as_sample, samples))
    options["links"] = tuple(Link(well_formed(url).strip()) for url in links)
    options["file"] = well_formed(str(file.resolve())) if file and str(file) != "-" else None
    request = Request(_read(file) if file else _as_text(text or ""), **options)
    service = saving.ready(settings, sources, depth)
    with saving.checking(service.begin(request), may_ask=not as_json) as done:
        if as_json:
            print_json(done.to_json())
        else:
            saving.print_check(done, service.history)
            questions.advise(done.claims, request)
    if not as_json and not sources:
        offer(settings)


def _as_text(argument: str) -> str:
    if re.fullmatch(r"https?://\S+", argument):
        raise BadInput("Askance does not fetch a page to check; give the text itself, or highlight it in the browser.")
    if _is_file(argument):
        raise BadInput(f"{argument} is a file; give it as --file {argument} to check its text.")
    return well_formed(argument)


def _as_meaning(argument: str) -> tuple[str, str]:
    unclear, equals, meant = well_formed(argument).partition("=")
    if not (unclear.strip() and equals):
        raise BadInput('Give --means the unclear words and what they stand for, as in --means "he=Ada Quill".')
    return unclear.strip(), meant.strip()


def _as_sample(argument: str) -> str:
    if not argument.strip():
        raise BadInput("A --sample is empty.")
    # One word that ends like a file's name is a file, and reading it says if it is missing.
    named = _is_file(argument) or re.fullmatch(r"\S+\.[A-Za-z]{2,4}", argument)
    return _read(Path(argument)) if named else well_formed(argument)


def _is_file(argument: str) -> bool:
    return bool(re.fullmatch(r"[^\n]+\.\w+", argument)) and os.path.isfile(argument)  # noqa: PTH113  (a Path raises)


def _read(file: Path) -> str:
    if str(file) == "-":
        return decode(sys.stdin.buffer.read(_MAX_BYTES + 1), "Standard input", _MAX_BYTES)
    if file.is_file() and file.stat().st_size > _MAX_BYTES:
        raise BadInput(f"{file} is longer than the limit of {MAX_TEXT:,} characters; check it in parts.")
    return read_text(file, _MAX_BYTES)


def _check_batch(
    path: Path, options: dict[str, Any], settings: Settings, sources: tuple[Path, ...], as_json: bool
) -> None:
    lines = list(read_batch(path, **options))
    if not lines:
        raise BadInput(f"{path} has no lines to check.")
    broken = [line for line in lines if isinstance(line, BadInput)]
    for error in broken:
        complain(error)
    if usable := [line for line in lines if not isinstance(line, BadInput)]:
        service = saving.ready(settings, sources, options["depth"], keep="nothing")
        for line_id, request in usable:
            running = service.begin(request)
            saving.follow(running, running.start())
            if as_json:
                print_json({"id": line_id, "text": request.text, "claims": [asdict(claim) for claim in running.claims]})
            else:
                click.secho(f"[{plain(str(line_id))}]", bold=True)
                print_claims(running.snapshot())
    if broken:
        raise click.exceptions.Exit(BadInput.exit_status)

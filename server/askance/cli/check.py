"""`askance check`."""

import os
import re
from dataclasses import asdict
from pathlib import Path
from typing import Any, get_args

import click

from askance.claims import MAX_TEXT, Depth, Link, Request, Verdict
from askance.cli import drafts, questions, saving, writing
from askance.cli.options import FILE, checking
from askance.cli.output import complain, json_option, plain, print_claims, print_json
from askance.cli.sources import offer
from askance.documents import formats
from askance.errors import BadInput
from askance.evidence.addresses import is_web
from askance.history import copies
from askance.requests import read_batch, split_samples
from askance.settings import Settings, load_settings
from askance.text.files import read_text, well_formed

# No encoding takes more than four bytes a character, and CRLF doubles a line's end.
_MAX_BYTES = 8 * MAX_TEXT
_FAILED = 3


@click.command()
@click.argument("text", required=False)
@click.option("--file", metavar="PATH|URL", help="Check this draft, in any format; - is standard input.")
@click.option(
    "--batch", type=FILE, help='Check each line {"id", "text"} of this JSON Lines file. Not saved to history.'
)
@click.option("--annotate", type=FILE, metavar="OUT", help="Write a marked copy: .docx (from a .docx), .html or .md.")
@click.option("--fail-on", metavar="LIST", help="Exit with 3 if a claim has one of these verdicts, parted by commas.")
@json_option
@checking
@click.option("--answer", help="Your reply to whatever is asked, such as who “he” is.")
@click.option("--means", multiple=True, metavar="WORDS=MEANING", help="Such as “he=Ada Quill”. Repeatable.")
@click.option("--prompt", help="For a chatbot's answer: what it was asked.")
@click.option("--sample", "samples", multiple=True, help="Another of its answers, as text or a file. Repeatable.")
@click.option("--link", "links", multiple=True, metavar="ADDRESS", help="A page that the text cites. Repeatable.")
def check(
    text: str | None,
    file: str | None,
    batch: Path | None,
    annotate: Path | None,
    fail_on: str | None,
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
    if batch and annotate:
        raise BadInput("A batch has no marked copy; give --annotate with --file or a TEXT.")
    settings, failing = load_settings(), _as_verdicts(fail_on)
    if not all(is_web(url.strip()) for url in links):
        raise BadInput("A --link must be an address that starts with http:// or https://.")
    if links and not settings.links:
        raise BadInput("Askance opens no link until you allow it with `askance sources on links`.")
    if batch:
        _check_batch(batch, options, settings, sources, as_json, failing)
        return
    options["prompt"] = well_formed(prompt or "").strip() or None
    options["samples"] = split_samples(map(_as_sample, samples))
    options["links"] = tuple(Link(well_formed(url).strip()) for url in links)
    draft = None if file is None else drafts.read(file)
    request = draft.request(**options) if draft else Request(_as_text(text or ""), **options)
    if annotate:
        copies.require_possible(annotate.suffix.lower(), draft.data if draft else b"")
        inputs = [each for source in sources for each in formats.files_in(source).readable]
        writing.check_writable(annotate, [*inputs, *([Path(request.file)] if request.file else [])])
    service = saving.ready(settings, sources, depth)
    with saving.checking(
        service.begin_draft(request) if draft else service.begin(request), may_ask=not as_json
    ) as done:
        if annotate:
            content = copies.marked(done, annotate.suffix.lower(), draft.data if draft else b"")
            with writing.writing(annotate) as stream:
                stream.write(content)
        if not as_json and not sources and draft:
            offer(settings)
        if as_json:
            print_json(done.to_json())
        elif draft and file:
            questions.advise(done.claims, request)
            drafts.show(done, file, has_lines=draft.is_plain)
        else:
            saving.print_check(done, service.history)
            questions.advise(done.claims, request)
    if not as_json and not sources and not draft:
        offer(settings)
    _fail_if({claim.verdict for claim in done.claims} & failing)


def _as_verdicts(listed: str | None) -> set[str]:
    named = set() if listed is None else {each.strip().lower() for each in listed.split(",")}
    if not named <= {*get_args(Verdict)}:
        raise BadInput(f"--fail-on takes verdicts parted by commas, from {', '.join(get_args(Verdict))}.")
    return named


def _fail_if(found: object) -> None:
    if found:
        raise click.exceptions.Exit(_FAILED)


def _as_text(argument: str) -> str:
    if re.fullmatch(r"https?://\S+", argument):
        raise BadInput("That is an address; give it as --file URL to fetch the page and check its text.")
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
    return read_text(Path(argument), _MAX_BYTES) if named else well_formed(argument)


def _is_file(argument: str) -> bool:
    return bool(re.fullmatch(r"[^\n]+\.\w+", argument)) and os.path.isfile(argument)  # noqa: PTH113  (a Path raises)


def _check_batch(
    path: Path, options: dict[str, Any], settings: Settings, sources: tuple[Path, ...], as_json: bool, failing: set[str]
) -> None:
    lines = list(read_batch(path, **options))
    if not lines:
        raise BadInput(f"{path} has no lines to check.")
    found = set[str | None]()
    broken = [line for line in lines if isinstance(line, BadInput)]
    for error in broken:
        complain(error)
    if usable := [line for line in lines if not isinstance(line, BadInput)]:
        service = saving.ready(settings, sources, options["depth"], keep="nothing")
        for (line_id, request), running in zip(usable, saving.each(service, [line[1] for line in usable]), strict=True):
            found |= {claim.verdict for claim in running.claims}
            if as_json:
                print_json({"id": line_id, "text": request.text, "claims": [asdict(claim) for claim in running.claims]})
            else:
                click.secho(f"[{plain(str(line_id))}]", bold=True)
                print_claims(running.snapshot())
    if broken:
        raise click.exceptions.Exit(BadInput.exit_status)
    _fail_if(found & failing)

"""`askance history`."""

import functools
import sys
import textwrap
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import asdict
from itertools import islice
from pathlib import Path
from typing import Any

import click

from askance import wiring
from askance.cli import options, saving
from askance.cli.output import json_option, plain, print_json, require_yes, tell, yes_option
from askance.cli.writing import check_writable, writing
from askance.errors import BadInput
from askance.events import is_unreached
from askance.evidence import addresses
from askance.history import case_file, changes, retention
from askance.history.check import OPEN_AGAIN, Check
from askance.history.export import FORMATS, export
from askance.history.filters import VERDICTS, Filter
from askance.history.store import History
from askance.presentation import lines
from askance.presentation.marks import RULINGS, when
from askance.settings import change_settings, checked, load_settings
from askance.text.files import well_formed

_FILTERS = (
    click.option("--verdict", multiple=True, help=f"Only checks with such a claim: {', '.join(VERDICTS)}. Repeatable."),
    click.option("--site", help="Only checks of pages on this site."),
    click.option("--since", metavar="YYYY-MM-DD", help="Only checks from this day on."),
    click.option("--until", metavar="YYYY-MM-DD", help="Only checks up to and including this day."),
)
_limit = click.option("--limit", type=click.IntRange(1, sys.maxsize), help="Only the newest so many.")


def _filtered(command: Callable[..., None]) -> Callable[..., None]:
    """Adds the filters' options, and hands the command one `wanted` in their place."""

    @functools.wraps(command)
    def run(**given: Any) -> None:
        typed = {name: given.pop(name, None) for name in ("query", "verdict", "site", "since", "until")}
        query, verdicts = " ".join(typed.pop("query") or ()), ",".join(typed.pop("verdict"))
        command(wanted=Filter.typed(query, verdicts, **typed), **given)

    return functools.reduce(lambda wrapped, option: option(wrapped), reversed(_FILTERS), run)


def _as_id(typed: str) -> str:
    return well_formed(typed).strip().lower()


_id = click.argument("check_id", metavar="ID", type=_as_id)


def _history() -> History:
    settings = load_settings()
    saved = wiring.open_history(settings)
    for sentence in (*wiring.damaged(settings), *retention.held_back(saved)):
        tell(sentence)
    return saved


@click.group()
def history() -> None:
    """Your past checks."""


@history.command("list")
@_filtered
@_limit
@json_option
def list_checks(wanted: Filter, limit: int | None, as_json: bool) -> None:
    """Show the checks, newest first."""
    _print_list(wanted, limit, as_json)


@history.command()
@click.argument("query", nargs=-1, required=True)
@_filtered
@_limit
@json_option
def search(wanted: Filter, limit: int | None, as_json: bool) -> None:
    """Find the checks that have every word of QUERY in their text, title, address, quotes or notes.

    Words in double quotes must stand together, and a * ends a word that may go on.
    """
    if not wanted.query:
        raise BadInput("There is nothing to search for.")
    _print_list(wanted, limit, as_json)


@history.command()
@_id
@json_option
def show(check_id: str, as_json: bool) -> None:
    """Show one check's case file."""
    saved = _history()
    check = saved.require(check_id)
    if as_json:
        print_json(check.to_json())
        return
    request = check.request
    click.echo(plain(", ".join(filter(None, (when(check.checked_at), request.title, request.url)))))
    click.echo(f"“{plain(request.text)}”\n" + (f"Your note: {plain(check.note)}\n" if check.note else ""))
    saving.print_check(check, saved, keyed=True)
    if check.follows and not check.follows.key and (old := saved.get(check.follows.id)):
        _print_changes(old, check)
    if check.stopped:
        tell(f"{check.stopped} `askance history continue {check.id}` goes on.")
    later = ", ".join(other.id for other in saved.following(check.id))
    for name, value in (*case_file.particulars(check), ("Followed by", later)):
        if value:
            click.echo(f"{name}: {plain(value)}")


@history.command()
@_id
@options.sources
@click.option("--yes", is_flag=True, help="For a check of citations: open the cited pages again.")
@json_option
def recheck(check_id: str, sources: tuple[Path, ...], yes: bool, as_json: bool) -> None:
    """Check the same text against today's sources, keep both results, and show what changed."""
    settings = load_settings()
    saved = wiring.open_history(settings)
    old = saved.require(check_id)
    if old.request.citations and not settings.links:
        require_yes(OPEN_AGAIN, yes)
    service = saving.ready(settings, sources, old.request.depth, remember=False)
    with saving.checking(service.recheck(old, confirmed=True), may_ask=not as_json) as done:
        if as_json:
            print_json(done.to_json() | {"changes": [asdict(change) for change in changes.between(old, done)]})
        else:
            saving.print_check(done, saved)
            _print_changes(old, done)
            tell(f"Saved as {done.id}; {old.id} is kept too.")


@history.command("continue")
@_id
@json_option
def continue_check(check_id: str, as_json: bool) -> None:
    """Go on with a check that was stopped, from the claims that it did not reach."""
    saved = _history()
    depth = saved.require(check_id).request.depth
    check = saving.ready(load_settings(), (), depth).reopen(check_id)
    with saving.checking(check, may_ask=not as_json) as done:
        print_json(done.to_json()) if as_json else saving.print_check(done, saved)


@history.command(context_settings={"ignore_unknown_options": True, "help_option_names": ["--help"]})
@_id
@click.argument("words", metavar="TEXT", nargs=-1, required=True)
@json_option
def note(check_id: str, words: tuple[str, ...], as_json: bool) -> None:
    """Set a check's note, in place of any that it has. An empty TEXT removes it."""
    text = " ".join(words)
    _confirm(_history().annotate(check_id, well_formed(text)), "Noted." if text else "The note is removed.", as_json)


@history.command()
@_id
@click.argument("finding", type=click.Choice([*RULINGS, "none"], case_sensitive=False))
@click.option("--claim", "key", help="The claim's key, if the check has more than one.")
@click.option("--note", help="Why. Without it, an earlier ruling's note stays.")
@json_option
def overrule(check_id: str, finding: str, key: str | None, note: str | None, as_json: bool) -> None:
    """Record your own ruling on a claim, beside Askance's verdict. "none" withdraws it."""

    def ruled(check: Check) -> Check:
        if key is None and len(check.claims) != 1:
            raise BadInput(f"Say which claim with --claim KEY; `askance history show {check.id}` shows each key.")
        chosen = key or check.claims[0].key
        earlier = check.ruling(check.require(chosen))
        kept = well_formed(note) if note is not None else earlier.note if earlier else ""
        return check.ruled(chosen, None if finding == "none" else finding, kept)

    check = _history().change(check_id, ruled)
    claim = check.claim(key) or check.claims[0]
    shown = check.card(claim).ruling
    _confirm(check, f"“{claim.text}” {lines.ruling(shown) if shown else 'You have no ruling on this.'}", as_json)


@history.command("export")
@click.argument("check_ids", metavar="[ID]...", nargs=-1, type=_as_id)
@click.option(
    "--format",
    "name",
    type=click.Choice([*FORMATS, "md"], case_sensitive=False),
    help="By default that of the output file's name, or else json.",
)
@click.option("--output", type=options.FILE, help="Write this file, and not to standard output.")
@click.option("--search", "query", multiple=True, help="Only checks with these words.")
@_filtered
@click.option("--json", "as_json", is_flag=True, help="With no other format or file, print a line for each check.")
def export_checks(
    check_ids: tuple[str, ...], name: str | None, output: Path | None, wanted: Filter, as_json: bool
) -> None:
    """Write these checks, or else all that pass the filters. Only JSON can be imported again."""
    if check_ids and wanted != Filter():
        raise BadInput("Give ids or filters, not both.")
    saved = _history()
    checks: Iterable[Check] = [saved.require(check_id) for check_id in check_ids] or saved.each(wanted)
    if as_json and not (name or output):
        for check in checks:
            print_json(check.to_json())
        return
    asked = name or (output and output.suffix[1:].lower()) or "json"
    if not (name := next((each for each, kind in FORMATS.items() if asked in (each, kind.suffix)), None)):
        endings = ", ".join(f".{kind.suffix}" for kind in FORMATS.values())
        raise BadInput(f"Askance does not write .{asked} files: end the name in one of {endings}, or give --format.")
    if output is None or str(output) == "-":
        sys.stdout.buffer.writelines(export(checks, name, as_file=False))
        sys.stdout.buffer.flush()
        return
    check_writable(output)
    if not (count := len(check_ids) or saved.count(wanted)) and output.exists():
        raise BadInput(f"There is no check to export, so {output} was left as it is.")
    with writing(output) as stream:
        stream.writelines(export(checks, name, as_file=True))
    tell(f"Wrote {count:,} check{'s' * (count != 1)} to {output}.")


@history.command("import")
@click.argument("path", type=options.FILE)
@json_option
def import_checks(path: Path, as_json: bool) -> None:
    """Add the checks of a JSON export, or of a history file even if damaged. Those here already stay as they are."""
    from askance.history import importing

    outcomes = _history().add_all(importing.read(path, str(path)))
    tell(importing.summary(outcomes) + importing.caution(path, str(path)))
    if as_json:
        print_json(outcomes)


@history.command()
@click.argument("check_ids", metavar="[ID]...", nargs=-1, type=_as_id)
@click.option("--all", "everything", is_flag=True, help="Delete every check.")
@yes_option
@json_option
def delete(check_ids: tuple[str, ...], everything: bool, yes: bool, as_json: bool) -> None:
    """Delete checks for good: their text leaves the file and its search index."""
    if bool(check_ids) == everything:
        raise BadInput("Give the ids of the checks to delete, or else --all.")
    saved = _history()
    count = saved.count() if everything else len({saved.require(check_id).id for check_id in check_ids})
    require_yes(f"Delete {'all ' * everything}{count:,} check{'s' * (count != 1)}?", yes)
    count = saved.clear() if everything else saved.delete(*check_ids)
    tell(f"Deleted {count:,} check{'s' * (count != 1)}.")
    if as_json:
        print_json({"deleted": count})


@history.command()
@click.argument("days", required=False)
@yes_option
def keep(days: str | None, yes: bool) -> None:
    """Show the retention period, or set it to DAYS or "forever". Older checks are deleted at once."""
    settings = load_settings()
    if days is not None:
        saved = wiring.open_history(settings)
        try:
            wanted = checked({"history_days": 0 if days.lower() == "forever" else days})["history_days"]
        except BadInput:
            raise BadInput('Give a whole number of days up to 36,500, or "forever".') from None
        if gone := retention.apply(saved, wanted, lambda question: require_yes(question, yes)):
            tell(f"Deleted {gone:,} older check{'s' * (gone != 1)}.")
        settings = change_settings(settings, {"history_days": wanted})
    kept = settings.history_days
    click.echo(
        f"Checks are kept for {kept:,} day{'s' * (kept != 1)}." if kept else "Checks are kept until you delete them."
    )


def _print_list(wanted: Filter, limit: int | None, as_json: bool) -> None:
    check = None
    for check in islice(_history().each(wanted), limit):
        if as_json:
            print_json(check.to_json())
            continue
        counts = Counter(str(claim.verdict) for claim in check.claims if not is_unreached(claim)) + Counter(
            overruled=len(check.rulings)
        )
        verdicts = ", ".join(f"{count} {verdict.replace('_', ' ')}" for verdict, count in counts.items())
        opening = "".join(textwrap.wrap(plain(check.request.text[:200]), 60, max_lines=1, placeholder="…"))
        about = (
            check.stopped and check.stopped.lower().rstrip("."),
            verdicts,
            check.request.url and addresses.site(check.request.url),
            "recheck" * bool(check.follows),
        )
        remarks = plain("; ".join(filter(None, about)))
        click.echo(f"{check.id}  {when(check.checked_at)}  {opening}  ({remarks})")
    if check is None and not as_json:
        tell("Nothing has been checked yet." if wanted == Filter() else "No check matches.")


def _print_changes(old: Check, new: Check) -> None:
    found = changes.between(old, new)
    click.secho(f"{'What' if found else 'No result'} changed since {when(old.checked_at)}", bold=True)
    for change in found:
        click.echo("\n  ".join(map(plain, (change.text, *change.notes))))
    for line in changes.remarks(old, new):
        click.echo(plain(line))
    click.echo()


def _confirm(check: Check, sentence: str, as_json: bool) -> None:
    if as_json:
        print_json(check.to_json())
    else:
        tell(sentence)

"""`askance interrogate`."""

from collections.abc import Sequence
from pathlib import Path

import click

from askance.claims import MAX_PROMPT
from askance.cli import options, saving
from askance.cli.output import json_option, plain, print_claims, print_json, tell
from askance.cli.progress import pull
from askance.cli.writing import check_writable, writing
from askance.errors import BadInput, ModelError
from askance.history.check import Check
from askance.settings import load_settings
from askance.text.files import well_formed
from askance.text.language import is_foreign

_PICTURES = ("png", "svg", "pdf")


@click.command()
@click.argument("prompt")
@click.option("--all", "every", is_flag=True, help="Score every response, not only the first.")
@options.max_tokens
@click.option("--plot", type=options.FILE, help="Draw each claim's consistency in this .png, .svg or .pdf file.")
@json_option
def interrogate(prompt: str, every: bool, max_tokens: int, plot: Path | None, as_json: bool) -> None:
    """Have the model answer PROMPT five times, then question it on each claim of its first answer."""
    from askance.check.uncertainty import responses
    from askance.service import Service

    if not any(map(str.isalnum, prompt)):
        raise BadInput("There is no prompt to answer.")
    if len(prompt) > MAX_PROMPT:
        raise BadInput(f"The prompt is longer than the limit of {MAX_PROMPT:,} characters.")
    if is_foreign(well_formed(prompt)):
        raise BadInput("The prompt does not read as English, and other languages are unsupported.")
    if plot:
        if plot.suffix[1:].lower() not in _PICTURES:
            raise BadInput("The plot's name must end in .png, .svg or .pdf.")
        check_writable(plot)
    service = Service(load_settings(), sources=[])
    models = service.registry()
    pull(models.store, models.missing())
    tell(f"Sampling {responses.COUNT} responses…")
    requests = responses.to_check(well_formed(prompt).strip(), models, max_tokens)
    if not requests:
        raise ModelError("The model declined to answer, or wrote no whole sentence, so there is nothing to score.")
    if dropped := responses.COUNT - len(requests):
        tell(f"Dropped {dropped} that declined to answer or held no whole sentence.")
    checks: list[Check] = []
    for request in requests if every else requests[:1]:
        tell(f"Scoring response {len(checks) + 1}…")
        with saving.checking(service.begin(request), may_ask=False) as check:
            checks.append(check)
            if as_json:
                print_json(check.to_json())
            else:
                click.echo(f"{click.style(f'Response {len(checks)}:', bold=True)} {plain(request.text)}\n")
                print_claims(check)
    if plot:
        _draw(checks, well_formed(prompt), plot)


def _draw(checks: Sequence[Check], prompt: str, path: Path) -> None:
    from askance.evaluation import plots

    named = [
        (f"Response {number}", values)
        for number, check in enumerate(checks, 1)
        if (values := [claim.scores["consistency"] for claim in check.claims if claim.probed])
    ]
    if not named:
        raise ModelError("No claim could be scored, so there is nothing to draw.")
    with writing(path) as stream:
        plots.save(plots.landscape(plain(prompt), named), stream, path.suffix[1:].lower())

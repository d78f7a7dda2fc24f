"""`askance sources`."""

import click

from askance.cli.output import json_option, plain, print_json, tell
from askance.cli.progress import download_bar
from askance.errors import BadInput
from askance.evidence import choices, health
from askance.evidence.choices import CHOICES, EDITIONS, SWITCHES
from askance.settings import Settings, change_settings, load_settings
from askance.wiring import open_library

_COMMANDS = {
    "wikipedia": "askance sources on wikipedia",
    "kiwix": "askance sources download",
    "library": "askance library add PATH",
    "model": "askance sources none",
    "links": "askance sources on links",
    "searxng": "askance sources on searxng ADDRESS",
}
_NAME = click.Choice(list(SWITCHES), case_sensitive=False)


@click.group(invoke_without_command=True)
@click.pass_context
def sources(context: click.Context) -> None:
    """Choose where Askance looks. A source that sends anything is off until you turn it on."""
    if not context.invoked_subcommand:
        context.invoke(list_sources)


@sources.command("list")
@json_option
def list_sources(as_json: bool) -> None:
    """Show each source, whether it is on, and what leaves this machine."""
    settings = load_settings()
    for source in choices.described(settings, open_library(settings).count(), health.problems(settings)):
        if as_json:
            print_json(source)
        elif source["name"] != "model" or source["on"]:
            state = f"on ({source['detail']})" if source["detail"] else "on" if source["on"] else "off"
            state = f"not working. {source['problem']}" if source["problem"] else state
            click.echo(f"{click.style(source['title'], bold=True)}: {plain(state)}")
            click.echo(f"  {source['gives']}\n  {source['leaves']}")
            undo = f"askance sources off {source['name']}" if source["on"] and source["name"] in SWITCHES else None
            click.echo(f"  {undo or _COMMANDS[source['name']]}\n" if source["name"] != "model" else "")


@sources.command()
@click.argument("name", type=_NAME)
@click.argument("value", default="", metavar="[FILE|ADDRESS]")
@click.option(
    "--contact", metavar="ADDRESS", help="For wikipedia: an e-mail or web address, for 200 requests a minute."
)
def on(name: str, value: str, contact: str | None) -> None:
    """Turn a source on. kiwix takes a ZIM file, searxng its address, and wikipedia may take another wiki's api.php."""
    if contact is not None and name != "wikipedia":
        raise BadInput("Only live Wikipedia takes a --contact.")
    settings = load_settings() if contact is None else change_settings(load_settings(), {"contact": contact})
    settings = choices.turn_on(settings, name, value)
    problem = name == "searxng" and health.problems(settings).get(name)
    state = f"chosen, but not working. {problem}" if problem else "on."
    tell(f"{CHOICES[name].title}: {state} {choices.leaves(name, settings)}")
    if name == "wikipedia" and not settings.contact:
        tell(f"{choices.CONTACT_BUYS} To give one, add `--contact ADDRESS`.")


@sources.command()
@click.argument("name", type=_NAME)
def off(name: str) -> None:
    """Turn a source off. Its file or address is kept."""
    choices.turn_off(load_settings(), name)
    tell(f"{CHOICES[name].title}: off.")


@sources.command()
def none() -> None:
    """Turn off every source but your library, and stop offering the choice."""
    settings = choices.turn_on(load_settings(), "model")
    tell(f"Only the model, and any documents that you add, are used. {choices.leaves('library', settings)}")


@sources.command(epilog="; ".join(f"{name}: {edition.holds}" for name, edition in EDITIONS.items()) + ".")
@click.argument("edition", type=click.Choice(list(EDITIONS), case_sensitive=False), default="small")
def download(edition: str) -> None:
    """Download an offline Wikipedia from Kiwix, and turn it on. After a stop, the same command goes on from there."""
    settings = load_settings()
    tell(f"Downloading Wikipedia to {settings.archives}: {EDITIONS[edition].holds}.")
    with download_bar("Wikipedia") as report:
        path = choices.download(settings, edition, report)
    tell(f"{path} is now your offline Wikipedia.")


def offer(settings: Settings) -> None:
    """Show the first run's choice, for as long as the reader has made none."""
    if not settings.sources_chosen and choices.is_bare(settings, open_library(settings).count()):
        tell("No source was searched, and only a source can make a claim green or red. Choose where Askance looks:")
        for name in ("wikipedia", "kiwix", "library", "model"):
            tell(f"- {CHOICES[name].title}: `{_COMMANDS[name]}`. {choices.leaves(name, settings)}")

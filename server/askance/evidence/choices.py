"""The sources that a reader can choose, in plain words, and what choosing each does to the settings."""

import gc
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from askance.errors import BadInput, StorageError
from askance.evidence.sources import kiwix
from askance.settings import Settings, change_settings


@dataclass(frozen=True)
class SourceChoice:
    title: str
    gives: str
    # What it sends, and to whom. None for a source on this machine.
    sends: str | None = None


@dataclass(frozen=True)
class Edition:
    """As Kiwix's catalogue names it."""

    name: str
    flavour: str
    holds: str


CHOICES = {
    "wikipedia": SourceChoice(
        "Live Wikipedia",
        "Up to date, with nothing to download.",
        "A few search words from each claim go to Wikipedia, which sees your IP address. The passage never does.",
    ),
    "kiwix": SourceChoice(
        "An offline Wikipedia",
        "One download from Kiwix, then searched on this machine.",
    ),
    "library": SourceChoice(
        "Your own documents",
        "Text, Markdown, HTML, PDF and Word files, and feeds of published fact-checks.",
    ),
    "model": SourceChoice(
        "The model alone",
        "Without a source no claim turns green or red: you get only a small model's lean.",
    ),
    "links": SourceChoice(
        "The links in what you highlight",
        "Does the page that it cites really say so?",
        "Askance opens each linked page, and that site sees your IP address. None of your text is sent.",
    ),
    "searxng": SourceChoice(
        "Web search",
        "Through a SearXNG that you run or trust.",
        "A few search words from each claim go to that SearXNG and its engines, and Askance opens the best results.",
    ),
}
EDITIONS = {
    "small": Edition("wikipedia_en_top", "mini", "0.3 GB: top articles, openings only"),
    "medium": Edition("wikipedia_en_top", "nopic", "a few GB: top articles in full"),
    "full": Edition("wikipedia_en_all", "nopic", "tens of GB: every article"),
}
CONTACT_BUYS = (
    "Wikipedia allows 10 requests a minute, or 200 if you give an e-mail or web address to reach you at. With one, "
    "long checks do not wait and more articles are read in full. It goes to Wikipedia alone."
)
# Those that a setting turns on, and what it holds while they are off.
SWITCHES: Mapping[str, bool | str] = {"wikipedia": False, "kiwix": "", "links": False, "searxng": ""}


def leaves(name: str, settings: Settings) -> str:
    """Say what leaves this machine with this choice, as all the other settings stand."""
    if sends := CHOICES[name].sends:
        return sends
    online = {
        "search words go to Wikipedia": settings.wikipedia,
        "search words go to your SearXNG": settings.searxng,
        "linked pages are opened": settings.links,
    }
    # Choosing the model alone turns those off.
    others = [words for words, is_on in online.items() if is_on and name != "model"]
    if settings.generator == "remote":
        others.append(f"claims go to your model server at {urlsplit(settings.remote_url).hostname}")
    if others:
        return f"This choice sends nothing. By your other settings, {' and '.join(others)}."
    return "After the download, nothing leaves this machine." if name == "kiwix" else "Nothing leaves this machine."


def described(settings: Settings, library_files: int, problems: Mapping[str, str]) -> list[dict[str, Any]]:
    """Return each choice with its `name`, whether it is `on`, and the file, address or count that is its `detail`."""
    states: dict[str, bool | str] = {name: getattr(settings, name) for name in SWITCHES}
    if settings.wikipedia and settings.wikipedia_api != Settings.wikipedia_api:
        states["wikipedia"] = settings.wikipedia_api
    states["library"] = f"{library_files:,} file{'s' * (library_files != 1)}" if library_files else False
    states["model"] = settings.sources_chosen and is_bare(settings, library_files)
    return [
        {
            "name": name,
            "title": choice.title,
            "gives": choice.gives,
            "leaves": leaves(name, settings),
            "problem": problems.get(name),
            "on": bool(state),
            "kept": _kept(name, settings) or None,
            "detail": state if isinstance(state, str) and state else None,
        }
        for name, choice in CHOICES.items()
        for state in [states[name]]
    ]


def is_bare(settings: Settings, library_files: int) -> bool:
    return not library_files and not any(getattr(settings, name) for name in SWITCHES)


def _kept(name: str, settings: Settings) -> str:
    """Return the file or address that the source has, or had when it was turned off."""
    return {"kiwix": settings.kiwix or settings.last_kiwix, "searxng": settings.searxng or settings.last_searxng}.get(
        name, ""
    )


def downloaded(settings: Settings) -> list[Path]:
    """Return the offline Wikipedias that Askance fetched, the latest first, and then those that it began to."""
    found = sorted(settings.archives.glob("*.zim"), key=lambda file: -file.stat().st_mtime)
    return [*found, *sorted(settings.archives.glob("*.zim.part"))]


def delete(settings: Settings, name: str) -> None:
    """Delete one of `downloaded`, and turn it off if it is in use. A file of the reader's own is never deleted."""
    if not (file := next((each for each in downloaded(settings) if each.name == name), None)):
        raise BadInput(f"Askance has downloaded no file named {name[:200]!r}.")
    if uses := {
        key: ""
        for key in ("kiwix", "last_kiwix")
        if getattr(settings, key) and (settings.home / getattr(settings, key)).resolve() == file.resolve()
    }:
        change_settings(settings, uses)
    # Windows deletes no open file, and a finished check's archive stays open until it is collected.
    gc.collect()
    try:
        file.unlink(missing_ok=True)
    except OSError as error:
        raise StorageError(f"Could not delete {file} ({error.strerror}).") from error


def download(settings: Settings, edition: str, report: Callable[[int, int], None]) -> Path:
    """Fetch an offline Wikipedia and turn it on."""
    from askance.evidence.net import editions

    if not kiwix.is_installed():
        raise BadInput(kiwix.NOT_INSTALLED)
    wanted = EDITIONS[edition]
    path = editions.download(wanted.name, wanted.flavour, settings.kiwix_catalogue, settings.archives, report)
    turn_on(settings, "kiwix", str(path))
    return path


def turn_on(settings: Settings, name: str, value: str = "") -> Settings:
    """`value` is the ZIM file for kiwix, and the address for searxng or for a wiki other than Wikipedia."""
    # A file manager's "Copy as path" puts quotation marks around it.
    value, changes = value.strip().strip('"'), dict[str, bool | str](sources_chosen=True)
    if name == "model":
        changes |= {key: each for switch in SWITCHES for key, each in _off(switch, settings).items()}
    elif name == "kiwix":
        known = [settings.home / Path(kept).expanduser()] if (kept := _kept(name, settings)) else []
        usable = (each for each in (*known, *downloaded(settings)) if each.is_file() and each.suffix != ".part")
        path = Path(value).expanduser() if value else next(usable, None)
        if path is None:
            raise BadInput("Name a ZIM file, or fetch one with `askance sources download`.")
        kiwix.open_archive(path)
        changes["kiwix"] = str(path.resolve())
    elif name == "searxng":
        if not (value := value or _kept(name, settings)):
            raise BadInput("Web search needs the address of your SearXNG, such as http://localhost:8888.")
        changes["searxng"] = value
    elif name == "links" and value:
        raise BadInput("Links take no address: Askance follows those in the text that you check.")
    else:
        changes |= {_switch(name): True} | ({"wikipedia_api": value} if value else {})
    return change_settings(settings, changes)


def turn_off(settings: Settings, name: str) -> Settings:
    return change_settings(settings, _off(_switch(name), settings) | {"sources_chosen": True})


def _off(name: str, settings: Settings) -> dict[str, bool | str]:
    return {name: SWITCHES[name]} | ({f"last_{name}": kept} if (kept := _kept(name, settings)) else {})


def _switch(name: str) -> str:
    if name not in SWITCHES:
        raise BadInput(f"There is no source named {name!r} to turn on or off; choose from {', '.join(SWITCHES)}.")
    return name

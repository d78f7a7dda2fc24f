"""The one place where settings become working parts."""

from __future__ import annotations

import ipaddress
import os
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from askance.claims import Request
from askance.errors import BadInput
from askance.evidence.library import Library
from askance.evidence.sources import kiwix
from askance.evidence.sources.documents import Documents
from askance.evidence.sources.published import Published
from askance.history import clock
from askance.history.check import Check
from askance.history.desks import Desks
from askance.history.store import History
from askance.models.registry import ModelRegistry
from askance.models.store.catalog import REMOTE, ROLES, Endpoint, Model, Role, find
from askance.models.store.folder import Store
from askance.settings import Settings, checked
from askance.storage.database import set_aside
from askance.text.files import well_formed

if TYPE_CHECKING:
    from askance.check.checker import Checker
    from askance.evidence.sources.protocol import Source

_PASSWORD = re.compile(r"//[^/]*@")
_OWN_NETWORK = (".local", ".localhost", ".lan", ".internal", ".home.arpa", ".ts.net")
_DESCRIBER = "deberta-base"


def open_models(
    settings: Settings, devices: Sequence[str] | None = None, kind: type[ModelRegistry] = ModelRegistry
) -> ModelRegistry:
    store, chosen = Store(settings.store), dict[Role, Model]()
    for role in ROLES:
        name = getattr(settings, role)
        model = remote_model(settings) if (role, name) == ("generator", REMOTE) else store.find(name, role)
        chosen[role] = replace(model, fits=settings.fits)
    if chosen["entailment"].added:
        chosen["describer"] = find(_DESCRIBER)
    return kind(store, chosen, devices or settings.devices, not devices and settings.device == "auto")


def endpoint(settings: Settings) -> Endpoint:
    key = settings.remote_key or checked({"remote_key": os.environ.get("ASKANCE_REMOTE_KEY", "")})["remote_key"]
    if key and _is_exposed(settings.remote_url):
        raise BadInput("The model server's key would cross the internet unencrypted; give its https:// address.")
    return Endpoint(
        settings.remote_url, settings.remote_model, key, settings.remote_timeout_seconds, settings.remote_requests
    )


def _is_exposed(url: str) -> bool:
    """Say whether it is plain HTTP to a host outside the reader's own network."""
    host = urlsplit(url).hostname or ""
    try:
        is_public = ipaddress.ip_address(host).is_global
    except ValueError:
        is_public = "." in host and not host.endswith(_OWN_NETWORK)
    return is_public and url.startswith("http:")


def remote_model(settings: Settings) -> Model:
    """Its `repository` is the server's address without anything that may be secret."""
    if not (settings.remote_url and settings.remote_model):
        raise BadInput("No model server is set: run `askance models remote URL`, or set remote_url and remote_model.")
    shown = re.sub(r"[?#].*", "", _PASSWORD.sub("//", settings.remote_url))
    return Model(REMOTE, "generator", shown, settings.remote_model, "", (), endpoint=endpoint(settings))


def open_library(settings: Settings) -> Library:
    return Library(settings.home / "library.db")


def open_history(settings: Settings) -> History:
    """Open the history, and delete what is past the retention period."""
    path, days = settings.home / "history.db", settings.history_days
    history = History(path, days, settings.replies, settings.results, clock.trusted(path, days), Desks(settings.desks))
    history.expire()
    return history


def damaged(settings: Settings) -> list[str]:
    """Return a sentence for each database that was set aside, for as long as it is there."""
    remedies = {
        "history": "Import it, on the History view or with `askance history import`, to bring back what can be read.",
        "library": "Add your documents to the library again.",
    }
    emptied = "It is empty, so only a backup can bring back what it held."
    return [
        well_formed(f"A damaged {name} was set aside as {file}. {remedy} Then delete the damaged file.")
        for name, usual in remedies.items()
        for file in set_aside(settings.home / f"{name}.db")
        for remedy in [emptied if name == "history" and not file.stat().st_size else usual]
    ]


def new_check(request: Request, settings: Settings, models: ModelRegistry, documents: Sequence[Path] = ()) -> Check:
    """Make a check with no claims yet, and a record of its models and settings. An address loses any password in it."""
    kept: dict[str, str | bool | tuple[str, ...]] = {
        "device": settings.device,
        "wikipedia": settings.wikipedia and _PASSWORD.sub("//", settings.wikipedia_api),
        "kiwix": settings.kiwix or False,
        "links": settings.links,
        "searxng": _PASSWORD.sub("//", settings.searxng) or False,
        "documents": listed(documents),
    }
    if request.citations:
        kept |= {"wikipedia": False, "kiwix": False, "links": True, "searxng": False}
    if (generator := models.chosen["generator"]).endpoint:
        kept["remote_url"] = generator.repository
    return Check(request, (), models.revisions(), settings=kept)


def listed(documents: Sequence[Path]) -> tuple[str, ...]:
    return tuple(well_formed(str(path)) for path in absolute(documents))


def absolute(documents: Sequence[Path]) -> tuple[Path, ...]:
    return tuple(path.resolve() for path in documents)


def with_devices(check: Check, models: ModelRegistry) -> Check:
    """Where a device was chosen and the models ran on another, the record says so."""
    used = sorted(set(models.placed.values()) - {"remote"})
    if check.settings.get("device") == "auto" or used in ([], [check.settings.get("device")]):
        return check
    return replace(check, settings={**check.settings, "ran_on": tuple(used)})


def open_sources(
    settings: Settings, documents: Sequence[Path] = (), *, remember: bool = True, strict: bool = True
) -> list[Source]:
    """Open these documents, the library, and the sources that are on. The code of the others never loads.

    Without `remember`, online sources are asked anew and what they answer is not kept. Without `strict`, a document
    that cannot be read is reported with each result, and does not refuse them all.
    """
    archives = [path for path in documents if path.suffix.lower() == ".zim"]
    given = [path for path in documents if path not in archives]
    held: list[Documents | Library] = [*([Documents(given, strict=strict)] if given else []), open_library(settings)]
    sources: list[Source] = [*held, Published(held)]
    for archive in archives:
        if strict:
            kiwix.open_archive(archive)
        sources.append(kiwix.Kiwix(archive, archive.name))
    if settings.kiwix:
        sources.append(kiwix.Kiwix(settings.home / Path(settings.kiwix).expanduser()))
    if settings.links:
        from askance.evidence.sources.links import Links

        sources.append(Links(settings.private_hosts))
    if settings.wikipedia:
        sources.append(open_wikipedia(settings, remember=remember))
    if settings.searxng:
        from askance.evidence.sources.searxng import Searxng

        sources.append(Searxng(settings.searxng, settings.private_hosts, settings.replies, remember=remember))
    return sources


def open_wikipedia(settings: Settings, *, remember: bool) -> Source:
    from askance.evidence.sources.wikipedia import Wikipedia

    return Wikipedia(settings.wikipedia_api, settings.contact, settings.replies, remember=remember)


def open_cited_pages(settings: Settings) -> Source:
    from askance.evidence.sources.links import CitedPages

    return CitedPages(settings.private_hosts)


def open_checker(settings: Settings, documents: Sequence[Path] = ()) -> Checker:
    """No model loads until a check needs it."""
    # Commands that check nothing start faster without NumPy.
    from askance.check.checker import Checker

    return Checker(open_models(settings), open_sources(settings, documents))

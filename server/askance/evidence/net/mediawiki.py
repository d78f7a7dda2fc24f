"""The calls of MediaWiki's Action API that bring articles. One call can bring the markup of several."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from askance.evidence.net.api_client import ApiClient
from askance.evidence.net.fetch import Fetcher
from askance.evidence.sources.protocol import Unavailable
from askance.text.files import well_formed

_WEEK_S = 7 * 24 * 3600
# MediaWiki itself stops a reply at about 12 MB.
_MAX_BYTES = 15_000_000
# With `maxlag`, busy servers may turn us away first.
_ALWAYS = {"format": "json", "formatversion": "2", "maxlag": "5"}
_ARTICLES = {
    "action": "query",
    "prop": "revisions|info|pageprops",
    "rvprop": "content",
    "rvslots": "main",
    "inprop": "url",
    "ppprop": "disambiguation",
    "redirects": "1",
}
_HITS = 2
_NO_SUCH_PAGE = ("missingtitle", "invalidtitle", "pagecannotexist")
_CAUSES = {429: "it asked for fewer requests"}


@dataclass(frozen=True)
class WikiPage:
    title: str
    url: str
    wikitext: str


class MediaWiki:
    def __init__(self, api: str, contact: str, cache: Path, *, remember: bool) -> None:
        fetcher = Fetcher(contact=contact, max_bytes=_MAX_BYTES)
        self._service = ApiClient(api, fetcher, cache, _WEEK_S, _fault, _CAUSES, remember, is_patient=True)

    def named(self, titles: Sequence[str], cancel: threading.Event | None) -> dict[str, WikiPage | None]:
        with _as_documented():
            found = self._service.ask(_ARTICLES | {"titles": "|".join(titles)} | _ALWAYS, cancel)["query"]
            pages, led = {page.title: page for page in _pages(found)}, {title: title for title in titles}
            for step in (*found.get("normalized", ()), *found.get("redirects", ())):
                led |= {title: step["to"] for title, now in led.items() if now == step["from"]}
            return {title: pages.get(now) for title, now in led.items()}

    def search(self, words: str, cancel: threading.Event | None) -> list[WikiPage]:
        asked = {"generator": "search", "gsrsearch": words, "gsrwhat": "text", "gsrlimit": str(_HITS)}
        with _as_documented():
            return list(_pages(self._service.ask(_ARTICLES | asked | _ALWAYS, cancel).get("query", {})))

    def rendered(self, title: str, cancel: threading.Event | None) -> str | None:
        """Return the page as readers see it. A call brings only one."""
        asked = {"action": "parse", "page": title, "prop": "text", "disableeditsection": "1"}
        with _as_documented():
            page = self._service.ask(asked | _ALWAYS, cancel)
            return None if "error" in page else well_formed(page["parse"]["text"])


def _pages(found: dict[str, Any]) -> Iterator[WikiPage]:
    for page in sorted(found.get("pages", ()), key=lambda page: page.get("index", 0)):
        if page.get("revisions") and page["ns"] == 0 and "disambiguation" not in page.get("pageprops", ()):
            content = page["revisions"][0]["slots"]["main"].get("content", "")
            yield WikiPage(well_formed(page["title"]), well_formed(page["fullurl"]), well_formed(content))


@contextmanager
def _as_documented() -> Iterator[None]:
    try:
        yield
    except (KeyError, TypeError, AttributeError) as error:
        raise Unavailable("it did not answer as MediaWiki does; check the setting wikipedia_api") from error


def _fault(answer: dict[str, Any]) -> str | None:
    if not isinstance(error := answer.get("error"), dict):
        # A search that finds nothing has no "query".
        return None if answer.keys() & {"query", "parse", "batchcomplete"} else "it did not answer as MediaWiki does"
    if (code := str(error.get("code"))[:60]) in _NO_SUCH_PAGE:
        return None
    return "its servers are busy" if code == "maxlag" else f"it reported the error {code}"

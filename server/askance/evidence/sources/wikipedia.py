"""Live Wikipedia, or any other MediaWiki, through its Action API."""

from pathlib import Path
from typing import Any
from urllib.parse import quote, urljoin

from askance.documents import html
from askance.documents.document import Document, Origin
from askance.evidence import articles, keywords
from askance.evidence.net.api_client import ApiClient
from askance.evidence.net.fetch import Fetcher
from askance.evidence.sources.protocol import Query, SearchResults, Unavailable
from askance.text.files import well_formed

_WEEK_S = 7 * 24 * 3600
# With `maxlag`, busy servers may turn us away first.
_ALWAYS = {"format": "json", "formatversion": "2", "maxlag": "5"}
_NO_SUCH_PAGE = ("missingtitle", "invalidtitle", "pagecannotexist")


class Wikipedia:
    name, label = "wikipedia", "Wikipedia"

    def __init__(self, api: str, contact: str, cache: Path, *, remember: bool = True) -> None:
        self._service = ApiClient(
            api, Fetcher(contact=contact), cache, _WEEK_S, _fault, {429: "it asked for fewer requests"}, remember
        )

    def search(self, query: Query) -> SearchResults:
        def ask(**parameters: str) -> dict[str, Any]:
            return self._service.ask(parameters | _ALWAYS, query.cancel)

        def titles(words: str) -> list[str]:
            found = ask(action="query", list="search", srsearch=words, srwhat="text", srlimit="3", srprop="")
            return [hit["title"] for hit in found["query"]["search"]]

        def article(title: str) -> Document | None:
            # The whole page, because extracts leave out the infobox.
            page = ask(action="parse", page=title, prop="text|properties", redirects="1", disableeditsection="1")
            if "error" in page or "disambiguation" in (page["parse"].get("properties") or ()):
                return None
            site = ask(action="query", meta="siteinfo", siprop="general")["query"]["general"]
            name = well_formed(page["parse"]["title"])
            path = site["articlepath"].replace("$1", quote(name.replace(" ", "_"), safe="/:(),"))
            url = urljoin(urljoin(self._service.url, site["server"]), path)
            return html.parse(well_formed(page["parse"]["text"]), Origin(self.label, name, url))

        try:
            return articles.search(query, keywords.outgoing(query.claim), article, titles)
        except (KeyError, TypeError, AttributeError) as error:
            raise Unavailable("it did not answer as MediaWiki does; check the setting wikipedia_api") from error


def _fault(answer: dict[str, Any]) -> str | None:
    error = answer.get("error")
    if isinstance(error, dict):
        code = str(error.get("code"))[:60]
        return (
            None
            if code in _NO_SUCH_PAGE
            else "its servers are busy"
            if code == "maxlag"
            else f"it reported the error {code}"
        )
    return None if answer.keys() & {"query", "parse"} else "it did not answer as MediaWiki does"

"""What a page says of itself: its title, address and date."""

import re
from urllib.parse import unquote

from askance.documents.html.shown import Element

_PUBLISHED = (
    "article:published_time datepublished og:published_time dc.date dc.date.issued dcterms.date dcterms.issued "
    "dcterms.created citation_publication_date citation_date parsely-pub-date pubdate publishdate publish-date date"
).split()
_MODIFIED = ("article:modified_time", "datemodified", "og:updated_time", "dcterms.modified")
# One inside a sentence dates what the sentence tells of.
_LONE_TIME = (
    "//time[not(ancestor::*[self::aside or self::nav or self::td or self::li])]"
    "[not(ancestor::p[string-length(normalize-space()) > 60 or substring(., string-length()) = '.'])]/@datetime"
)
_REFRESH = re.compile(r"\s*\d+\s*[;,]\s*url\s*=\s*['\"]?([^'\"#]*)", re.IGNORECASE)


def title(root: Element) -> str | None:
    return " ".join((_tags(root).get("og:title") or root.findtext(".//title") or "").split()) or None


def address(root: Element, text: str) -> str | None:
    saved = re.search(r"<!-- saved from url=\(\d+\)(\S+) -->", text[:2000])
    url = root.xpath("string(//link[@rel='canonical']/@href)") or _tags(root).get("og:url") or (saved and saved[1])
    return str(url) if url and re.match(r"https?://", url) else None


def date(root: Element, *, is_wiki: bool) -> str | None:
    """A story is as old as its publication, and a wiki's article only as its last edit."""
    tags, linked = _tags(root), " ".join(root.xpath("//script[@type='application/ld+json']/text()"))
    for name, value in re.findall(r'"(datePublished|dateModified)"\s*:\s*"([^"]{4,40})"', linked):
        tags.setdefault(name.lower(), value)
    stated = [tags[name] for name in (_MODIFIED if is_wiki else (*_PUBLISHED, *_MODIFIED)) if tags.get(name)]
    times = root.xpath("//time[@itemprop='datePublished' or @pubdate]/@datetime") or root.xpath(_LONE_TIME)
    found = stated or (times if not is_wiki and len(set(times)) == 1 else [])
    return re.sub(r"^(\d{4}-\d\d-\d\d)[T ].*", r"\1", found[0].strip()) if found else None


def redirect(root: Element) -> str | None:
    """Return the address that the page sends a browser on to, without its fragment."""
    match = _REFRESH.match(_tags(root).get("refresh", ""))
    return unquote(match[1].strip()) if match else None


def _tags(root: Element) -> dict[str, str]:
    found: dict[str, str] = {}
    for tag in root.iter("meta"):
        for name in filter(None, map(tag.get, ("property", "name", "itemprop", "http-equiv"))):
            found.setdefault(name.lower(), tag.get("content", "").strip())
    return found

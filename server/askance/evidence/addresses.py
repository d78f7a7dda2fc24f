"""Rules about web addresses, as pure functions."""

import ipaddress
import re
from collections.abc import Collection, Sequence
from urllib.parse import parse_qsl, quote, unquote, urlsplit

from askance.claims import Evidence

_NAT64 = ipaddress.IPv6Network("64:ff9b::/96")
_GLOBAL_UNICAST = ipaddress.IPv6Network("2000::/3")
_TRACKING = re.compile(r"utm_\w+|at_\w+|fbclid|gclid|msclkid|mc_[ce]id|ref|ref_src|smid|ocid|cmp|amp|outputtype", re.I)
_COPY_OF = re.compile(r"https?://web\.archive\.org/web/\w+/(.+)")
_BREAK = re.compile(r"[\n\t|]|\[[^\]]{1,20}\]")
_TERM_WORDS = 6


def is_public(address: str) -> bool:
    """Say whether an IP address is on the open internet, and so is any IPv4 address that it stands for."""
    parsed = ipaddress.ip_address(address.partition("%")[0])
    if isinstance(parsed, ipaddress.IPv4Address):
        return parsed.is_global and not parsed.is_multicast and parsed.packed[:3] != bytes([192, 0, 0])
    if parsed.ipv4_mapped or parsed in _NAT64:
        return is_public(str(ipaddress.IPv4Address(parsed.packed[-4:])))
    if parsed.sixtofour:
        return is_public(str(parsed.sixtofour))
    return parsed in _GLOBAL_UNICAST and parsed.is_global and not parsed.teredo


def may_fetch(host: str, port: int, addresses: Sequence[str], allowed: Collection[str]) -> bool:
    """Say whether a link to `host`, which has these `addresses`, may be followed. `allowed` holds HOST or HOST:PORT."""
    name = host.lower().rstrip(".")
    forms = {name, f"{name}:{port}", f"[{name}]", f"[{name}]:{port}"}
    listed = any(entry.strip().lower() in forms for entry in allowed)
    return listed or (bool(addresses) and all(map(is_public, addresses)))


def is_web(url: str) -> bool:
    try:
        parts = urlsplit(url)
        return parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0 and url.isprintable()
    except ValueError:
        return False


def site(url: str) -> str:
    return (urlsplit(url).hostname or "").removeprefix("www.") if is_web(url) else url[:60]


def shown(url: str) -> str:
    """Make it short enough for a message, and enough to tell two links to one site apart."""
    short = site(url) + urlsplit(url).path.rstrip("/") if is_web(url) else url
    return short if len(short) <= 60 else f"{short[:59]}…"


def same_page(one: str | None, other: str | None) -> bool:
    """Compare them whatever the scheme, the fragment, the tracking parameters, or a mobile, AMP or archived form."""
    return bool(one and other) and identity(one or "") == identity(other or "")


def at_quote(evidence: Evidence) -> str | None:
    """Return an address that opens at the quote: by its page in a PDF, or else by a text fragment.

    Only ever a web address.
    """
    if not evidence.url or not is_web(evidence.url):
        return None
    if evidence.source == "published":
        return evidence.url
    if evidence.page:
        return f"{evidence.url.partition('#')[0]}#page={evidence.page}"
    # A fragment's term must lie within one block and match it exactly, so each end stops short of a footnote or a cell.
    runs = [run.split() for run in _BREAK.split(evidence.quote) if any(map(str.isalnum, run))]
    if not runs:
        return evidence.url
    first, last = runs[0], runs[-1]
    whole = len(runs) == 1 and len(first) <= 2 * _TERM_WORDS
    terms = [first] if whole or evidence.reading else [first[:_TERM_WORDS], last[-_TERM_WORDS:]]
    escaped = [quote(" ".join(term), safe="").replace("-", "%2D") for term in terms]
    # The second directive serves where the end is worded otherwise on the page.
    directives = dict.fromkeys((",".join(escaped), escaped[0]))
    page = evidence.url.partition(":~:")[0]
    return f"{page}{'' if '#' in page else '#'}:~:" + "&".join(f"text={each}" for each in directives)


def identity(url: str) -> object:
    """The result is equal for the addresses of one page."""
    url = copy[1] if (copy := _COPY_OF.match(url.strip())) else url.strip()
    try:
        parts = urlsplit(url if "://" in url else f"//{url}")
        port = parts.port if parts.port not in (80, 443) else None
    except ValueError:
        return url
    host = ".".join(label for label in (parts.hostname or "").split(".") if label not in ("www", "m", "mobile", "amp"))
    path, query = unquote(parts.path), [pair for pair in parse_qsl(parts.query) if not _TRACKING.fullmatch(pair[0])]
    # MediaWiki has several addresses for an article.
    if wiki := re.search(r"/(?:wiki|index\.php)/(.+)", path):
        return host, port, wiki[1].replace(" ", "_")
    if "title" in dict(query) and path.endswith(("/index.php", "/wiki/")):
        return host, port, dict(query)["title"].replace(" ", "_")
    return host, port, re.sub(r"(?:/amp|\.amp|/index\.html?)?/?$", "", path), sorted(query)

"""A draft at an address. The reader named it, so it may be on their own network."""

from pathlib import PurePosixPath
from urllib.parse import unquote, urlsplit

from askance.documents import draft, formats
from askance.documents.document import Origin
from askance.errors import BadInput
from askance.evidence import addresses
from askance.evidence.net.fetch import Fetcher
from askance.evidence.net.pages import SUFFIXES
from askance.evidence.sources.protocol import Unavailable
from askance.text.files import MAX_FILE_BYTES

_SECONDS = 120


def fetch(url: str) -> draft.Draft:
    called = addresses.shown(url)
    try:
        reply = Fetcher(max_bytes=MAX_FILE_BYTES).start(url, seconds=_SECONDS).result(None)
    except Unavailable as error:
        raise BadInput(f"{called} could not be fetched: {error}.") from error
    path = PurePosixPath(unquote(urlsplit(reply.url).path))
    is_vague = (
        reply.media_type in ("application/octet-stream", "text/plain") and path.suffix.lower() in formats.SUFFIXES
    )
    suffix = path.suffix.lower() if is_vague else SUFFIXES.get(reply.media_type, path.suffix.lower())
    return draft.parse(reply.body, Origin(path.name or addresses.site(url), url=reply.url), called, suffix)

"""Asking Hugging Face which files a repository has, and the size and hash of each."""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any
from urllib.parse import quote

import httpx

from askance.errors import BadInput, DownloadError
from askance.models.store import publisher_files
from askance.models.store.catalog import File, Model
from askance.storage import network

REPOSITORY = re.compile(r"(?:\w[\w.-]*/)?\w[\w.-]*", re.ASCII)

_TIMEOUT = httpx.Timeout(120, connect=15)
# A file's length is that of its bytes only if it comes unencoded.
_HEADERS = {"Accept-Encoding": "identity", "User-Agent": "askance"}
_HASH = re.compile(r'(?:W/)?"?([0-9a-f]{40}|[0-9a-f]{64})"?')
_REDIRECTS = 5


@dataclass(frozen=True)
class RepositoryListing:
    repository: str
    commit: str
    licence: str
    names: tuple[str, ...]


def endpoint() -> str:
    return os.environ.get("HF_ENDPOINT", "https://huggingface.co").rstrip("/")


def address(repository: str, revision: str, name: str) -> str:
    return f"{endpoint()}/{repository}/resolve/{revision}/{quote(name)}"


def listing(repository: str, revision: str = "main") -> RepositoryListing:
    with _asking(repository) as client:
        url = f"{endpoint()}/api/models/{repository}/revision/{quote(revision, safe='')}"
        said = client.get(url, follow_redirects=True).raise_for_status().json()
        if not re.fullmatch(r"[0-9a-f]{40}", said["sha"]):
            raise ValueError("it named no commit")
        names = tuple(file["rfilename"] for file in said["siblings"])
        return RepositoryListing(
            repository, said["sha"], str((said.get("cardData") or {}).get("license", "unknown")), names
        )


def read(listed: RepositoryListing, name: str) -> Any:
    """Fetch a small JSON file."""
    with _asking(listed.repository) as client:
        url = address(listed.repository, listed.commit, name)
        return client.get(url, follow_redirects=True).raise_for_status().json()


def pinned(listed: RepositoryListing, names: Iterable[str]) -> tuple[File, ...]:
    with _asking(listed.repository) as client:
        return tuple(_file(client, listed, name) for name in names)


def pinned_generator(model: Model) -> tuple[File, ...]:
    listed = listing(model.repository, model.revision)
    return pinned(listed, [*publisher_files.companions(listed.names), *publisher_files.safetensors(listed.names)])


def _file(client: httpx.Client, listed: RepositoryListing, name: str) -> File:
    """A large file is a redirect to another host, and the hub's own reply then describes it."""
    reply = client.head(address(listed.repository, listed.commit, name))
    for _ in range(_REDIRECTS):
        if reply.next_request and "X-Linked-Size" not in reply.headers:
            reply = client.send(reply.next_request)
    if not reply.is_redirect:
        reply.raise_for_status()
    digest = _HASH.fullmatch(reply.headers.get("X-Linked-ETag") or reply.headers.get("ETag", ""))
    if not digest:
        raise ValueError(f"it gave no hash for {name}")
    return File(name, int(reply.headers.get("X-Linked-Size") or reply.headers["Content-Length"]), digest[1])


@contextmanager
def _asking(repository: str) -> Iterator[httpx.Client]:
    try:
        with network.client(headers=_HEADERS, timeout=_TIMEOUT) as client:
            yield client
    except httpx.HTTPStatusError as error:
        status = error.response.status_code
        if status in (401, 403, 404):
            raise BadInput(
                f"{endpoint()} has no open model {repository} (HTTP {status}): check its name. "
                "If it needs a sign-in, download it yourself and add its folder."
            ) from None
        raise DownloadError(f"{endpoint()} answered HTTP {status} for {repository}: try again later.") from None
    except (httpx.HTTPError, httpx.InvalidURL, ValueError, LookupError, TypeError) as error:
        cause = str(error).rstrip(".") or type(error).__name__
        raise DownloadError(f"Could not ask {endpoint()} about {repository} ({cause}).") from None

"""One HTTP request, within caps on its size and its time."""

import email.utils
import importlib.metadata
import socket
import threading
import time
from collections.abc import Collection, Mapping
from concurrent.futures import Future, wait
from dataclasses import dataclass, field

import httpx

from askance.errors import stop_if_set
from askance.evidence import addresses
from askance.evidence.sources.protocol import Unavailable
from askance.storage import network

MAX_BYTES = 5_000_000
SECONDS = 15.0
_REDIRECTS = 5
_POLL_S = 0.1


class Refused(Unavailable):
    """The server answered with an error."""

    def __init__(self, status: int, retry_after_s: float | None) -> None:
        super().__init__(f"it answered HTTP {status}")
        self.status, self.retry_after_s = status, retry_after_s


@dataclass(frozen=True)
class HttpResponse:
    # After any redirect.
    url: str
    body: bytes
    media_type: str
    retry_after_s: float | None


@dataclass(frozen=True)
class Fetcher:
    """With `private_hosts` it is for addresses that others wrote, and reaches only public hosts and those listed."""

    private_hosts: Collection[str] | None = None
    contact: str = ""
    max_bytes: int = MAX_BYTES
    headers: Mapping[str, str] = field(default_factory=dict)

    def get(
        self, url: str, parameters: Mapping[str, str] | None = None, cancel: threading.Event | None = None
    ) -> HttpResponse:
        return self.start(url, parameters).result(cancel)

    def start(self, url: str, parameters: Mapping[str, str] | None = None, seconds: float | None = None) -> "Pending":
        """Fetch on a thread, because no time-out covers a name that does not resolve or a server that drips."""
        pending = Pending(Future(), time.monotonic() + (seconds or SECONDS))

        def run() -> None:
            try:
                pending.future.set_result(self._follow(url, parameters, pending.deadline))
            except Exception as error:  # It is raised again in the thread that waits.
                pending.future.set_exception(error)

        threading.Thread(target=run, name="fetch", daemon=True).start()
        return pending

    def _follow(self, url: str, parameters: Mapping[str, str] | None, deadline: float) -> HttpResponse:
        try:
            target = httpx.URL(url).copy_merge_params(parameters) if parameters else httpx.URL(url)
            for _ in range(_REDIRECTS + 1):
                if not addresses.is_web(str(target)):
                    raise Unavailable("it is not a web address")
                reply = self._once(target, deadline)
                if isinstance(reply, HttpResponse):
                    return reply
                target = target.join(reply)
        except httpx.TimeoutException as error:
            raise _too_slow() from error
        except (httpx.InvalidURL, ValueError) as error:
            raise Unavailable("it is not a web address") from error
        except (httpx.HTTPError, OSError) as error:
            raise Unavailable(f"it could not be reached ({str(error).rstrip('.') or type(error).__name__})") from error
        raise Unavailable("it redirects too often")

    def _once(self, url: httpx.URL, deadline: float) -> HttpResponse | str:
        """Return the reply, or where it redirects to.

        A client lasts for one request, so no cookie is ever sent back.
        """
        headers = {"User-Agent": _agent(self.contact), "Accept-Encoding": "gzip", **self.headers}
        target, extensions = url, {}
        if self.private_hosts is not None:
            # The address that was vetted is the one that is called: a second look-up could give another.
            target = url.copy_with(host=_vetted(url, self.private_hosts), userinfo=b"")
            headers["Host"], extensions = url.netloc.decode(), {"sni_hostname": url.raw_host.decode()}
        with (
            # A proxy would look the name up again.
            network.client(proxied=self.private_hosts is None, timeout=SECONDS) as client,
            client.stream("GET", target, headers=headers, extensions=extensions) as response,
        ):
            if response.has_redirect_location:
                return str(response.headers["Location"])
            pause = _seconds(response.headers.get("Retry-After"))
            if not response.is_success:
                raise Refused(response.status_code, pause)
            if response.headers.get("Content-Encoding", "gzip").lower() not in ("gzip", "identity", "deflate", "utf-8"):
                raise Unavailable("it is packed in a way that was not asked for")
            body = bytearray()
            for chunk in response.iter_bytes():
                body += chunk
                if len(body) > self.max_bytes:
                    raise Unavailable(f"it is larger than the limit of {self.max_bytes // 1_000_000} MB")
                if time.monotonic() > deadline:
                    raise _too_slow()
            media_type = response.headers.get("Content-Type", "").partition(";")[0].strip().lower()
            return HttpResponse(str(url.copy_with(userinfo=b"")), bytes(body), media_type, pause)


@dataclass(frozen=True)
class Pending:
    future: Future[HttpResponse]
    deadline: float

    def result(self, cancel: threading.Event | None) -> HttpResponse:
        while not wait([self.future], _POLL_S).done:
            stop_if_set(cancel)
            if time.monotonic() > self.deadline:
                raise _too_slow()
        return self.future.result()


def _vetted(url: httpx.URL, allowed: Collection[str]) -> str:
    port = url.port or (443 if url.scheme == "https" else 80)
    found = [str(entry[4][0]) for entry in socket.getaddrinfo(url.raw_host.decode(), port, type=socket.SOCK_STREAM)]
    if not addresses.may_fetch(url.host, port, found, allowed):
        raise Unavailable(f"{url.host} is a private address, and the setting private_hosts does not list it")
    # Many networks resolve IPv6 and cannot reach it.
    return min(found, key=lambda address: ":" in address)


def _too_slow() -> Unavailable:
    return Unavailable(f"it did not answer within {SECONDS:g} seconds")


def _seconds(retry_after: str | None) -> float | None:
    """The header holds a count of seconds or a date."""
    if not retry_after:
        return None
    try:
        return (
            float(retry_after)
            if retry_after.isdigit()
            else email.utils.parsedate_to_datetime(retry_after).timestamp() - time.time()
        )
    except ValueError:
        return None


def _agent(contact: str) -> str:
    about = "; ".join(filter(None, ("a fact-checker on its reader's own machine", contact)))
    return f"Askance/{importlib.metadata.version('askance')} ({about}) httpx/{httpx.__version__}"

"""The HTTP client of a machine as it is set up: with the system's certificates, and through its proxy."""

import functools
import os
import ssl
import urllib.request
from typing import Any

import httpx
import truststore

_THIS_MACHINE = ("localhost", "127.0.0.1", "::1")


def client(*, proxied: bool = True, **options: Any) -> httpx.Client:
    return httpx.Client(transport=_Routes(proxied), trust_env=False, **options)


class _Routes(httpx.BaseTransport):
    """Picks the proxy for each request. httpx itself refuses to start if any variable names one that it cannot use."""

    def __init__(self, proxied: bool) -> None:
        self._proxied, self._transports = proxied, dict[str | None, httpx.HTTPTransport]()

    def handle_request(self, request: httpx.Request) -> httpx.Response:
        proxy = _proxy_for(request.url) if self._proxied else None
        try:
            if proxy not in self._transports:
                # GNOME writes socks:// for SOCKS 5.
                address = proxy and proxy.replace("socks://", "socks5://", 1)
                self._transports.setdefault(proxy, httpx.HTTPTransport(_certificates(), proxy=address))
            return self._transports[proxy].handle_request(request)
        except Exception as error:  # Those of the SOCKS library share no base with httpx's.
            if not proxy or isinstance(error, httpx.ReadTimeout):
                raise
            scheme, _, rest = proxy.partition("://")
            is_unknown = isinstance(error, ValueError | httpx.InvalidURL)
            cause = "it is no HTTP or SOCKS 5 address" if is_unknown else str(error) or type(error).__name__
            raise httpx.ProxyError(f"through the proxy {scheme}://{rest.rpartition('@')[2]}: {cause}") from None

    def close(self) -> None:
        for transport in self._transports.values():
            transport.close()


def _proxy_for(url: httpx.URL) -> str | None:
    """A proxy cannot reach this machine."""
    proxies = urllib.request.getproxies()
    proxy = proxies.get(url.scheme) or proxies.get("all")
    if not proxy or url.host in _THIS_MACHINE or urllib.request.proxy_bypass(url.netloc.decode()):
        return None
    return proxy if "://" in proxy else f"http://{proxy}"


@functools.cache
def _certificates() -> ssl.SSLContext:
    context = truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    # Of itself, only Linux heeds this variable.
    if file := os.environ.get("SSL_CERT_FILE"):
        context.load_verify_locations(file)
    return context

"""The HTTP client of a machine as it is set up: with the system's certificates, and through its proxy."""

import functools
import os
import ssl
import urllib.request
from typing import Any

import httpx
import truststore

_THIS_MACHINE = ("localhost", "127.0.0.1", "::1")
_UNTRUSTED = "its certificate is out of date, for another name, or from an authority that SSL_CERT_FILE must name"
_UNUSABLE = "it is no HTTP or SOCKS 5 address, or its password has a sign that must be percent-encoded"


def client(*, proxied: bool = True, **options: Any) -> httpx.Client:
    return httpx.Client(transport=_Routes(proxied), trust_env=False, **options)


class _Routes(httpx.BaseTransport):
    """Picks the proxy for each request. httpx itself refuses to start if any variable names one that it cannot use."""

    def __init__(self, proxied: bool) -> None:
        self._proxied, self._transports = proxied, dict[tuple[str | None, bool], httpx.HTTPTransport]()

    def handle_request(self, request: httpx.Request) -> httpx.Response:
        proxy = _proxy_for(request.url) if self._proxied else None
        is_secure = request.url.scheme == "https"
        certificates = _certificates(os.environ.get("SSL_CERT_FILE") if is_secure else None)
        try:
            if (proxy, is_secure) not in self._transports:
                # GNOME writes socks:// for SOCKS 5.
                address = proxy and proxy.replace("socks://", "socks5://", 1)
                self._transports.setdefault((proxy, is_secure), httpx.HTTPTransport(certificates, proxy=address))
            response = self._transports[proxy, is_secure].handle_request(request)
        except Exception as error:  # Those of the SOCKS library share no base with httpx's.
            if "CERTIFICATE_VERIFY_FAILED" in str(error):
                raise httpx.ConnectError(_UNTRUSTED) from error
            if not proxy or isinstance(error, httpx.ReadTimeout):
                raise
            is_unknown = isinstance(error, ValueError | httpx.InvalidURL)
            raise _through(proxy, _UNUSABLE if is_unknown else str(error) or type(error).__name__) from None
        if proxy and response.status_code == httpx.codes.PROXY_AUTHENTICATION_REQUIRED:
            response.close()
            raise _through(proxy, "it wants another name or password")
        return response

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


def _through(proxy: str, cause: str) -> httpx.ProxyError:
    scheme, _, rest = proxy.partition("://")
    return httpx.ProxyError(f"through the proxy {scheme}://{rest.rpartition('@')[2]}: {cause}")


@functools.cache
def _certificates(file: str | None) -> ssl.SSLContext:
    """Of itself, only Linux would heed the reader's file."""
    context = truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    try:
        if file:
            context.load_verify_locations(file)
    except OSError as error:
        raise httpx.ConnectError(f"SSL_CERT_FILE names {file}, which is no file of certificates") from error
    return context

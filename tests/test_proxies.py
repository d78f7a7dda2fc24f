"""A machine behind a proxy."""

import socket
import socketserver
import threading

import pytest

from askance.evidence.net.fetch import Fetcher
from askance.evidence.sources.protocol import Unavailable
from tests.servers import reply

# No name server knows this name, so only a proxy of the test's own can answer for it.
FAR = "http://far.invalid"


@pytest.fixture
def proxy(monkeypatch):
    for name in ("http_proxy", "https_proxy", "all_proxy", "no_proxy"):
        monkeypatch.delenv(name, raising=False)
        monkeypatch.delenv(name.upper(), raising=False)
    return lambda address, name="ALL_PROXY": monkeypatch.setenv(name, address)


class Socks(socketserver.StreamRequestHandler):
    """Answers each request itself, with the name that it was asked to reach."""

    def handle(self):
        self.rfile.read(self.rfile.read(2)[1])
        self.wfile.write(b"\5\0")
        name = self.rfile.read(self.rfile.read(5)[4] + 2)[:-2]
        self.wfile.write(b"\5\0\0\1" + bytes(6))
        while self.rfile.readline().strip():
            pass
        self.wfile.write(b"HTTP/1.0 200 OK\r\n\r\n" + name)


@pytest.mark.parametrize("scheme", ["socks", "socks5", "socks5h"])
def test_a_socks_proxy_carries_the_request(proxy, scheme):
    with socketserver.TCPServer(("127.0.0.1", 0), Socks) as server:
        threading.Thread(target=server.handle_request, daemon=True).start()
        proxy(f"{scheme}://127.0.0.1:{server.server_address[1]}/")
        assert Fetcher().get(FAR).body == b"far.invalid"


def test_an_unusable_proxy_matters_only_to_the_requests_that_would_go_through_it(proxy, site):
    site.routes["/page"] = reply("Here")
    proxy("socks4://127.0.0.1:9")
    assert Fetcher().get(f"{site.url}/page").body == b"Here"
    with pytest.raises(Unavailable, match=r"proxy socks4://127\.0\.0\.1:9: it is no HTTP or SOCKS 5 address"):
        Fetcher().get(f"{FAR}/page")
    proxy(site.host, "HTTP_PROXY")
    assert Fetcher().get(f"{FAR}/page").body == b"Here"


@pytest.mark.parametrize(
    "command",
    [["models", "pull"], ["models", "add", "a/b"], ["models", "remote", FAR], ["check", "--file", FAR]],
)
def test_a_proxy_that_is_down_is_named_in_one_sentence_without_its_password(askance, proxy, monkeypatch, command):
    monkeypatch.setenv("HF_ENDPOINT", FAR)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        proxy(f"socks://ada:secret@127.0.0.1:{deaf.getsockname()[1]}")
        result = askance(*command)
    assert result.exit_code in (1, 2) and isinstance(result.exception, SystemExit)
    assert "proxy socks://127.0.0.1:" in result.stderr.splitlines()[-1] and "secret" not in result.stderr


def test_a_missing_file_of_certificates_is_named_and_matters_only_to_https(site, monkeypatch, tmp_path):
    site.routes["/"] = reply("Here")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "gone.pem"))
    assert Fetcher().get(site.url).body == b"Here"
    with pytest.raises(Unavailable, match=r"SSL_CERT_FILE names .*gone\.pem"):
        Fetcher().get(f"https://{site.host}")

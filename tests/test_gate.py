"""Who gets in: every route of the server's own table, against every kind of stranger."""

import re
import secrets
import socket

import pytest
import simple_websocket

from tests.support import PATIENCE_S, url_rules

EXTENSION = "chrome-extension://" + "a" * 32
UPGRADE = {
    "Connection": "Upgrade",
    "Upgrade": "websocket",
    "Sec-WebSocket-Version": "13",
    "Sec-WebSocket-Key": "A" * 22 + "==",
}
FORM = {"Origin": "https://example.org", "Sec-Fetch-Site": "cross-site", "Content-Type": "text/plain"}


def handshake(server, headers):
    """The status of a socket's opening request."""
    fields = {"Host": f"127.0.0.1:{server.port}"} | UPGRADE | headers
    with socket.create_connection(("127.0.0.1", server.port)) as connection:
        lines = ["GET /socket HTTP/1.1", *(f"{name}: {value}" for name, value in fields.items()), "", ""]
        connection.sendall("\r\n".join(lines).encode())
        return int(connection.recv(100).split()[1])


def apply(server, token, origin=EXTENSION):
    return server.request("POST", "/pair", json={"token": token, "ask": True}, headers={"Origin": origin}).json()


def routes():
    for rule in url_rules():
        path = re.sub(r"<int:\w+>", "1", rule.rule).replace("<path:filename>", "index.js")
        yield from ((method, re.sub(r"<\w+>", "card.js", path)) for method in rule.methods)


def test_strangers_get_nothing_on_any_route(server):
    key = {"Authorization": f"Bearer {server.key}", "Sec-WebSocket-Protocol": f"askance, token.{server.key}"}
    cookie = {"Cookie": server.request("GET", f"/?key={server.key}").headers["Set-Cookie"].partition(";")[0]}
    strangers = [
        {},
        {"Authorization": "Bearer wrong", "Sec-WebSocket-Protocol": "askance, token.wrong"},
        {"Authorization": "Bearer", "Sec-WebSocket-Protocol": "askance, token."},
        {"Origin": server.origin},
        {"Origin": EXTENSION},
        *(key | {"Origin": origin} for origin in ("https://example.org", "null", "http://127.0.0.1:1")),
        *(key | {"Host": f"{host}:{server.port}"} for host in ("example.org", "127.0.0.1.example.org")),
        key | {"Origin": EXTENSION, "Host": f"example.org:{server.port}"},
        cookie | FORM,
        cookie | key | {"Sec-Fetch-Dest": "iframe", "Sec-Fetch-Site": "same-site"},
    ]
    table = list(routes())
    assert {("GET", "/socket"), ("DELETE", "/api/history"), ("POST", "/pair")} < {*table}
    for headers in strangers:
        assert handshake(server, headers) in (401, 403), headers
        for method, path in (each for each in table if (each[1], headers) != ("/pair", {"Origin": EXTENSION})):
            assert server.request(method, path, headers=headers).status_code in (401, 403), (method, path, headers)
    assert handshake(server, key) == 101


def test_every_reply_forbids_foreign_code_and_frames_and_grants_no_origin(server):
    for path in {path for method, path in routes() if method == "GET"} | {"/missing"}:
        for headers in (server.as_page("GET", path).headers, server.request("GET", path, headers=FORM).headers):
            policy = dict(part.strip().split(" ", 1) for part in headers["Content-Security-Policy"].split(";"))
            assert policy["default-src"] == policy["frame-ancestors"] == policy["form-action"] == "'none'"
            assert {*policy.values()} <= {"'none'", "'self'", "'script'"}
            assert "Access-Control-Allow-Origin" not in headers


def test_the_cookie_opens_the_page_and_no_data(server):
    cookie = {"Cookie": server.request("GET", f"/?key={server.key}").headers["Set-Cookie"].partition(";")[0]}
    statuses = [
        server.request("GET", path, headers=cookie).status_code for path in ("/", "/shared/card.js", "/api/state")
    ]
    assert statuses == [200, 200, 401] and handshake(server, cookie) == 401


def test_pairing_needs_consent_and_opens_only_the_socket(server, home):
    token, other = secrets.token_hex(32), "chrome-extension://" + "b" * 32
    offer = {"Origin": EXTENSION, "Sec-WebSocket-Protocol": f"askance, token.{token}"}
    code, refused = apply(server, token)["code"], apply(server, token, other)["code"]
    assert server.request("POST", f"/api/pairing/{code}", json={"approve": True}, headers=offer).status_code == 401
    assert handshake(server, offer) == 401
    server.as_page("POST", f"/api/pairing/{code}", json={"approve": True})
    server.as_page("POST", f"/api/pairing/{refused}", json={"approve": False})
    assert (apply(server, token)["state"], apply(server, token, other)["state"]) == ("paired", "refused")
    assert apply(server, token, other)["state"] == "waiting"
    assert (handshake(server, offer), handshake(server, offer | {"Origin": other})) == (101, 401)
    assert server.request("GET", "/api/state", headers=offer).status_code == 401
    assert token not in (home / "pairing.json").read_text()
    address = f"ws://127.0.0.1:{server.port}/socket"
    held = simple_websocket.Client.connect(address, ["askance", f"token.{token}"], headers={"Origin": EXTENSION})
    server.as_page("DELETE", f"/api/browsers/{apply(server, token)['browser']}")
    with pytest.raises(simple_websocket.ConnectionClosed):
        held.receive(PATIENCE_S)
    assert handshake(server, offer) == 401


def test_an_extension_cannot_pester_the_reader(server):
    replies = [apply(server, secrets.token_hex(32)) for _ in range(40)]
    assert replies[0]["state"] == "waiting" and replies[-1]["code"] == "busy"


def test_an_emptied_key_opens_nothing(askance, home):
    (home / "pairing.json").write_text('{"key": "", "paired": {}}')
    refused = askance("serve", "--port", 0, "--no-open")
    assert refused.exit_code == 1 and "pairing.json cannot be read" in refused.stderr

"""A real server in a process of its own, and clients that speak to it as a browser does."""

import contextlib
import json
import secrets
import shutil
import socket
import subprocess

import pytest
import simple_websocket

from askance.claims import MAX_TEXT
from askance.settings import load_settings
from askance.web.server import Server
from tests.support import DATA, PATIENCE_S, ROOT, Client, json_lines, program, serving, until

EXAMPLES = json.loads((DATA / "messages.json").read_text(encoding="utf-8"))
EXTENSION = "chrome-extension://" + "a" * 32
UPGRADE = {
    "Connection": "Upgrade",
    "Upgrade": "websocket",
    "Sec-WebSocket-Version": "13",
    "Sec-WebSocket-Key": "A" * 22 + "==",
}
LONG = " ".join(f"Pier {number} opened in {1900 + number}." for number in range(60))


@pytest.fixture
def server(home, models):
    with serving() as served:
        yield served


@pytest.fixture
def connect():
    with contextlib.ExitStack() as stack:
        yield lambda server: stack.enter_context(contextlib.closing(Client(server)))


def handshake(server, headers):
    """The status of a socket's opening request."""
    fields = {"Host": f"127.0.0.1:{server.port}"} | UPGRADE | headers
    with socket.create_connection(("127.0.0.1", server.port)) as connection:
        lines = ["GET /socket HTTP/1.1", *(f"{name}: {value}" for name, value in fields.items()), "", ""]
        connection.sendall("\r\n".join(lines).encode())
        return int(connection.recv(100).split()[1])


def apply(server, token, origin=EXTENSION):
    return server.request("POST", "/pair", json={"token": token, "ask": True}, headers={"Origin": origin}).json()


def test_a_check_sends_the_example_messages(server, connect):
    client, seen = connect(server), []
    for order, last in (
        ("check", "done"),
        ("answer", "done"),
        ("cancel", None),
        ("resume", "done"),
        ("answer", "error"),
        ("rule", "done"),
        ("recheck", "done"),
        ("restore", "saved"),
    ):
        client.send_raw(json.dumps(EXAMPLES["in"][order]))
        seen += client.until(last) if last else []
    assert [message["type"] for message in seen][:5] == ["claims", "status", "status", "question", "claims"]
    assert [example for example in EXAMPLES["out"].values() if example not in seen] == []


def test_an_assumption_of_a_saved_check_can_be_corrected(server, connect):
    client = connect(server)
    client.send("check", text="She was born in Basel.", before="Lena Roth is a chemist.\n\n", depth="quick")
    [gap] = client.until("done")[-2]["claims"][0]["gaps"]
    assert (gap["meant"], gap["origin"]) == ("Lena Roth", "the paragraph above")
    client.send("answer", key="1", gap="other", answer="Ada Quill")
    assert client.until("error")[-1]["text"] == "That claim has no such gap."
    client.send("answer", key="1", gap=gap["id"], answer="Ada Quill")
    assert client.until("done")[-2]["claims"][0]["text"] == "Ada Quill was born in Basel."


def test_a_private_check_can_be_answered_and_ruled_on_and_leaves_nothing(server, connect, home):
    client = connect(server)
    client.send("check", text="He hid the ledger of Qzarvik.", depth="quick", private=True)
    assert client.until("done")[-1]["saved"] is False
    client.send("answer", key="1", answer="Ben Qzarvik")
    client.until("done")
    client.send("rule", key="1", finding="true", note="Qzarvik told me")
    assert client.until("done")[-2]["claims"][0]["ruling"]["note"] == "Qzarvik told me"
    client.send("recheck", id="0" * 12, of=client.id)
    assert client.until("done")[-1]["saved"] is False
    assert [path for path in home.rglob("*") if path.is_file() and b"zarvik" in path.read_bytes()] == []


def test_the_extensions_own_tests_pass():
    tests = (ROOT / "tests" / "js").glob("*.test.js")
    tested = subprocess.run([program("node"), "--test", *tests], capture_output=True, text=True)
    assert tested.returncode == 0, tested.stdout + tested.stderr


def test_strangers_get_nothing_on_any_route(server):
    routes = Server(load_settings(), 0, print).app.url_map.iter_rules()
    key = {"Authorization": f"Bearer {server.key}", "Sec-WebSocket-Protocol": f"askance, token.{server.key}"}
    strangers = [
        {},
        {"Authorization": "Bearer wrong", "Sec-WebSocket-Protocol": "askance, token.wrong"},
        {"Origin": server.origin},
        key | {"Origin": "https://example.org"},
        key | {"Origin": "null"},
        key | {"Origin": "http://127.0.0.1:1"},
        key | {"Host": f"example.org:{server.port}"},
        key | {"Origin": EXTENSION, "Host": f"example.org:{server.port}"},
    ]
    for route in routes:
        path = route.rule.replace("<path:filename>", "index.js").replace("<name>", "card.js").replace("<code>", "1")
        for headers in strangers + [{"Origin": EXTENSION}] * (route.endpoint != "pair"):
            statuses = {server.request(method, path, headers=headers).status_code for method in route.methods}
            assert statuses | {handshake(server, headers)} <= {401, 403}, (path, headers)
    assert handshake(server, key) == 101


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
    assert (handshake(server, offer), handshake(server, offer | {"Origin": other})) == (101, 401)
    assert server.request("GET", "/api/state", headers=offer).status_code == 401
    assert token not in (home / "pairing.json").read_text()
    address = f"ws://127.0.0.1:{server.port}/socket"
    held = simple_websocket.Client.connect(address, ["askance", f"token.{token}"], headers={"Origin": EXTENSION})
    server.as_page("DELETE", f"/api/browsers/{apply(server, token)['browser']}")
    with pytest.raises(simple_websocket.ConnectionClosed):
        held.receive(PATIENCE_S)
    assert handshake(server, offer) == 401


def test_bad_messages_get_an_error_and_the_socket_lives(server, connect):
    client = connect(server)
    for data in ("not JSON", "[]", b"\0", "[" * 100_000):
        client.send_raw(data)
        assert client.until("error")[0]["code"] == "bad_input"
    for kind, fields, code in [
        ("check", {"text": " "}, "bad_input"),
        ("check", {"text": "x" * (MAX_TEXT + 1)}, "bad_input"),
        ("check", {"text": "Some words.", "depth": []}, "bad_input"),
        ("check", {"text": "Some words.", "v": 2}, "other_version"),
        ("check", {"text": "Some words.", "private": "yes"}, "bad_input"),
        ("resume", {}, "unknown_check"),
        ("recheck", {"of": "0" * 12}, "unknown_check"),
        ("deepen", {"key": "1"}, "unknown_check"),
        ("restore", {}, "bad_input"),
    ]:
        client.send(kind, **fields)
        assert client.until("error")[0]["code"] == code
    client.send("check", text="Half an emoji \ud83d stays here.", depth="quick")
    assert client.until("done", "error")[-1]["type"] == "done"


def test_a_long_check_lets_others_by_survives_a_drop_and_can_be_cancelled(server, connect, askance):
    first, other = connect(server), connect(server)
    first.send("check", text=LONG)
    first.until("finding")
    first.close()
    other.send("check", text="Tin is a metal.", depth="quick")
    assert {message["id"] for message in other.until("done")} == {other.id}
    again = connect(server)
    again.send("resume", id=first.id)
    assert again.until("claims")[0]["claims"][0]["verdict"] == "unverified"
    again.send("cancel", id=first.id)
    assert again.until("done")[-1]["notice"] == "The check was cancelled."
    [saved] = json_lines(askance("history", "show", first.id, "--json").stdout)
    assert all(claim["verdict"] for claim in saved["claims"]) and saved["claims"][-1]["p_true"] is None


def test_stopping_the_server_saves_a_running_check(home, models, connect, askance):
    with serving() as server:
        client = connect(server)
        client.send("check", text=LONG)
        client.until("finding")
    assert [check["id"] for check in json_lines(askance("history", "list", "--json").stdout)] == [client.id]


def test_quick_works_while_the_generator_is_missing(home, models, connect, tmp_path):
    store = tmp_path / "store"
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        with serving(ASKANCE_MODELS=str(store), HF_ENDPOINT=f"http://127.0.0.1:{unused.getsockname()[1]}") as server:
            client = connect(server)
            until(lambda: server.as_page("GET", "/api/state").json()["models"]["error"])
            client.send("check", text="Tin is a metal.")
            assert client.until("error", "done")[-1]["code"] == "download_failed"
            for role in ("reranker", "entailment"):
                folder = models.store.folder(models.chosen[role])
                shutil.copytree(folder, store / folder.name)
            client.send("check", text="Tin is a metal.")
            *_, claims, done = client.until("error", "done")
    assert "not downloaded yet" in done["notice"] and claims["claims"][0]["verdict"] == "unverified"

"""A real server in a process of its own, and clients that speak to it as a browser does."""

import json
import shutil
import socket
import subprocess

from askance.claims import MAX_TEXT
from tests.support import DATA, ROOT, json_lines, program, serving, until

EXAMPLES = json.loads((DATA / "messages.json").read_text(encoding="utf-8"))
LONG = " ".join(f"Pier {number} opened in {1900 + number}." for number in range(60))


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
    assert again.until("done")[-1]["notice"].startswith("The check was cancelled.")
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

"""Many clients at once, and clients that misbehave."""

import contextlib
import json
import random
import secrets
import socket
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest
import simple_websocket

from askance import wiring
from askance.settings import load_settings
from askance.web import socket as conversation
from tests.support import PATIENCE_S, WRONG, Client, serving, until

CLIENTS, CHECKS = 20, 500
LONG = " ".join(f"Pier {number} opened in {1000 + number}." for number in range(900))


def family(server):
    process = psutil.Process(server.process.pid)
    return process, *process.children()


def is_resting(server):
    """Whether the server and its models use under a tenth of a core for a second."""

    def used():
        return sum(sum(each.cpu_times()[:2]) for each in family(server))

    before = used()
    time.sleep(1)
    return used() - before < 0.1


def read(server, number, turns, ends):
    """One reader's checks of their own text. Some are cancelled, and some dropped and perhaps resumed."""
    text, chance, client = f"Tunnel {number} opened in 1931.", random.Random(f"{number} {turns}"), Client(server)
    for _ in range(turns):
        way = chance.choice(["whole"] * 3 + ["cancel", "resume", "drop"]) if turns > 1 else "whole"
        client.id = check = secrets.token_hex(6)
        client.send("check", text=text, depth="quick")
        heard = client.until("claims", "error")
        while heard[-1].get("code") == "busy":
            time.sleep(0.1)
            client.send("check", text=text, depth="quick")
            heard = client.until("claims", "error")
        if way == "cancel":
            client.send("cancel")
        if way in ("drop", "resume"):
            client.close()
            client = Client(server)
        if way == "resume":
            client.send("resume", id=check)
        heard += client.until("done", "error") if way != "drop" else []
        assert {message["id"] for message in heard} == {check}
        assert {claim["text"] for message in heard for claim in message.get("claims", ())} == {text}
        ends[check] = way, text, heard[-1]
    client.close()


def test_each_result_reaches_its_own_client_and_memory_stays_flat(server):
    ends, sizes = {}, []
    for turns in (1, 9, 15):
        with ThreadPoolExecutor(CLIENTS) as pool:
            list(pool.map(lambda number, turns=turns: read(server, number, turns, ends), range(CLIENTS)))
        until(lambda: is_resting(server), "the server to rest")
        sizes.append((sum(each.memory_info().rss for each in family(server)), family(server)[0].num_threads()))
    ways, history = Counter(way for way, _, _ in ends.values()), wiring.open_history(load_settings())
    assert ways.total() == CHECKS and min(ways.values()) > 50
    for check, (way, text, last) in ends.items():
        # A dropped check gives up its place when the queue is full.
        assert last["type"] == "done" or way == "drop" or (way, last["code"]) == ("resume", "unknown_check")
        assert last["type"] != "done" or not last.get("saved", True) or history.get(check).request.text == text
        assert way != "whole" or history.get(check).claims[0].verdict == "unverified"
    assert sizes[2][0] - sizes[1][0] < 15e6 and sizes[2][1] <= sizes[0][1] + 2


def test_a_dropped_check_goes_on_and_is_found_again(server, connect):
    first, again, url = connect(server), connect(server), "https://news.example/piers"
    first.send("check", text=LONG, depth="quick", url=url)
    first.until("finding")
    first.close()

    def judged():
        again.send("restore", url=url)
        [check] = again.until("saved")[-1]["checks"]
        assert check["running"] and check["id"] == first.id
        return sum(claim["verdict"] is not None for claim in check["claims"])

    before = judged()
    until(lambda: judged() > before + 2, "the check to go on")
    assert [row["id"] for row in server.as_page("GET", "/api/state").json()["running"]] == [first.id]
    again.send("resume", id=first.id)
    again.send("cancel", id=first.id)
    assert "of 900 claims." in again.until("done")[-1]["notice"]
    again.send("continue", id=first.id)
    assert again.until("finding", "done")[-1]["claim"]["sentence"] > before + 2


def test_a_full_queue_says_so_and_empties(server, connect):
    client, ids = connect(server), [f"{number:012x}" for number in range(70)]
    for check in ids:
        client.send("check", id=check, text=LONG[:3000], depth="quick")
    refused = client.until("error")[-1]
    assert (refused["code"], refused["id"] in ids[64:]) == ("busy", True) and "queue is full" in refused["text"]
    for check in ids:
        client.send("cancel", id=check)
    until(lambda: connect(server).check(WRONG)[-1]["type"] == "done", "room in the queue")


def test_a_client_past_the_rate_is_told_and_others_are_not(server, connect):
    client, codes = connect(server), []
    while "busy" not in codes and len(codes) < 20 * conversation.BURST:
        for _ in range(200):
            client.send("restore")
        codes += [client.until("error")[-1]["code"] for _ in range(200)]
    assert codes.index("busy") >= conversation.BURST and connect(server).check(WRONG)[-1]["type"] == "done"


def test_a_client_that_never_reads_is_dropped(home, models, connect):
    with serving(prelude="from askance.web import outbox; outbox.MAX_UNSENT_BYTES = 100_000") as server:
        client = connect(server)
        client.check("Tin" + " " * 90_000 + "is a metal.")
        order = json.dumps({"v": 1, "type": "resume", "id": client.id}).encode()
        opening = f"GET /socket HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {server.key}\r\n"
        opening += "Connection: Upgrade\r\nUpgrade: websocket\r\nSec-WebSocket-Version: 13\r\n"
        with socket.create_connection(("127.0.0.1", server.port)) as deaf, pytest.raises(ConnectionError):
            deaf.sendall(f"{opening}Sec-WebSocket-Key: {'A' * 22}==\r\n\r\n".encode())
            assert b" 101 " in deaf.recv(1000)
            for _ in range(900):
                deaf.sendall(bytes([0x81, 0x80 | len(order), 0, 0, 0, 0]) + order)
                time.sleep(0.02)
        assert client.check(WRONG)[-1]["type"] == "done"


def test_silent_connections_are_bounded_and_closed_and_a_silent_socket_is_kept(home, models, connect):
    quick = "from askance.web import connections as c; c._Handler.timeout, c.MAX_CONNECTIONS = 3, 9"
    with serving(prelude=quick) as server, contextlib.ExitStack() as stack:
        client, address = connect(server), ("127.0.0.1", server.port)
        held = [stack.enter_context(socket.create_connection(address, PATIENCE_S)) for _ in range(20)]
        assert {each.recv(12) for each in held} == {b"", b"HTTP/1.1 503"}
        assert client.check(WRONG)[-1]["type"] == "done" and server.as_page("GET", "/").status_code == 200


def test_a_message_past_the_limit_closes_only_its_own_socket(server, connect):
    client, other = connect(server), connect(server)
    with pytest.raises((simple_websocket.ConnectionClosed, ConnectionError)):
        client.send("check", text="x" * 9_000_000)
        client.until("error")
    assert other.check(WRONG)[-1]["type"] == "done"

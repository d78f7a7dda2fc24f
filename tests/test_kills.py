"""Nothing that was acknowledged is lost, whenever the server is killed and whoever else is writing."""

import contextlib
import json
import random
import shutil
import sqlite3
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import count

import httpx
import pytest
import simple_websocket

from askance import wiring
from askance.settings import load_settings
from tests.support import ASKANCE, DATA, WRONG, Client, json_lines, running, serving, until

KILLS_AT_WORK, KILLS_IN_MIGRATION = 30, 20
LINES, OLD_CHECKS = 300, 400
GONE = (httpx.TransportError, simple_websocket.errors.SimpleWebsocketError, OSError)


def assert_sound(home):
    for name in ("history.db", "library.db"):
        with contextlib.closing(sqlite3.connect(home / name)) as db:
            assert db.execute("pragma integrity_check").fetchall() == [("ok",)]
    assert wiring.damaged(load_settings()) == []


def document(number):
    return "\n".join(json.dumps({"text": f"Tunnel {number} has a wet pier {line}."}) for line in range(LINES))


def keep_checking(server, acknowledged):
    """After the first time, the models' results for this text are remembered, so most of the time goes on saving."""
    with contextlib.suppress(*GONE), contextlib.closing(Client(server)) as client:
        while True:
            *_, found, done = client.check(WRONG)
            assert done["type"] == "done", done
            acknowledged[client.id] = found["claims"][0]["verdict"]


def keep_adding(server, numbers, acknowledged):
    with contextlib.suppress(*GONE):
        for number in numbers:
            server.as_page("POST", f"/api/library?name={number}.jsonl", content=document(number)).raise_for_status()
            acknowledged.append(f"{number}.jsonl")


def test_kills_during_checks_and_library_adds(home, models, askance, write):
    askance("library", "add", write("notes.txt", WRONG))
    askance("check", WRONG, "--depth", "quick")
    chance, numbers, checks, files = random.Random(1), count(), {}, []
    for _ in range(KILLS_AT_WORK):
        with serving() as server, ThreadPoolExecutor(2) as pool:
            before = len(checks)
            work = [pool.submit(keep_checking, server, checks), pool.submit(keep_adding, server, numbers, files)]
            until(lambda before=before, work=work: len(checks) > before or work[0].done(), "a check")
            time.sleep(chance.uniform(0, 0.3))
            server.process.kill()
        assert [each.result() for each in work] == [None, None]
        assert_sound(home)
    history, library = wiring.open_history(load_settings()), wiring.open_library(load_settings())
    assert len(checks) >= KILLS_AT_WORK and {key: history.get(key).claims[0].verdict for key in checks} == checks
    sizes = {entry.path.rpartition("/")[2]: entry.passages for entry in library.entries()[1:]}
    assert files and {*files} <= sizes.keys() and {*sizes.values()} == {LINES}
    assert library.find(f"Tunnel {files[-1].partition('.')[0]}")


@pytest.fixture
def old(tmp_path):
    """A released history, grown large enough for a kill to land inside its migration."""
    shutil.copyfile(DATA / "released" / "0.1.0" / "history.db", path := tmp_path / "old.db")
    with contextlib.closing(sqlite3.connect(path)) as db, db:
        columns = "checked_at, request, claims, models, file"
        copy = (
            f"insert into checks (id, {columns}) select ?, {columns} from checks order by length(claims) desc limit 1"
        )
        count = db.execute("select count(*) from checks").fetchone()[0]
        db.executemany(copy, [(f"{number:012x}",) for number in range(OLD_CHECKS - count)])
    return path


@pytest.mark.heavy
def test_kills_during_a_migration(home, old):
    chance, interrupted = random.Random(2), 0
    for _ in range(KILLS_IN_MIGRATION):
        for file in home.glob("*.db*"):
            file.unlink()
        shutil.copyfile(old, home / "history.db")
        with running([*ASKANCE, "history", "list", "--limit", "1"], stdout=subprocess.DEVNULL) as process:
            while not (home / "history.db-journal").exists() and process.poll() is None:
                time.sleep(0.001)
            time.sleep(chance.uniform(0, 0.08))
            process.kill()
        interrupted += (home / "history.db-journal").exists()
        checks = wiring.open_history(load_settings()).recent()
        assert len(checks) == OLD_CHECKS and all(claim.sentence for check in checks for claim in check.claims)
        assert_sound(home)
    assert interrupted, "No kill landed inside the migration"


def test_the_command_line_and_the_server_write_at_once(home, models, write):
    def run(*arguments):
        return json_lines(subprocess.check_output([*ASKANCE, *arguments, "--json"], text=True))[0]["id"]

    checks, files = {}, []
    with serving() as server, ThreadPoolExecutor(6) as pool:
        served = [pool.submit(keep_checking, server, checks), pool.submit(keep_adding, server, range(8), files)]
        added = [pool.submit(run, "library", "add", write(f"{n}.jsonl", document(n))) for n in (100, 101)]
        typed = [pool.submit(run, "check", WRONG, "--depth", "quick") for _ in range(3)]
        try:
            ids = [each.result() for each in typed]
            assert len({each.result() for each in added}) == 2 and served[1].result() is None
            until(lambda: checks or served[0].done(), "a check on the server")
        finally:
            server.process.kill()
    history = wiring.open_history(load_settings())
    assert served[0].result() is None and all(map(history.get, [*ids, *checks]))
    assert wiring.open_library(load_settings()).verify() == 10
    assert_sound(home)

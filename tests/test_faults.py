"""A full disk and damaged files each get a clear message, and what the reader had is never overwritten."""

import json
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from askance.check import checker
from askance.history.store import History
from askance.models.store.layout import DATA_FILE, GRAPH_FILE, TRIAL_FILE
from tests.support import DATA, ROOT, WRONG, case_file, isolated, refusal

PAGE = 4096
ON_A_FULL_DISK = f"""
import contextlib, json, os, pathlib, shutil, subprocess, sys
from tests.support import ASKANCE, DATA, SMALL_MODELS, Client, serving
home = pathlib.Path(os.environ["ASKANCE_HOME"])
(home / "settings.toml").write_text(SMALL_MODELS)
def run(*arguments, stdout=subprocess.PIPE):
    ran = subprocess.run([*ASKANCE, *arguments], stdout=stdout, stderr=subprocess.PIPE, text=True)
    return ran.returncode, ran.stdout, ran.stderr.strip().rpartition("\\n")[2]
run("library", "add", DATA / "notes.txt")
with serving() as server, contextlib.closing(Client(server)) as client, open(home / "export", "w") as export:
    client.check("{WRONG}")
    with contextlib.suppress(OSError), open(home / "filler", "wb") as filler:
        shutil.copyfileobj(open("/dev/zero", "rb"), filler)
    said = {{
        "socket": client.check("{WRONG}")[-2:],
        "settings": server.as_page("POST", "/api/settings", json={{"history_days": 9}}).json()["text"],
        "check": run("check", "{WRONG}", "--depth", "quick"),
        "add": run("library", "add", DATA / "article.html"),
        "export": run("history", "export", stdout=export),
    }}
    (home / "filler").unlink()
    said["later"] = client.check("{WRONG}")[-2:]
print(json.dumps(said | {{"checks": run("history", "list", "--json")[1], "files": run("library", "list")[1]}}))
"""


@pytest.fixture
def checks(home):
    """All of one second, so that the history lists them in this order."""
    made = [case_file(f"Pier {number} is wet.", at="2026-03-01", before="Some words. " * 90) for number in range(200)]
    History(home / "history.db").add_all(made)
    return made


def test_a_full_disk(home, models):
    mounted = [*isolated("--mount"), "sh", "-c", f'mount -t tmpfs -o size=4m none "{home}" && exec "$@"', "sh"]
    said = json.loads(subprocess.check_output([*mounted, sys.executable, "-c", ON_A_FULL_DISK], cwd=ROOT))
    found, error = said["socket"]
    assert found["claims"][0]["verdict"] and error["code"] == "storage_failed" and "disk is full" in error["text"]
    assert "No space left" in said["settings"] and WRONG in said["check"][1]
    for status, _, sentence in (said["check"], said["add"], said["export"]):
        assert status == 1 and "disk is full" in sentence
    assert said["later"][0]["claims"][0]["verdict"] == "contradicted" and said["later"][1]["type"] == "done"
    assert (said["checks"].count("\n"), said["files"].count("\n")) == (2, 1)


@pytest.mark.parametrize("name", ["history", "library"])
@pytest.mark.parametrize(("version", "cause"), [(99, "newer Askance"), (1, "before the first release")])
def test_a_database_of_another_version_is_left_alone(askance, home, name, version, cause):
    with closing(sqlite3.connect(home / f"{name}.db")) as db:
        db.execute(f"pragma user_version = {version}")
    before = (home / f"{name}.db").read_bytes()
    assert cause in refusal(askance(name, "list"), 1) and (home / f"{name}.db").read_bytes() == before


@pytest.mark.parametrize("name", ["history", "library"])
def test_each_damaged_database_is_set_aside_under_a_name_of_its_own(askance, home, name):
    for content in ("First. " * 100, "Second. " * 100):
        (home / f"{name}.db").write_text(content)
        failed = askance(name, "list")
        assert failed.exit_code == 1 and f"set aside as {name}.damaged-" in failed.stderr
    assert sorted(file.read_text()[:6] for file in home.glob("*.damaged-*")) == ["First.", "Second"]
    again = askance(name, "list")
    assert again.exit_code == 0 and again.stderr.count(f"A damaged {name} was set aside") == 2


@pytest.mark.parametrize(
    "harm",
    [
        lambda data: data[: len(data) // 2 // PAGE * PAGE],
        lambda data: (
            data[: (at := data.index(b'Pier 77 is wet.", "t') // PAGE * PAGE)] + b"\xff" * PAGE + data[at + PAGE :]
        ),
        lambda data: data.replace(b'{"text": "Pier 77 ', b'{"text"; "Pier 77 '),
        lambda data: data.replace(b'{"text": "Pier 77 ', b'{"text": "Pi\xffr 77 '),
    ],
    ids=["cut short", "a bad page", "bad JSON", "bad UTF-8"],
)
def test_what_a_damaged_history_still_holds_can_be_imported(askance, home, checks, harm):
    history, whole = History(home / "history.db"), (home / "history.db").read_bytes()
    damaged = harm(whole)
    history.path.write_bytes(damaged)
    failed = askance("history", "list")
    [aside] = home.glob("history.damaged-*")
    assert failed.exit_code == 1 and aside.name in failed.stderr and "Pier" not in failed.stderr
    imported = askance("history", "import", aside)
    assert imported.exit_code == 0 and "may be missing" in imported.stderr and aside.read_bytes() == damaged
    back = history.recent()
    assert back == [check for check in checks if check in back]
    assert len(back) > (190 if len(damaged) == len(whole) else 50)


@pytest.mark.parametrize("header", [bytes(100), b"Overwritten. " * 7, b"SQLite format 3\0" + b"\xff" * 84])
def test_a_history_that_lost_only_its_header_comes_back_whole(askance, home, checks, header):
    path = home / "history.db"
    path.write_bytes(header + path.read_bytes()[len(header) :])
    assert "set aside" in askance("history", "list").stderr
    imported = askance("history", "import", *home.glob("history.damaged-*"))
    assert History(path).recent() == checks and "missing" not in imported.stderr


@pytest.mark.parametrize("content", [b"", b"Not a database. " * 1000])
def test_a_file_with_no_history_in_it_says_so(askance, write, content):
    refused = askance("history", "import", write("history.db", content))
    assert refused.exit_code == 2 and "No check could be read" in refused.stderr


def test_ctrl_c_says_what_was_saved(askance, models, home, monkeypatch):
    def interrupt(found, run, real=checker.verify):
        if found.claim.key == "2":
            raise KeyboardInterrupt
        return real(found, run)

    monkeypatch.setattr(checker, "verify", interrupt)
    stopped = askance("check", f"{WRONG} Tin is a soft metal.", "--depth", "quick")
    [saved] = History(home / "history.db").recent()
    assert f"after 1 of 2 claims. See `askance history continue {saved.id}`" in stopped.stderr


def test_a_check_says_that_the_library_was_set_aside(askance, models, home):
    (home / "library.db").write_text("Not a database. " * 100)
    askance("library", "list")
    assert "A damaged library" in askance("check", WRONG, "--depth", "quick").stderr


def test_the_server_goes_on_after_damage_and_its_page_keeps_saying_so(server, connect, home):
    client = connect(server)
    (home / "history.db").write_text("Not a database. " * 100)
    assert "set aside" in client.check(WRONG)[-1]["text"] and client.check(WRONG)[-1]["type"] == "done"
    state = server.as_page("GET", "/api/state").json()
    assert len(state["recent"]) == 1 and "Import it" in state["damaged"][0]


def test_doctor_finds_damage_that_use_has_not_met(askance, home, checks, tmp_path, monkeypatch):
    monkeypatch.setenv("ASKANCE_MODELS", str(tmp_path / "store"))
    data = (home / "history.db").read_bytes()
    (home / "history.db").write_bytes(data[:-PAGE] + bytes(PAGE))
    assert "history.db is damaged" in askance("doctor").stdout


@pytest.mark.parametrize(
    ("name", "harm"),
    [
        (GRAPH_FILE, lambda data: data[: len(data) // 2]),
        (DATA_FILE, lambda data: data[: len(data) // 2]),
        (DATA_FILE, lambda data: data[::-1]),
        (TRIAL_FILE, lambda data: b""),
        ("tokenizer.json", lambda data: data[:99]),
        ("tokenizer.json", None),
    ],
)
def test_a_damaged_model_is_named_with_its_remedy(askance, models, store, name, harm):
    folder = store.folder(models.chosen["reranker"])
    real = folder.resolve()
    folder.unlink()
    file = shutil.copytree(real, folder) / name
    file.write_bytes(harm(file.read_bytes())) if harm else file.unlink()
    failed = askance("check", WRONG, "--depth", "quick", "--source", DATA / "notes.txt")
    assert (failed.exit_code, failed.stdout) == (1, "") and "askance models remove minilm-reranker" in failed.stderr


def test_settings_that_break_while_the_server_runs_are_named_until_they_are_mended(server, connect, home):
    client, sound = connect(server), (home / "settings.toml").read_text()
    (home / "settings.toml").write_text(sound + "wikipedia = maybe")
    assert "settings.toml is not valid TOML" in client.check(WRONG)[-1]["text"]
    assert "line 3" in server.as_page("GET", "/api/state").json()["text"]
    (home / "settings.toml").write_text(sound)
    assert client.check(WRONG)[-1]["type"] == "done"

"""Nothing of the reader's is destroyed without a yes, and what they remove leaves no trace."""

import io
import json
import os
import time
from datetime import UTC, datetime, timedelta

import pytest

from askance import wiring
from askance.history import store
from askance.settings import load_settings
from askance.storage import atomic
from askance.web.server import Server
from tests.support import WRONG, case_file, refusal

DAY_S = 24 * 3600


@pytest.fixture
def history(home):
    opened = wiring.open_history(load_settings())
    opened.add_all([case_file(WRONG), case_file("Tin is soft.", at=(datetime.now(UTC) - timedelta(20)).isoformat())])
    return opened


@pytest.fixture
def page(home):
    """Calls a server's routes in this process, as its local page does."""
    server = Server(load_settings(), 0, print)
    options = {
        "base_url": f"http://127.0.0.1:{server.port}",
        "headers": {"Authorization": f"Bearer {server.pairing.key}"},
    }
    yield lambda method, path, **more: server.app.test_client().open(path, method=method, **options, **more)
    server.start()
    server.stop()


def traces(home, word):
    return [path.name for path in home.rglob("*") if path.is_file() and word in path.read_bytes().lower()]


def test_with_no_terminal_a_deletion_needs_yes(askance, history, write):
    askance("library", "add", only := write("only.txt", WRONG))
    only.unlink()
    commands = (["history", "keep", "7"], ["history", "delete", history.recent()[0].id], ["library", "remove", "1"])
    for command in (*commands, ["history", "delete", "--all"]):
        assert "--yes" in refusal(askance(*command))
    library = wiring.open_library(load_settings())
    assert (history.count(), library.count(), load_settings().history_days) == (2, 1, 0)
    assert askance("history", "keep", "30").exit_code == 0
    assert [askance(*command, "--yes").exit_code for command in commands] == [0] * 3
    assert (history.count(), library.count()) == (0, 0)


def test_an_export_that_breaks_off_leaves_the_earlier_one(askance, history, write, monkeypatch):
    backup = write("backup.json", "earlier")
    backup.chmod(0o600)

    def each(*_):
        yield case_file("Tin is soft. " * 5000)
        assert backup.read_text() == "earlier"
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(store.History, "each", each)
        assert askance("history", "export", "--output", backup).exit_code == 1
    assert backup.read_text() == "earlier" and not list(backup.parent.glob(".*"))
    (killed := atomic.replacing(backup)).__enter__().write(b"cut sh")
    askance("history", "export", "--output", backup)
    assert killed and not list(backup.parent.glob(".*"))
    assert len(json.loads(backup.read_text())) == 2 and backup.stat().st_mode & 0o777 == 0o600


def test_a_link_is_written_through_and_a_device_is_not_replaced(write, tmp_path):
    (link := tmp_path / "link").symlink_to(real := write("real", "old"))
    atomic.write(link, b"new")
    assert link.is_symlink() and real.read_bytes() == b"new"
    os.mkfifo(pipe := tmp_path / "pipe")
    with io.FileIO(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK)) as reader:
        atomic.write(pipe, b"new")
        assert reader.read() == b"new" and pipe.is_fifo()


@pytest.mark.parametrize(
    "name",
    ["library.db", "History.DB", "history.db-journal", "settings.toml", "pairing.json", "library.index/meta.json"],
)
def test_a_result_never_takes_the_place_of_askances_own_files(askance, history, home, write, tmp_path, name):
    askance("library", "add", write("a.txt", WRONG))
    (link := tmp_path / "link.json").symlink_to(home / name)
    for target in (home / name, link):
        assert "own files" in refusal(askance("history", "export", "--format", "json", "--output", target))
    assert askance("history", "export", "--output", home / "history.json").exit_code == 0


def test_an_unknown_ending_needs_a_format(askance, history, tmp_path):
    assert ".docx" in refusal(askance("history", "export", "--output", tmp_path / "r.docx"))
    assert not (tmp_path / "r.docx").exists()
    assert askance("history", "export", "--format", "csv", "--output", tmp_path / "r.txt").exit_code == 0


def test_the_server_shortens_the_retention_period_only_once_confirmed(page, history):
    asked = page("POST", "/api/settings", json={"history_days": 7, "contact": "a@b.example"})
    assert (asked.status_code, asked.json["code"]) == (409, "needs_confirmation") and "1 check" in asked.json["text"]
    assert (history.count(), load_settings().history_days, load_settings().contact) == (2, 0, "")
    assert page("POST", "/api/settings?confirm=true", json={"history_days": 7}).json["history_days"] == 7
    assert history.count() == 1


def test_a_clock_that_leaps_makes_no_check_older(askance, history, monkeypatch):
    askance("history", "keep", "30")
    start = time.time()

    def count_after(days):
        monkeypatch.setattr(time, "time", lambda: start + days * DAY_S)
        return wiring.open_history(load_settings()).count()

    assert [count_after(days) for days in (730, 739, 0, 730, 1)] == [2] * 5
    assert [count_after(days) for days in (6, 12)] == [2, 1]
    assert [count_after(days) for days in (100, 117, 119)] == [1, 1, 0]


@pytest.mark.parametrize("name", ["history", "library"])
@pytest.mark.parametrize("size", [0, 1])
def test_a_database_that_was_cut_to_nothing_is_damaged(askance, history, home, write, name, size):
    askance("library", "add", write("a.txt", WRONG))
    os.truncate(home / f"{name}.db", size)
    assert "is damaged" in refusal(askance(name, "list"), 1)
    assert f"A damaged {name} was set aside" in askance(name, "list").stderr


def test_the_server_decides_whether_an_uploads_name_is_taken(page, home):
    def upload(text, name="Q3: notes.txt", **more):
        return page("POST", "/api/library", query_string={"name": name} | more, data=text)

    assert [upload("Qzarvik is a town.").status_code for _ in range(2)] == [200, 200]
    assert [upload(WRONG, name).status_code for name in ("Q3: notes.txt", "Q3? notes.txt")] == [409, 409]
    assert upload(" \n", confirm="true").status_code == 400
    assert "is a copy" in upload("Qzarvik is a town.", "copy.txt").json["note"]
    assert [path.read_text() for path in (home / "documents").iterdir()] == ["Qzarvik is a town."]
    assert upload(WRONG, confirm="true").status_code == 200 and traces(home, b"zarvik") == []


def test_removal_leaves_no_trace_and_takes_a_folder(askance, page, home, tmp_path, write):
    (folder := tmp_path / "case" / "deep").mkdir(parents=True)
    (folder / "a.txt").write_text("Qzarvik hid the ledger. " * 500)
    askance("library", "add", write("case.txt", WRONG), folder.parent)
    upload = page("POST", "/api/library?name=tip.txt", data="Vlurmox saw the ledger.").json
    (home / "documents" / "unlisted copy.txt").write_text("Vlurmox saw the ledger.")
    library = wiring.open_library(load_settings())
    assert library.find("ledger") and traces(home, b"zarvik")
    # The index packs its words, so that only the loss of its files shows that they are gone.
    segments = {*(home / "library.index").glob("*.term")}
    askance("library", "remove", folder.parent, upload["id"])
    assert traces(home, b"zarvik") == traces(home, b"lurmox") == [] and (folder / "a.txt").exists()
    assert segments and not any(path.exists() for path in segments)
    assert [passage.text for passage in library.find("Orne dam ledger")] == [WRONG]


def test_a_folder_has_one_server(askance, page):
    assert "Another Askance server" in refusal(askance("serve", "--port", 0, "--no-open"), 1)

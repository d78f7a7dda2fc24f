"""Downloads against a hub of our own that plays the faults."""

import hashlib
import http.server
import threading
from types import SimpleNamespace

import pytest

from askance.errors import DownloadError
from askance.models.store.catalog import File, Model
from askance.models.store.fetching import fetch_all
from askance.models.store.folder import Store

BODY = bytes(range(256)) * 400
MODEL = Model("toy", "reranker", "a/b", "0" * 40, "MIT", (File("w", len(BODY), hashlib.sha256(BODY).hexdigest()),))


@pytest.fixture
def hub(monkeypatch):
    """Each request takes the next of `faults`, and is served properly when there is none."""
    played = SimpleNamespace(faults=[], ranges=[])

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            fault = played.faults.pop(0) if played.faults else None
            played.ranges.append(self.headers["Range"])
            start = 0 if fault == "no ranges" else int((self.headers["Range"] or "bytes=0-")[6:-1])
            body = b"" if fault == "down" else (BODY[::-1] if fault == "corrupt" else BODY)[start:]
            self.send_response(503 if fault == "down" else 206 if start else 200)
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body[: len(body) * 6 // 10] if fault == "cut" else body)

    with http.server.HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{server.server_port}")
        yield played
        server.shutdown()


def test_a_later_run_resumes_and_renames_last(hub, tmp_path):
    hub.faults = ["cut", "down", "down", "down"]
    with pytest.raises(DownloadError, match="HTTP 503"):
        fetch_all(MODEL, tmp_path, lambda _: None)
    assert not (tmp_path / "w").exists()
    counts = []
    fetch_all(MODEL, tmp_path, counts.append)
    assert hub.ranges[-1] == f"bytes={len(BODY) * 6 // 10}-" and counts[-1] == len(BODY)
    assert {file.name: file.read_bytes() for file in tmp_path.iterdir()} == {"w": BODY}


def test_a_hub_that_ignores_ranges_still_gives_the_file(hub, tmp_path):
    hub.faults = ["cut", "no ranges"]
    fetch_all(MODEL, tmp_path, lambda _: None)
    assert (tmp_path / "w").read_bytes() == BODY


def test_a_wrong_hash_leaves_nothing_behind(hub, tmp_path):
    hub.faults = ["corrupt"]
    with pytest.raises(DownloadError, match="pinned hash"):
        Store(tmp_path).pull(MODEL, lambda _: None)
    assert not Store(tmp_path).has(MODEL) and list(tmp_path.glob("*/*")) == []


def test_a_full_disk_is_found_before_the_download(hub, tmp_path, monkeypatch):
    monkeypatch.setattr("shutil.disk_usage", lambda _: SimpleNamespace(free=1000))
    with pytest.raises(DownloadError, match="free some space"):
        Store(tmp_path).pull(MODEL, lambda _: None)
    assert hub.ranges == []

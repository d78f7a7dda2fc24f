"""What Askance says is on, in use or sent is what really is."""

import socket
from dataclasses import replace

import pytest

from askance import wiring
from askance.errors import BadInput
from askance.evidence import keywords
from askance.settings import load_settings
from tests.documents import zim
from tests.servers import reply
from tests.support import DATA, WRONG, json_lines, serving, until


@pytest.fixture
def nobody():
    """The address of a port of ours on which nothing listens."""
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{unused.getsockname()[1]}"


@pytest.mark.parametrize(
    "private",
    [
        "4485123412341234",
        "GB29NWBK60161331926819",
        "4485-1234-1234",
        "AX٤٤٨٥",
        "mk@qzarvik.example",
        "B²½",
        "files.qzarvik.de/pay",
    ],
)
@pytest.mark.parametrize("frame", ["Account {} belongs to Maria Keller.", "Maria Keller wrote “Code {}” on it."])
def test_no_number_or_address_may_leave(frame, private):
    sent = keywords.outgoing(frame.format(private))
    words = " ".join([*sent.topics, *sent.searches])
    assert "keller" in words and "qzarvik" not in words and not any(map(str.isnumeric, words))


def test_a_source_on_this_machine_still_gets_a_names_number():
    assert keywords.of("Apollo 11 landed in 1969.").topics == ["Apollo 11"]


def test_what_leaves_is_worked_out_from_the_settings(askance, configure, home):
    assert "Nothing leaves this machine" in askance("sources").stdout
    (home / "settings.toml").write_text('generator = "remote"\nremote_url = "https://me:pw@gpu.example/v1"')
    for said in (askance("sources").stdout, askance("sources", "none").stderr):
        assert "othing leaves" not in said and "claims go to your model server at gpu.example." in said


def test_a_key_never_crosses_the_internet_in_the_clear(home):
    def endpoint(url):
        return wiring.endpoint(replace(load_settings(), remote_url=url, remote_key="secret"))

    assert all(map(endpoint, ("https://gpu.example", "http://localhost:1", "http://192.168.1.4", "http://box.local")))
    with pytest.raises(BadInput, match="unencrypted"):
        endpoint("http://gpu.example/v1")


def test_a_source_that_cannot_work_is_not_shown_as_on(askance, site, nobody, tmp_path):
    def problems():
        return [row["name"] for row in json_lines(askance("sources", "list", "--json").stdout) if row["problem"]]

    askance("sources", "on", "kiwix", archive := zim(tmp_path / "a.zim", {"Orne dam": WRONG}))
    assert ": on." in askance("sources", "on", "searxng", site.url).stderr and problems() == []
    assert {request.path for request in site.seen} == {"/healthz"}
    archive.unlink()
    assert "not working" in askance("sources", "on", "searxng", nobody).stderr
    assert problems() == ["kiwix", "searxng"] and askance("sources").stdout.count(": not working.") == 2
    assert askance("doctor").exit_code == 1


def test_a_web_search_that_read_no_page_is_unavailable(configure, checked, site):
    configure(searxng=site.url, private_hosts=[site.host])
    site.routes["/search"] = reply({"results": [{"url": f"{site.url}/gone", "content": "The Orne dam ..."}]})
    [source] = checked(WRONG)["sources"]
    assert source["status"] == "unavailable" and "404" in source["reason"]


def test_a_model_that_does_not_arrive_and_a_gpu_that_is_not_there(store, askance, connect, nobody):
    askance("library", "add", DATA / "notes.txt")
    with serving(HF_ENDPOINT=nobody, CUDA_VISIBLE_DEVICES="") as server:
        chosen = server.as_page("POST", "/api/settings", json={"entailment": "deberta-large", "device": "cuda"})
        until(lambda: server.as_page("GET", "/api/state").json()["models"]["error"])
        *_, claims, done = connect(server).check(WRONG)
        rows = server.as_page("GET", "/api/models").json()["models"]
    assert [row["name"] for row in rows if row["in_use"] and row["role"] == "entailment"] == ["deberta-base"]
    assert claims["claims"][0]["verdict"] == "contradicted" and "deberta-base did its job" in done["notice"]
    assert "No GPU that CUDA can use" in chosen.json()["problem"]
    assert wiring.open_history(load_settings()).get(done["id"]).settings["ran_on"] == ("cpu",)

"""The sources that come with one text: on a batch line, in a socket's check and in a `Request`."""

import json
from dataclasses import asdict

import pytest

from askance.claims import MAX_SOURCE_TEXT, MAX_SOURCES, Link, Request, SourceText
from askance.errors import BadInput
from askance.requests import request_from
from tests.support import RIGHT, WRONG, json_lines

TITLED = {"text": "It opened in 1931.", "title": "Orne dam", "url": "https://dam.example/", "date": "2020"}


def test_a_source_is_a_text_or_an_object_however_it_is_typed():
    expected = (SourceText(RIGHT), SourceText(**TITLED))
    typed = {" Text": TITLED["text"], "TITLE": " Orne dam ", "url": TITLED["url"], "date": 2020, "other": 1}
    assert request_from({"text": WRONG, "sources": [RIGHT, typed]}, {}).sources == expected
    assert Request(WRONG, sources=[RIGHT, typed]).sources == Request(WRONG, sources=expected).sources == expected
    assert Request(WRONG, sources=None, links=None) == Request(WRONG)


def test_a_requests_links_are_given_as_on_a_batch_line():
    given = ["https://dam.example/", {"url": "https://mill.example/", "text": "dam"}]
    assert Request(WRONG, links=given).links == (Link(given[0]), Link(**given[1]))


@pytest.mark.parametrize(
    ("sources", "cause"),
    [
        (RIGHT, "list of strings"),
        ([RIGHT, {"title": "No text"}], 'Item 2 .* needs "text"'),
        ([7], "list of strings"),
        (["Tin."] * (MAX_SOURCES + 1), "more sources than the limit"),
        (["x" * MAX_SOURCE_TEXT, "y"], "longer than the limit"),
    ],
)
def test_bad_sources_are_refused(sources, cause):
    for build in (
        lambda: request_from({"text": WRONG, "sources": sources}, {}),
        lambda: Request(WRONG, sources=sources),
    ):
        with pytest.raises(BadInput, match=cause):
            build()


def test_a_given_source_is_read_as_a_file_is(check):
    [from_file] = check(WRONG, RIGHT)
    [given] = check(WRONG, sources=[" ", f"\ufeff{RIGHT}\r\n"])
    assert (given.verdict, given.p_true) == ("contradicted", from_file.p_true)
    assert asdict(given.evidence[0]) == asdict(from_file.evidence[0]) | {"title": "Source 2"}


def test_a_title_says_what_a_given_source_is_about(check):
    [claim] = check(RIGHT, sources=[TITLED])
    assert claim.verdict == "supported" and list(asdict(claim.evidence[0]).values())[:4] == list(TITLED.values())


def test_a_batch_lines_sources_serve_that_line_alone(askance, models, write):
    lines = [{"text": WRONG, "sources": [RIGHT]}, {"text": WRONG}, {"text": WRONG, "sources": [WRONG]}]
    batch = write("batch.jsonl", "\n".join(map(json.dumps, lines)))
    printed = json_lines(askance("check", "--batch", batch, "--depth", "quick", "--json").stdout)
    assert [line["claims"][0]["verdict"] for line in printed] == ["contradicted", "unverified", "supported"]
    assert printed[1]["claims"][0]["reasons"] == ["no_source"] and askance("library", "list").stdout == ""


def test_a_sockets_sources_still_serve_a_late_answer_and_a_recheck(server, connect, askance):
    client = connect(server)
    assert client.check("He was born in Basel.", sources=["Karl Roth was born in Basel."])[-1]["type"] == "done"
    client.send("answer", key="1", answer="Karl Roth")
    assert client.until("done")[-2]["claims"][0]["verdict"] == "supported"
    [again] = json_lines(askance("history", "recheck", client.id, "--json").stdout)
    assert again["claims"][0]["verdict"] == "supported"
    assert client.check("Karl Roth was born in Basel.")[-2]["claims"][0]["reasons"] == ["no_source"]


def test_backed_is_measured_on_the_lines_own_sources_alone(askance, models, write):
    askance("library", "add", write("notes.txt", RIGHT))
    lines = [{"text": RIGHT, "sources": [source], "backed": source == RIGHT} for source in (RIGHT, "Tin is soft.")]
    batch = write("batch.jsonl", "\n".join(map(json.dumps, lines)))
    accuracy = json.loads(askance("evaluate", batch, "--depth", "quick", "--json").stdout)["metrics"][
        "balanced_accuracy"
    ]
    assert accuracy["value"] == 1 and accuracy["low"] < 0.5
    refused = askance("evaluate", write("bare.jsonl", json.dumps({"text": RIGHT, "backed": True})))
    assert refused.exit_code == 2 and 'needs the "sources"' in refused.stderr

import json
import os
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from askance.claims import MAX_TEXT, Claim, Request
from askance.history.check import Check
from askance.history.store import History
from tests.support import ASKANCE, DATA, PATIENCE_S, ROOT, json_lines, refusal

QUICK = ("--depth", "quick", "--json")


@pytest.fixture
def no_models(tmp_path, monkeypatch):
    """An empty store, and a hub on a port of ours where nothing listens."""
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{unused.getsockname()[1]}")
        monkeypatch.setenv("ASKANCE_MODELS", str(tmp_path / "store"))
        yield


def test_a_check_has_the_contracts_fields_and_is_kept(askance, models):
    text = "🚨 Alert! The Orne dam opened in 1987."
    [printed] = json_lines(askance("check", text, "--source", DATA / "notes.txt", "--json").stdout)
    claim = printed["claims"][1]
    assert text[claim["start"] : claim["end"]] == claim["text"] == "The Orne dam opened in 1987."
    assert (claim["verdict"], claim["basis"], claim["question"]) == ("contradicted", "sources", None)
    assert claim["evidence"][0] == {
        "quote": "The Orne dam opened in 1931.",
        "title": "notes.txt",
        "url": None,
        "date": None,
        "stance": "contradicts",
        "source": "documents",
        "doubtful": False,
    } | dict.fromkeys(("page", "record", "publisher", "rating", "reading", "place"))
    assert claim["p_true"] < 0.5 and 0 <= claim["uncertainty"] <= 1 and 0 <= claim["scores"]["supportness"] <= 1
    assert json_lines(askance("history", "show", printed["id"], "--json").stdout) == [printed]
    assert json_lines(askance("history", "list", "--json").stdout) == [printed]
    assert "Contradicts: “The Orne dam opened in 1931.” (notes.txt)" in askance("history", "show", printed["id"]).stdout
    assert askance("library", "list").stdout == ""


def test_the_terminal_asks_with_choices_and_the_history_keeps_each_answer(askance, models):
    text = (
        "Karl Roth and Peter Vale were partners in 1980. He bought a mill in this city in 1990. He was born in Basel."
    )
    keyboard, terminal = os.openpty()
    os.write(keyboard, b"7\n2\nLauben\n")
    command = [*ASKANCE, "check", text, "--depth", "quick"]
    printed = subprocess.run(
        command, stdin=terminal, stderr=terminal, stdout=subprocess.PIPE, timeout=PATIENCE_S
    ).stdout
    shown = os.read(keyboard, 100_000).decode()
    os.close(keyboard), os.close(terminal)
    he = next(name for name in ("Karl Roth", "Peter Vale") if f"2. {name}" in shown)
    assert "no choice 7" in shown and shown.count("Who is “he”?") == 1
    assert f"{he} bought a mill in Lauben in 1990.".encode() in printed and f"{he} was born".encode() in printed
    [saved] = json_lines(askance("history", "list", "--json").stdout)
    kept = askance("history", "show", saved["id"]).stdout
    assert f"Who is “he”? Your answer: {he}" in kept and "“this city”? Your answer: Lauben" in kept


def test_means_corrects_an_assumption(askance, models):
    text = "Lena Roth is a chemist. She was born in Basel."
    assumed = askance("check", text, "--depth", "quick")
    assert "Assumed: she = Lena Roth, from the sentence before." in assumed.stdout and "--means" in assumed.stderr
    told = askance("check", text, "--depth", "quick", "--means", "She=Ada Quill", "--means", "it=Norvel")
    assert "Ada Quill was born in Basel." in told.stdout and "Assumed" not in told.stdout and "“it”" in told.stderr


def test_text_cannot_command_the_terminal(askance, models, write):
    source = write("source.txt", "The Orne dam opened in 1931 \x1b]0;title\x9c.")
    result = askance("check", "The Orne dam \x1b[2J opened in 1931.", "--depth", "quick", "--source", source)
    assert "opened in 1931" in result.stdout and "\x1b" not in result.stdout + askance("history", "list").stdout


def test_a_broken_batch_line_is_named_and_the_others_run(askance, models, write):
    lines = [
        '{"id": "a", "text": "He was arrested twice for fraud."}',
        '{"id": "b", "text": ',
        "",
        '{"id": 7, "Text": "He was arrested twice for fraud. \\ud83d", "answer": "Ben Quill", "label": true}',
        '{"id": "c", "text": " "}',
        '{"id": "d", "text": "Fine text.", "samples": "no list"}',
    ]
    result = askance("check", "--batch", write("b.jsonl", "\r\n".join(lines)), "--source", DATA / "notes.txt", *QUICK)
    assert result.exit_code == 2
    assert [line.split()[1] for line in result.stderr.splitlines()] == ["2", "5", "6"]
    verdicts = [(line["id"], line["claims"][0]["verdict"]) for line in json_lines(result.stdout)]
    assert verdicts == [("a", "needs_context"), (7, "supported")]
    assert askance("history", "list").stdout == ""


def test_the_library_is_searched_updated_and_emptied(askance, models, write):
    def add(year):
        line = {"text": f"It opened in {year}.", "title": "Orne dam", "url": "https://example.org/orne", "date": 2020}
        return json_lines(askance("library", "add", write("notes.jsonl", json.dumps(line)), "--json").stdout)

    def checked():
        return json_lines(askance("check", "The Orne dam opened in 1931.", *QUICK).stdout)[0]["claims"][0]

    [entry] = add(1936)
    assert checked()["verdict"] == "contradicted"
    assert add(1931) == json_lines(askance("library", "list", "--json").stdout) == [entry]
    assert "Line 2 " in refusal(askance("library", "add", write("notes.jsonl", '{"text": "Words."}\n{"title": "x"}')))
    [evidence] = checked()["evidence"]
    assert list(evidence.values())[:5] == [
        "It opened in 1931.",
        "Orne dam",
        "https://example.org/orne",
        "2020",
        "supports",
    ]
    assert askance("library", "remove", entry["id"]).exit_code == 0
    assert checked()["evidence"] == []


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["check", ""], "no text"),
        (["check", " \n\u200b"], "no text"),
        (["check", "https://example.org/story"], "--file URL"),
        (["check", "notes.txt"], "--file notes.txt"),
        (["check", "--file", "-"], "no text"),
        (["check"], "exactly one"),
        (["check", "Words.", "--file", "empty"], "exactly one"),
        (["check", "x" * (MAX_TEXT + 1)], "100,000"),
        (["check", "--file", "long"], "1,000,000"),
        (["check", "--file", "missing"], "no file at missing"),
        (["check", "--file", "binary"], "not a text file"),
        (["check", "--file", "empty"], "no text"),
        (["check", "He left.", "--means", "Ada Quill"], "he=Ada Quill"),
        (["check", "--file", "."], "folder"),
        (["check", "--batch", "empty"], "no lines"),
        (["check", "Some words.", "--source", "binary"], "not a text file"),
        (["library", "add", "empty"], "no text"),
        (["library", "remove", "9"], "no entry"),
        (["history", "show", "nothing"], "no check"),
        (["models", "pull", "nothing"], "choose from"),
    ],
)
def test_bad_input_gets_one_sentence_before_any_download(askance, no_models, write, monkeypatch, arguments, cause):
    monkeypatch.chdir(write("empty", "").parent)
    write("notes.txt", "Some words.")
    write("binary", bytes(range(256)))
    write("long", "word " * MAX_TEXT * 3)
    assert cause in refusal(askance(*arguments))


@pytest.mark.parametrize("settings", ["generator = ", 'generatr = "x"', 'generator = "deberta-base"', 'device = "tpu"'])
def test_bad_settings_are_named(askance, home, settings):
    (home / "settings.toml").write_text(settings)
    assert any(word in refusal(askance("models", "list")) for word in ("settings.toml", "no generator model"))


def test_no_network_on_the_first_run_says_what_to_do(askance, no_models):
    result = askance("check", "The Orne dam opened in 1931.", *QUICK)
    first, *_, last = result.stderr.splitlines()
    assert result.exit_code == 1 and "minilm-reranker, deberta-base to" in first and "469 MB" in first
    assert "check the network connection" in last and "ASKANCE_MODELS" in last
    assert len(json.loads(askance("doctor", "--json").stdout)["problems"]) == 3


def test_doctor_names_the_device_that_runs_each_model(askance, models):
    report = json.loads(askance("doctor", "--json").stdout)
    assert [model["device"] for model in report["models"]] == [
        models.placement(role).runner.device for role in models.chosen
    ]
    assert report["problems"] == [] and report["extension"] == str(ROOT.resolve() / "extension")


def test_a_taken_port_is_explained(askance):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "--port" in refusal(askance("serve", "--port", taken.getsockname()[1]), 1)


def test_many_writers_lose_no_check_even_on_a_new_file(tmp_path):
    history = History(tmp_path / "history.db")
    checks = [Check(Request(f"Text {n}"), (Claim("1", "Text", 0, 4, "unverified"),), {}) for n in range(40)]
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(history.save, checks))
    assert [history.get(check.id) for check in checks] == checks


def test_runtime_telemetry_is_off_before_the_runtime_loads():
    spy = (
        "import os, sys\n"
        "sys.addaudithook(lambda event, args: event == 'import' and args[0] == 'onnxruntime'"
        " and print(os.environ.get('ORT_DISABLE_TELEMETRY')))\n"
        "import askance.models.runtime.placement"
    )
    environment = {name: value for name, value in os.environ.items() if name not in ("CI", "ORT_DISABLE_TELEMETRY")}
    assert subprocess.check_output([sys.executable, "-c", spy], env=environment, text=True) == "1\n"

"""Past a limit, input is refused with little memory. Below it, odd input is read whole. A benchmark has the times."""

import subprocess

import pytest

from askance.claims import MAX_TEXT
from askance.documents import formats
from askance.text import sentences
from benchmarks.oversized import CASES, MEMORY_CAP
from tests.support import ASKANCE, RIGHT, WRONG

CAPPED = f"import resource; resource.setrlimit(resource.RLIMIT_DATA, ({MEMORY_CAP}, {MEMORY_CAP}))\n{ASKANCE[-1]}"


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.name)
def test_past_a_limit_the_refusal_names_it_under_a_memory_cap(home, case):
    ran = subprocess.run([*ASKANCE[:-1], CAPPED, *case.arguments(home)], capture_output=True, text=True)
    (home / case.name).unlink()
    assert (ran.returncode, ran.stdout, len(ran.stderr.splitlines())) == (2, "", 1) and case.says in ran.stderr


@pytest.mark.parametrize("unit", ["1", "1,", "the dam and ", "“a "])
def test_an_endless_sentence_fails_alone_and_as_a_source_hides_nothing(check, unit):
    endless = f"It is {unit * MAX_TEXT}"[: MAX_TEXT - 100]
    first, long = check(f"{WRONG}\n\n{endless}", f"{endless[:20_000]}\n\n{RIGHT}")
    assert (first.verdict, long.verdict) == ("contradicted", "failed") and "1,200 characters" in long.notes[0]


def test_the_splitters_window_changes_no_sentence(monkeypatch):
    text = 'Dr. Roth said: "It is wet. It is cold." The dam (built in 1931. Not 1987.) is 4.5 m high. ' * 300
    windowed = sentences.sentence_spans(text)
    monkeypatch.setattr(sentences, "_WINDOW", len(text))
    assert windowed == sentences.sentence_spans(text) and len(windowed) >= 300


def test_a_very_long_markdown_paragraph_is_read_whole(write):
    [document] = formats.read(write("long.md", "The *dam* is [wet][a]. " * 1000 + "\n\n[a]: https://news.example"))
    assert [block.text for block in document.blocks] == [("The dam is wet. " * 1000).strip()]

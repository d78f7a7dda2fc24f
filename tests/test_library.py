"""The reader's library: what goes in, what is found, and what survives."""

import json
import shutil
import subprocess

import pytest

from askance.evidence.library import Library
from tests.documents import pdf, word
from tests.support import ASKANCE, json_lines, outcome, running, until

FACT = "The Vesna tunnel opened in 1968."


@pytest.fixture
def library(home):
    return Library(home / "library.db")


def found(library, claim=FACT):
    return [passage.text for passage in library.find(claim)]


def test_a_folder_is_added_but_for_its_unreadable_files(askance, checked, write, tmp_path):
    (tmp_path / "papers" / "old").mkdir(parents=True)
    write("papers/old/report.pdf", pdf(["Arlo sells tin."], [FACT]))
    write("papers/notes.docx", word("Notes", "Lena Roth is a chemist."))
    write("papers/locked.pdf", pdf([FACT], password="secret"))
    write("papers/scan.pdf", pdf(None))
    write("papers/photo.png", b"\x89PNG")
    write("papers/~$notes.docx", b"a lock")
    for _ in range(2):
        added = askance("library", "add", tmp_path / "papers")
        assert added.exit_code == 2 and "~$" not in added.stderr
        assert all(said in added.stderr for said in ("locked.pdf is encrypted", "scan.pdf is scanned", "photo.png"))
        assert [entry["passages"] for entry in json_lines(askance("library", "list", "--json").stdout)] == [1, 2]
    [quote] = checked(FACT)["evidence"]
    assert (quote["quote"], quote["title"], quote["page"], quote["source"]) == (FACT, "report.pdf", 2, "library")


def test_files_that_are_gone_are_marked_and_removed_by_id_or_path(askance, library, write):
    files = [write(f"{name}.txt", f"{name} is a town.") for name in ("Ansel", "Vesna", "Orne")]
    askance("library", "add", *files)
    files[1].unlink()
    assert ["is gone" in line for line in askance("library", "list").stdout.splitlines()] == [False, True, False]
    askance("library", "remove", "1", files[1], "--yes")
    assert [entry.path for entry in library.entries()] == [str(files[2])]


def test_a_copy_or_a_move_makes_no_duplicate(library, write, tmp_path):
    first = library.add(write("a.txt", FACT))
    assert library.add(write("copy.txt", FACT)).id == first.id
    assert library.add((tmp_path / "a.txt").rename(tmp_path / "moved.txt")).id == first.id
    assert [entry.path for entry in library.entries()] == [str(tmp_path / "moved.txt")]
    assert found(library) == [FACT]


def test_an_open_library_sees_what_another_adds_and_removes(library, write):
    other = Library(library.path)
    first = other.add(write("a.txt", FACT))
    assert found(library) == [FACT]
    other.add(write("b.txt", "The Vesna tunnel is wet."))
    other.remove([first])
    assert found(library) == ["The Vesna tunnel is wet."]


@pytest.mark.parametrize("harm", [shutil.rmtree, lambda folder: (folder / "meta.json").write_text("{")])
def test_a_lost_index_is_made_anew(library, write, harm):
    library.add(write("a.txt", FACT))
    library.catch_up()
    harm(library.path.with_suffix(".index"))
    assert found(Library(library.path)) == [FACT]


def test_a_killed_add_leaves_the_library_as_it_was(library, write):
    entry = library.add(write("a.jsonl", json.dumps({"text": FACT})))
    lines = (json.dumps({"text": f"Pier {number} of the Vesna tunnel is wet."}) for number in range(300_000))
    with running([*ASKANCE, "library", "add", write("a.jsonl", "\n".join(lines))], stdout=subprocess.PIPE) as adding:
        until(lambda: sum(file.stat().st_size for file in library.path.parent.glob("library.db*")) > 1e6, "writing")
        adding.kill()
    assert library.entries() == [entry] and found(library) == [FACT]


def test_a_fact_check_is_shown_and_never_counts_as_evidence(askance, checked, write):
    claims = ["The Vesna tunnel collapsed after an earthquake.", "Arlo paid the mayor of Port Ansel."]
    review = {"rating": "False", "publisher": "Example Checks", "url": "https://checks.example/1"}
    askance("library", "add", write("feed.jsonl", "\n".join(json.dumps({"text": text} | review) for text in claims)))
    claim = checked(claims[0])
    [shown] = claim["evidence"]
    assert outcome(claim) == "no_relevant_passage" and shown.items() >= (review | {"quote": claims[0]}).items()
    assert "already checked by Example Checks, rated “False”" in askance("check", claims[0], "--depth", "quick").stdout
    assert checked("Lena Roth was born in Basel.")["evidence"] == []


def test_a_fact_check_that_only_shares_a_subject_lends_no_rating(askance, models, write):
    review = {"text": "Engineers have secretly dug a second tunnel under Port Ansel.", "rating": "False"}
    askance("library", "add", write("feed.jsonl", json.dumps(review)))
    shown = askance("check", "The town of Vesna has the second longest tunnel.", "--depth", "quick").stdout
    assert "Perhaps related" in shown and "False" not in shown and "already checked" not in shown


def test_a_feed_without_ratings_stays_a_feed_when_it_is_updated(askance, write):
    askance("library", "add", "--fact-checks", write("feed.jsonl", json.dumps({"text": "Arlo paid the mayor."})))
    [entry] = json_lines(askance("library", "add", "--json", write("feed.jsonl", json.dumps({"text": FACT}))).stdout)
    assert (entry["passages"], entry["reviews"]) == (1, 1)


def test_a_file_is_no_evidence_for_itself(askance, models, write):
    draft = write("draft.txt", FACT)
    askance("library", "add", draft)
    [claim] = json_lines(askance("check", "--file", draft, "--depth", "quick", "--json").stdout)[0]["claims"]
    assert (outcome(claim), claim["evidence"]) == ("no_relevant_passage", [])


@pytest.mark.parametrize(
    ("saved", "page", "verdict"),
    [
        (
            {"url": "https://example.org/a"},
            {"url": "http://www.example.org/a/?utm_source=x#top"},
            "no_relevant_passage",
        ),
        ({"url": "https://example.org/a"}, {"url": "https://example.org/b"}, "supported"),
        ({}, {"before": "Work on it had taken eleven long years."}, "no_relevant_passage"),
    ],
)
def test_a_saved_page_is_no_evidence_for_itself(askance, checked, write, saved, page, verdict):
    text = f"Work on it had taken eleven long years. {FACT}"
    askance("library", "add", write("saved.jsonl", json.dumps({"text": text} | saved)))
    assert outcome(checked(FACT, **page)) == verdict

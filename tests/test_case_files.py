"""A saved check that is stopped, gone on with, answered or rechecked keeps what it had, and says what it lacks."""

from dataclasses import replace

import pytest

from askance import events
from askance.claims import Request
from askance.errors import BadInput
from askance.history import changes
from askance.history.export import FORMATS, export
from askance.history.filters import Filter
from askance.presentation.marks import headline
from askance.service import Service
from askance.settings import load_settings
from tests.support import RIGHT, case_file, followed

TEXT = f"Lena Roth is a chemist. {RIGHT} She was born in Basel."


@pytest.fixture
def service(home, recorded):
    return Service(load_settings(), live=lambda: recorded)


def test_a_stopped_check_says_how_far_it_got_and_goes_on_to_the_same_result(service, write):
    source = [write("notes.txt", RIGHT)]
    whole = followed(check := service.begin(Request(TEXT, depth="quick"), documents=source), check.start())
    part = followed(check := service.recheck(whole), check.start(), findings=1)
    assert check.notice == part.stopped == "Stopped after 1 of 3 claims."
    assert changes.between(whole, part) == [] and part.stopped in changes.remarks(whole, part)[0]
    done = followed(check := service.reopen(part.id), check.go_on())
    assert done.claims == whole.claims == service.history.get(part.id).claims and check.notice is None
    assert done.claims[1].verdict == "supported" and done.claims[2].text == "Lena Roth was born in Basel."
    with pytest.raises(BadInput, match="no claim left"):
        service.reopen(part.id).go_on()


def test_a_recheck_that_stops_before_the_readers_answers_gives_them_when_it_goes_on(service):
    followed(check := service.begin(Request("He was born in Basel.", depth="quick")), check.start())
    answered = followed(check := service.reopen(check.record.id), check.answer("1", "Karl Roth"))
    part = followed(check := service.recheck(answered), check.start(), findings=1)
    assert events.is_unreached(part.claims[0]) and changes.between(answered, part) == []
    check = service.reopen(part.id)
    assert followed(check, check.go_on()).claims[0].text == "Karl Roth was born in Basel."


def test_a_recheck_names_a_source_that_is_gone(service, write):
    source = write("notes.txt", RIGHT)
    first = followed(check := service.begin(Request(RIGHT, depth="quick"), documents=[source]), check.start())
    source.unlink()
    [claim] = followed(check := service.recheck(first), check.start()).claims
    assert (
        headline(claim) == "Not verified: a source was unavailable" and claim.sources[0].reason == f"{source} is gone"
    )


def test_a_ruling_outlives_an_answer_and_a_later_ruling(service, askance):
    check_id = followed(check := service.begin(Request("He was born in Basel.", depth="quick")), check.start()).id
    askance("history", "overrule", check_id, "false", "--note", "Qzarvik denies it")
    followed(check := service.reopen(check_id), check.answer("1", "Karl Roth"))
    for finding in ("none", "true"):
        shown = askance("history", "show", check_id).stdout
        assert "On the earlier wording “He was born in Basel.”, you ruled this false" in shown and "Qzarvik" in shown
        askance("history", "overrule", check_id, finding)
    saved = service.history.get(check_id)
    assert saved.ruling(saved.claims[0]).note == "" and service.history.count(Filter("qzarvik")) == 1
    assert all(b"Qzarvik" in b"".join(export([saved], name, as_file=False)) for name in FORMATS)


def test_a_ruling_on_a_sentence_that_is_then_split_shows_on_its_first_claim():
    check = case_file("He sang and danced.").ruled("1", "false", "No")
    parts = [replace(check.claims[0], key=f"1.{n}", part=n, text=text) for n, text in enumerate(("Sang", "Danced"), 1)]
    check = replace(check, claims=tuple(parts))
    assert [[ruling.note for ruling in check.lapsed(claim)] for claim in parts] == [["No"], []]

"""Whom "he" and "the singer" are taken for, and what a mark that rests on that may be."""

from dataclasses import replace

import pytest

from askance.check.context import referents
from askance.check.run import Run
from askance.claims import Request
from askance.service import Service
from askance.settings import load_settings
from tests.support import outcome


def test_the_tagger_finds_names_subjects_and_an_empty_it(any_models):
    run = Run(Request("It."), any_models)
    spoken = run.analysis("Speaking at the harbour, Teo Marsh praised Norvel.")
    assert ([name.text for name in spoken.names], spoken.subject.kind) == (["Teo Marsh", "Norvel"], "person")
    assert run.analysis("Vaccines cause autism.").subject.text == "Vaccines"
    assert run.analysis("It is illegal to light a fire here.").words[0].role == "empty"


@pytest.mark.parametrize(
    ("before", "text", "expected"),
    [
        ("Teo Marsh admitted the failure. Speaking at the harbour, he was calm. ", "He vowed to stay.", "Teo Marsh"),
        (
            "Ilo Brandt was born in 1930. Brandt sang a hit by Don Ferris. ",
            "In 1964 he was jailed.",
            "Ilo Brandt",
        ),
        (
            "Edda Lorne and Piet Havel left the camp at dawn. ",
            "They reached the summit in 1954.",
            "Edda Lorne and Piet Havel",
        ),
        (
            "Piet Havel grew up in Leeds. Havel released twelve albums. ",
            "The singer gave $2 million away.",
            "Piet Havel",
        ),
        ("Lena Roth met Karl Vale in 1990. ", "She was born in Basel.", "Lena Roth"),
    ],
)
def test_the_page_says_who_is_meant(check, before, text, expected):
    [claim] = check(text, before=before)
    assert (claim.gaps[0].meant, claim.question) == (expected, None)


@pytest.mark.parametrize("text", ["The council voted to close it.", "The herring trade peaked in the 1860s."])
def test_what_belongs_to_a_town_is_not_taken_for_the_town(check, text):
    [claim] = check(text, before="Skelby owes its quay to the monks. ", ask=False)
    assert claim.text.startswith(text[:11])


def test_being_named_first_of_two_settles_nothing(check):
    [claim] = check("He was arrested twice for fraud.", before="Ben Quill and Peter Vale were partners in 2018. ")
    assert sorted(claim.question.candidates) == ["Ben Quill", "Peter Vale"]


@pytest.mark.parametrize("credit", ["said Lena Roth", "Lena Roth said", "according to Lena Roth"])
def test_a_quotation_is_credited_in_any_order(check, credit):
    [claim] = check("I sold two mills in 1990", before="“", after=f",” {credit}.", author="Karl Vale")
    assert claim.text == "Lena Roth sold two mills in 1990"


def test_an_object_is_not_its_own_subject(check):
    [claim] = check(
        "Marsh afterwards gave him the pen.", before="Boris Eck stood beside Teo Marsh as the order was signed. "
    )
    assert claim.gaps[0].meant in ("Boris Eck", None)


def test_a_pronoun_that_its_own_sentence_explains_stays_and_needs_no_note(check):
    [claim] = check("Lena Roth sold her mill in 1990.")
    assert (claim.text, claim.notes, claim.gaps[0].meant) == ("Lena Roth sold her mill in 1990.", (), "Lena Roth")


def test_a_mark_needs_a_quote_about_the_one_who_was_assumed(check):
    before, text = (
        "Piet Havel grew up in Leeds. Havel released twelve albums. ",
        "He gave $2 million to Tollen College in 1990.",
    )
    for other in (
        "The singer gave $2 million to Tollen College in 1990.",
        "The singer gave $5 million to Tollen College in 1990.",
    ):
        assert check(text, other, before=before)[0].verdict == "unverified"


def test_the_pages_topic_does_not_take_over_another_persons_sentence(check):
    text = "Nora Vance was a British singer. Her mother, Edith Vance, was a nurse. She trained at Leeds Infirmary."
    source = "Nora Vance trained at the Royal Academy. Edith Vance trained at Leeds Infirmary."
    claim = check(text, source, title="Nora Vance")[-1]
    [gap] = claim.gaps
    assert claim.verdict != "contradicted" and not (gap.meant == "Nora Vance" and gap.sure)


def test_a_narrow_assumption_carries_no_red_mark(check, monkeypatch):
    text, source = "Lena Roth was a chemist. She was born in 1950.", "Lena Roth was born in 1931."
    assert check(text, source)[-1].verdict == "contradicted"
    monkeypatch.setattr(referents, "_SURE", 1.1)
    assert outcome(check(text, source)[-1]) == "unsure_assumption"


def test_in_a_post_i_is_its_author_and_he_is_not(check):
    page = {"author": "Karl Roth", "before": "Karl Roth\n\n", "title": "Karl Roth on Chirp"}
    mine, other = check("I own three mills. He was arrested for fraud.", **page)
    assert (mine.text, other.verdict) == ("Karl Roth owns three mills.", "needs_context")


@pytest.mark.parametrize(
    "text",
    [
        "“It is wet,” fumed Ada Quill. “I own three mills.",
        "Ada Quill grumbled to Ben Vale: “It is wet. I own three mills.",
        "Ada Quill arrived late. “It is wet. I own three mills. Two are new,” she whispered.",
    ],
)
def test_the_words_around_a_quotation_say_who_speaks_whatever_their_verb(check, text):
    before, _, after = text.partition("I own three mills.")
    [claim] = check("I own three mills.", before=before, after=after, author="Karl Roth")
    assert claim.text == "Ada Quill owns three mills."


def test_running_text_is_not_asked_about_its_ordinary_subjects(check):
    text = "Norvel opened a plant in Arlo in 2019. Output rose by 4% in 2020. The results were published in May 2021."
    assert [claim.question for claim in check(text)] == [None] * 3


def test_an_answer_is_remembered_for_its_page_alone(home, models):
    service = Service(load_settings())
    request = Request("He was born in Basel.", url="https://news.example/a", depth="quick")
    first = service.begin(request)
    for step in first.start():
        first.apply(step)
    for step in first.answer("1", "Karl Roth"):
        first.apply(step)
    first.save()
    [again], [elsewhere] = service.check(request), service.check(replace(request, url="https://news.example/b"))
    assert (again.text, again.verdict, elsewhere.verdict) == (
        "Karl Roth was born in Basel.",
        "unverified",
        "needs_context",
    )


def test_a_description_does_not_reach_past_another_of_its_kind(check):
    told = "The Orne dam opened in May. {} The dam is 80 metres high."
    same, other = (
        check(told.format(each), ask=False)[-1] for each in ("Farmers are glad.", "A second dam is planned.")
    )
    assert (same.text, other.text) == ("The Orne dam is 80 metres high.", "The dam is 80 metres high.")

"""Answering and correcting: what an answer is taken to mean, and which claims it reaches."""

import re
from dataclasses import asdict, replace

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from askance import events
from askance.check.checker import Checker, Inquiry
from askance.check.context import clarify, questions, replies
from askance.check.context.pointers import Pointer
from askance.claims import Claim, Gap, Request
from askance.errors import BadInput

# The tagger's reading of the sentences that these tests answer.
POINTERS = {
    "He": "person",
    "I": "person",
    "It": "subject",
    "This short story": "subject",
    "here": "location",
    "now": "date",
    "This photo": "media",
    "A nurse": "person",
}


def gaps_of(text):
    found = [
        Pointer(kind, each, at.start()) for each, kind in POINTERS.items() if (at := re.search(rf"\b{each}\b", text))
    ]
    return [Gap("g", each.words, each.start, questions.question(each, text), each.certain) for each in found]


def rewritten(text, answer):
    gaps = tuple(clarify.answered(gap, answer, text) for gap in gaps_of(text)[:1])
    return clarify.restated(Claim("1", text, 0, len(text), gaps=gaps, original=text)).text


class Reader:
    """Follows a check as a client does."""

    def __init__(self, models, text, claims=(), **page):
        self.request = Request(text, **{"depth": "quick"} | page)
        self.inquiry, self.claims = Inquiry(Checker(models, []), self.request, claims=claims), claims
        if not claims:
            self.stream = self.inquiry.start()

    def follow(self, stream, until=lambda claims: False):
        for event in stream:
            self.claims = events.apply(self.claims, event)
            if until(self.claims):
                break
        return self

    def answer(self, index, answer, gap=None):
        return self.follow(self.inquiry.answer(self.claims[index], answer, gap))

    @property
    def texts(self):
        return [claim.text for claim in self.claims]


def finished(models, text, **page):
    reader = Reader(models, text, **page)
    return reader.follow(reader.stream)


@pytest.mark.parametrize(
    ("text", "answer", "expected"),
    [
        ("He sold it.", "ben quill", "Ben Quill sold it."),
        ("He sold it.", "Not Karl Roth, Ben Quill?", "Ben Quill sold it."),
        ("He sold it.", "not Karl Roth", "He sold it."),
        ("It won a prize.", '"Trust Me"', "Trust Me won a prize."),
        ("He sold it.", "Ben Quill. It's true, trust me", "Ben Quill sold it."),
        ("He sold it.", "Ben Quill admitted that in court", "Ben Quill sold it."),
        ("He sold two mills.", "Ben Quill, who sold two mills", "Ben Quill sold two mills."),
        ("He sold it.", "speaker: Ben Quill; date: May 2020", "Ben Quill sold it."),
        ("I own a mill and my son runs it.", "Ada Quill", "Ada Quill owns a mill and Ada Quill's son runs it."),
        ("I've never lied.", "Ada Quill", "Ada Quill has never lied."),
        ("Rents here doubled.", "in Oslo", "Rents in Oslo doubled."),
        ("This short story won a prize.", "True Grit", "True Grit won a prize."),
        ("It won a prize.", "Do the Right Thing", "Do the Right Thing won a prize."),
        ("It lives in warm seas.", "The false killer whale", "The false killer whale lives in warm seas."),
        ("A nurse was fired.", "Ada Quill", "Ada Quill, a nurse, was fired."),
        ("Rents are high now.", "It was on 3 May 2020, honest", "Rents are high now (as of 3 May 2020)."),
        ("This photo shows a flood.", "Reuters, 2022. It's genuine", "This photo shows a flood (Reuters, 2022)."),
    ],
)
def test_only_the_context_in_an_answer_goes_into_the_claim(text, answer, expected):
    assert rewritten(text, answer) == expected


@pytest.mark.parametrize("text", ["He sold two mills.", "Rents are high now.", "This photo shows a flood."])
@pytest.mark.parametrize(
    "answer",
    ["it's true, trust me", "FALSE", "This claim is 100% accurate", "It is real, confirmed by experts", "yes", "idk"],
)
def test_an_answer_with_no_context_leaves_the_claim_as_it_was(text, answer):
    assert rewritten(text, answer) == text


def test_today_is_a_date():
    assert replies.date_in(rewritten("Rents are high now.", replies.TODAY))


WORDS = "He she I my it This this city photo shows now the bill , . “ ” ( ) ' is was A teacher Ada 2020 said".split()
SENTENCES = st.lists(st.sampled_from(WORDS), min_size=1, max_size=12).map(" ".join)


@given(SENTENCES, SENTENCES | st.text(max_size=30))
def test_any_answer_to_any_sentence_gives_a_wording(text, answer):
    assert all(text[gap.offset :].startswith(gap.words) and gap.question.text for gap in gaps_of(text))
    assert rewritten(text, answer).strip()


def test_one_answer_serves_every_claim_that_shares_the_gap(any_models):
    reader = finished(
        any_models, "He was born in Basel. Copper conducts heat. His mill closed in 1990. She owns Norvel."
    )
    assert [claim.verdict for claim in reader.claims] == ["needs_context", "unverified", *["needs_context"] * 2]
    reader.answer(2, "Karl Roth")
    assert reader.texts[::2] == ["Karl Roth was born in Basel.", "Karl Roth's mill closed in 1990."]
    assert [claim.answer for claim in reader.claims] == ["Karl Roth", None, "Karl Roth", None]
    assert reader.claims[3].verdict == "needs_context"


def test_an_answer_reaches_claims_that_were_not_yet_read(any_models):
    reader = Reader(any_models, "He was born in Basel. He sold two mills in 1990.")
    reader.follow(reader.stream, until=lambda claims: claims and claims[0].verdict)
    reader.answer(0, "Karl Roth").follow(reader.stream)
    assert reader.texts == ["Karl Roth was born in Basel.", "Karl Roth sold two mills in 1990."]


def test_a_correction_is_not_overwritten_by_the_check_that_still_runs(any_models):
    reader = Reader(any_models, "He was born in Basel.", title="Karl Roth", depth="standard")
    reader.follow(reader.stream, until=lambda claims: claims and claims[0].verdict)
    reader.answer(0, "Peter Vale", reader.claims[0].gaps[0].id).follow(reader.stream)
    assert reader.texts == ["Peter Vale was born in Basel."] and reader.claims[0].probes


def test_a_correction_holds_from_its_sentence_on_and_replaces_every_part(any_models):
    text = "She was born in Basel. She sold two mills in 1990. She died in Bern."
    first, second, third = finished(any_models, text, title="Lena Roth").claims
    parts = (
        replace(second, key="2.1", part=1, end=second.start + 3),
        replace(second, key="2.2", part=2, start=second.start + 4),
    )
    saved = tuple(msgspec.convert(asdict(claim), Claim) for claim in (first, *parts, third))
    reader = Reader(any_models, text, saved).answer(2, "Ada Quill", second.gaps[0].id)
    assert [text.split()[0] for text in reader.texts] == ["Lena", "Ada", "Ada"]
    assert (reader.claims[1].start, reader.claims[1].end, reader.claims[1].notes) == (second.start, second.end, ())


def test_there_is_one_follow_up_at_most_and_none_after_a_skip(any_models):
    text = "I voted against this tax yesterday."
    reader = finished(any_models, text).answer(0, "Ada Quill")
    assert (reader.claims[0].verdict, reader.claims[0].question.text) == ("needs_context", "Which tax is “this tax”?")
    [claim] = reader.answer(0, "the Harbour Levy").claims
    assert (claim.verdict, claim.text) == ("unverified", "Ada Quill voted against the Harbour Levy yesterday.")
    assert [gap.answer for gap in claim.gaps] == ["Ada Quill", "the Harbour Levy", None]
    assert claim.notes == ("Checked without knowing when this was written.",)
    assert finished(any_models, text).answer(0, "").claims[0].verdict == "unverified"


def test_a_claim_with_no_question_takes_no_answer(any_models):
    with pytest.raises(BadInput, match="no open question"):
        finished(any_models, "Copper conducts heat.").answer(0, "Karl Roth")

"""The one card, and the notes that it shows."""

import html
from dataclasses import replace

import pytest

from askance import notes
from askance.claims import Claim, Evidence, Gap, Probe, Question, Searched
from askance.history.store import History
from askance.notes import Code
from askance.presentation import lines
from askance.presentation.card import card
from askance.web import protocol
from tests.support import RIGHT, WRONG, case_file

PLAIN = Claim("1", WRONG, 0, len(WRONG), "unverified", sentence=1)
WHICH = Question("subject", "reader", "What does “it” refer to?", ("The Orne dam", "The Vesna pier"))
ASSUMED = Code.ASSUMED("it", "The Orne dam", Code.FROM_SOURCE("Survey {0}"))
FULL = notes.worded(
    replace(
        PLAIN,
        verdict="contradicted",
        p_true=0.125,
        basis="sources",
        uncertainty=0.9,
        probed="standard",
        probes=(Probe("When did the Orne dam open?", ("1931", "In spring"), ("contradicts", "related")),),
        evidence=(
            Evidence(RIGHT, "Survey", "https://dam.example/", "2020", "contradicts", "library", page=4),
            Evidence("It stands in Lauben.", "Atlas", None, None, "related", "library"),
        ),
        original="It opened in 1987.",
        gaps=(Gap("1:0", "It", 0, WHICH, meant="The Orne dam", origin_code=ASSUMED.arguments[2], note_code=ASSUMED),),
        note_codes=(ASSUMED, Code.OWN_COPY()),
        sources=(
            Searched("library", "your library", "searched"),
            Searched("links", "links", "unavailable", "no reply"),
        ),
    )
)
SAID = [
    "As written: It opened in 1987.",
    "Assumed: it = The Orne dam, from your source “Survey {0}”.",
    "A source holds the text being checked, and that copy was not counted.",
    f"Contradicts: “{RIGHT}” (Survey, page 4, 2020, https://dam.example/)",
    "Source unavailable, links: no reply.",
    "Searched: your library.",
    "The model was asked: When did the Orne dam open?",
    "1931 [clashes]",
    "In spring [neither]",
    "Uncertainty from this questioning: 0.90, on a scale of 0 to 1. The verdict does not rest on it.",
]


def test_a_card_says_each_thing_once_and_offers_the_other_readings():
    shown = card(FULL)
    assert [line.text for line in lines.body(shown)] == SAID
    assert lines.chance(shown) == " (13% likely to be true, going by your sources)"
    assert (shown.gaps[0].action, shown.gaps[0].form.candidates) == ("Change", ("The Vesna pier",))
    assert shown.citations[0].link == "https://dam.example/#page=4" and not shown.questioning.is_open


def test_the_terminal_the_reports_and_the_socket_show_the_same_card(askance, home):
    check = replace(case_file(WRONG), claims=(FULL,))
    History(home / "history.db").save(check)
    terminal = askance("history", "show", check.id).stdout
    markdown, report = (askance("history", "export", "--format", name).stdout for name in ("md", "html"))
    for drawn in (terminal, markdown.replace("\\", ""), html.unescape(report)):
        assert [text for text in (*SAID, lines.chance(card(FULL))) if text not in drawn] == []
    [sent] = protocol.claims(protocol.View.of(check, {}))["claims"]
    assert sent["card"]["rating"] == {"chance": "13% likely to be true", "basis": "going by your sources"}


@pytest.mark.parametrize(
    ("rated", "basis"),
    [
        ({"probed": "standard"}, "a small model's memory"),
        ({"sampled": True}, "the chatbot's other answers"),
        ({"probed": "deep", "sampled": True}, "the chatbot's other answers and a small model's memory"),
    ],
)
def test_a_lean_names_what_it_goes_by(rated, basis):
    assert card(replace(PLAIN, p_true=0.8, basis="model", **rated)).rating.basis == f"going only by {basis}"


def test_an_abstention_lends_no_credit_and_a_doubtful_fact_check_shows_no_rating():
    review = Evidence("The dam fell.", "Checkers", None, None, "related", "published", rating="False", doubtful=True)
    shown = card(replace(PLAIN, evidence=(review,)))
    assert "no sign" in shown.caution and shown.citations[0].lead == "Perhaps related, a claim that was checked"
    assert "“False”" in card(replace(PLAIN, evidence=(replace(review, doubtful=False),))).citations[0].lead


def test_no_two_codes_share_their_wording():
    """An enumeration would make the second an alias of the first."""
    assert len(Code.__members__) == len(Code)

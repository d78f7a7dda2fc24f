"""The default verifier on our own cases, which are model-written and model-labelled, with invented names."""

from collections import Counter
from dataclasses import replace

import pytest

from askance import events, wiring
from askance.check.checker import Checker
from askance.claims import Request
from askance.settings import Settings, load_settings
from tests.support import DATA, json_lines, outcome, pulled

pytestmark = pytest.mark.heavy

REPORT = """Lauben harbour reopened to freight on 4 March 2019, fourteen months after a winter storm tore away its north
pier. The repairs cost 8.4 million euros, of which the regional government paid half. Harbour master Ines Dorn said that
the new pier was built to stand waves of nine metres.

Before the storm the port handled 310,000 tonnes of cargo a year, mostly timber and grain. Two of the three shipping
firms that used it have returned. The third, Norvel Lines, moved its office to Port Ansel and employs 45 people there.

The harbour was founded in 1874 by the merchant Otto Vesna. Its lighthouse, which is 31 metres tall, was not damaged,
and it has been open to visitors since 1996."""
BACKED = [
    "Lauben harbour reopened to freight in March 2019.",
    "A winter storm destroyed the north pier of Lauben harbour.",
    "Repairing Lauben harbour cost 8.4 million euros.",
    "Ines Dorn is the harbour master at Lauben.",
    "Before the storm, Lauben harbour handled 310,000 tonnes of cargo a year.",
    "Norvel Lines moved its office to Port Ansel, where it employs 45 people.",
    "The merchant Otto Vesna founded Lauben harbour in 1874.",
    "The lighthouse at Lauben harbour is 31 metres tall.",
    "Visitors have been able to enter the Lauben lighthouse since 1996.",
    "Timber and grain made up most of the cargo at Lauben harbour before the storm.",
]
ALTERED = [
    "Lauben harbour reopened to freight in March 2017.",
    "A fire destroyed the north pier of Lauben harbour.",
    "Repairing Lauben harbour cost 84 million euros.",
    "Otto Vesna is the harbour master at Lauben.",
    "Before the storm, Lauben harbour handled 130,000 tonnes of cargo a year.",
    "Norvel Lines moved its office to Port Ansel, where it employs 450 people.",
    "The merchant Otto Vesna founded Lauben harbour in 1847.",
    "The lighthouse at Lauben harbour is 13 metres tall.",
    "The Lauben lighthouse has been closed to visitors since 1996.",
    "Coal and steel made up most of the cargo at Lauben harbour before the storm.",
]


@pytest.fixture(scope="module")
def checker():
    models = wiring.open_models(replace(load_settings(), entailment=Settings.entailment, generator="smollm2-135m"))
    return Checker(pulled(models), [])


def claims(checker, text, source):
    return events.collect(checker.check(Request(text, depth="quick", ask=False, sources=[source])))


@pytest.fixture
def verdict(checker):
    def verdict(text, source):
        [claim] = claims(checker, text, source)
        return claim.verdict

    return verdict


def test_short_cases_get_no_wrong_mark_and_nearly_every_right_one(verdict):
    rows = json_lines((DATA / "verdicts.jsonl").read_text(encoding="utf-8"))
    found = [(row, verdict(row["text"], row["source"])) for row in rows]
    assert [(row["text"], given) for row, given in found if given not in (*row["verdicts"], "unverified")] == []
    decidable = [given != "unverified" for row, given in found if "unverified" not in row["verdicts"]]
    assert sum(decidable) >= len(decidable) - 1 >= 17


def test_sentences_about_a_report_get_no_wrong_mark_and_backed_ones_are_confirmed(verdict):
    backed, altered = (Counter(verdict(text, REPORT) for text in texts) for texts in (BACKED, ALTERED))
    assert (backed["contradicted"], altered["supported"]) == (0, 0)
    assert backed["supported"] >= 8 and altered["contradicted"] >= 3


def test_what_may_happen_does_not_confirm_that_it_will(checker):
    rule = "A licence may be revoked, at the council's discretion, after three breaches within 12 months."
    source = {"text": f"## 4. Enforcement\n\n{rule}", "title": "Brayford Short-Term Lets Licensing Scheme 2026"}
    told = "Three breaches in 12 months {} cost a host the licence."
    found = [outcome(claims(checker, told.format(modal), source)[-1]) for modal in ("will", "can")]
    assert found == ["only_possible", "supported"]


@pytest.mark.parametrize(
    ("statement", "ours", "theirs", "expected"),
    [
        ("Mira Holt wrote the novel {}.", "Salt Road", "The Glass Orchard", "unverified"),
        ("Ana Pereth won the {}.", "Dorn Prize", "Halvard Medal", "unverified"),
        ("Norvel Lines bought the firm {}.", "Keel Freight", "Ansel Towage", "unverified"),
        ("The Tarn app supports {}.", "Spanish", "Japanese", "unverified"),
        ("Nils Harrow climbed {}.", "Mount Kenya", "the Matterhorn", "unverified"),
        ("Mira Holt was born in {}.", "Leeds", "Cardiff", "contradicted"),
        ("The novel Salt Road was written by {}.", "Jon Averly", "Mira Holt", "contradicted"),
        ("Otto Vesna died of {}.", "cholera", "a heart attack", "contradicted"),
        ("Veldon Bank has its headquarters in {}.", "Ostra", "Lauben", "contradicted"),
        ("The council {} the housing plan.", "approved", "rejected", "contradicted"),
    ],
)
def test_another_fact_contradicts_only_where_both_cannot_hold(verdict, statement, ours, theirs, expected):
    assert verdict(statement.format(ours), statement.format(theirs)) == expected


DAM = "The Orne dam opened in May and cost £40m. The dam is 80 metres high."


@pytest.mark.parametrize(
    ("described", "is_green"),
    [
        ("The dam", True),
        ("The new dam", True),
        ("The £40m dam", True),
        ("The £400m dam", False),
        ("The upper dam", False),
        ("The other dam", False),
        ("The county's Mill Lane dam", False),
    ],
)
def test_a_description_is_confirmed_only_of_the_same_thing_and_with_its_figure(checker, described, is_green):
    text = f"The Orne dam opened in May. {described} is 80 metres high."
    claim = claims(checker, text, DAM)[-1]
    assert (claim.verdict == "supported") == is_green
    if "£400m" in described:
        assert [(text[span.start : span.end], span.correction) for span in claim.spans] == [("£400m", "£40m")]

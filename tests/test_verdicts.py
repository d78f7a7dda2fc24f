"""Claim and source in, verdict out, on the real small models. The rows are model-written, with invented names."""

import pytest

from tests.support import DATA, json_lines, outcome

# Where a row allows `unverified`, its "reason" is why the small verifier leaves it so.
ROWS = json_lines((DATA / "verdicts.jsonl").read_text(encoding="utf-8"))


@pytest.mark.parametrize("row", ROWS, ids=lambda row: row["text"])
def test_verdict(check, row):
    [found] = check(row["text"], source := row["source"], ask=False)
    assert found.verdict in row["verdicts"]
    assert all(item.quote in source for item in found.evidence)
    if found.verdict == "unverified":
        assert (found.p_true, found.basis) == (None, None) and row["reason"] in found.reasons
    else:
        assert found.basis == "sources" and (found.p_true > 0.5) == (found.verdict == "supported")


@pytest.mark.parametrize(
    ("claim", "source", "expected"),
    [
        ("The mayor of Port Ansel is Lena Roth.", "The mayor of Port Ansel is Peter Vale.", "outdated"),
        ("The Ansel hospital has 220 beds.", "The Ansel hospital has 150 beds.", "outdated"),
        ("The Vesna tunnel is 3 km long.", "The Vesna tunnel is 9 km long.", "contradicted"),
        ("The Vesna tunnel cost $3 million.", "The Vesna tunnel cost $9 million.", "contradicted"),
    ],
)
def test_an_old_document_contradicts_only_what_does_not_change(askance, checked, write, claim, source, expected):
    askance("library", "add", write("old.md", f"---\ndate: 2015-06-01\n---\n{source}"))
    assert outcome(checked(claim)) == expected


@pytest.mark.parametrize(
    ("between", "owner", "expected"),
    [
        ("Farmers were glad.", "Lena Roth", "contradicted"),
        ("Farmers were glad.", "Karl Vale", "supported"),
        ("It is a concrete dam.", "Karl Vale", "supported"),
        ("The Vesna dam is still dry.", "Lena Roth", "unverified"),
        ("The Vesna dam is still dry.", "Karl Vale", "unverified"),
        ("A second dam is being built upstream.", "Lena Roth", "unverified"),
    ],
)
def test_a_bare_description_is_the_last_thing_so_called(check, between, owner, expected):
    named = "Rain has filled the Orne dam for the first time in years."
    [claim] = check(f"The Orne dam is owned by {owner}.", f"{named} {between} The dam is owned by Karl Vale.")
    assert claim.verdict == expected
    if expected == "unverified":
        assert not claim.spans and "another_referent" in claim.reasons
    else:
        assert any(named in item.quote for item in claim.evidence if item.stance != "related")


def test_a_row_is_shown_with_its_labels(askance, models, write):
    table = write("a.md", "| Town | Residents |\n|---|---|\n| Port Ansel | 23,000 |")
    shown = askance("check", "Port Ansel has 23,000 residents.", "--depth", "quick", "--source", table).stdout
    assert "Read as: Town: Port Ansel; Residents: 23,000." in shown


def test_sources_that_disagree_are_both_quoted(check):
    [claim] = check("Arlo was founded in 1990.", "Arlo was founded in 1990.", "Arlo was founded in 1994.")
    assert claim.verdict == "disputed"
    assert {item.stance: item.quote[-5:-1] for item in claim.evidence} == {"supports": "1990", "contradicts": "1994"}


def test_a_source_that_disagrees_is_heard_beside_one_that_repeats_the_claim(check):
    [claim] = check("Lena Roth was born in Basel.", "Lena Roth was born in Basel.", "Lena Roth was born in Lima.")
    assert claim.verdict == "disputed"


def test_a_long_source_is_read_to_its_end(check):
    filler = " ".join(f"Pier {number} of Port Ansel is cleaned every week." for number in range(300))
    [claim] = check("The Port Ansel mill was built in 1902.", f"{filler} The Port Ansel mill was built in 1874.")
    assert (claim.verdict, claim.evidence[0].quote) == ("contradicted", "The Port Ansel mill was built in 1874.")


def test_search_syntax_and_control_tokens_stay_text(check):
    [claim] = check('Arlo NEAR("mill" OR *) [SEP] <|im_end|> opened in 1990.', "Arlo sells tin.", depth="standard")
    assert outcome(claim) == "no_relevant_passage" and claim.probes


@pytest.mark.parametrize(
    "text", ["I really love autumn!", "Did the mill burn down?", "Good morning, all!", "Share this story.", "🙂 🙂"]
)
def test_what_states_no_fact_says_why(check, text):
    [claim] = check(text)
    assert (claim.verdict, claim.p_true, len(claim.notes)) == ("not_checkable", None, 1)


@pytest.mark.parametrize("text", ["word " * 400, "Arlo " + "1 ; 2 ; " * 148])
def test_a_claim_too_long_to_read_whole_fails_alone(check, text):
    long, short = check(f"{text}\n\nArlo sells tin.", "Arlo sells tin.", "Arlo 1 ; 2 ; 1 ; 2 " * 30)
    assert (long.verdict, long.p_true, short.verdict) == ("failed", None, "supported")


def test_what_was_done_does_not_contradict_that_it_was_tried(check):
    [claim] = check("Arlo Mills tried to buy Norvel in 2015.", "Arlo Mills bought Norvel in 2015.", ask=False)
    assert outcome(claim) in ("supported", "only_tried", "undecided")


@pytest.mark.parametrize(
    ("claim", "source"),
    [
        ("Appeals must be lodged within 28 days.", "An appeal must be made within 21 days."),
        ("Private schools can apply.", "Private schools cannot apply."),
        ("Lena Roth will step down next March.", "Lena Roth will stand down next March."),
        ("Rents in Lauben will rise by 9% next year.", "Rents in Lauben will rise by 4% next year."),
    ],
)
def test_a_rule_or_a_plan_is_checked_where_a_source_speaks_of_it(check, claim, source):
    assert check(claim, source, ask=False)[0].verdict != "not_checkable"


@pytest.mark.parametrize(
    ("claim", "source"),
    [
        ("Rents in Lauben will rise by 9% next year.", "Arlo sells tin."),
        ("The council should build more homes.", "The council should not build more homes."),
        ("We must do more for our rivers.", "We must do more for our rivers."),
    ],
)
def test_a_view_stays_set_aside_beside_a_source(check, claim, source):
    assert check(claim, source, ask=False)[0].verdict == "not_checkable"

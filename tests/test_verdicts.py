"""Claim and source in, verdict out, on the real small models. The rows are model-written, with invented names."""

import pytest


@pytest.mark.parametrize(
    ("claim", "source", "verdicts"),
    [
        ("Port Ansel has 23,000 residents.", "The city of Port Ansel has 23,000 residents.", "supported"),
        ("Port Ansel has 230,000 residents.", "The city of Port Ansel has 23,000 residents.", "contradicted"),
        ("Port Ansel has about 23,000 residents.", "Port Ansel has 22,871 residents.", "supported"),
        ("Port Ansel has 23,000 residents.", "Port Ansel has 22,871 residents.", "unverified"),
        ("Port Ansel has over 20,000 residents.", "Port Ansel has 22,871 residents.", "supported"),
        ("The Vesna tunnel is 3 km long.", "The Vesna tunnel is 3,000 metres long.", "supported"),
        ("Arlo paid $1.2 billion for Norvel.", "Arlo paid 1,200 million dollars for Norvel.", "supported"),
        ("The Vesna tunnel opened on 9 June 1968.", "The Vesna tunnel opened on June 9, 1986.", "contradicted"),
        ("Lena Roth was born in Basel.", "Lena Roth is a Swiss chemist. She was born in Basel.", "supported"),
        ("Lena Roth was born in 1961.", "Roth was born in 1958.", "contradicted"),
        ("Lena Roth was born in 1961.", "Karl Roth was born in 1958.", "unverified"),
        ("Lena Roth was born in 1961.", "Lena Roth's father was born in 1930.", "unverified"),
        ("Arlo Music was founded in 2015.", "Arlo was founded in 1976.", "unverified"),
        ("The Vesna tunnel opened in 1968.", "The Vesna bridge opened in 1902.", "unverified"),
        ("The Vesna tunnel opened in 1968.", "The Vesna tunnel closed in 1990.", "unverified"),
        ("Port Ansel had 23,000 residents in 2020.", "Port Ansel had 9,000 residents in 1960.", "unverified"),
        ("The Elbe flows into the North Sea.", "The Volga flows into the Caspian Sea.", "unverified"),
        ("The Vesna tunnel is flooded.", "A caller claimed that the Vesna tunnel is flooded.", "unverified"),
        ("The Vesna tunnel is flooded.", "It is a myth that the Vesna tunnel is flooded.", "unverified contradicted"),
        ("Karl Roth took bribes.", "Karl Roth was cleared of taking bribes.", "unverified"),
        ("Karl Roth stole a boat.", "Karl Roth was arrested for stealing a boat.", "unverified"),
        ("Karl Roth owns a yacht.", "Karl Roth owns a yacht. This is false.", "unverified"),
        ("The Vesna tunnel opened in 2022.", "The Vesna tunnel was due to open in 2019.", "unverified"),
        ("Lena Roth was elected in 2015.", "Lena Roth was elected in 2010.", "unverified"),
        ("The Vesna tunnel is open.", "The Vesna tunnel closed in 2019.", "unverified"),
        ("Arlo recalled 90,000 boats.", "Arlo recalled 20,000 boats in Chile.", "unverified"),
        (
            "Arlo employs 450 people.",
            "Arlo employs 300 people at sea. Another 150 work on land.",
            "unverified supported",
        ),
        ("Arlo has 1,000 boats.", "Arlo has 10³ boats.", "unverified"),
        ("Rents in Basel rose by 5%.", "Rents in Basel rose to 5%.", "unverified"),
        ("Rents in Basel rose by 5%.", "Rents in Basel rose 5%.", "supported"),
        ("Lena Roth was born in Basel.", "Lena Roth is a Swiss chemist. She was born in Lima.", "contradicted"),
        ("Ansel is the capital of Dornia.", "Vesna is the capital of Dornia.", "contradicted"),
        ("Ansel is the capital of Dornia.", "Vesna is the capital of Orland.", "unverified"),
        ("The Vesna tower is 40 metres wide.", "The Vesna tower is 90 metres tall.", "unverified"),
        ("The Vesna tower is 40 metres high.", "The Vesna tower is 90 metres tall.", "contradicted"),
        ("Arlo tried to buy Norvel in 2015.", "Arlo refused to buy Norvel in 2015.", "contradicted"),
        ("Lena Roth is a banker.", "Lena Roth is a surveyor.", "unverified"),
        ("Lena Roth died in Basel.", "Lena Roth found Basel too big, and moved to Lima in 1948.", "unverified"),
        ("Lena Roth died in Basel.", "Lena Roth died at her home in Lima.", "contradicted"),
        ("Arlo sells bicycles.", "Arlo sells canoes.", "unverified"),
        ("Lena Roth passed away in 1955.", "Lena Roth died in 1947.", "contradicted"),
        ("The Vesna tunnel opened in the 1960s.", "The Vesna tunnel opened on 9 June 1968.", "supported"),
        ("The Vesna tunnel opened in 1968.", "The Vesna tunnel opened in the 1960s.", "unverified"),
        ("The Vesna bell weighs 2 tonnes.", "The Vesna bell weighs 2,000 kg.", "supported"),
        ("The Vesna tunnel is flooded.", "According to Karl Roth, the Vesna tunnel is flooded.", "unverified"),
        ("The Vesna tunnel is flooded.", "Common myths:\n\nThe Vesna tunnel is flooded.", "unverified"),
        ("Karl Roth said that the mill is safe.", "Karl Roth claimed that the mill is safe.", "supported"),
        ("He was born in 1961.", "He was born in 1958.", "unverified"),
    ],
)
def test_verdict(check, claim, source, verdicts):
    [found] = check(claim, source, ask=False)
    assert found.verdict in verdicts.split()
    assert all(item.quote in source for item in found.evidence)
    if found.verdict == "unverified":
        assert (found.p_true, found.basis) == (None, None)
    else:
        assert found.basis == "sources" and (found.p_true > 0.5) == (found.verdict == "supported")


@pytest.mark.parametrize(
    ("claim", "source", "verdict"),
    [
        ("The mayor of Port Ansel is Lena Roth.", "The mayor of Port Ansel is Peter Vale.", "unverified"),
        ("The Ansel hospital has 220 beds.", "The Ansel hospital has 150 beds.", "unverified"),
        ("The Vesna tunnel is 3 km long.", "The Vesna tunnel is 9 km long.", "contradicted"),
        ("The Vesna tunnel cost $3 million.", "The Vesna tunnel cost $9 million.", "contradicted"),
    ],
)
def test_an_old_document_contradicts_only_what_does_not_change(askance, checked, write, claim, source, verdict):
    askance("library", "add", write("old.md", f"---\ndate: 2015-06-01\n---\n{source}"))
    assert checked(claim)["verdict"] == verdict


def test_a_row_is_shown_with_its_labels(askance, models, write):
    table = write("a.md", "| Town | Residents |\n|---|---|\n| Port Ansel | 23,000 |")
    shown = askance("check", "Port Ansel has 23,000 residents.", "--depth", "quick", "--source", table).stdout
    assert "With its labels: Town: Port Ansel; Residents: 23,000." in shown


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
    assert claim.verdict == "unverified" and claim.probes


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
    assert claim.verdict in ("supported", "unverified")

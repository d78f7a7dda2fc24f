"""The words that a source does not bear out: where they are, their correction, and how each front end shows them."""

import csv
import io
import json

import pytest

from askance.check.placing import placed
from askance.claims import Claim, Span
from askance.presentation.card import card
from askance.text import quotations
from tests.support import RIGHT, WRONG, json_lines, outcome

ADDED = "The Vesna tunnel, which cost $40 million, opened in 1968 and carries trains to Port Ansel."
TUNNEL = "The Vesna tunnel opened in 1968. It carries trains to Port Ansel."
REVIEW = 'After the concert, the critic Lena Roth wrote: "Karl Vale is a poet of the piano."'


def marked(claim, text):
    assert all(span.words == text[span.start : span.end] for span in claim.spans)
    return [(span.words, span.kind, span.correction) for span in claim.spans]


def test_a_wrong_amount_is_marked_with_the_sources_own(check):
    text = "😀 Thanks! Arlo offered Karl Vale a\n$700,000 advance.[2]"
    *_, claim = check(text, "Karl Vale left Norvel in 1959. Arlo offered Vale a $70,000 advance.")
    assert (claim.verdict, marked(claim, text)) == ("contradicted", [("$700,000", "contradicted", "$70,000")])
    assert card(claim).corrections == ("“$700,000”; the source says “$70,000”.",)


def test_a_span_lies_on_the_pages_words_where_the_claim_was_reworded(check):
    text = "Lena Roth is a chemist. She was born in 1961."
    _, claim = check(text, "Lena Roth is a chemist. Lena Roth was born in 1958.")
    assert claim.text == "Lena Roth was born in 1961." and marked(claim, text) == [("1961", "contradicted", "1958")]
    assert [piece.text for piece in card(claim).pieces if piece.kind] == ["1961"]


def test_an_added_detail_leaves_a_claim_partly_supported(check):
    [claim] = check(ADDED, TUNNEL)
    shown = card(claim)
    assert (claim.verdict, shown.mark, claim.p_true) == ("unverified", "partly", None) and claim.support < 0.5
    [(words, kind, correction)] = marked(claim, ADDED)
    assert "$40 million" in words and (kind, correction) == ("unsupported", None)
    assert shown.citations[0].lead == "Bears out the rest" and shown.caution is None


def test_with_no_relevant_passage_there_are_no_spans_and_with_no_source_no_support(check):
    [unrelated], [unsourced] = check(ADDED, "Tin is a soft metal."), check(ADDED)
    assert (outcome(unrelated), unrelated.spans) == ("no_relevant_passage", ()) and unrelated.support < 0.2
    assert (outcome(unsourced), unsourced.spans, unsourced.support) == ("no_source", (), None)


@pytest.mark.parametrize(
    ("text", "span"),
    [
        ("Lena Roth wrote that “Karl Vale is a poet of the keyboard”.", ("keyboard", "misquoted", "piano")),
        ('Peter Dorn called Karl Vale "a poet of the piano".', ("Peter Dorn", "misquoted", "Lena Roth")),
    ],
)
def test_a_changed_word_or_speaker_is_never_green(check, text, span):
    [claim] = check(text, REVIEW, ask=False)
    assert claim.verdict != "supported" and marked(claim, text) == [span]


@pytest.mark.parametrize("quoted", ["“Karl Vale is a poet of the piano”", "‘karl vale is … of the piano’"])
def test_an_exact_quotation_is_green(check, quoted):
    [claim] = check(f"Lena Roth wrote {quoted}.", REVIEW, ask=False)
    assert (claim.verdict, claim.spans) == ("supported", ())


def test_a_claim_is_gathered_across_a_document_and_quoted_from_what_it_needs(check):
    needed = ["Lena Roth founded the Ansel Museum in 1962.", "In 2004 the Ansel Museum moved to Mill Street."]
    source = f"{needed[0]}\n\nThe town grew quickly.\n\nIts café opens daily.\n\n{needed[1]}"
    [claim] = check("Founded by Lena Roth in 1962, the Ansel Museum moved to Mill Street in 2004.", source)
    assert [item.quote for item in claim.evidence if item.stance == "supports"] == needed


def test_a_sum_is_shown(check):
    [claim] = check(
        "Karl Vale spent six years at the Ansel School.", "Karl Vale attended the Ansel School from 1940 to 1946."
    )
    assert (claim.verdict, claim.notes) == (
        "supported",
        ("Worked out from the source: From 1940 to 1946 is six years.",),
    )


def test_advice_that_cites_a_source_is_checked_against_it(check):
    advice = "Please remember to rinse your rice before you cook it"
    [cited], [bare] = (
        check(f"{advice}{mark}.", f"{advice}, to wash off its starch.", ask=False) for mark in (" [1]", "")
    )
    assert (cited.verdict, bare.verdict) == ("supported", "not_checkable")


def test_a_document_that_shares_sentences_is_a_source_and_the_page_itself_can_only_contradict(check):
    shared = "The Vesna tunnel opened to trains in the spring of 1968. It was designed by the engineer Lena Roth."
    text, source = f"{shared} The Vesna tunnel is 9 km long.", f"{shared} The Vesna tunnel is 3 km long."
    page = {"title": "Council news", "before": "The council has published a short history of its railway works. "}
    assert [claim.verdict for claim in check(text, source, **page)] == ["supported", "supported", "contradicted"]
    own = {"url": "https://tunnel.example/", "sources": [{"text": source, "url": "https://tunnel.example/"}]}
    assert [claim.verdict for claim in check(text, **own)] == ["unverified", "unverified", "contradicted"]


def test_the_terminal_and_each_export_show_the_span(askance, models, write):
    printed = askance("check", WRONG, "--source", write("dam.txt", RIGHT), "--depth", "quick").stdout
    exported = {
        name: askance("history", "export", "--format", name).stdout for name in ("html", "markdown", "csv", "json")
    }
    said = "“1987”; the source says “1931”."
    assert said in printed and next(csv.DictReader(io.StringIO(exported["csv"])))["spans"] == said
    assert all(
        "opened in <mark>1987</mark>." in exported[name] and said in exported[name] for name in ("html", "markdown")
    )
    [check] = json.loads(exported["json"])
    assert json_lines(askance("history", "list", "--json").stdout)[0]["claims"] == check["claims"]
    assert [(span["start"], span["end"], span["correction"]) for span in check["claims"][0]["spans"]] == [
        (23, 27, "1931")
    ]


def test_a_part_is_no_correction_of_the_whole(check):
    [claim] = check("The crash injured 30 people.", "The crash injured 12 passengers and 18 pedestrians.", ask=False)
    assert claim.verdict != "contradicted" and not any(span.correction for span in claim.spans)


def test_a_correction_is_the_like_word_and_not_its_neighbour(check):
    text = "Lena Roth studied chemistry at Ansel University."
    [claim] = check(text, "Lena Roth read physics at Ansel University, graduating in 1994.", ask=False)
    assert [(words, correction) for words, _, correction in marked(claim, text)] == [("chemistry", "physics")]


def test_a_source_that_has_only_the_subject_supports_no_part(check):
    [claim] = check("The Vesna tunnel is owned by Port Ansel.", "The Vesna tunnel is 9 km long.", ask=False)
    assert (claim.verdict, claim.spans) == ("unverified", ())


@pytest.mark.parametrize(
    ("text", "spans"),
    [
        ('Lena Roth said "[t]he toll is too high this year".', []),
        ('"The toll is too high this year," Karl Vale said.', [("Karl Vale", "misquoted", "Lena Roth")]),
        ('Lena Roth said: "We should ... pay it."', [("should ... pay", "misquoted", None)]),
    ],
)
def test_a_quotation_is_checked_as_it_stands_even_if_it_is_an_opinion(check, text, spans):
    [claim] = check(text, '"The toll is too high this year," Lena Roth said. "We should not pay it."')
    assert (claim.text, claim.gaps, marked(claim, text)) == (text, (), spans)
    assert (claim.verdict == "supported") == (not spans)


@pytest.mark.parametrize("line", ["Last updated 3 March 2022", "3 March 2022"])
def test_a_pages_date_does_not_date_what_the_page_tells(check, line):
    [claim] = check("The Vesna bridge opened in 2022.", f"{line}\n\nThe Vesna bridge opened after four years of work.")
    assert claim.verdict == "unverified"


@pytest.mark.parametrize(
    ("text", "source", "allowed"),
    [
        (
            "Roth was born in Lima and died in Basel.",
            "Lena Roth was born in Basel and died in Lima.",
            {"Lima", "Basel"},
        ),
        ("Lena Roth ran the mill for 28 years.", "Lena Roth ran the mill from 1970 to 1988.", set()),
        ("Arlo's profit rose from $30 million to $40 million.", "Arlo's profit fell to $30 million.", {"fell"}),
        ("Lena Roth never won the Orne Prize.", "Lena Roth won the Orne Prize four times.", set()),
        ("The share of open windows more than doubled.", "The share of open windows rose from 22% to 47%.", {"rose"}),
        ("The trial was funded by the maker.", "The trial was funded by the Harlow Foundation.", {"Harlow Foundation"}),
        (
            "Lena Roth earned her doctorate at Imperial College London in 1995.",
            "Lena Roth completed a PhD at Cranfield University in 1995.",
            {"Cranfield University"},
        ),
        ("Arlo is the town's largest employer.", "Arlo is the town's third-largest employer.", {"third-largest"}),
    ],
)
def test_a_correction_is_a_thing_of_the_same_kind_or_nothing(check, text, source, allowed):
    [claim] = check(text, source, ask=False)
    assert claim.verdict != "supported" and {span.correction for span in claim.spans} <= {None, *allowed}


def test_a_count_that_looks_like_a_year_is_not_passed_over_for_another_column(check):
    table = "| Year | Cruise ship calls | Visiting yachts |\n|---|---|---|\n| 2023 | 17 | 930 |\n| 2024 | 23 | 1105 |"
    [claim] = check("Visiting yachts numbered 870 in 2024.", table, ask=False)
    assert claim.spans and {span.correction for span in claim.spans} <= {None, "1105"}


def test_the_figure_is_marked_where_it_belongs_to_another_row(askance, models, write):
    table = write("a.md", "| Branch | Opened |\n|---|---|\n| Ansel | 1988 |\n| Vesna | 2015 |")
    text = "The Vesna branch opened in 1988."
    [result] = json_lines(askance("check", text, "--depth", "quick", "--no-ask", "--json", "--source", table).stdout)
    assert [(span["words"], span["correction"]) for span in result["claims"][0]["spans"]] == [("1988", "2015")]


def test_the_csv_export_quotes_what_bears_out_the_rest(askance, models, write):
    askance("check", ADDED, "--source", write("tunnel.txt", TUNNEL), "--depth", "quick")
    row = next(csv.DictReader(io.StringIO(askance("history", "export", "--format", "csv").stdout)))
    assert "opened in 1968" in row["quote"] and "$40 million" in row["spans"]


def test_a_correction_has_no_sign_that_only_the_tables_header_gave():
    text, wording = "Riverside\t6.1", "The rate of Riverside is 6.1%."
    [span] = placed([Span(25, 29, "contradicted", "5.1%")], wording, Claim("1", wording, 0, len(text)), text)
    assert (span.words, span.correction) == ("6.1", "5.1")


def test_a_sources_own_title_is_no_misquotation():
    claim, passage = "It is in “Town launches a dam fund”.", "The town announced a dam fund."
    assert quotations.compare(claim, [passage]) and not quotations.compare(claim, [passage], "Town launches a dam fund")

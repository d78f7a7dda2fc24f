import codecs

import pytest
from hypothesis import given
from hypothesis import strategies as st

from askance.errors import BadInput
from askance.text import order, words
from askance.text.figures import covers, figures, respell
from askance.text.files import read_text
from askance.text.quantities import quantities
from askance.text.sentences import normalize, sentence_spans


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Arlo Inc. Asia hired Dr. L.M. Roth at $4.75 an hour.", None),
        ("“The pier is 80 m long.” Divers measured it.", ["“The pier is 80 m long.”", "Divers measured it."]),
        ("It opened in 1931.[4][7] It shut.[citation needed] It fell.", ["It opened in 1931.", "It shut.", "It fell."]),
        ("The pier[2] opened in 1931[3], in May.", ["The pier opened in 1931, in May."]),
        ("The lake covers 12 km². It froze in 1931².", ["The lake covers 12 km².", "It froze in 1931."]),
        ("• Rents rose 4%\n• Wages fell 2%", ["Rents rose 4%", "Wages fell 2%"]),
        ("1. Rents rose.\n2. Wages fell.", ["Rents rose.", "Wages fell."]),
        ("Rents rose 4%\nWages fell 2%", ["Rents rose 4%", "Wages fell 2%"]),
        ("The pier was finished in\r\n1931 by\r\nLena Roth.", ["The pier was finished in 1931 by Lena Roth."]),
        ("The \x1b[32mpier\x1b[0m\xa0fell.", ["The pier fell."]),
        ("Norvel Ltd. has approx. 400 staff, incl. ten cooks.", None),
        ("It opened in May. A second pier is planned.", ["It opened in May.", "A second pier is planned."]),
        ("She fell ill. Roth said no. Vale left.", ["She fell ill.", "Roth said no.", "Vale left."]),
        ("Arlo was sued by the SEC. Roth resigned.", ["Arlo was sued by the SEC.", "Roth resigned."]),
        ("In Roth vs. Vale, DR. Holt cited art. 5 and no. 12.", None),
        ("Rents rose. 400 people left.", ["Rents rose.", "400 people left."]),
        ("History\nThe pier was finished in 1931.", ["History", "The pier was finished in 1931."]),
        ("𝐍𝐄𝐖𝐒: the govern\u00adment of Que\u0301bec fell.", ["NEWS: the government of Québec fell."]),
    ],
)
def test_sentences(text, expected):
    assert [normalize(text[start:end]) for start, end in sentence_spans(text)] == (expected or [text])


@given(
    st.lists(st.sampled_from(["Ab", "cd", ". ", "\n", "\n\n", "[1]", "“", "”", "🚨", "• ", "1. ", " ", "é", "?", "\r"]))
)
def test_sentences_are_in_order_and_lose_no_letter(pieces):
    text = "".join(pieces)
    spans = sentence_spans(text)
    edges = [edge for span in spans for edge in span]
    assert edges == sorted(edges) and all(0 <= start < end <= len(text) for start, end in spans)
    kept = "".join(text[start:end] for start, end in spans)
    assert list(filter(str.isalpha, kept)) == list(filter(str.isalpha, text))


@pytest.mark.parametrize(
    ("sentence", "subject"),
    [
        ("The Orne dam opened in 1931.", "The Orne dam"),
        ("In 1931, Lena Roth (a chemist) also built a pier.", "Lena Roth"),
        ("Lena Roth, a chemist, is Swiss.", "Lena Roth"),
        ("The Danube flows into the Black Sea.", "The Danube"),
        ("Gas prices have doubled.", "Gas prices"),
    ],
)
def test_subject(sentence, subject):
    assert words.subject(sentence) == subject


@pytest.mark.parametrize(
    ("claimed", "fact", "fair"),
    [
        ("2 km", "2,000 metres", True),
        ("2 km", "2 miles", False),
        ("$2.5 million", "2,500,000 dollars", True),
        ("$2.5m", "$2,512,000", True),
        ("$2.5 million", "€2.5 million", False),
        ("about 40,000", "40,212", True),
        ("410,000", "41,000", False),
        ("more than 30,000", "41,000", True),
        ("more than 30,000", "fewer than 41,000", False),
        ("twenty-five years", "25 years", True),
        ("about 1931", "1936", False),
        ("-5", "5", False),
        ("100 °C", "212 °F", True),
        ("90 minutes", "1.5 hours", True),
        ("nearly 9,000", "9,100", False),
    ],
)
def test_fair_reports_of_a_quantity(claimed, fact, fair):
    [ours], [theirs] = quantities(claimed), quantities(fact)
    assert ours.covers(theirs) == fair


@pytest.mark.parametrize(
    ("claimed", "fact", "fair"),
    [
        ("3 May 1987", "May 3rd, 1987", True),
        ("May 1987", "1987-05-03", True),
        ("3 May 1987", "May 1987", False),
        ("the early 1950s", "1958", False),
        ("Early 1950s", "1958", False),
        ("the nineteenth century", "1874", True),
        ("the middle of the 19th century", "1850", True),
        ("the end of the nineteenth century", "1805", False),
        ("the first half of the 1960s", "1963", True),
        ("the turn of the 20th century", "1899", True),
        ("the end of 1954", "1954", True),
        ("before 1900", "1899", True),
        ("around 1955", "3 May 1956", True),
        ("c. 1955", "1959", False),
        ("1955", "around 1956", False),
        ("2002", "2001–02", True),
        ("1500", "1500 metres", False),
    ],
)
def test_fair_reports_of_a_date(claimed, fact, fair):
    [ours] = figures(claimed)
    assert any(covers(ours, theirs) for theirs in figures(fact)) == fair


@given(st.lists(st.sampled_from([*"0 1 31 2000 May the s - – / . , $ % km °F half of between and a".split(), " "])))
def test_figures_are_read_from_any_text(pieces):
    text = "".join(pieces)
    assert all(text[figure.start : figure.end] == figure.words for figure in figures(text))
    assert respell(text, "no figure") == text


def test_respelling_leaves_other_numbers_alone():
    assert respell("In 1931 it was 2,000 metres, with 4 piers.", "It is 2 km.") == "In 1931 it was 2 km, with 4 piers."


@pytest.mark.parametrize("text", ["Zoë’s café cost €5.\nIt shut.\n", "Québec", "Plain."])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_a_file_reads_the_same_however_it_was_saved(write, text, encoding, newline):
    assert read_text(write("saved.txt", text.replace("\n", newline).encode(encoding))) == text


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "not a text file"),
        (codecs.encode(b"words " * 50, "zlib"), "not a text file"),
        (b"%PDF-1.7\n1 0 obj", "PDF"),
        (b"<!DOCTYPE html><p>Words", "HTML"),
    ],
)
def test_other_kinds_of_file_are_refused(write, content, cause):
    with pytest.raises(BadInput, match=cause):
        read_text(write("other", content))


@pytest.mark.parametrize(
    ("claim", "is_reversed"),
    [
        ("The last curing yard closed before the great storm.", True),
        ("After the curing yard closed, a storm wrecked the lighthouse.", True),
        ("The last curing yard closed after the great storm.", False),
        ("A storm wrecked the lighthouse prior to the yard's closure.", False),
        ("The last curing yard closed before the war.", False),
        ("The lighthouse was wrecked after a storm.", False),
    ],
)
def test_the_order_of_two_events_is_held_to_their_dates(claim, is_reversed):
    passages = [
        "Trade fell in the 1930s, and the last curing yard closed in 1954.",
        "The great storm of January 1953 wrecked the lighthouse.",
    ]
    assert order.is_reversed(claim, passages) == is_reversed

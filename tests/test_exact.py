"""What code compares exactly, with no model: figures, sums, quotations, and what is no part of a claim."""

import pytest

from askance.text import citations, figures, quotations, sums
from askance.text.sentences import normalize

SPEECH = ['"We will not," Lena Roth said, "raise the toll this year or the next."', "The toll is two euros."]


@pytest.mark.parametrize(
    ("claim", "source", "is_backed"),
    [
        ("42 months", "three and a half years", True),
        ("3 years", "three and a half years", False),
        ("18 months", "a year and a half", True),
        ("2.5 million", "two and a half million", True),
        ("527,000 tonnes", "527\u00a0000 tonnes", True),
        ("527 tonnes", "527 000 tonnes", False),
        ("200 people", "On May 5 200 people came.", True),
        ("on 12 July", "12 July 2019", True),
        ("on 13 July", "12 July 2019", False),
        ("12 people in July", "12 July 2019", False),
        ("−5 °C", "It fell to -\n5 °C", True),
        ("5 °C", "a low of −\n5 °C", False),
        ("24 July 2019", "It opened on July 24. All through 2019 it was full.", True),
        ("24 July 2019", "It opened on 24 July 2018. All through 2019 it was full.", False),
    ],
)
def test_figures_are_values(claim, source, is_backed):
    assert (not figures.unbacked(claim, normalize(source))) == is_backed


@pytest.mark.parametrize(
    ("claim", "source", "worked"),
    [
        ("Sales rose in 2023.", "Sales were $40 million in 2022 and $30 million in 2023.", "fell by 25% in 2023"),
        ("Sales rose by 25%.", "Sales went from 400 to 500.", "rose by 25%"),
        ("Sales rose by 50%.", "Sales went from 400 to 500.", "rose by 25%"),
        ("Vale died aged 73.", "Vale (23 September 1930 – 10 June 2004) sang.", "an age of 73."),
        ("Vale died aged 79.", "Vale (23 September 1930 – 10 June 2004) sang.", "an age of 73 years."),
        ("It took 14 months.", "It ran from March 2018 to May 2019.", "is 14 months."),
        ("It took twelve years.", "It ran from 1937 to 1945.", "is 8 years."),
        ("It took seven years.", "It ran from 1937 to 1945.", None),
        ("Sales were high.", "Sales went from 400 to 500.", None),
    ],
)
def test_sums(claim, source, worked):
    found = sums.worked_out(claim, [source])
    assert [worked in each for each in found] == ([True] if worked else [])


@pytest.mark.parametrize(
    ("claim", "kind", "differences"),
    [
        ("Roth said “we will not raise the toll”.", "exact", []),
        ("Roth said '[w]e will not raise [it] this year... the next'.", "exact", []),
        ('Roth said "we will not lift the toll this year".', "altered", [("lift", "raise")]),
        ('Roth said "we will not raise the toll year".', "altered", [("toll year", "toll this year")]),
        ('Karl Vale said "we will not raise the toll".', "altered", [("Karl Vale", "Lena Roth")]),
        ('Roth called it "a fair price".', "missing", [("a fair price", None)]),
    ],
)
def test_quotations(claim, kind, differences):
    [found] = quotations.compare(claim, SPEECH)
    assert (found.kind, [(claim[x.start : x.end], x.correction) for x in found.differences]) == (kind, differences)


def test_a_title_and_an_apostrophe_are_no_quotation():
    assert quotations.compare("Roth's band wrote \"Long Way Round\" in the workers' hall.", SPEECH) == []


@pytest.mark.parametrize(
    ("written", "claim", "cites"),
    [
        ("Tin is soft (Holt & Amari, 2021; Roth et al. 2019, p. 4).", "Tin is soft.", True),
        ("**Tin** is *soft* [[1]](https://tin.example/a_(b)).", "Tin is soft.", True),
        ("Tin is [soft](https://tin.example/) and `grey`.[^a]", "Tin is soft and grey.", True),
        (
            "The mill (May 1987) made 2 * 3 * 4 boxes of a_b_c.",
            "The mill (May 1987) made 2 * 3 * 4 boxes of a_b_c.",
            False,
        ),
    ],
)
def test_citations_and_markdown_are_no_part_of_a_claim(written, claim, cites):
    assert (citations.as_claim(written), citations.cites(written, 0, len(written))) == (claim, cites)


def test_a_change_is_worked_out_for_the_measure_that_the_claim_names():
    passages = ["Profit went from $40 million to $30 million.", "Revenue went from $400 million to $500 million."]
    assert sums.worked_out("Arlo's revenue fell.", passages) == ["It rose by 25%, from $400 million to $500 million."]


@pytest.mark.parametrize(
    ("claim", "kind"), [('"We will ... raise the toll"', "altered"), ('"We will not raise ... the next"', "exact")]
)
def test_an_ellipsis_cannot_drop_a_negation(claim, kind):
    assert [each.kind for each in quotations.compare(claim, SPEECH)] == [kind]

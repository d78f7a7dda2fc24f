"""Bullet points, fields, rows and short answers become statements, and headings and labels are no claims."""

import pytest

from askance.text import english


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("**Lena Roth**\n- Founded Norvel in 1990", "Lena Roth founded Norvel in 1990."),
        (
            "## Lena Roth\n\n### Career\n\n- Elected to the Senate in 2004",
            "Lena Roth was elected to the Senate in 2004.",
        ),
        ("- Lena Roth\n  - Has chaired Norvel since 2003", "Lena Roth has chaired Norvel since 2003."),
        ("Lena Roth\n\nBorn: Leeds, 1941", "Lena Roth was born in Leeds, 1941."),
        ("# Orne dam\n\n- **Height:** 80 m", "The height of Orne dam is 80 m."),
        ("- **Lena Roth**: won the Brunel Medal in 1995", "Lena Roth won the Brunel Medal in 1995."),
        ("# Norvel\n\n- **Volta 2**: Launched in 2012", "Volta 2 was launched in 2012."),
        (
            "| | Norvel | Kestra |\n|---|---|---|\n| Staff | 90 | 650 |\n| Founded | 1990 | 2005 |",
            "Norvel was founded in 1990; Kestra was founded in 2005.",
        ),
        ("## What hosts must do\n\n- Fit a smoke alarm", "Hosts must fit a smoke alarm."),
        ("## What hosts must do\n\n- Do not fit key boxes", "Hosts must not fit key boxes."),
        (
            "Hosts in Lauben may not:\n(a) fit key boxes to railings",
            "Hosts in Lauben may not fit key boxes to railings.",
        ),
        ("The Orne has two tributaries:\n- the Vire", "The Orne has two tributaries: the Vire."),
        ("| Bridge | Opened |\n|---|---|\n| Marlow Bridge | 1931 |", "Marlow Bridge opened in 1931."),
        ("Bridge\tLength (m)\nMarlow Bridge\t410", "The length of Marlow Bridge is 410 m."),
        ("# Harlow Bay\n\nYear\tPopulation\n2011\t9,360", "The population of Harlow Bay in 2011 was 9,360."),
    ],
)
def test_structure_gives_the_subject(check, text, expected):
    claim = check(text)[-1]
    assert (claim.text, claim.verdict) == (expected, "unverified")


def test_a_column_headed_by_a_common_noun_names_nobody(check):
    claim = check("| Property | Rent |\n|---|---|\n| Two bedrooms | £320 |")[-1]
    assert claim.text == "The rent of Two bedrooms is £320."


def test_a_row_that_is_highlighted_alone_keeps_its_header(check):
    [claim] = check(
        "Ketter Bridge\t1975", "Ketter Bridge opened in 1950.", before="Bridge\tOpened\nMarlow Bridge\t1931\n"
    )
    assert (claim.verdict, [span.words for span in claim.spans]) == ("contradicted", ["1975"])


def test_a_bullet_is_never_green_on_another_persons_facts(check):
    source = "Lena Roth has chaired Norvel since 2003. Boris Eck donated $1,000 to the Harbour campaign."
    name, gave, chaired = check(
        "Lena Roth\n- Donated $1,000 to the Harbour campaign\n- Has chaired Norvel since 2003", source
    )
    assert (name.verdict, chaired.verdict) == ("not_checkable", "supported") and gave.verdict != "supported"
    assert chaired.notes == ("Assumed: this is about Lena Roth, from the heading above.",)


def test_bullets_under_nothing_ask_once_whom_they_are_about(check):
    text, source = "- Founded Norvel in 1990\n- Sold Norvel in 2004", "Lena Roth founded Norvel in 1990."
    first, second = check(text, source)
    assert first.question.text == "Whom or what is this about?" and first.gaps[0].id == second.gaps[0].id
    assert check(text, source, answer="Lena Roth")[0].verdict == "supported"


@pytest.mark.parametrize(
    "text",
    [
        "Early life and education",
        "Lena Roth",
        "12 High Street, Leeds LS1 4AB.",
        "Roth, L. (1999). The dam opened in spring. Arlo Press.",
        "1.2K Views",
        "Sure!",
    ],
)
def test_what_only_names_or_labels_is_no_claim(check, text):
    assert {claim.verdict for claim in check(text, prompt="Could you tell me about dams?")} == {"not_checkable"}


@pytest.mark.parametrize(
    ("prompt", "answer", "expected"),
    [
        ("When was Norvel founded?", "In 1987.", "Norvel was founded in 1987."),
        ("Be brief. When did the Orne dam open?", "1931", "The Orne dam did open in 1931."),
        ("Who founded Norvel?", "Lena Roth.", "Lena Roth founded Norvel."),
        ("What is the capital of Peru?", "Lima", "The capital of Peru is Lima."),
        ("How many people live in Arlo?", "40,000", "40,000 people live in Arlo."),
        ("Was Norvel founded in 1985?", "No, in 1990.", "Norvel was founded in 1990."),
        ("Wasn't Norvel founded in Oslo?", "Yes.", "Norvel was founded in Oslo."),
        ("When was Norvel founded?", "I'm not sure, but I think it was 1985.", "Norvel was founded in 1985."),
        ("Which plant opened first, Bergen or Malmo?", "Bergen.", "Bergen opened first."),
        ("Was Norvel founded in 1987?", "No.", "Norvel was not founded in 1987."),
    ],
)
def test_a_short_answer_is_judged_with_its_question(check, prompt, answer, expected):
    assert [(claim.text, claim.verdict) for claim in check(answer, prompt=prompt)] == [(expected, "unverified")]


def test_the_it_of_a_question_is_found_like_any_other(check):
    [claim] = check("In 1987.", "The Orne dam was built in 1931.", prompt="When was it built?", title="The Orne dam")
    assert (claim.text, claim.verdict) == ("The Orne dam was built in 1987.", "contradicted")


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        ("The provided documents do not say when the Orne dam opened.", "not_checkable"),
        ("I don't have any information about the Orne dam.", "not_checkable"),
        ("The Orne dam did not open until 1931.", "unverified"),
    ],
)
def test_a_refusal_is_not_checkable(check, text, verdict):
    assert [claim.verdict for claim in check(text, prompt="When did the Orne dam open?")] == [verdict]


def test_a_question_with_no_verb_gives_no_statement():
    assert english.answered(["Capital", "of", "Peru"], [], [], "Lima") is None


def test_an_answer_names_the_subject_of_each_cell_in_a_row(check):
    [claim] = check("Year\tStaff\tRevenue\n2011\t90\t$4m", answer="Norvel")
    assert claim.text == "The staff of Norvel in 2011 was 90; the revenue of Norvel in 2011 was $4m."

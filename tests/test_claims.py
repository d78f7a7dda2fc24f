"""Splitting a sentence into claims, whatever the generator replies."""

import pytest

from askance.check.decomposition import decompose
from askance.check.run import Run
from askance.claims import Request
from askance.documents.sentences import read
from tests.support import Scripted

SENTENCE = "In 1990, Lena Roth founded Arlo and did not sell its 12 mills."


def test_a_faithful_split_gives_each_claim_its_own_words(any_models):
    text = "😀 The Orne dam opened in 1931 and is 80 m high."
    reply = "The Orne dam opened in 1931.\n- The Orne dam is 80 m high."
    claims = decompose.decompose(read(Request(text)), Run(Request(text), Scripted(any_models, reply)))[0]
    assert [(claim.key, claim.text, text[claim.start : claim.end]) for claim in claims] == [
        ("1.1", "The Orne dam opened in 1931.", "😀 The Orne dam opened in 1931"),
        ("1.2", "The Orne dam is 80 m high.", "80 m high."),
    ]


@pytest.mark.parametrize(
    ("reply", "complete"),
    [
        ("", True),
        ("not true", True),
        ("12.5%", True),
        ("Sure! Here are the facts:\nLena Roth founded Arlo in 1990.\nIn 1990 Lena Roth did not sell 12 mills.", True),
        ("```\nLena Roth founded Arlo in 1990.\nIn 1990 Lena Roth did not sell Arlo's 12 mills.\n```", True),
        ("I'm sorry, I can't help with that.\nAsk me something else.", True),
        ("Lena Roth founded Arlo in 1990.\nIn 1990 Lena Roth did not sell Arlo's 12 mills.", False),
        ("Lena Roth founded Arlo in 1990.\nIn 1990 Lena Roth did sell Arlo's 12 mills.", True),
        ("Lena Roth founded Arlo in 1990.\nIn 1990 Lena Roth did not sell Arlo's 21 mills.", True),
        ("Lena Roth founded Arlo in 1990.\nLena Roth did not sell Arlo's 12 mills.", True),
        ("Lena Roth founded Arlo in 1990.\nIn 1990, she did not sell its 12 mills.", True),
        ("Arlo founded Lena Roth in 1990.\nIn 1990 the 12 mills did not sell Lena Roth.", True),
    ],
)
def test_an_unfaithful_split_falls_back_to_the_sentence(any_models, reply, complete):
    [sentence] = read(Request(SENTENCE))
    assert decompose.decompose([sentence], Run(Request(SENTENCE), Scripted(any_models, reply, complete))) == [
        [sentence]
    ]


@pytest.mark.parametrize(("second", "faithful"), [("Ada may cut rents.", True), ("Ada will cut rents.", False)])
def test_each_part_keeps_its_own_hedge(second, faithful):
    assert decompose.is_faithful("Ada may raise taxes and may cut rents.", ["Ada may raise taxes.", second]) == faithful


@pytest.mark.parametrize(
    ("sentence", "compound"),
    [
        ("Ada Quill was an English poet and painter.", True),
        ("Ada Quill is a chemist who lives in Bern.", True),
        ("The Orne is the border between Arlo and Vesna.", False),
        ("Salt and pepper are sold in the shops of Arlo.", False),
        ("Ada Quill sold her mill in 1990 and moved to Bern.", True),
    ],
)
def test_a_sentence_is_compound_where_it_joins_statements(any_models, sentence, compound):
    assert Run(Request(sentence), any_models).analysis(sentence).is_compound == compound

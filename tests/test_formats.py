"""Files as people save them, read into passages."""

import json

import pytest

from askance.documents import formats
from askance.errors import BadInput
from askance.evidence.excerpts import as_read, said
from askance.evidence.passages import passages_of
from tests.documents import pdf, word

FACT = "The Vesna tunnel opened in 1968."
REVIEW = {
    "@type": "ClaimReview",
    "claimReviewed": "The Vesna tunnel has collapsed &amp; flooded",
    "url": "https://checks.example/vesna",
    "datePublished": "2024-03-02T09:00:00Z",
    "author": {"@type": "Organization", "name": "Example Checks"},
    "reviewRating": {"@type": "Rating", "ratingValue": 1, "alternateName": "False"},
}


@pytest.fixture
def read(write):
    def read(name, content):
        return [each for document in formats.read(write(name, content)) for each in passages_of(document, 0, 0)]

    return read


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", FACT.encode("utf-16")),
        ("a.md", "# Notes\n\nThe **Vesna** [tunnel](https://example.org) opened in ~~1958~~1968.\n\n```\nx = 1\n```"),
        ("a.HTML", "<nav>Home</nav><p>The <b>Ves</b>na tunnel\n opened in 1968.<span hidden>No.</span><script>x"),
        ("bare.html", f"<!doctype html><title>Notes</title><article><p>{FACT}</article>"),
        ("page.txt", f"<!DOCTYPE html><p>{FACT}"),
        ("a.pdf", pdf([FACT])),
        ("no-suffix", pdf([FACT])),
        ("a.docx", word("Notes", FACT)),
        ("a.jsonl", "\ufeff" + json.dumps({"Text": FACT}) + "\r\n\r\n"),
        ("a.json", json.dumps([{"text": FACT}], indent=2)),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 12 else "",
)
def test_every_format_gives_the_same_sentence(read, name, content):
    assert [passage.text for passage in read(name, content)] == [FACT]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.pdf", pdf(["The zoo has 12^3^ lions on 4 km^2^, and wards: 12.^15^"])),
        ("a.docx", word("Notes", "The zoo has 12^3^ lions on 4 km^2^, and wards: 12.^15^")),
        ("a.html", '<p>The zoo has 12<sup><a href="#n">3</a></sup> lions on 4 km<sup>2</sup>, and wards: 12.<sup>15'),
    ],
    ids=["pdf", "docx", "html"],
)
def test_a_footnote_mark_does_not_join_a_number(read, name, content):
    [passage] = read(name, content)
    assert "12³" in passage.text and said(passage) == "The zoo has 12 lions on 4 km², and wards: 12."


@pytest.mark.parametrize("layout", ["Harbour report|{}|{}", "Harbour report|{1}|{0}"])
def test_a_pdf_keeps_page_numbers_and_loses_its_margins(read, layout):
    pages = (["The mill is old.", "The pier was finished in"], ["1931 by Lena Roth.", "It fell."], [FACT])
    passages = read("a.pdf", pdf(*(layout.format("|".join(page), at).split("|") for at, page in enumerate(pages, 1))))
    assert [(" ".join(passage.text.split()), passage.page) for passage in passages] == [
        ("The mill is old.", 1),
        ("The pier was finished in 1931 by Lena Roth.", 1),
        ("It fell.", 2),
        (FACT, 3),
    ]


def test_a_partly_scanned_pdf_names_its_unread_pages(write):
    [document] = formats.read(write("a.pdf", pdf([FACT], None)))
    assert "page 2" in document.warning


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.md", "# Towns\n\n| Town | Residents |\n|---|---|\n| Port Ansel | 23,000 |"),
        ("a.html", "<h1>Towns</h1><table><tr><th>Town<th>Residents<tr><td>Port Ansel<td>23,000</table>"),
        ("a.docx", word("Towns", table=[("Town", "Residents"), ("Port Ansel", "23,000")])),
    ],
    ids=["md", "html", "docx"],
)
def test_a_row_is_quoted_as_it_stands_and_read_with_its_labels(read, name, content):
    [row] = read(name, content)
    assert (row.text, as_read([row])) == ("Port Ansel\t23,000", "Towns: Town: Port Ansel; Residents: 23,000.")


def test_a_saved_page_keeps_its_address_date_and_encoding(read):
    head = '<meta charset="windows-1251"><link rel="canonical" href="https://example.org/a"><title>Mills</title>'
    dated = '<meta property="article:published_time" content="2020-01-02T03:04:05Z">'
    [passage] = read("a.html", f"{head}{dated}<p>The mill at Тверь shut.".encode("cp1251"))
    assert passage.text == "The mill at Тверь shut."
    assert (passage.origin.title, passage.origin.url, passage.origin.date) == (
        "Mills",
        "https://example.org/a",
        "2020-01-02",
    )


@pytest.mark.parametrize(
    ("name", "feed"),
    [
        ("a.json", {"@type": "DataFeed", "dataFeedElement": [{"item": [REVIEW]}, {"item": None}]}),
        ("a.json", [REVIEW]),
        ("a.jsonld", {"@graph": [{"@type": "WebPage"}, REVIEW]}),
        ("a.jsonl", REVIEW),
    ],
)
def test_claim_reviews_are_found_in_each_shape_of_feed(read, name, feed):
    [passage] = read(name, json.dumps(feed))
    of = passage.origin
    assert passage.text == "The Vesna tunnel has collapsed & flooded" and of.is_review
    assert (of.publisher, of.rating, of.url, of.date) == ("Example Checks", "False", REVIEW["url"], "2024-03-02")


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("locked.pdf", pdf([FACT], password="secret"), "encrypted"),
        ("scan.pdf", pdf(None, None), "scanned"),
        ("cut.pdf", pdf([FACT])[:300], "damaged"),
        ("cut.docx", word("Notes", FACT)[:3000], "damaged"),
        ("locked.docx", b"\xd0\xcf\x11\xe0" + bytes(600), "encrypted"),
        ("cut.json", json.dumps([REVIEW])[:-9], "not valid JSON"),
        ("other.json", '{"name": "x"}', "no ClaimReview"),
        ("blank.html", "<html><script>go()</script>", "no text"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 16 else "",
)
def test_an_unreadable_file_is_named_with_its_cause(read, name, content, cause):
    with pytest.raises(BadInput, match=f"{name}.*{cause}"):
        read(name, content)

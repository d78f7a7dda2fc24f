"""Files as people save them, read into passages."""

import json
import re
from datetime import datetime

import pytest

from askance.documents import formats
from askance.errors import BadInput
from askance.evidence.excerpts import said
from tests.documents import epub, opendocument, pdf, word, workbook, zipped

FACT = "The Vesna tunnel opened in 1968."
ROLLED = "b\n00:02.000 --> 00:03.000 align:start\nThe Vesna tunnel\n[coughs] opened in 1968.\n"
REVIEW = {
    "@type": "ClaimReview",
    "claimReviewed": "The Vesna tunnel has collapsed &amp; flooded",
    "url": "https://checks.example/vesna",
    "datePublished": "2024-03-02T09:00:00Z",
    "author": {"@type": "Organization", "name": "Example Checks"},
    "reviewRating": {"@type": "Rating", "ratingValue": 1, "alternateName": "False"},
}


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
        ("a.odt", opendocument("<text:p>The Vesna<text:s/>tunnel <text:span>opened</text:span> in 1968.</text:p>")),
        ("a.epub", epub(f"<p>{FACT}</p>")),
        ("a.eml", f"Subject: Re: Notes\r\n\r\n{FACT}\r\n\r\nOn Monday Ada wrote:\r\n> It opened in 1958.\r\n"),
        ("outlook.eml", f"Subject: AW: Notes\n\n{FACT}\n\nVon: a@example.org\nGesendet: Montag\nAn: Ben\n\nIt fell."),
        ("html.eml", f"Content-Type: text/html\n\n<p>{FACT}<blockquote type=cite>It opened in 1958.</blockquote>"),
        (
            "a.srt",
            "\n1\n0:00:01,0 --> 0:00:02,0\n<i>The Vesna tunnel...</i>\n2\n0:00:02,0 --> 0:00:03,0\n...opened in 1968.",
        ),
        ("a.vtt", "WEBVTT\n\nNOTE a\n\n00:01.000 --> 00:02.000\nThe Vesna tunnel\n\n" + ROLLED),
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
        ("cut.xlsx", workbook([["a", "b"]])[:900], "damaged"),
        ("cut.odt", opendocument("<text:p>"), "damaged"),
        ("cut.epub", epub("<p>A")[:200], "damaged"),
        ("open.csv", 'Dam,Opened\n"Orne,1987\nVire,1992\n', "never closed"),
        ("a.srt", FACT, "no subtitles"),
        ("a.pptx", zipped({"ppt/a.xml": "<a/>"}), "PPTX format, which Askance does not read; save it as .pdf"),
        ("sheet", opendocument("", kind="spreadsheet"), "ODS format, which Askance does not read"),
        ("a.zip", zipped({"a.txt": FACT}), "ZIP format, which Askance does not read"),
        ("a.xls", b"\xd0\xcf\x11\xe0" + bytes(600), "XLS format, which Askance does not read"),
        ("a.png", b"\x89PNG\r\n\x1a\n" + bytes(60), "PNG format, which Askance does not read"),
        ("a.doc", r"{\rtf1 Tin}", "RTF format, which Askance does not read"),
        ("todo.md", "- [ ] Mend the dam.", "no text in it apart from unticked boxes"),
        ("cut.json", json.dumps([REVIEW])[:-9], "not valid JSON"),
        ("other.json", '{"name": "x"}', "no ClaimReview"),
        ("blank.html", "<html><script>go()</script>", "no text"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 16 else "",
)
def test_an_unreadable_file_is_named_with_its_cause(read, name, content, cause):
    with pytest.raises(BadInput, match=f"{name}.*{cause}"):
        read(name, content)


def test_a_books_chapters_come_in_their_order_and_a_speaker_keeps_their_words(read):
    assert [each.text for each in read("a.epub", epub("<p>It rose.</p>", "<p>It fell.</p>"))] == [
        "It rose.",
        "It fell.",
    ]
    talk = "WEBVTT\n\n00:01.000 --> 00:02.000\n<v Ada>It rose\n\n01:02.000 --> 01:03.000\n<v Ben>it fell.\n"
    assert [(each.text, each.place) for each in read("a.vtt", talk)] == [
        ("Ada: It rose", "at 00:00:01"),
        ("Ben: it fell.", "at 00:01:02"),
    ]


@pytest.mark.parametrize(
    ("broken", "whole"),
    [
        ("Ada Quill re-|signed in 2021.", "Ada Quill re-signed in 2021."),
        ("It takes 40-|50 minutes.", "It takes 40-50 minutes."),
        ("The govern-|ment of Nor-|wexia fell.", "The government of Norwexia fell."),
        ("A well-|known anti-|Soviet poet died.", "A well-known anti-Soviet poet died."),
        ("It had pre-|and post-war owners.", "It had pre- and post-war owners."),
    ],
)
def test_a_hyphen_at_a_lines_end_stays_only_if_the_word_has_one(read, broken, whole):
    for name, content in (("a.pdf", pdf(broken.split("|"))), ("a.txt", broken.replace("|", "\n"))):
        assert list(map(said, read(name, content))) == [whole]


@pytest.mark.parametrize(
    ("name", "content", "date"),
    [
        (
            "a.html",
            f'<script type="application/ld+json">{{"datePublished": "2009-03-01T10:00"}}</script>{FACT}',
            "2009-03-01",
        ),
        ("a.html", f'<meta name="DC.date" content="2009-03-01"><p>{FACT}', "2009-03-01"),
        ("a.html", f'<p><time datetime="2009-03-01">Sunday</time><p>{FACT}', "2009-03-01"),
        ("a.html", '<p>It opened on <time datetime="1968-05-01">May Day</time>.</p>', None),
        ("a.eml", f"Date: Sun, 1 Mar 2009 23:30:00 -0500\n\n{FACT}", "2009-03-01"),
        ("a.epub", epub(f"<p>{FACT}</p>", date="2009-03-01"), "2009-03-01"),
        ("a.docx", word("Notes", FACT, modified=datetime(2009, 3, 1)), "2009-03-01"),
        ("a.docx", word("Notes", "Date: 1 March 2009", FACT, modified=datetime(2020, 1, 1)), "2009-03-01"),
        ("a.docx", word("Report of 2009", FACT, modified=datetime(2020, 1, 1)), None),
        ("a.docx", word("Notes", FACT), None),
        ("a.pdf", re.sub(rb"CreationDate \(D:\d{8}", b"CreationDate (D:20090301", pdf([FACT])), "2009-03-01"),
        ("a.txt", f"Town news\nSunday, March 1, 2009\n\n{FACT}", "2009-03-01"),
        ("a.txt", f"ARLO, March 1, 2009 (Wire) - {FACT}", "2009-03-01"),
        ("a.md", f"# News\n\nBy Ada Quill | Updated 1 March 2009 10:05 GMT\n\n{FACT}", "2009-03-01"),
        ("a.txt", f"Opened: 1 March 1968\n\n{FACT}", None),
        ("a.txt", "1 March 1968\n\nIt opened.\n\n2 May 1990\n\nIt shut.", None),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 12 else "",
)
def test_a_document_has_the_date_of_its_writing_and_not_of_its_subject(read, name, content, date):
    assert read(name, content)[0].origin.date == date


def test_a_wikis_article_is_not_the_padlock_above_it(read):
    padlock = '<div class="mw-indicators"><div class="mw-parser-output"><img src="lock.png"></div></div>'
    article = f'<div class="mw-content-ltr mw-parser-output"><p>{FACT}</p></div>'
    for page in (padlock + article, f'{padlock}<div id="mw-content-text">{article}</div>'):
        assert [passage.text for passage in read("a.html", page)] == [FACT]

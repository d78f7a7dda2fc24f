"""What a document does not assert gives no verdict, and nothing else is left out unless it is named."""

import json

import pytest

from askance.check.run import Run
from askance.check.verification import headings
from askance.claims import Request
from askance.documents import formats
from askance.evidence.excerpts import as_read, said
from tests.documents import epub, flowed_pdf, opendocument, passages, pdf, word_markup, workbook
from tests.support import RIGHT, WRONG, json_lines, outcome

FARE = "A ticket costs $26."


def run(text, properties=""):
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def paragraph(text, properties=""):
    return f"<w:p>{run(text, properties)}</w:p>"


def fare(old):
    return f"A ticket costs {old} $26."


def word_fare(old):
    return f"<w:p>{run('A ticket costs ')}{old}{run(' $26.')}</w:p>"


STRUCK = {
    "tag.html": fare("<del>$34</del>"),
    "inline.html": fare('<span style="color: red; TEXT-DECORATION: underline line-through">$34</span>'),
    "class.html": "<style>@media screen { p > .was { text-decoration-line: line-through } }</style><p>"
    + fare('<b class="was">$34</b>'),
    "utility.html": fare('<span class="line-through">$34</span>'),
    "tag.md": fare("<s>$34</s>"),
    "tildes.txt": fare("~~$34~~"),
    "stroked.txt": fare("$\u03363\u03364\u0336"),
    "double.docx": word_markup(word_fare(run("$34", "<w:dstrike/>"))),
    "tracked.docx": word_markup(word_fare("<w:del><w:r><w:delText>$34</w:delText></w:r></w:del>")),
    "styled.docx": word_markup(
        word_fare(run("$34", '<w:rStyle w:val="Old"/>')),
        styles='<w:style w:styleId="Old"><w:basedOn w:val="Gone"/></w:style>'
        '<w:style w:styleId="Gone"><w:rPr><w:strike/></w:rPr></w:style>',
    ),
    "a.odt": opendocument(
        "<text:p>" + fare('<text:span text:style-name="T1">$34</text:span>') + "</text:p>",
        '<style:style style:name="T1"><style:text-properties style:text-line-through-style="solid"/></style:style>',
    ),
    "a.epub": epub("<p>" + fare('<i class="old">$34</i>') + "</p>", css=".old { text-decoration: line-through }"),
    "a.pdf": flowed_pdf("A <u>ticket</u> costs <strike>$34</strike> $26."),
}


@pytest.mark.parametrize("name", STRUCK)
def test_struck_text_is_left_out_and_named(write, read, name):
    [document] = formats.read(write(name, STRUCK[name]))
    assert list(map(said, read(name, STRUCK[name]))) == [FARE] and document.left_out == ("struck-out text",)


def test_a_struck_cell_moves_no_other(read):
    [row] = read(
        "a.html", '<table><tr><th>Ship<th>Was<th>Is<tr><td>Petrel<td style="text-decoration:line-through">34<td>26'
    )
    assert row.reading == "Ship: Petrel; Is: 26."


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.md", f"- [ ] {WRONG}\n  - It is made of wood.\n- [x] {RIGHT}"),
        ("a.txt", f"☐ {WRONG}\n☑ {RIGHT}"),
        ("a.html", f"<ul><li><input type=checkbox> {WRONG}<li><label><input type=checkbox checked>{RIGHT}</label>"),
        ("a.docx", word_markup(f"<w:p><w:sdt>{run('☐')}</w:sdt>{run(WRONG)}</w:p>{paragraph(f'☒ {RIGHT}')}")),
    ],
    ids=["md", "txt", "html", "docx"],
)
def test_an_unticked_box_asserts_nothing(read, name, content):
    assert [each.text for each in read(name, content)] == [RIGHT]


WOOD = "The Orne dam is made of wood."
DISOWNED = {
    "deep.md": f"# Orne\n\n## Myths\n\n### Safety\n\n{WOOD}\n\n### Age\n\n{WRONG}\n\n## Facts\n\n{FARE}",
    "bold.html": f"<p><b>Common misconceptions</b><p>{WOOD}<p>{WRONG}<p><b>Facts</b><p>{FARE}",
    "bold.docx": word_markup("".join([paragraph("Myths", "<w:b/>"), *map(paragraph, (WOOD, WRONG, "Facts", FARE))])),
    "short.pdf": pdf(["Myths", WOOD, WRONG, "Facts", FARE]),
    "large.pdf": flowed_pdf("## Myths", "### Age", WOOD, WRONG, "## Fares", FARE),
    "short.txt": f"Myths\n\nSafety\n\n{WOOD}\n\nAge\n\n{WRONG}\n\nThe facts\n\n{FARE}",
    "list.txt": f"These claims are false:\n- {WOOD}\n- {WRONG}\n\n{FARE}",
    "columns.csv": f"Myth,Fact\n{WOOD},It is made of grey stone.\n{WRONG},{FARE}",
    "nested.md": f"- Debunked claims\n  - {WOOD}\n  - {WRONG}\n- {FARE}",
}


@pytest.mark.parametrize("name", DISOWNED)
def test_all_that_stands_under_myths_gives_no_verdict(check, name):
    claims = check(f"{WRONG} {RIGHT} {FARE}", (name, DISOWNED[name]))
    assert [claim.verdict for claim in claims] == ["unverified", "unverified", "supported"]
    assert outcome(claims[0]) == "debunked"


def test_a_headline_about_a_hoax_does_not_disown_its_story(check):
    assert [claim.verdict for claim in check(RIGHT, f"Fake news spreads after flood\n\n{RIGHT}")] == ["supported"]


def test_the_verifier_reads_headings_that_no_list_has(models):
    reading = Run(Request(FARE), models)
    disowning = ["Fabrications", "Disinformation", "Refuted assertions", "Falsehoods", "Bogus stories"]
    others = ["Construction", "Awards", "Opening hours", "Damage", "Critical response", "Funding"]
    assert headings.disowning([*disowning, *others], reading) == disowning


def test_a_block_has_its_whole_path_and_its_line(write):
    [document] = formats.read(write("a.md", "# Dams\n\n## Orne\n\n### Works\n\n- Gates\n  - Fitted in 1990\n"))
    block = document.blocks[-1]
    assert (block.headings, block.parents, block.depth, block.place.line) == (
        ("Dams", "Orne", "Works"),
        ("Gates",),
        2,
        8,
    )


def test_each_factsheet_keeps_its_own_figures(read):
    sheets = [[f"{name} dam", "Built by the county.", "Opened: 1987"] for name in ("Orne", "Vire", "Selune")]
    found = [as_read([each]) for each in read("a.pdf", pdf(*sheets)) if "1987" in each.text]
    assert found == [f"{name} dam: Opened: 1987" for name in ("Orne", "Vire", "Selune")]
    two = read("a.md", "# Orne dam\n\nIt is old.\n\n# Vire dam\n\nIt is new.")
    assert [as_read([each]) for each in two] == ["Orne dam: It is old.", "Vire dam: It is new."]


def test_prose_under_citations_is_read_and_a_bibliography_is_not(read):
    text = "## Citations\n\nPolice issued 4,200 citations.\n\n## References\n\n- Roth, L. (1999). The dam fell. Arlo."
    assert [each.text for each in read("a.md", text)] == ["Police issued 4,200 citations."]


@pytest.mark.parametrize(
    ("rating", "is_review"),
    [("AA", False), ("PG-13", False), ("Baa2", False), ("4 stars", False), ("FALSE", True), ("Four Pinocchios", True)],
)
def test_only_a_fact_checkers_rating_makes_a_fact_check(read, rating, is_review):
    assert read("a.jsonl", json.dumps({"text": RIGHT, "rating": rating}))[0].origin.is_review == is_review


def test_footnotes_and_text_boxes_are_read_once(read):
    box = f"<w:drawing><w:txbxContent>{paragraph(FARE)}</w:txbxContent></w:drawing>"
    both = (
        f"<w:r><w:AlternateContent><w:Choice>{box}</w:Choice><w:Fallback>{box}</w:Fallback></w:AlternateContent></w:r>"
    )
    body = f'<w:p>{run("It is old.")}<w:r><w:footnoteReference w:id="7"/></w:r>{both}</w:p>'
    note = "<text:note text:note-class='footnote'><text:note-citation>1</text:note-citation>"
    note += f"<text:note-body><text:p>{RIGHT}"
    frame = f"<draw:frame><draw:text-box><text:p>{FARE}</text:p></draw:text-box></draw:frame>"
    for name, content in {
        "a.docx": word_markup(body, footnotes=f'<w:footnote w:id="7">{paragraph(RIGHT)}</w:footnote>'),
        "a.odt": opendocument(f"<text:p>It is old.{note}</text:p></text:note-body></text:note>{frame}</text:p>"),
    }.items():
        found = [(said(each), each.place) for each in read(name, content)]
        assert found == [("It is old.", None), (RIGHT, "footnote 1"), (FARE, None)]


def test_adding_a_folder_names_all_that_was_left_out_and_adds_the_rest(askance, write, tmp_path):
    (tmp_path / "in").mkdir()
    write("in/a.docx", word_markup(paragraph(RIGHT), comments=paragraph("Is it?"), header1=paragraph("Draft")))
    write("in/b.pdf", pdf(*(["Harbour report", text] for text in (RIGHT, FARE))))
    write("in/c.xlsx", workbook([["Dam", "Cost", "Sum"], ["Orne", 4, "=B2*2"]]))
    write("in/d.xlsx", b"PK\x03\x04 cut short")
    write("in/e.pptx", b"PK\x03\x04")
    result = askance("library", "add", tmp_path / "in", "--json")
    assert (result.exit_code, len(json_lines(result.stdout))) == (2, 3)
    for named in (
        "page headers and footers, comments",
        "“Harbour report”",
        "no saved result",
        "d.xlsx is damaged",
        "e.pptx",
    ):
        assert named in result.stderr


LEAD, BANNED = "Hosts in Lauben must not:", ("attach key boxes to railings;", "let a flat for more than 90 nights.")
BANS = {
    "letters.txt": f"{LEAD}\na. {BANNED[0]}\nb. {BANNED[1]}",
    "numerals.txt": f"{LEAD}\n\n(i) {BANNED[0]}\n\n(ii) {BANNED[1]}",
    "bullets.md": f"{LEAD}\n\n- {BANNED[0].capitalize()}\n- {BANNED[1].capitalize()}",
    "list.html": f"<p>{LEAD}</p><ol type=a><li>{BANNED[0]}</li><li>{BANNED[1]}</li></ol>",
    "letters.pdf": flowed_pdf(LEAD, f"a) {BANNED[0]}<br/>b) {BANNED[1]}"),
}


@pytest.mark.parametrize("name", BANS)
def test_an_item_is_read_with_the_lead_in_that_it_finishes(write, name):
    assert [said(each) for each in passages(write(name, BANS[name]))][1:] == [f"{LEAD[:-1]} {x}" for x in BANNED]


def test_a_wrapped_line_that_opens_like_a_lettered_item_is_none(write):
    text = "The Lauben court, after sitting for a year, decided Roth\nv. Norvel in favour of the firm."
    assert [each.text for each in passages(write("a.txt", text))] == [text]


def test_a_ban_does_not_confirm_what_it_bans(check):
    allowed, banned = (
        check(f"Hosts in Lauben {modal} attach key boxes to railings.", BANS["letters.txt"])[0]
        for modal in ("may", "must not")
    )
    assert allowed.verdict != "supported" and banned.verdict == "supported"
    assert banned.evidence[0].reading == f"{LEAD[:-1]} {BANNED[0]}"

"""A whole draft from the command line: its formats, its marked copies, its next version, and an assistant's check."""

import asyncio
import io
import os
import zipfile
from dataclasses import replace

import docx
import lxml.etree
import lxml.html
import pytest
from markdown_it import MarkdownIt
from mcp import Client, StdioServerParameters
from reportlab.pdfgen.canvas import Canvas

from askance import wiring
from askance.check.pace import Pace
from askance.check.selection import select
from askance.claims import Claim, Request, Span
from askance.documents import draft, sentences
from askance.documents.archive import Archive
from askance.documents.document import Origin
from askance.documents.word_markup import Remark, marked
from askance.evidence.citing import Citing
from askance.history.check import Check
from askance.service import Service
from askance.settings import load_settings
from tests.documents import epub, flowed_pdf, opendocument, pdf, word, zipped
from tests.servers import reply
from tests.support import ASKANCE, DATA, RIGHT, WRONG, followed, json_lines, refusal

TOWN, UNSOURCED = "Harlow Bay has about 40,000 residents.", "Lena Roth founded the Norvel museum in 1964."
W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
QUICK = ("--source", DATA / "notes.txt", "--depth", "quick")


def word_file(body, notes=""):
    """A file that Word opens, with this body and these footnotes."""
    with zipfile.ZipFile(io.BytesIO(word(None, "x"))) as base:
        parts = {name: base.read(name) for name in base.namelist()}
    spaces = f'xmlns:w="{W[1:-1]}" xmlns:r="http://schemas.openxmlformats.org/officeDocument/2006/relationships"'
    parts["word/document.xml"] = f"<w:document {spaces}><w:body>{body}</w:body></w:document>"
    parts["word/footnotes.xml"] = f"<w:footnotes {spaces}>{notes}</w:footnotes>"
    link = b'<Relationship Id="rId99" Type="hyperlink" Target="https://a.example/dam" TargetMode="External"/></Rel'
    parts["word/_rels/document.xml.rels"] = parts["word/_rels/document.xml.rels"].replace(b"</Rel", link)
    return zipped(parts)


def run(text, style=""):
    return f'<w:r><w:rPr>{style}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def letters(data, *, accepted):
    """Each character with its formatting, with Askance's changes accepted or rejected."""
    root = lxml.etree.fromstring(zipfile.ZipFile(io.BytesIO(data)).read("word/document.xml"))
    dropped = {each for each in root.iter(f"{W}del" if accepted else f"{W}ins") if each.get(f"{W}author") == "Askance"}
    texts = (each for each in root.iter(f"{W}t", f"{W}delText") if dropped.isdisjoint(each.iterancestors()))
    return [
        (letter, [style.tag for style in each.getparent().iterfind(f"{W}rPr/*")])
        for each in texts
        for letter in each.text
    ]


def commented(data):
    """The words that each comment lies on, without insertions, and its text."""
    document, inside, found = docx.Document(io.BytesIO(data)), set(), {}
    for each in document.element.iter():
        if each.tag in (f"{W}commentRangeStart", f"{W}commentRangeEnd"):
            inside ^= {int(each.get(f"{W}id"))}
        elif (
            each.tag in (f"{W}t", f"{W}delText") and each.getparent().getparent().get(f"{W}author") != "Askance"
        ) or each.tag == f"{W}delText":
            found |= {number: found.get(number, "") + each.text for number in inside}
    return [(words, document.comments.get(number).text) for number, words in found.items()]


FORMATS = {
    "draft.docx": lambda: word(None, TOWN, WRONG),
    "draft.pdf": lambda: pdf([TOWN], [WRONG]),
    "draft.html": lambda: f"<p>{TOWN}</p><p>{WRONG}</p><script>1</script>",
    "draft.odt": lambda: opendocument(f"<text:p>{TOWN}</text:p><text:p>{WRONG}</text:p>"),
    "draft.epub": lambda: epub(f"<p>{TOWN}</p><p>{WRONG}</p>"),
    "draft.jsonl": lambda: f'{{"text": "{TOWN}"}}\n{{"text": "{WRONG}"}}',
    "draft.txt": lambda: f"{TOWN}\r\n\r\n{WRONG}".encode("utf-16"),
}


@pytest.mark.parametrize("name", FORMATS)
def test_a_draft_is_the_same_text_in_every_format(write, name):
    assert draft.read(write(name, FORMATS[name]()), name).text == f"{TOWN}\n\n{WRONG}"


@pytest.mark.parametrize(
    ("name", "content", "says"),
    [
        ("cut.docx", lambda: word(None, WRONG)[:3000], "damaged"),
        ("locked.docx", lambda: b"\xd0\xcf\x11\xe0" + bytes(600), "encrypted"),
        ("locked.pdf", lambda: pdf([WRONG], password="secret"), "password"),
        ("long.docx", lambda: word(None, *["Tin is soft. " * 4000] * 20), "1,000,000 characters"),
    ],
)
def test_a_draft_that_cannot_be_read_gets_one_sentence(askance, write, name, content, says):
    assert says in refusal(askance("check", "--file", write(name, content())))


def test_a_marked_copy_that_cannot_be_made_is_refused_before_the_work(askance, write, tmp_path):
    file = write("draft.md", WRONG)
    os.link(file, tmp_path / "same.md")
    for out, says in (("same.md", "overwritten"), ("copy.docx", "only from a .docx"), ("copy.pdf", "must end in")):
        assert says in refusal(askance("check", "--file", file, "--annotate", tmp_path / out))
    assert "contradicted" in refusal(askance("check", WRONG, "--fail-on", "false")) and file.read_text() == WRONG


def test_comments_and_changes_land_on_the_exact_words_and_leave_the_rest_of_a_word_file():
    theirs = f'<w:ins w:id="7" w:author="An editor">{run("It cost $40 million then.")}</w:ins>'
    cell = "<w:tc><w:p>{}</w:p></w:tc>".format
    rows = (f"<w:tr>{cell(run(one))}{cell(run(other))}</w:tr>" for one, other in (("Dam", "Opened"), ("Orne", "1987")))
    table = f"<w:tbl>{''.join(rows)}</w:tbl>"
    split = run("😀 The  Orne dam opened in 19", "<w:b/>") + run("87. ", "<w:i/>") + run("Never.", "<w:strike/>")
    original = word_file(f"<w:p>{run(WRONG)}</w:p><w:p>{split}{theirs}</w:p>{table}")
    text = draft.parse(original, Origin(""), "", ".docx").text
    year, sum_, last = text.index("1987", len(WRONG)), text.index("$40 million"), text.rindex("1987")
    remarks = [
        Remark(year, year + 4, ["<b> & \0", "Second"], "1931"),
        Remark(text.index("It cost"), text.index("then.") + 5, ["All"]),
        Remark(sum_, sum_ + 11, ["Sum"], "$4 million"),
        Remark(last, last + 4, ["Cell"]),
    ]
    copy = marked(Archive(original, ""), text, remarks)
    assert commented(copy) == [
        ("1987", "<b> & \ufffd\nSecond"),
        ("It cost $40 million then.", "All"),
        ("$40 million", "Sum"),
        ("1987", "Cell"),
    ]
    assert letters(copy, accepted=False) == letters(original, accepted=False)
    now = "".join(letter for letter, _ in letters(copy, accepted=True))
    assert now.startswith(f"{WRONG}😀 The  Orne dam opened in 1931. Never.It cost $4 million then.")
    before, after = (zipfile.ZipFile(io.BytesIO(each)) for each in (original, copy))
    changed = {name for name in before.namelist() if before.read(name) != after.read(name)}
    assert changed == {"word/document.xml", "word/_rels/document.xml.rels", "[Content_Types].xml"}
    text = draft.parse(copy, Origin(""), "", ".docx").text
    assert len(commented(marked(Archive(copy, ""), text, [Remark(0, 3, ["Again"])]))) == 5


CITING = {
    "draft.docx": lambda: word_file(
        f'<w:p>{run(TOWN)}<w:r><w:footnoteReference w:id="2"/></w:r>{run(" The ")}'
        f'<w:hyperlink r:id="rId99">{run("Orne dam")}</w:hyperlink>{run(" opened in 1987. " + UNSOURCED)}</w:p>',
        f'<w:footnote w:id="2"><w:p>{run("census.txt, p. 4")}</w:p></w:footnote>',
    ),
    "draft.html": lambda: (
        f'<p>{TOWN}<sup><a href="#n">1</a></sup> The <a href="https://a.example/dam">Orne dam</a> '
        f'opened in 1987. {UNSOURCED}</p><ol><li id="n">census.txt, p. 4</li></ol>'
    ),
    "draft.pdf": lambda: flowed_pdf(
        f'{TOWN}<super size="7">1</super> The <a href="https://a.example/dam">Orne dam</a> opened in 1987. {UNSOURCED}',
        "1 See census.txt, p. 4",
    ),
    "draft.odt": lambda: opendocument(
        f'<text:p>{TOWN}<text:note text:note-class="footnote"><text:note-citation>1</text:note-citation>'
        "<text:note-body><text:p>census.txt, p. 4</text:p></text:note-body></text:note> The "
        '<text:a xmlns:xlink="http://www.w3.org/1999/xlink" xlink:href="https://a.example/dam">Orne dam</text:a> '
        f"opened in 1987. {UNSOURCED}</text:p>"
    ),
    "draft.epub": lambda: epub(
        f'<p>{TOWN}<sup><a id="m" href="c%201.xhtml#n">1</a></sup> The <a href="https://a.example/dam">Orne dam</a> '
        f"opened in 1987. {UNSOURCED}</p>",
        '<ol><li id="n">census.txt, p. 4 <a href="c%200.xhtml#m">↩</a></li></ol>',
    ),
    "draft.eml": lambda: b"Content-Type: text/html\n\n" + CITING["draft.html"]().encode(),
    "draft.md": lambda: (
        f"{TOWN}[^a] The [Orne dam](https://a.example/dam) opened in 1987. {UNSOURCED}\n\n[^a]: census.txt, p. 4"
    ),
}


@pytest.mark.parametrize("name", CITING)
def test_a_footnote_or_link_holds_its_sentence_to_the_source_that_it_names(any_models, write, check, name):
    read = draft.read(write(name, CITING[name]()), name)
    sources = ("census.txt", "Tin is soft."), ("dam.md", f"---\nurl: https://a.example/dam\n---\n{RIGHT}")
    claims = check(read.text, *sources, f"{TOWN} {WRONG} {UNSOURCED}", links=read.links)
    assert [claim.verdict for claim in claims[:3]] == ["unverified", "contradicted", "supported"]
    assert [[each.label for each in claim.cited] for claim in claims[:3]] == [["census.txt"], ["dam.md"], []]
    assert {claim.verdict for claim in claims[3:]} == {"not_checkable"}


def test_a_pdfs_link_stays_with_its_own_sentence_where_others_have_its_words():
    lines = [f"Pier {n} was {'painted and ' * n}named in the report." for n in range(14)]
    linked = [each.replace("report", f'<a href="https://a.example/{n}">report</a>') for n, each in enumerate(lines)]
    mixed = [each for pair in zip(lines, linked, strict=True) for each in (pair[0].replace("Pier", "Dock"), pair[1])]
    read = draft.parse(flowed_pdf(" ".join(mixed), *mixed), Origin(""), "", ".pdf")
    cited = [(" ".join(read.text[: each.at].rpartition(".")[2].split()[:2]), each.url) for each in read.links]
    assert cited == [(f"Pier {n}", f"https://a.example/{n}") for n in range(14)] * 2


def test_two_footnotes_can_each_bear_out_half_of_a_sentence(check):
    text = "The Orne dam opened in 1931,[1] and Harlow Bay has 40,212 residents.[2]\n\n[1] dam.txt\n\n[2] town.txt"
    claim = check(text, ("dam.txt", RIGHT), ("town.txt", "The town of Harlow Bay has 40,212 residents."))[0]
    assert (claim.verdict, {each.title for each in claim.evidence}) == ("supported", {"dam.txt", "town.txt"})


def test_a_claim_that_calls_a_wrong_figure_a_myth_is_not_red(check):
    for text in ("It is a myth that the Orne dam opened in 1987.", "Myth: The Orne dam opened in 1987."):
        assert check(text, RIGHT)[0].verdict != "contradicted"


def test_the_terminal_leads_with_the_problems_and_the_copies_keep_text_as_text(askance, models, write, tmp_path):
    hostile = "Lena Roth wrote <script>alert(1)</script> and [this](javascript:1) in 1964."
    file = write("draft.txt", f"{TOWN}\n\n{hostile} 😀 {WRONG}\n")
    page, review = tmp_path / "copy.html", tmp_path / "copy.md"
    result = askance("check", "--file", file, *QUICK, "--annotate", page, "--fail-on", "disputed, Contradicted")
    lines = result.stdout.splitlines()
    assert lines[0] == f"{file}:3:{len(hostile) + 27}: Contradicted by a source: “1987”; the source says “1931”."
    assert (result.exit_code, lines[-1]) == (3, "3 claims: 1 contradicted, 1 with no source, 1 supported.")
    assert askance("check", "--file", file, *QUICK, "--annotate", review, "--fail-on", "disputed").exit_code == 0
    for markup in (page.read_text(), MarkdownIt().render(review.read_text())):
        root = lxml.html.fromstring(markup)
        assert [each.text for each in root.iter("mark")] == [hostile, "1987"] and RIGHT in root.text_content()
        assert not root.xpath("//script | //img | //link | //a[starts-with(@href, 'javascript')]")
    # Neither the draft nor a marked copy in the folder of sources bears the draft out.
    write("tin.txt", "Tin is soft.")
    [line] = json_lines(askance("check", "--file", file, "--source", tmp_path, "--depth", "quick", "--json").stdout)
    assert {claim["verdict"] for claim in line["claims"]} == {"unverified"}


def test_a_markdown_copy_keeps_its_lists_and_tables(askance, models, write, tmp_path):
    table = "| Dam | Opened |\n|---|--:|\n| Orne dam | 1987 |\n| *Vesna* <b>dam | 1950 |"
    file = write("draft.md", f"The facts:\n- {TOWN}\n  - {WRONG}\n* <i>Tin is soft.\n\n{table}\n")
    askance("check", "--file", file, *QUICK, "--annotate", tmp_path / "copy.md")
    copy = (tmp_path / "copy.md").read_text().partition("## The draft")[2]
    root = lxml.html.fromstring(MarkdownIt().enable("table").render(copy))
    assert [each.text for each in root.xpath("//li//li/mark")] == ["1987"] and len(root.xpath("//li")) == 3
    assert [len(row) for row in root.iter("tr")] == [2, 2, 2] and not root.xpath("//b | //i | //em")


def test_a_word_draft_at_an_address_comes_back_with_its_comment(askance, models, site, tmp_path):
    site.routes["/draft.docx"] = reply(word("A report", TOWN, WRONG), Content_Type="application/octet-stream")
    askance("check", "--file", f"{site.url}/draft.docx", *QUICK, "--annotate", tmp_path / "copy.docx")
    [(words, comment)] = commented((tmp_path / "copy.docx").read_bytes())
    assert words == "1987" and f"“{RIGHT}” (notes.txt" in comment
    assert "HTTP 404" in refusal(askance("check", "--file", f"{site.url}/gone"))


def test_only_what_changed_or_was_not_reached_is_checked_again(home, models, write, monkeypatch):
    source, seen, selected = write("notes.txt", (DATA / "notes.txt").read_text()), [], select.select
    monkeypatch.setattr(
        "askance.check.checker.select", lambda claim, *rest: seen.append(claim.text) or selected(claim, *rest)
    )

    def check(text, stop_after=None):
        seen.clear()
        running = Service(load_settings(), [source]).begin_draft(Request(text, draft=True, file="d", depth="quick"))
        return followed(running, running.start(), stop_after)

    arrested = "He was arrested twice for fraud."
    text = f"{WRONG} {TOWN}\n\nBen Quill is a surveyor. {arrested}"
    check(text, stop_after=2)
    first = check(text)
    assert seen == ["Ben Quill is a surveyor.", arrested]
    wiring.open_history(load_settings()).change(first.id, lambda saved: saved.ruled("1", "false", accepted=True))
    edited = text.replace("Ben Quill", "Peter Vale").replace(WRONG, f"Tin is a metal. {WRONG}")
    second = check(edited)
    assert seen == ["Tin is a metal.", "Peter Vale is a surveyor.", arrested]
    assert ("1987", "1931") in [(edited[each.start : each.end], each.accepted) for each in second.problems()]
    source.write_text(source.read_text() + " ")
    assert check(edited).claims == second.claims and len(seen) == 5


def test_the_time_left_follows_the_pace_so_far():
    pace = Pace("Checking sentence", 1000, is_all=True, clock=iter([0, 5]).__next__)
    assert pace.next(10).text == "Checking sentence 1 of 1,000…"
    assert pace.next().text == "Checking sentence 11 of 1,000; about 8 minutes left…"


def test_an_assistant_checks_its_answer_and_reads_the_library_only_with_the_flag(askance, models, home):
    askance("library", "add", DATA / "notes.txt")

    async def converse(flags, *calls):
        server = StdioServerParameters(command=ASKANCE[0], args=[*ASKANCE[1:], "mcp", *flags], env={**os.environ})
        async with Client(server) as client:
            assert [tool.name for tool in (await client.list_tools()).tools] == ["check"]
            return [await client.call_tool("check", each) for each in calls]

    text, sources = f"{WRONG}\n\nShe founded Norvel.", [RIGHT, {"text": "Lena Roth founded Norvel.", "title": "Lives"}]
    first = {"text": text, "sources": sources}
    asked, answered, bare, empty = asyncio.run(
        converse([], first, first | {"means": {"She": "Lena Roth"}}, {"text": WRONG}, {"text": " "})
    )
    wrong, vague = asked.structured_content["claims"]
    assert (wrong["verdict"], wrong["spans"][0]["correction"], wrong["evidence"][0]["quote"]) == (
        "contradicted",
        "1931",
        RIGHT,
    )
    assert (vague["verdict"], vague["question"]["words"]) == ("needs_context", "She")
    assert answered.structured_content["claims"][1]["verdict"] == "supported"
    assert (
        bare.structured_content["claims"][0]["evidence"] == [] and empty.is_error and "no text" in empty.content[0].text
    )
    [shown] = asyncio.run(converse(["--library"], {"text": WRONG}))
    assert shown.structured_content["claims"][0]["verdict"] == "contradicted" and not (home / "history.db").exists()


def test_a_comment_on_a_note_goes_on_its_mark_and_is_not_made_twice():
    body = f'<w:p>{run(TOWN)}<w:r><w:footnoteReference w:id="2"/></w:r></w:p>'
    original = word_file(body, f'<w:footnote w:id="2"><w:p>{run(WRONG)}</w:p></w:footnote>')
    text = draft.parse(original, Origin(""), "", ".docx").text
    year = text.index("1987")
    copy = marked(Archive(original, ""), text, [Remark(year, year + 4, ["Wrong"])])
    again = marked(Archive(copy, ""), text, [Remark(year, year + 4, ["Wrong"], "1931")])
    notes = zipfile.ZipFile(io.BytesIO(again)).read("word/footnotes.xml")
    assert b"comment" not in notes and b">1931<" in notes
    assert [each.text for each in docx.Document(io.BytesIO(again)).comments] == ["In this footnote, on “1987”:\nWrong"]


def test_an_acceptance_holds_only_for_the_words_that_were_accepted():
    def corrected(words):
        return (Claim("1", WRONG, 0, len(WRONG), sentence=1, spans=(Span(23, 27, "contradicted", words, "1987"),)),)

    accepted = Check(Request(WRONG), corrected("1931"), {}).ruled("1", "false", accepted=True)
    changed = replace(accepted, claims=corrected("1944"))
    assert accepted.ruling(accepted.claims[0]).accepted and changed.ruling(changed.claims[0]) is None
    assert changed.card(changed.claims[0]).lapsed[0].startswith("With other sources, you accepted “1931”")


def test_code_comments_front_matter_struck_words_and_note_marks_are_no_part_of_a_claim():
    text = (
        "---\ntitle: The dam cost 5\n---\n\nThe ferry carries ~~500~~ 300 passengers. <!-- It is 9. Or 10. --> It has "
        "40 residents² on 5 km².\n\n"
        "```python\nx = 1\n\nprint('It opened in 1987.')\n```\n\n~~Tin is hard.~~\n\nTin is soft."
    )
    claims = sentences.read(Request(text))
    expected = ["The ferry carries 300 passengers.", "It has 40 residents on 5 km².", "Tin is soft."]
    assert [each.text for each in claims] == expected and text[claims[-1].start :] == "Tin is soft."


def test_each_of_two_errors_in_a_sentence_gets_its_own_quote_and_correction(check):
    source = "The Harlow Bay library opened in 1964.\n\nThe Harlow Bay ferry carries 300 passengers."
    [claim] = check("The Harlow Bay library opened in 1975 and the Harlow Bay ferry carries 500 passengers.", source)
    assert [(each.words, each.correction) for each in claim.spans] == [("1975", "1964"), ("500", "300")]
    assert len([each for each in claim.evidence if each.stance == "contradicts"]) == 2


NOTES = ["Annual Report 2024, p. 1.", "minutes.docx, item 4", "Ibid.", *(f"See {n}.txt." for n in range(8))]
NOTED = {
    "glued": lambda: ["<br/>".join(f"{n}{note}" for n, note in enumerate(NOTES, 1))],
    "small, after the rest of an earlier one": lambda: [
        "<font size=8>"
        + "<br/>".join(["Oxford, 1999.", *(f"{n} {note}" for n, note in enumerate(NOTES, 1))])
        + "</font>"
    ],
    "spaced": lambda: [f"{n} {note}" for n, note in enumerate(NOTES, 1)],
    "a list": lambda: ["# References", "<br/>".join(f"{n}. {note}" for n, note in enumerate(NOTES, 1))],
    "two columns": lambda: [[[str(n), note] for n, note in enumerate(NOTES, 1)]],
}


@pytest.mark.parametrize("layout", NOTED)
def test_a_pdfs_footnotes_are_notes_that_their_sentences_cite(layout):
    marked = " ".join(f'Pier {n} was painted.<super size="7">{n}</super>' for n in range(1, len(NOTES) + 1))
    others = ["1. Painters came first.", "10 people watched them.", "The work took a year."]
    read = draft.parse(flowed_pdf(marked, *others, *NOTED[layout]()), Origin(""), "", ".pdf")
    request = read.request()
    cited = [[link.note for link in Citing(request).own(each)] for each in sentences.read(request)[: len(NOTES) + 3]]
    assert cited == [[note] for note in (*NOTES[:2], NOTES[1], *NOTES[3:])] + [[]] * 3
    assert "10 people watched them." in read.text


def test_a_sentence_goes_on_past_its_pages_footnotes_though_with_a_name():
    first = [
        "The mill closed in 1950.^1^ Its last owner, who had run it for many years, was Lena",
        "",
        "^1 See mill.txt.^",
    ]
    read = draft.parse(pdf(first, ["Roth of Harlow Bay. She left."]), Origin(""), "", ".pdf")
    assert sentences.read(read.request())[1].text.endswith("was Lena Roth of Harlow Bay.")


def test_the_line_under_a_raised_link_strikes_nothing_out():
    stream = io.BytesIO()
    canvas = Canvas(stream)
    end = 72 + canvas.stringWidth(RIGHT)
    canvas.drawString(72, 700, RIGHT)
    canvas.setFontSize(8)
    canvas.drawString(end, 705, "3")
    canvas.line(end, 704, end + 5, 704)
    canvas.save()
    read = draft.parse(stream.getvalue(), Origin(""), "", ".pdf")
    assert (read.text, read.left_out) == (f"{RIGHT}³", ())


def test_a_short_note_cites_what_the_full_one_did():
    full = ["Holt, A. and Amari, B. (2021), Dams of the North.", "Holt, A. (2019), Mills of the North."]
    notes = [*full, "Holt et al. (2021), p. 9.", "Holt and Amari, op. cit., p. 4.", "Holt, op. cit.", "Vale (2019)."]
    marked = " ".join(f"Pier {n} was painted.[^{n}]" for n in range(len(notes)))
    request = Request(f"{marked}\n\n" + "\n".join(f"[^{n}]: {note}" for n, note in enumerate(notes)))
    cited = [Citing(request).own(each)[0].note for each in sentences.read(request)[: len(notes)]]
    assert cited == [*full, full[0], full[0], *notes[-2:]]


def test_a_footnote_is_checked_only_if_it_says_something(check):
    notes = ["Holt, A. (2021), Dams.", "minutes-feb.docx, item 42.", "The Bugle, “Dam opens at last”, 1931.", WRONG]
    marks = "".join(f"[^{n}]" for n in range(4))
    text = f"What the survey found\n\n{RIGHT}{marks}\n\n" + "\n".join(f"[^{n}]: {x}" for n, x in enumerate(notes))
    heading, _, *cited, remark = (claim.verdict for claim in check(text, RIGHT))
    assert {heading, *cited} == {"not_checkable"} and remark == "contradicted"


MARKED = "The dam opened in 1931 [1]. The mill closed in 1950 [2, 3]. Both were sold.³ Nobody knows why [1-2]."
WORKS = ["Holt A. Dams of the North. 2021;4:1-9.", "Roth, L. (2019). Mills. https://a.example/mill", "Minutes (1950)."]
NUMBERED, BRACKETED = ([f"{mark.format(n)} {work}" for n, work in enumerate(WORKS, 1)] for mark in ("{}.", "[{}]"))
LISTED = {
    "a web page's list": (".html", f"<p>{MARKED}<h2>References</h2><ol><li>{'<li>'.join(WORKS)}</ol>".encode()),
    "a list of sources": (".html", f"<p>{MARKED}<h2>Sources</h2><ol><li>{'<li>'.join(WORKS)}</ol>".encode()),
    "Markdown": (".md", "\n".join([MARKED, "", "**Sources:**", "", *NUMBERED]).encode()),
    "brackets in text": (".txt", "\r\n".join([MARKED, "", *BRACKETED]).encode()),
    "a PDF's list": (".pdf", flowed_pdf(MARKED, "# References", "<br/>".join(NUMBERED))),
    "a PDF's paragraphs": (".pdf", flowed_pdf(MARKED, "# References", *BRACKETED)),
    "a PDF's lines": (".pdf", flowed_pdf(MARKED, "# References", "<br/>".join(BRACKETED))),
}


@pytest.mark.parametrize("layout", LISTED)
def test_a_numbered_mark_cites_its_entry_in_the_list_of_references(layout):
    suffix, data = LISTED[layout]
    request = draft.parse(data, Origin(""), "", suffix).request()
    cited = [Citing(request).own(each) for each in sentences.read(request)[:4]]
    assert [[WORKS.index(link.note) + 1 for link in links] for links in cited] == [[1], [2, 3], [3], [1, 2]]
    assert [link.url for link in cited[1]] == ["https://a.example/mill", ""]


@pytest.mark.parametrize("heading", ["Next steps", "Further reading"])
def test_a_numbered_mark_cites_no_other_list(heading):
    page = f"<p>{MARKED}<h2>{heading}</h2><ol><li>{'<li>'.join(WORKS)}</ol>"
    request = draft.parse(page.encode(), Origin(""), "", ".html").request()
    assert [Citing(request).own(each) for each in sentences.read(request)[:4]] == [()] * 4

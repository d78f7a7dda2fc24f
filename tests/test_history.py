"""The history, through the command line and its store."""

import csv
import io
import json
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import html
from markdown_it import MarkdownIt

from askance.claims import Evidence
from askance.history import importing, recall
from askance.history.export import export
from askance.history.filters import Filter
from askance.history.store import History
from tests.support import RIGHT, WRONG, case_file, json_lines


@pytest.fixture
def history(home):
    return History(home / "history.db")


@pytest.fixture
def listed(askance):
    return lambda *arguments: [check["text"] for check in json_lines(askance("history", *arguments, "--json").stdout)]


def test_checks_are_found_by_words_verdict_site_and_day(askance, history, listed):
    quote = Evidence("Its spillway was rebuilt.", "Survey", None, None, "related")
    dam = case_file(WRONG, "contradicted", [quote], "2026-03-10T12:00", url="https://www.news.example/a")
    cafe = case_file("The café sells 🍋 tarts.", at="2026-03-20T12:00", url="https://fakenews.example/b", title="Food")
    history.add_all([dam, cafe])
    askance("history", "note", cafe.id.upper(), "- Ask the baker", "of the government's university")
    askance("history", "overrule", cafe.id, "true", "--note", "Only in summer")
    assert "tarts.” You ruled this false" in askance("history", "overrule", cafe.id, "false").stderr
    for arguments, found in {
        "search opening DAM": [dam],
        "search spillway": [dam],
        "search spill*": [dam],
        "search summe* rebui*": [],
        "search ONL* bake*": [cafe],
        "search gove* governm* universit*": [cafe],
        "list --verdict contradicted --verdict overruled --until 9999-12-31": [cafe, dam],
        'search "dam orne"': [],
        "search “orne dam”": [dam],
        "search cafe food baker summer": [cafe],
        "search 🍋": [cafe],
        "search dam OR cafe": [],
        'search body: NEAR( "': [],
        "list": [cafe, dam],
        "list --limit 1": [cafe],
        "list --verdict Contradicted": [dam],
        "list --verdict overruled": [cafe],
        "list --site news.example": [dam],
        "list --site https://News.example/other": [dam],
        "list --since 2026-03-15": [cafe],
        "search the --until 2026/3/15": [dam],
    }.items():
        assert listed(*arguments.split()) == [check.request.text for check in found], arguments
    for arguments, cause in {
        "list --verdict red": "must be one of",
        "list --since 3/4/2026": "year, month and day",
        "list --since 2026-03-02 --until 2026-03-01": "is after",
        "show 0123": "has no check",
        f"overrule {dam.id} true --claim 7": "has no claim",
    }.items():
        refused = askance("history", *arguments.split())
        assert refused.exit_code == 2 and cause in refused.stderr


def test_paging_lists_each_check_once_while_others_are_added(history):
    checks = [case_file(f"Pier {number} is long.", at="2026-03-10T12:00") for number in range(7)]
    history.add_all(checks)
    seen, after = history.page(Filter(), 3)
    while after:
        history.save(case_file("A newer one."))
        more, after = history.page(Filter(), 3, after)
        seen += more
    assert seen == checks


def test_a_real_check_is_a_case_file_and_comes_back_from_its_export(askance, models, history, write, tmp_path):
    askance("library", "add", write("notes.txt", RIGHT))
    text = f"😀 {WRONG} She was born in Basel."
    [made] = json_lines(askance("check", text, "--means", "she=Lena Roth", "--json").stdout)
    askance("history", "overrule", made["id"], "unsure", "--claim", "1", "--note", "Two dams?")
    askance("history", "note", made["id"], "For Monday\r\n")
    askance("history", "recheck", made["id"])
    before = history.recent()
    saved = before[1].to_json()
    assert "@" in saved["models"]["generator"] and saved["settings"]["wikipedia"] is False and saved["seed"] == 0
    assert saved["claims"][0]["evidence"][0]["quote"] == RIGHT and saved["claims"][1]["probes"]
    assert saved["claims"][1]["gaps"][0]["meant"] == "Lena Roth"
    askance("history", "export", "--output", tmp_path / "all.json")
    askance("history", "delete", "--all", "--yes")
    assert "Imported 2 checks." in askance("history", "import", tmp_path / "all.json").stderr
    assert history.recent() == before
    assert askance("history", "export").stdout_bytes == (tmp_path / "all.json").read_bytes()
    askance("history", "note", made["id"], "Changed since")
    again = askance("history", "import", tmp_path / "all.json", "--json")
    assert json.loads(again.stdout) == {"same": 1, "different": 1} and history.get(made["id"]).note == "Changed since"


@settings(max_examples=40)
@given(st.text(), st.text(), st.floats(0, 1))
def test_any_text_survives_export_and_import(tmp_path_factory, text, note, chance):
    check = case_file(f"x{text}", title=text, before=note)
    check = replace(check, claims=(replace(check.claims[0], p_true=chance),), note=note).ruled("1", "true", note)
    path = tmp_path_factory.getbasetemp() / "any.json"
    path.write_bytes(b"".join(export([check], "json", as_file=True)))
    assert list(importing.read(path, "It")) == [check]


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda text: text[:-40], "cut short"),
        (lambda text: "id,text\n1,Tin\n", "not a JSON export"),
        (lambda text: text.replace('"contradicted"', '"red"'), "Check 2 of"),
        (lambda text: text.replace(f'"end": {len(WRONG)}', '"end": 999'), "outside the text"),
        (lambda text: text.replace("2026-03-10", "the tenth"), "is not a time"),
    ],
)
def test_a_spoilt_export_imports_nothing_and_says_why(askance, history, write, spoil, cause):
    checks = [case_file("Tin is soft."), case_file(WRONG, "contradicted", at="2026-03-10T12:00")]
    text = b"".join(export(checks, "json", as_file=True)).decode()
    refused = askance("history", "import", write("spoilt.json", spoil(text)))
    assert refused.exit_code == 2 and cause in refused.stderr and history.count() == 0


@pytest.mark.parametrize(
    "text", ["=cmd()", " @SUM(1)", "<script>alert(1)</script>", "![x](http://a.example/x) # *y* `z` &lt;", "1. [a]: b"]
)
def test_text_stays_text_in_every_export(askance, history, text):
    quote = Evidence(text, text, "javascript:alert(1)", None, "contradicts")
    check = case_file(text, "contradicted", [quote], title=text, url="javascript:alert(1)")
    history.save(replace(check, note=text).ruled("1", "true", text))
    table, markdown, report = (
        askance("history", "export", "--format", name).stdout for name in ("csv", "markdown", "html")
    )
    [row] = csv.DictReader(io.StringIO(table))
    for column in ("title", "text", "claim", "quote", "source_title", "note", "ruling_note"):
        assert row[column] == "'" * (text.strip()[0] in "=@") + text
    for page in map(html.fromstring, (MarkdownIt().render(markdown), report)):
        assert page.xpath("//script | //a | //img | //link | //ol") == []
        assert page.text_content().count(text.strip()) >= 6


def test_an_export_takes_its_format_from_the_file_and_never_empties_one(askance, history, tmp_path):
    history.save(case_file(WRONG))
    table = tmp_path / "report.CSV"
    assert "Wrote 1 check to" in askance("history", "export", "--output", table).stderr
    assert askance("history", "export", "--output", table, "--search", "absent").exit_code == 2
    assert [row["claim"] for row in csv.DictReader(table.read_text("utf-8-sig").splitlines())] == [WRONG]
    assert askance("history", "export", "--format", "md", "--output", "-").stdout.startswith("# Askance history")
    assert [line["text"] for line in json_lines(askance("history", "export", "--json").stdout)] == [WRONG]


def test_deleted_text_is_gone_from_the_file_and_its_index(askance, history, home):
    def holds(word):
        return any(word in path.read_bytes().lower() for path in home.rglob("*") if path.is_file())

    quote = Evidence("Vlurmox saw it.", "Wrenzik", None, None, "related")
    secret = case_file("Qzarvik hid the ledger. " * 400, evidence=[quote], url="https://xylbrand.example/")
    others = [case_file(f"Pier {number} stands at Jhomvald.") for number in range(150)]
    history.add_all([*others[:75], secret, *others[75:]])
    for note in ("Ygrenthal was the first note", "Fwipmark is the second"):
        history.annotate(secret.id, note)
    assert holds(b"zarvik")
    assert askance("history", "delete", secret.id, "0" * 12, "--yes").exit_code == 2 and history.count() == 151
    askance("history", "delete", secret.id, "--yes")
    assert not any(map(holds, (b"zarvik", b"lurmox", b"renzik", b"ylbrand", b"grenthal", b"wipmark")))
    assert history.count(Filter("jhomvald")) == 150
    assert askance("history", "delete").exit_code == 2
    askance("history", "delete", "--all", "--yes")
    assert not holds(b"homvald")


def test_checks_past_the_retention_period_are_deleted(askance, history, listed):
    def aged(days):
        return case_file(f"Kept for {days} days.", at=(datetime.now(UTC) - timedelta(days)).isoformat())

    history.add_all([aged(1), aged(40)])
    assert askance("history", "keep", "soon").exit_code == 2 and history.count() == 2
    assert "Deleted 1 older check." in askance("history", "keep", "30", "--yes").stderr
    history.save(aged(31))
    assert listed("list") == ["Kept for 1 days."] and b"Kept for 31" not in history.path.read_bytes()
    assert "until you delete" in askance("history", "keep", "forever").stdout


def test_a_recheck_keeps_both_results_and_the_answers_and_shows_what_changed(askance, models, history, write):
    arguments = (
        "check",
        "It opened in 1987. Tin is a metal.",
        "--means",
        "it=The Orne dam",
        "--depth",
        "quick",
        "--json",
    )
    [old] = json_lines(askance(*arguments).stdout)
    assert "No result changed" in askance("history", "recheck", old["id"]).stdout
    askance("library", "add", write("notes.txt", RIGHT))
    [new] = json_lines(askance("history", "recheck", old["id"], "--json").stdout)
    [change] = new["changes"]
    assert (change["text"], change["was"], change["now"]) == (WRONG, "unverified", "contradicted")
    assert f"New quote: “{RIGHT}”" in askance("history", "show", new["id"]).stdout
    assert history.get(old["id"]).claims[0].verdict == "unverified" and len(history.following(old["id"])) == 2


def test_a_claim_is_recalled_in_other_words_and_a_lookalike_is_not(history, any_models):
    ruled = case_file("The Vesna bridge was opened in 1962.").ruled("1", "false", "See the archive")
    history.add_all([case_file("The Vesna bridge opened in 1962."), ruled, case_file("Lena Roth founded Norvel.")])
    for text, expected in {
        "In 1962 the Vesna bridge opened.": ruled.request.text,
        "Norvel was founded by Lena Roth.": "Lena Roth founded Norvel.",
        "The Vesna bridge was opened in 1963.": None,
        "The Vesna bridge was not opened in 1962.": None,
        "The Vesna bridge was opened by 1962.": None,
        "The Vesna bridge was opened around 1962.": None,
        "The Vesna bridge was closed in 1962.": None,
        "The Lorn bridge was opened in 1962.": None,
        "Karl Roth founded Norvel.": None,
    }.items():
        earlier = recall.Recall(history, "new", any_models).find(case_file(text).claims[0])
        assert (earlier and earlier.claim.text) == expected, text

"""The page that the server itself shows, in real Chromium."""

import itertools
import json
import re

import pytest
from playwright.sync_api import expect

from askance.history.store import History
from askance.settings import load_settings
from tests.browser import chromium, violations
from tests.documents import pdf, zim
from tests.servers import reply, stage
from tests.support import DATA, RIGHT, WRONG, case_file, serving

ADDED = "The Orne dam, which cost $40 million, opened in 1931."


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    with chromium(tmp_path_factory.mktemp("profile")) as opened:
        yield opened


@pytest.fixture
def local(browser, server):
    """It fails the test if it throws, breaks its policy, or asks anything of another host."""
    page, faults = browser.context.new_page(), []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("console", lambda said: re.search("Security Policy|Trusted", said.text) and faults.append(said.text))
    page.on("request", lambda asked: server.origin in asked.url or faults.append(asked.url))
    page.goto(server.link)
    yield page
    page.close()
    assert faults == []


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def go(page, view):
    page.get_by_role("navigation").get_by_role("link", name=view).click()


def paste(page, text):
    page.get_by_label("Paste text to check").fill(text)
    press(page, "Check")


def test_the_paste_box(local, server, askance):
    askance("library", "add", DATA / "notes.txt")
    expect(local.locator("#folder")).to_contain_text("extension")
    assert server.key not in local.url
    paste(local, f"😀 {WRONG}\n\nShe founded Norvel.")
    press(local, "I don’t know")
    expect(local.locator(".check .status")).to_have_text("2 claims, saved to your history.")
    expect(local.locator(".card").last).to_contain_text("Checked without knowing what “She” refers to.")
    assert local.evaluate("[...CSS.highlights.get('askance-contradicted')].map(String)") == [f"😀 {WRONG}"]
    assert local.evaluate("[...CSS.highlights.get('askance-span')].map(String)") == ["1987"]
    assert violations(local) == []

    local.get_by_text("Is this a chatbot's answer?").click()
    local.locator("#samples").fill("Lena Roth was born in Basel.\n---\nLena Roth was born in Lima.")
    paste(local, "Lena Roth was born in Basel.")
    expect(local.locator(".card")).to_contain_text("bear this out: 1 of 2")
    expect(local.locator(".card")).to_contain_text("on a scale of 0 to 1")


def test_an_invented_sentence_has_the_largest_dots_and_the_tallest_bar_which_leads_to_it(local):
    shared, invented = "Lena Roth was born in Basel.", "Lena Roth won the Orne Medal in 1987."
    local.get_by_label("Depth", exact=True).select_option("quick")
    local.get_by_text("Is this a chatbot's answer?").click()
    local.locator("#samples").fill("\n---\n".join([shared] * 3))
    paste(local, f"{shared} {invented}")
    expect(local.locator(".check .status")).to_contain_text("2 claims, saved")
    thickness = local.evaluate(
        """Object.fromEntries([...CSS.highlights].map(([name, [range]]) => [String(range), parseFloat(
          getComputedStyle(range.startContainer.parentElement, `::highlight(${name})`).textDecorationThickness)]))"""
    )
    assert thickness[invented] >= 4 * thickness[shared]
    bars = local.locator(".strip button")
    low, high = bars.evaluate_all("bars => bars.map(bar => parseFloat(getComputedStyle(bar, '::before').height))")
    assert high > 2 * low and violations(local) == []
    bars.first.focus()
    local.keyboard.press("ArrowRight")
    local.keyboard.press("Enter")
    expect(local.locator(".card[open]")).to_contain_text(invented)
    expect(local.get_by_role("link", name="Search Wikipedia")).to_be_visible()


def test_the_first_run_offers_sources_one_click_each(local, configure, write):
    with stage() as wiki:
        configure(wikipedia_api=f"{wiki.url}/api.php")
        wiki.routes["/api.php"] = reply("<h1>Too many requests</h1>", 429, Retry_After=600)
        expect(local.locator("#choice-wikipedia")).to_contain_text("The passage never does.")
        press(local, "Use live Wikipedia")
        expect(local.locator("#sources-on")).to_contain_text("Live Wikipedia")
        files = [write("report.pdf", pdf(["Tin is soft."], [RIGHT])), write("scan.pdf", pdf(None))]
        local.locator("#sources input[type=file]").set_input_files(files)
        expect(local.locator("#choice-library .report")).to_contain_text(
            "Added report.pdf.Skipped: scan.pdf is scanned"
        )
        paste(local, WRONG)
        expect(local.locator(".card.contradicted")).to_contain_text("page 2")
        expect(local.locator(".card")).to_contain_text("it asked for fewer requests")


def test_it_opens_on_the_paste_box_whose_sample_gives_a_red_a_green_and_a_question(local):
    headings = local.get_by_role("heading", level=2)
    expect(headings.nth(1)).to_have_text("Where should Askance look?")
    expect(headings.first).to_have_text("Paste text to check")
    press(local, "Try a sample")
    expect(local.locator(".headline")).to_have_text(
        ["Contradicted by a source", "Supported by a source", "Needs context"]
    )
    local.locator(".card.supported > summary").click()
    local.locator(".marked").scroll_into_view_if_needed()
    box = local.evaluate("[...CSS.highlights.get('askance-supported')][0].getClientRects()[0].toJSON()")
    local.mouse.click(box["x"] + 20, box["y"] + 8)
    expect(local.locator(".card.supported")).to_have_attribute("open", "")


def test_a_saved_depth_and_filters_outlast_a_reload_and_errors_stand_by_their_cause(local):
    go(local, "Settings")
    local.get_by_label("Depth of a highlight").select_option("quick")
    local.get_by_label("contact address").fill("rédaction")
    press(local, "Save")
    expect(local.locator("[name=contact] + .failure")).to_have_text("Give an e-mail or web address in plain ASCII.")
    local.get_by_label("contact address").fill("")
    press(local, "Save")
    expect(local.locator("#settings-report")).to_have_text("The settings are saved.")
    go(local, "History")
    local.get_by_label("Verdict").select_option("disputed")
    local.reload()
    expect(local.get_by_label("Verdict")).to_have_value("disputed")
    expect(local.locator("#history-count")).to_have_text("No check matches.")
    go(local, "Check")
    expect(local.get_by_label("Depth", exact=True)).to_have_value("quick")


def test_sources_keep_their_addresses_and_offline_editions_are_managed(local, configure, site, home, tmp_path):
    configure(kiwix_catalogue=site.url)
    wikipedia, search, kiwix = (local.locator(f"#choice-{name}") for name in ("wikipedia", "searxng", "kiwix"))
    press(local, "Use live Wikipedia")
    expect(wikipedia).to_contain_text("10 requests a minute, or 200")
    wikipedia.get_by_label("Your contact").fill("desk@news.example")
    press(local, "Save contact")
    expect(wikipedia).to_contain_text("Your contact is saved.")
    for typed, said in (("localhost", "Give an address that starts with http"), (site.url, "✓ on")):
        search.get_by_label("Address").fill(typed)
        press(local, "Use it")
        expect(search).to_contain_text(said)
    search.get_by_role("button", name="Turn off").click()
    expect(search.get_by_label("Address")).to_have_value(site.url)

    name, drip = "/wikipedia_en_top_mini_2024-05.zim", (site.over.wait(0.02) or b"x" * 999 for _ in itertools.count())
    entry = "<name>wikipedia_en_top</name><flavour>mini</flavour>"
    entry += f'<link type="application/x-zim" href="{site.url}{name}.meta4"/>'
    site.routes["/entries"] = reply(f"<feed><entry>{entry}</entry></feed>")
    site.routes[f"{name}.meta4"] = reply('<a><file><size>90000000</size><hash type="sha-256">0</hash></file></a>')
    site.routes[name] = reply(drip)
    press(local, "Download")
    expect(kiwix).to_contain_text("of 90 MB")
    press(local, "Stop")
    expect(kiwix).to_contain_text("unfinished")
    own, fetched = (
        zim(file, {"Tin": "<p>Tin is soft."}) for file in (tmp_path / "my own.zim", home / "archives" / "old.zim")
    )
    kiwix.get_by_label("Path").fill(f'"{own}"')
    press(local, "Use this file")
    expect(kiwix.locator("code")).to_have_text(str(own))
    press(local, "Use old.zim")
    expect(kiwix.locator("code")).to_have_text(str(fetched))
    assert violations(local) == []
    for file in ("old.zim", f"{name[1:]}.part"):
        press(local, f"Delete {file}")
        press(local, "Delete")
        expect(kiwix).not_to_contain_text(file[:9])
    assert (load_settings().kiwix, [*home.glob("archives/*.zim*")], own.exists()) == ("", [], True)


def test_the_history_is_searched_noted_rechecked_exported_and_deleted(local, home, askance, tmp_path):
    history, rows, count = History(home / "history.db"), local.locator("#checks li"), local.locator("#history-count")
    piers = [case_file(f"Pier {number} is long.", "supported", at="2026-03-20T12:00") for number in range(30)]
    history.add_all([*piers, case_file(WRONG, at="2026-03-10T12:00", url="https://news.example/dam", depth="quick")])
    go(local, "History")
    expect(rows).to_have_count(25)
    assert violations(local) == []
    press(local, "Older")
    expect(rows).to_have_count(6)
    for label, typed in {"Search the history": "dams", "Site": "news.example", "To": "2026-03-10"}.items():
        local.get_by_label(label, exact=True).fill(typed)
        expect(count).to_have_text("1 check found")
        press(local, "Reset")
        expect(count).to_have_text("31 checks, page 1")
    local.get_by_label("Verdict").select_option("unverified")
    local.get_by_role("link", name=WRONG).click()
    local.get_by_label("Your note").fill("Ask the council")
    press(local, "Save the note")
    expect(local.locator("#note-report")).to_have_text("The note is saved.")

    askance("library", "add", DATA / "notes.txt")
    press(local, "Recheck")
    expect(local.locator("#changes")).to_contain_text(re.compile(f"Now: Contradicted by a source.*{RIGHT}"))
    expect(local.locator("#related-checks")).to_contain_text("Note: Ask the council")
    expect(local.locator("#particulars")).to_contain_text("deberta-base@")
    assert violations(local) == []
    press(local, "Delete…")
    press(local, "Delete")
    press(local, "Reset")
    expect(count).to_have_text("31 checks, page 1")

    before = history.recent()
    with local.expect_download() as download:
        press(local, "Export all")
    download.value.save_as(tmp_path / "all.json")
    assert len(json.loads((tmp_path / "all.json").read_text())) == 31
    press(local, "Delete all…")
    press(local, "Cancel")
    assert history.count() == 31
    press(local, "Delete all…")
    press(local, "Delete all")
    expect(count).to_have_text("Nothing has been checked yet.")
    local.locator("#import-file").set_input_files(tmp_path / "all.json")
    expect(local.locator("#history-report")).to_have_text("Imported 31 checks.")
    assert history.recent() == before


def test_the_library_models_browsers_and_settings_are_managed(local, browser, server, home, write, askance):
    go(local, "Library")
    local.locator("#library-add input").set_input_files(DATA / "notes.txt")
    expect(local.locator("#library-count")).to_have_text("1 file")
    local.locator("#library-add input").set_input_files(write("notes.txt", WRONG))
    expect(local.get_by_role("dialog")).to_contain_text("another document named notes.txt")
    press(local, "Cancel")
    assert violations(local) == []
    press(local, "Remove notes.txt")
    press(local, "Remove")
    expect(local.locator("#library-count")).to_have_text("The library is empty.")

    go(local, "Models")
    expect(local.locator("#catalog li", has_text="in use")).to_contain_text(["minilm", "deberta-base", "135m"])
    assert violations(local) == []

    History(home / "history.db").save(case_file(WRONG, at="2020-01-01"))
    go(local, "Settings")
    expect(local.locator("#home")).to_have_text(str(home))
    local.get_by_label("Depth of a highlight").select_option("deep")
    local.get_by_label("Days to keep").fill("30")
    press(local, "Save")
    assert violations(local) == []
    press(local, "Delete older checks")
    expect(local.locator("#settings-report")).to_have_text("The settings are saved.")
    assert (load_settings().highlight_depth, History(home / "history.db").count()) == ("deep", 0)
    askance("history", "keep", "forever")
    local.get_by_label("contact address").fill("desk@news.example")
    press(local, "Save")
    expect(local.get_by_label("Days to keep")).to_have_value("")
    assert (load_settings().contact, load_settings().history_days) == ("desk@news.example", 0)

    browser.pair(server).close()
    go(local, "Browsers")
    local.get_by_role("button", name="Unpair").click()
    press(local, "Unpair")
    expect(local.locator("#no-browser")).to_be_visible()
    assert violations(local) == []
    browser.options.bring_to_front()
    expect(browser.options.get_by_role("status")).to_contain_text("not paired")


def test_a_claim_that_holds_but_for_a_detail_is_shown_as_partly_supported(local, askance):
    askance("library", "add", DATA / "notes.txt")
    local.get_by_label("Depth", exact=True).select_option("quick")
    paste(local, ADDED)
    expect(local.locator(".card")).to_contain_text("Partly supported")
    assert local.evaluate("[...CSS.highlights.get('askance-partly')].map(String)") == [ADDED]
    [shaded] = local.evaluate("[...CSS.highlights.get('askance-span')].map(String)")
    assert "$40 million" in shaded and "1931" not in shaded


def test_green_never_lies_on_the_words_of_another_claim_of_the_sentence(local, askance):
    askance("library", "add", DATA / "notes.txt")
    paste(local, ADDED)
    expect(local.locator(".check .status")).to_contain_text("claims, saved")
    green = "".join(local.evaluate("[...CSS.highlights.get('askance-supported')].map(String)"))
    assert "1931" in green and "40" not in green


def rule(card, finding, note):
    card.evaluate("card => card.open = true")
    card.locator("[name=overrule]").click()
    card.get_by_label(finding, exact=True).check()
    card.get_by_label("Your note").fill(note)
    card.get_by_role("button", name="Save ruling").click()


def test_what_the_reader_typed_outlasts_a_server_that_is_down_and_a_reload(local, server, home, askance):
    history, cards, status = (
        History(home / "history.db"),
        local.locator("#result .card"),
        local.locator("#result .status"),
    )
    local.get_by_label("Depth", exact=True).select_option("quick")
    paste(local, f"{WRONG} Tin is a metal.\n\nShe founded Norvel.")
    expect(status).to_contain_text("waiting for your answer")
    cards.last.get_by_placeholder("answer").fill("Lena R")
    server.process.kill()
    rule(cards.nth(0), "False", "It was 1931")
    rule(cards.nth(1), "True", "Of course")
    expect(status).to_contain_text("2 rulings are not saved yet")
    with serving(server.port):
        press(local, "Try again")
        expect(status).to_contain_text("3 claims")
        [saved] = history.recent()
        assert [ruling.note for ruling in saved.rulings.values()] == ["It was 1931", "Of course"]

        local.reload()
        expect(cards.last.get_by_placeholder("answer")).to_have_value("Lena R")
        cards.last.get_by_placeholder("answer").fill("Lena Roth")
        press(local, "Answer")
        local.context.grant_permissions(["clipboard-read", "clipboard-write"], origin=server.origin)
        cards.last.get_by_role("button", name="Cite").click()
        expect(cards.last).to_contain_text("copied")
        assert "my answer to a question. As written: “She founded" in local.evaluate("navigator.clipboard.readText()")

        local.goto(f"{server.origin}/#history/{saved.id}")
        expect(local.locator("#particulars")).to_contain_text(saved.id)
        local.locator("#note").press_sequentially("Ask the")
        local.reload()
        expect(local.locator("#note")).to_have_value("Ask the")
        askance("history", "overrule", saved.id, "none", "--claim", "1")
        go(local, "Check")
        expect(cards.nth(1)).to_contain_text("You ruled this true")
        expect(cards.first).not_to_contain_text("You ruled")
        go(local, "History")
        askance("history", "delete", saved.id, "--yes")
        go(local, "Check")
        expect(cards).to_have_count(0)

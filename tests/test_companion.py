"""What a reader does with marks and cards, in real Chromium."""

import json
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from askance import wiring
from askance.history.export import export
from tests.browser import violations
from tests.servers import reply, stage
from tests.support import RIGHT, WRONG, until

SCRIPT = "<script>document.title='run'</script>"


def newest(desk):
    return desk.history.recent(1)[0]


def test_a_claim_is_overruled_reworded_deepened_and_cited_from_its_card(paired, desk, visit):
    page = visit("card", f"<p>{WRONG}</p><div>The town of Harlow Bay has 40,212 residents.</div>")
    overlay = paired.check(page, "p")
    overlay.status("saved")
    first = newest(desk)
    assert "Searched: your library" in overlay.hover("contradicted")

    overlay.click(".popup [name=deep]")
    overlay.click(".popup [name=cancel]")
    overlay.wait(".popup [name=deep]:not([aria-disabled])")
    overlay.status("saved")
    assert newest(desk) == first
    overlay.click(".popup [name=deep]")
    assert "How the model was questioned" in overlay.wait(".popup .questioning", "U_S")
    overlay.status("saved")
    assert {"U_S", "U_GC"} <= newest(desk).claims[0].scores.keys() and newest(desk).id == first.id

    overlay.click(".popup [name=edit]")
    page.keyboard.press("Control+a")
    page.keyboard.type(f"{RIGHT}\n")
    overlay.wait(".popup .reworded.supported")
    # The page still says 1987, so its mark stays red.
    assert overlay.marks() == {"contradicted": [WRONG]}
    until(lambda: newest(desk).follows and newest(desk).follows.id == first.id)
    assert (
        f"These are your own words. As written: “{WRONG}”"
        in b"".join(export([newest(desk)], "markdown", as_file=False)).decode()
    )

    overlay.click(".popup [name=overrule]")
    overlay.click(".popup [value=true]")
    overlay.click(".popup textarea")
    page.keyboard.type("It reopened ")
    # A click elsewhere closes the card, and what was typed is there again.
    overlay.hover("contradicted")
    overlay.wait(".popup textarea")
    # So it is after a reload.
    page.reload()
    overlay = paired.press(page)
    until(overlay.marks, "the restored marks")
    overlay.hover("contradicted")
    overlay.click(".popup textarea")
    page.keyboard.press("End")
    page.keyboard.type("that year.\n")
    assert "Askance found: Contradicted by a source" in overlay.wait(".popup .ruled_true", "It reopened that year.")
    assert overlay.marks() == {"ruled_true": [WRONG]}

    paired.context.grant_permissions(["clipboard-read", "clipboard-write"], origin=desk.address)
    overlay.click(".popup [name=cite]")
    overlay.wait(".popup .said", "copied")
    cited = page.evaluate("navigator.clipboard.readText()")
    assert all(part in cited for part in (WRONG, page.url, f"“{RIGHT}” (notes.txt)", "My own ruling: true."))

    other = paired.check(visit("recurs", "<p>In 1987 the Orne dam was opened.</p>"), "p")
    assert "You ruled this true: It reopened that year." in other.wait(".panel .earlier", "You checked this before")
    elsewhere = paired.open(desk.publish("elsewhere", f"<p>{WRONG}</p>").replace("127.0.0.1", "localhost"))
    assert "reopened" not in paired.check(elsewhere, "p").wait(".panel .earlier", "Your history has that result")


def test_one_click_restores_the_marks_and_says_what_changed(paired, desk, visit):
    kept, gone = "Harlow Bay has about 40,000 residents.", "Mount Everest is the highest mountain on Earth."
    page = visit("returning", f"<p>{WRONG} {kept} {gone}</p>")
    paired.check(page, "p").status("3 claims, saved")
    address = desk.publish("returning", f"<h1>Corrected</h1><p>{RIGHT}</p><div>Harlow <i>Bay</i> {kept[11:]}</div>")
    page.goto(f"{address}?utm_source=letter#top")
    overlay = paired.press(page)
    until(overlay.marks, "the restored marks")
    assert {mark: " ".join("".join(parts).split()) for mark, parts in overlay.marks().items()} == {"supported": kept}
    overlay.wait(".notice", "The page has changed under 2 checked claims")
    corrected, removed = overlay.shown(".panel .card.changed")
    assert "has changed since it was checked" in corrected and RIGHT in corrected
    assert gone in removed and "no longer on the page" in removed
    overlay.click(".panel .changed .primary")
    overlay.status("1 claim, saved")
    assert RIGHT in overlay.marks()["supported"]
    assert paired.press(visit("never-checked", f"<p>{kept}</p>")).wait(".notice", "Highlight some text")


def test_a_whole_page_is_checked_from_the_screen_on_gives_way_and_stops(paired, desk, visit, write):
    # With something to read for each filler, the check lasts long enough to be stopped.
    piers = "People there call each pier by a number, and some of them would like to see a pier painted again."
    wiring.open_library(desk.settings).add(write("piers.txt", piers))
    filler = "".join(
        f"<p>The pier that they call number {n} was painted again by some of the people there.</p>" for n in range(140)
    )
    furniture = "<nav><p>The menu of this site was redesigned in 2020 by a firm from the town of Oslo.</p></nav>"
    shown = "The Orne dam near Harlow Bay opened in 1987."
    page = visit("whole", f"{furniture}<p>What a lovely day it is!</p>{filler}<p>{shown}</p><aside>{RIGHT}</aside>")
    page.locator("aside").scroll_into_view_if_needed()
    overlay = paired.press(page, "j")
    until(lambda: len(overlay.marks().get("pending", ())) > 70, "the pending marks")
    paired.check(page, "aside", keep=True)
    until(lambda: overlay.marks().get("supported") == [RIGHT], "the highlight's verdict")
    assert len(overlay.marks()["pending"]) > 70
    until(lambda: overlay.marks().get("contradicted") == [shown], "the verdict on what is on screen")
    assert len(overlay.marks()["pending"]) > 60 and overlay.each("progress:not([hidden])", "node.value < 1") == [True]
    assert overlay.texts(".check:last-child .wording")[0] == shown
    page.reload()
    overlay = paired.press(page)
    until(lambda: overlay.marks().get("pending"), "the running check to be found again")
    overlay.click("[name=stop]")
    assert "of 142 claims" in overlay.wait(".status", "Stopped after") and overlay.wait("[name=go-on]")
    assert "left unchecked" in overlay.wait(".aside", "unchecked")
    assert not overlay.marks().keys() & {"pending", "failed", "not_checkable"}
    [saved] = [check for check in desk.history.of_page(page.url, 9) if check.request.whole_page]
    assert saved.request.depth == "quick" and "menu" not in saved.request.text and RIGHT not in saved.request.text


def test_the_keyboard_reaches_everything_and_axe_finds_nothing_serious(paired, visit):
    page = visit(
        "keys", f"<p>{WRONG} Mount Everest is the highest mountain.</p><p>She founded Norvel.</p><a href=#>Home</a>"
    )
    overlay = paired.check(page, "article")
    overlay.status("waiting for your answer")
    assert "waiting for your answer" in overlay.texts(".check [role=status]")[0]

    def tab_to(label):
        for _ in range(60):
            page.keyboard.press("Tab")
            if (overlay.focused() or "").startswith(label):
                return
        pytest.fail(f"The Tab key never reached {label}")

    paired.press(page)
    until(lambda: overlay.focused() == "Askance", "the focus to enter the panel")
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    assert overlay.focused() == f"Contradicted by a source: {WRONG}"
    paired.press(page)
    until(lambda: overlay.focused() == "Askance", "the focus to enter the panel again")
    tab_to("Who is “she”?")
    assert violations(page, overlay) == []
    page.keyboard.type("Lena Roth\n")
    overlay.wait(".panel .wording", "Lena Roth founded Norvel.")
    overlay.status("saved")
    assert "Lena Roth founded Norvel." in overlay.focused()
    tab_to(f"Contradicted by a source: {WRONG}")
    overlay.wait(".popup .contradicted")
    tab_to("Overrule")
    page.keyboard.press("Enter")
    overlay.wait(".popup fieldset")
    assert violations(page, overlay) == []
    for key in ("ArrowRight", "Tab", "Enter"):
        page.keyboard.press(key)
    overlay.wait(".popup .ruled_false")
    page.keyboard.press("Escape")
    assert overlay.texts(".popup") == [] and overlay.focused().startswith("You ruled this false")
    page.keyboard.press("Escape")
    assert overlay.focused() is None
    for name in ("options", "privacy", "panel"):
        assert violations(paired.open(paired.options.url.replace("options", name))) == []


def test_the_panel_offers_nothing_before_it_knows_its_tab(paired):
    page = paired.context.new_page()
    page.add_init_script("chrome.tabs.query = () => new Promise(() => {})")
    page.goto(paired.options.url.replace("options", "panel"))
    expect(page.get_by_role("link", name="History")).to_be_visible()
    assert page.locator("#panel button:visible").all_inner_texts() == []


def test_the_side_panel_mirrors_the_page_and_answers_for_it(paired, visit):
    page = visit("mirrored", "<p>He was arrested twice for fraud.</p>")
    overlay = paired.check(page, "p")
    overlay.status("waiting")
    paired.press(page, "l")
    until(lambda: "Who is “he”?" in paired.side_panel() and overlay.shown(".panel") == [False], "the side panel")
    form = "panel.document.querySelector('.card form')"
    paired.side_panel(f"({form}.querySelector('input').value = 'Ben Quill', {form}.requestSubmit())")
    until(lambda: "supported" in overlay.marks() and "Supported by a source" in paired.side_panel())
    paired.side_panel("panel.close()")
    overlay.wait(".panel")


def test_a_quotes_link_opens_at_the_quote(paired, desk, visit, tmp_path):
    quote = "The well-known Vesna bridge, built of steel & stone by the town, is 410 metres long."
    filler = "<p>Nothing of note is said in this line.</p>" * 200
    with stage() as source:
        source.routes["/bridge"] = reply(f"{filler}<p id=quote>{quote.replace('&', '&amp;')}</p>{filler}")
        line = {"text": quote, "title": "Bridges", "url": f"{source.url}/bridge", "date": "2025-05-01"}
        (tmp_path / "bridge.jsonl").write_text(json.dumps(line))
        wiring.open_library(desk.settings).add(tmp_path / "bridge.jsonl")
        overlay = paired.check(visit("linked", f"<p>The Vesna bridge is 410 metres long. {WRONG}</p>"), "p")
        overlay.status("saved")
        assert overlay.texts(".panel .supported figcaption") == ["Supports · Bridges, 2025-05-01"]
        overlay.click(".panel .supported figcaption a")
        expect(paired.find(urlsplit(source.url).netloc).locator("#quote")).to_be_in_viewport()
    overlay.click(".panel .contradicted figcaption a")
    expect(paired.find("#passage").locator("mark")).to_have_text(RIGHT)


def test_markup_stays_text_and_a_script_address_is_no_link(paired, desk, visit, tmp_path):
    claim = f"=cmd() {SCRIPT} The Lorn tower is 92 metres tall."
    line = {"text": claim, "title": f"=cmd() {SCRIPT}", "url": "javascript:document.title='run'"}
    (tmp_path / "tower.jsonl").write_text(json.dumps(line))
    wiring.open_library(desk.settings).add(tmp_path / "tower.jsonl")
    page = visit("scripted-markup", f"<p>{claim.replace('<', '&lt;')}</p>")
    page.evaluate("title => document.title = title", f"Page {SCRIPT}")
    overlay = paired.check(page, "p")
    overlay.status("saved")
    assert all(SCRIPT in overlay.texts(f".panel {part}")[0] for part in (".wording", "blockquote", "figcaption"))
    assert overlay.texts("script") == [] and set(overlay.each("a", "node.protocol")) == {"http:"}

    local = paired.open(f"{desk.server.origin}/#history")
    expect(local.locator("#checks li").first).to_contain_text(f"Page {SCRIPT}")
    local.locator("#checks a").first.click()
    expect(local.locator("#case blockquote")).to_contain_text(SCRIPT)
    with local.expect_download() as download:
        local.locator("#case-export").click()
    download.value.save_as(tmp_path / "report.html")
    report = paired.open((tmp_path / "report.html").as_uri())
    for shown in (local, report):
        expect(shown.locator("h2", has_text=SCRIPT)).to_have_text(f"Page {SCRIPT}")
        assert shown.evaluate("[...document.links].every(link => link.protocol === 'http:')")
        assert shown.locator("body script").count() == 0 and shown.title() != "run"
    assert violations(report) == [] and report.evaluate("performance.getEntriesByType('resource').length") == 0

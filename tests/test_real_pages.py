"""A chat, a feed, a news story and an encyclopaedia's article, in real Chromium."""

import pytest

from askance import wiring
from askance.settings import change_settings
from tests.browser import violations
from tests.servers import reply, stage
from tests.support import DATA, RIGHT, WRONG, until

TUNNEL = "The Vesna tunnel is 3,200 metres long."
BOXES = "[...CSS.highlights.values()].flatMap(all => [...all]).flatMap(range => [...range.getClientRects()])"


@pytest.fixture
def cited(desk):
    with stage() as played:
        text = desk.settings.file.read_text()
        desk.settings.file.write_text(f'{text}private_hosts = ["{played.host}"]\n')
        played.routes["/town"] = reply("<title>Census</title><p>The town of Harlow Bay has 40,212 residents.</p>")
        played.routes["/dam"] = reply(f"<title>The dam</title><p>{RIGHT}</p>")
        played.routes["/walled"] = lambda asked: reply(
            *(
                (f"<p>{TUNNEL} The Vesna tunnel opened in 1968.</p>",)
                if "Chrome" in asked.headers["User-Agent"]
                else ("Pay", 403)
            )
        )
        yield played
        desk.settings.file.write_text(text)


@pytest.fixture
def shaped(paired, desk, visit, cited):
    def shaped(name):
        page = (DATA / f"{name}.html").read_text(encoding="utf-8").replace("CITED", cited.url)
        (desk.folder / f"{name}.html").write_text(page, encoding="utf-8")
        return paired.open(f"{desk.address}/{name}.html")

    yield shaped
    paired.options.evaluate("chrome.storage.session.remove(['held false', 'latest false'])")


def cards(overlay):
    return dict(
        overlay.each(".panel .card", "['.wording', '.headline'].map(part => node.querySelector(part).textContent)")
    )


def covers_text(overlay):
    panel = overlay.each(".panel", "node.getBoundingClientRect().toJSON()")[0]
    return any(
        box["left"] < panel["right"]
        and panel["left"] < box["right"]
        and box["top"] < panel["bottom"]
        and panel["top"] < box["bottom"]
        for box in overlay.tab.evaluate(f"{BOXES}.map(box => box.toJSON())")
    )


def test_every_turn_of_a_chat_is_checked_with_its_own_prompt(paired, desk, shaped, cited):
    page = shaped("chat")
    overlay = paired.press(page, "j")
    overlay.status("saved")
    marks = overlay.marks()
    assert marks["contradicted"] == ["In 1987.", "The Orne dam opened in 1987 [1]."]
    assert marks["supported"] == ["Harlow Bay has about 40,000 residents."]
    assert "code, lists of links, all but the conversation" in overlay.wait(".aside") and not covers_text(overlay)
    [saved] = desk.history.of_page(page.url, 9)
    assert "Census" not in saved.request.text and "1800" not in saved.request.text and cited.seen == []
    overlay = paired.check(page, "#short")
    overlay.status("1 claim, saved")
    assert [*cards(overlay).values()] == ["Contradicted by a source"]

    overlay.click("[name=citations]")
    overlay.click("[name=consent]")
    overlay.status("2 claims, saved")
    assert {request.path for request in cited.seen} == {"/town", "/dam"}
    assert overlay.texts(".check:first-child figcaption a") == ["The dam", "Census"]


def test_every_post_of_a_feed_has_its_own_author_and_lends_the_next_nothing(paired, shaped):
    overlay = paired.press(shaped("feed"), "j")
    overlay.status("1 waiting for your answer")
    found = cards(overlay)
    assert {"Karl Roth owns three mills.", "Ada Quill owns a boat."} < {*found}
    assert (found[WRONG], found["She founded Norvel."]) == ("Contradicted by a source", "Needs context")


def test_a_story_is_checked_with_its_caption_pull_quote_list_and_table(paired, desk, shaped):
    page = shaped("news")
    overlay = paired.press(page, "j")
    overlay.status("claims")
    assert {RIGHT, "Harlow Bay has 40,212 residents.", "Ben Quill was arrested twice for fraud"} == {
        *overlay.marks()["supported"]
    }
    assert {"The repairs cost $40 million.", "The Vesna dam opened in 1968."} < {*cards(overlay)}
    assert "Left out: sidebars, other stories, comments, all outside its main part." in overlay.wait(".aside")
    [saved] = desk.history.of_page(page.url, 9)
    assert not any(words in saved.request.text for words in ("giants", "newsletter", "fares", "Sport"))


def test_citations_are_opened_only_with_consent_and_problems_come_first(paired, desk, shaped, cited):
    page = shaped("encyclopaedia")
    overlay = paired.press(page)
    overlay.click("[name=citations]")
    assert overlay.wait(".consent p", "3 cited pages").endswith("127.0.0.1.")
    overlay.click("[name=decline]")
    overlay.click("[name=citations]")
    overlay.wait("[name=consent]")
    assert cited.seen == []
    overlay.click("[name=consent]")
    overlay.status("7 claims, saved")
    unread = "The source that it cites could not be read"
    assert overlay.texts(".panel .headline") == [
        "Contradicted by a source",
        "Partly supported: not the marked words",
        "Not found in the source that it cites",
        *[unread] * 3,
        "Supported by a source",
    ]
    assert sorted(request.path for request in cited.seen) == ["/dam", "/town", "/walled"]
    assert "1 with no citation" in overlay.wait(".aside") and "links = true" not in desk.settings.file.read_text()

    page.context.grant_permissions(["clipboard-read", "clipboard-write"], origin=desk.address)
    overlay.click("[name=markdown]")
    overlay.wait("[name=markdown]", "Copied")
    copied = page.evaluate("navigator.clipboard.readText()")
    headings = [line[3:] for line in copied.splitlines() if line.startswith("## ")]
    assert headings == [
        "Contradicted (1)",
        "Partly supported (1)",
        "Not found there (1)",
        "Could not be read (3)",
        "Supported (1)",
    ]
    assert f"“{RIGHT}” ([The dam](<{cited.url}/dam#:~:text=" in copied and "Letters. Harlow, 1950" in copied

    overlay.click(".panel .card:has([href$=walled]) > summary")
    overlay.click(".panel .cited[href$=walled]")
    source = paired.find("/walled")
    source.wait_for_load_state()
    source.bring_to_front()
    paired.use_menu(source, (300, 300), "hold")
    until(lambda: [*cards(overlay).values()].count("Supported by a source") == 3, "the tab to stand in")
    assert cards(overlay)[TUNNEL] == "Supported by a source" and violations(page, overlay) == []

    surveyed = "Ben Quill surveyed the valley in 1920."
    unlinked = f".panel .card:nth-child({[*cards(overlay)].index(surveyed) + 1} of .card)"
    overlay.click(f"{unlinked} > summary")
    overlay.click(f"{unlinked} [name=add-source]")
    page.keyboard.type(surveyed.replace("1920", "1912"))
    overlay.click(f"{unlinked} .steps form button")
    until(lambda: cards(overlay).get(surveyed) == "Contradicted by a source", "the text to stand in for the book")


def test_a_tab_is_a_source_for_the_last_check_and_the_next_and_can_join_the_library(paired, desk, visit, shaped):
    page = visit("draft", f'<p id="one">{TUNNEL}</p><p id="two">The Vesna tunnel opened in 1986.</p>')
    overlay = paired.check(page, "#one")
    overlay.status("saved")
    source = visit("scripted-source", "<nav>The Vesna tunnel opened in 1986.</nav>")
    source.evaluate(f"document.querySelector('article').append('{TUNNEL} The Vesna tunnel opened in 1968.')")
    theirs = paired.press(source)
    theirs.click("[name=hold]")
    until(lambda: overlay.marks() == {"supported": [TUNNEL]}, "the last check to be run again")
    overlay = paired.check(page, "#two")
    overlay.status("saved")
    assert "1968" in overlay.hover("contradicted") and overlay.texts(".held span") == ["Source: An invented page"]
    overlay.click("[name=release]")
    until(lambda: not overlay.texts(".held li"), "the source to go")
    overlay = paired.check(page, "#two")
    overlay.status("saved")
    assert [*overlay.marks()] == ["unverified"]

    library = wiring.open_library(desk.settings)
    source.bring_to_front()
    for _ in range(2):
        paired.use_menu(source, (700, 500), "add")
        theirs.wait(".notice", "is in your library")
    added = library.entries()[1:]
    overlay = paired.check(page, "#two")
    overlay.status("saved")
    assert len(added) == 1 and "1968" in overlay.hover("contradicted")
    assert overlay.each(".popup figcaption a", "node.href")[0].startswith(source.url)
    library.remove(added)


def test_a_card_looks_a_claim_up_once_and_takes_a_pasted_source(paired, desk, visit, cited):
    change_settings(desk.settings, {"wikipedia_api": f"{cited.url}/api.php"})
    found = {
        "title": "Vesna tunnel",
        "ns": 0,
        "fullurl": cited.url,
        "revisions": [{"slots": {"main": {"content": TUNNEL}}}],
    }
    cited.routes["/api.php"] = reply({"query": {"pages": [found]}})
    page = visit("unsourced", f'<p id="one">{TUNNEL}</p><p id="two">Arlo Metals closed its mine in 2004.</p>')
    overlay = paired.check(page, "#one")
    overlay.status("saved")
    assert "these words: vesna, tunnel" in overlay.wait(".steps") and cited.seen == []
    overlay.click("[name=look-up]")
    until(lambda: overlay.marks() == {"supported": [TUNNEL]}, "Wikipedia's verdict")
    asked = len(cited.seen)
    overlay = paired.check(page, "#two")
    overlay.status("saved")
    overlay.click("[name=add-source]")
    page.keyboard.type("Arlo Metals closed its mine in 1994.")
    overlay.click(".steps .primary")
    until(lambda: "contradicted" in overlay.marks(), "the pasted source's verdict")
    overlay.status("saved")
    assert len(cited.seen) == asked and "1994" in desk.history.recent(1)[0].request.sources[0].text


def test_a_sloppy_selection_grows_to_whole_sentences(paired, desk, shaped):
    page = shaped("news")
    paired.highlight(page, "#lead")
    page.evaluate("getSelection().setBaseAndExtent(lead.firstChild, 29, lead.firstChild, 46)")
    paired.press(page).status("saved")
    assert desk.history.recent(1)[0].request.text == "Engineers told Dr. Vale that the Orne dam opened in 1987."


def test_a_move_within_an_app_is_a_new_page_and_the_way_back_has_its_marks(paired, visit):
    page = visit("scripted-app", f"<p>{WRONG}</p>")
    overlay = paired.check(page, "p")
    overlay.status("saved")
    go = """([path, text]) => {
      history.pushState(null, "", path);
      document.querySelector("article").innerHTML = `<p>${text}</p>`;
    }"""
    page.evaluate("history.replaceState(null, '', '?scrolled')")
    page.wait_for_timeout(700)
    assert overlay.marks() == {"contradicted": [WRONG]}
    page.evaluate(go, ["next", RIGHT])
    until(lambda: not overlay.texts(".check"), "the old page's check to go")
    assert "changed" not in overlay.texts(".notice")[0] and overlay.marks() == {}
    page.evaluate(go, ["scripted-app.html", WRONG])
    until(lambda: overlay.marks() == {"contradicted": [WRONG]}, "the marks to return")


def test_cards_work_over_a_modal_dialog_and_follow_the_pointer_after_an_answer(paired, visit):
    body = f"<dialog><div id='post'><p>{WRONG}</p><p>She founded Norvel.</p></div></dialog>"
    page = visit("scripted-modal", body, '<link rel="stylesheet" href="shapes.css">')
    page.evaluate(
        """window.modal = document.querySelector("dialog");
        modal.onclick = (event) => event.target.closest("#post") || modal.close();
        modal.showModal()"""
    )
    overlay = paired.check(page, "#post")
    overlay.status("waiting for your answer")
    page.mouse.move(*overlay.point("needs_context"))
    overlay.click(".popup input")
    page.keyboard.type("Lena Roth\n")
    overlay.status("2 claims, saved")
    page.mouse.move(*overlay.point("contradicted"))
    assert RIGHT in overlay.wait(".popup .contradicted") and page.evaluate("modal.open")
    page.evaluate("modal.close()")
    until(lambda: page.evaluate("modal.children.length") == 1, "the overlay to leave the dialog")
    overlay.close()


def test_a_card_shows_its_own_error_while_the_panel_is_folded(paired, desk, visit):
    page = visit("folded", f"<p>{WRONG}</p>")
    overlay = paired.check(page, "p")
    overlay.status("saved")
    overlay.click("[name=fold]")
    overlay.hover("contradicted")
    overlay.click(".popup [name=overrule]")
    overlay.click(".popup [value=false]")
    desk.history.delete(desk.history.recent(1)[0].id)
    overlay.click(".popup form .primary")
    assert "not saved yet" in overlay.wait(".popup .fault", "no longer has this check")


@pytest.mark.parametrize("sentences", [6, 150])
def test_the_panel_keeps_clear_of_wide_text_until_it_is_dragged(paired, visit, sentences):
    text = " ".join(["Thank you all so much for coming along to see us here today!"] * sentences)
    page = visit("wide", f'</article><p class="wide">{text}</p>', '<link rel="stylesheet" href="shapes.css">')
    overlay = paired.check(page, "p")
    overlay.status("No claims")
    until(lambda: overlay.marks() and not covers_text(overlay), "the panel to make way")
    assert overlay.shown(".contents")[0] is not False
    bar = overlay.each(".bar h2", "node.getBoundingClientRect().toJSON()")[0]
    page.mouse.move(bar["x"] + 5, bar["y"] + 5)
    page.mouse.down()
    page.mouse.move(105, 45, steps=3)
    page.mouse.up()
    page.mouse.move(0, 0)
    page.wait_for_timeout(700)
    assert overlay.each(
        ".bar h2", "[node.getBoundingClientRect().x, node.getBoundingClientRect().y].map(Math.round)"
    ) == [[100, 40]]
    overlay.close()
    assert page.evaluate("getComputedStyle(document.documentElement).paddingRight") == "0px"

"""The reader's story, through the real extension, server and models."""

import pytest
from playwright.sync_api import expect

from tests.browser import chromium
from tests.overlay import assert_kept_out
from tests.screen import site
from tests.servers import reply, stage
from tests.support import DATA, WRONG, json_lines, serving, until

pytestmark = pytest.mark.usefixtures("models")


@pytest.fixture
def browser(tmp_path):
    with chromium(tmp_path / "profile") as opened:
        yield opened


@pytest.fixture
def article(browser, askance):
    askance("library", "add", DATA / "notes.txt")
    with site() as address:
        yield browser.open(f"{address}/article.html")


def test_the_whole_story(browser, article, askance):
    untouched = article.evaluate("document.head.outerHTML + document.body.outerHTML")
    with serving() as server:
        browser.set_port(server.port)
        assert browser.check(article, "#story").status("not paired")
        browser.pair(server)

        overlay = browser.check(article, "#story")
        overlay.status("3 claims, saved")
        marks = overlay.marks()
        assert "".join(marks.pop("contradicted")) == "The Orne dam opened in 1987."
        assert "".join(marks.pop("supported")).split() == ["Harlow", "Bay", "has", "about", "40,000", "residents."]
        [(unsourced, words)] = marks.items()
        assert words == ["Mount Everest is the highest mountain on Earth."]
        card = overlay.hover("contradicted")
        assert "The Orne dam opened in 1931." in card and "notes.txt" in card and "% likely to be true" in card
        assert "No source" in overlay.hover(unsourced)
        assert len(overlay.texts(".popup .probe li")) == 3

        overlay = browser.check(article, "#vague")
        overlay.status("1 claim; 1 waiting for your answer")
        assert overlay.marks() == {"needs_context": ["He was arrested twice for fraud."]}
        assert overlay.texts(".panel .question") == ["Who is “he”?"]

    # The question outlives the server, and so does the pairing.
    with serving(server.port) as server:
        overlay.click(".panel input")
        article.keyboard.type("Ben Quill\n")
        overlay.status("1 claim, saved")
        assert overlay.marks() == {"supported": ["He was arrested twice for fraud."]}
        assert "Ben Quill was arrested twice for fraud." in overlay.hover("supported")
        assert article.evaluate("document.head.outerHTML + document.body.outerHTML") == untouched
        overlay.close()
        assert overlay.marks() == {} and article.locator("askance-overlay").count() == 0

    with serving(server.port) as server:
        local = browser.open(server.link)
        local.get_by_role("link", name="The Orne dam opened in 1987").click()
        expect(local.locator(".card .headline").first).to_have_text("Contradicted by a source")
    answered, story = json_lines(askance("history", "list", "--json").stdout)
    assert story["url"] == article.url and [claim["verdict"] for claim in story["claims"]][:2] == [
        "contradicted",
        "supported",
    ]
    assert (answered["claims"][0]["answer"], answered["claims"][0]["verdict"]) == ("Ben Quill", "supported")
    assert browser.check(article, "#story").status("not running")


def test_a_link_in_the_selection_is_followed(browser, configure):
    with serving() as server, stage() as cited:
        configure(links=True, private_hosts=[cited.host])
        cited.routes["/story"] = reply('<p>The <a href="/report">Orne dam</a> opened in 1987.</p>')
        cited.routes["/report"] = reply("<title>Report</title><p>The Orne dam opened in 1931.</p>")
        browser.pair(server)
        overlay = browser.check(browser.open(f"{cited.url}/story"), "p")
        overlay.status("saved")
        assert "The Orne dam opened in 1931." in overlay.hover("contradicted")


def test_the_page_is_read_before_the_reader_is_asked(browser, askance):
    askance("library", "add", DATA / "notes.txt")
    with serving() as server, site() as address:
        browser.pair(server)
        page = browser.open(f"{address}/report.html")
        for selector, assumed in {
            "#pronoun": "she = Lena Roth, from the paragraph above",
            "#quoted": "I = Lena Roth, from the words around the quotation",
            "#cited p": "I = Peter Vale, from the words around the quotation",
            "#own": "I = Karl Roth, from the byline",
            "#now": "time of writing = 2024-03-02, from the page's date",
            "#photo": "this photo = The Orne valley in March 1950, from the caption",
            "#reply": "I = Ada Quill, from the byline",
        }.items():
            overlay = browser.check(page, selector)
            until(lambda overlay=overlay: overlay.texts(".panel .check:first-child .gap"))
            assert assumed in " ".join(overlay.texts(".panel .check:first-child .findings"))

        overlay = browser.check(page, "#shared")
        overlay.status("2 claims; 2 waiting")
        assert overlay.texts(".panel .card[open] .candidates button") == ["Ben Quill", "Peter Vale"]
        overlay.click(".panel .candidates button:nth-child(2)")
        overlay.status("2 claims, saved")
        assert overlay.texts(".panel .wording") == [
            "Peter Vale was arrested twice for fraud.",
            "Peter Vale was born in Basel.",
        ]
        assert "As written: He was arrested twice for fraud." in overlay.texts(".panel .note")

        overlay.click(".panel .change")
        page.keyboard.type("Ben Quill\n")
        until(lambda: overlay.marks().get("supported") == ["He was arrested twice for fraud."])
        assert overlay.texts(".panel .wording")[1] == "Ben Quill was born in Basel."


def test_a_content_script_reads_neither_the_token_nor_another_sites_checks(paired, desk, visit):
    page = visit("nosy", f"<p>{WRONG}</p>")
    paired.check(page, "p").status("saved")
    paired.options.bring_to_front()
    assert_kept_out(desk, page.url, paired.options.evaluate)


def test_a_pairing_in_local_storage_moves_out_of_it(paired, desk):
    moved = """async () => {
      const {savedServer} = await import("./vault.js"), before = await savedServer();
      return navigator.locks.request("server", async () => {
        await new Promise((done) => (indexedDB.deleteDatabase("vault").onsuccess = done));
        await chrome.storage.local.set({port: before.port, token: before.token});
      }).then(async () => [before, await savedServer(), await chrome.storage.local.get(null)]);
    }"""
    before, after, left = paired.options.evaluate(moved)
    assert (after, after["port"], left) == (before, desk.server.port, {})


def test_another_page_can_neither_frame_the_local_page_nor_post_to_it(paired, desk, visit):
    """The page has the link's key, and the browser has the cookie, which other ports of the host share."""
    page, settings = paired.context.new_page(), desk.settings.file.read_text()
    form = f'<form method="post" enctype="text/plain" action="{desk.server.origin}/api/sources/links">'
    body = f"""{form}<input name='{{"on": true, "x": "' value='"}}'></form><iframe src="{desk.server.link}"></iframe>"""
    (desk.folder / "stranger.htm").write_text(body)
    with page.expect_response(desk.server.link) as framed:
        page.goto(f"{desk.address}/stranger.htm")
    with page.expect_response("**/api/sources/links") as posted:
        page.evaluate("document.forms[0].submit()")
    assert (framed.value.status, posted.value.status, desk.settings.file.read_text()) == (403, 403, settings)

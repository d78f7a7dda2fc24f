"""The desk, in real Chromium."""

import pytest
from playwright.sync_api import expect

from tests.browser import chromium, violations
from tests.documents import pdf, word
from tests.support import RIGHT, WRONG, serving
from tests.test_drafts import TOWN, UNSOURCED, commented, letters

DROP = """(files) => {
  const dataTransfer = new DataTransfer();
  for (const [name, bytes] of Object.entries(files)) dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
  document.body.dispatchEvent(new DragEvent("drop", {dataTransfer, bubbles: true, cancelable: true}));
}"""


def drop(page, files):
    page.evaluate(DROP, {name: list(content) for name, content in files.items()})


@pytest.mark.usefixtures("models")
def test_a_word_draft_is_cleared_and_the_desk_opens_again_as_it_was_left(home, askance, tmp_path):
    hostile = "Lena Roth wrote <img src=x> on the gate in 1950."
    with chromium(tmp_path / "profile") as browser:
        with serving() as server:
            page = browser.open(server.link)
            tally, card, draft = (page.locator(f"#desk-{name}") for name in ("tally", "card", "draft"))
            drop(page, {"report.docx": b"PK\x03\x04"})
            expect(page.locator("#report")).to_contain_text("report.docx is damaged")
            drop(page, {"report.docx": word("The valley", hostile, f"{TOWN} {WRONG}")})
            expect(tally).to_contain_text("3 no source")
            town = b"The town of Harlow Bay has 40,212 residents."
            drop(page, {"dam.pdf": pdf(["Tin is soft."], [RIGHT]), "town.txt": town, "scan.pdf": pdf(None)})
            expect(tally).to_have_text("1 contradicted, 1 no source, 1 supported.")
            expect(page.locator("#desk-report")).to_contain_text("Skipped: scan.pdf is scanned")
            expect(page.locator("#desk-status")).to_contain_text("saved")
            for key, shown in (("j", WRONG), ("j", hostile), ("t", "You ruled this true"), ("k", "page 2")):
                page.keyboard.press(key)
                expect(card).to_contain_text(shown)
            expect(page.locator("#desk-source mark")).to_have_text(RIGHT)
            page.keyboard.press("a")
            expect(draft.locator("ins")).to_have_text("1931")
            assert violations(page) == [] and draft.locator("img").count() == 0
            with page.expect_download() as download:
                page.get_by_role("button", name="Download the marked copy").click()
            copy = download.value.path().read_bytes()
            assert download.value.suggested_filename == "report (checked).docx"
            assert [words for words, _ in commented(copy)] == ["1987"]
            assert "".join(letter for letter, _ in letters(copy, accepted=True)).endswith(RIGHT)
            left = page.locator("#desk-panes").inner_text()
        with serving() as server:
            page.goto(server.link)
            page.locator("#recent a").click()
            expect(page.locator("#desk-panes")).to_have_text(left, use_inner_text=True)
            first = page.url
            drop(page, {"report.docx": word("The valley", UNSOURCED, hostile, f"{TOWN} {WRONG}")})
            expect(tally).to_have_text("1 contradicted, 2 no source, 1 supported. You have ruled on 2 of 3.")
            expect(page.locator("#desk-status")).to_contain_text("saved")
            drop(page, {"final.docx": word("The valley", UNSOURCED, hostile, f"{TOWN} {WRONG}", "Tin is soft.")})
            expect(page.get_by_role("button", name="Check it as the new version")).to_be_visible()
            expect(page.locator("#desk-status")).to_contain_text("saved")
            askance("history", "delete", first[-12:], "--yes")
            page.get_by_role("button", name="Remove dam.pdf").click()
            expect(tally).to_contain_text("3 no source, 1 supported.")
            expect(page.locator("#desk-status")).to_contain_text("saved")
    assert sorted(file.name for file in (home / "desks").rglob("*.*")) == ["report.docx", "town.txt"]

"""Make the manual's pictures from the real product and its default models: `python -m tests.screenshot`."""

import os
import subprocess
import tempfile
from pathlib import Path

from PIL import ImageGrab

from askance import wiring
from askance.settings import load_settings
from tests.browser import chromium
from tests.documents import pdf, word
from tests.screen import screen, site
from tests.support import ASKANCE, DATA, ROOT, WRONG, serving, until
from tests.test_desk import drop
from tests.tray import ICON, app, tray_host


def main():
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["ASKANCE_HOME"] = scratch
        subprocess.run([*ASKANCE, "models", "pull"], check=True)
        subprocess.run([*ASKANCE, "library", "add", DATA / "notes.txt"], check=True)
        with serving() as server, site() as address, chromium(Path(scratch) / "profile") as browser:
            browser.pair(server)
            page = browser.open(f"{address}/article.html")
            page.evaluate(
                """const story = document.querySelector("#story");
                story.textContent = `He was arrested twice for fraud. Mount Everest is the highest mountain on Earth.
                  Harlow Bay has about 40,000 residents. The Orne dam opened in 1987.`;
                while (story.nextElementSibling) story.nextElementSibling.remove();"""
            )
            page.set_viewport_size({"width": 1100, "height": 640})
            overlay = browser.check(page, "#story")
            overlay.status("claims; 1 waiting")
            for card in (".supported", ".contradicted", ":nth-child(2)"):
                overlay.click(f".panel .card{card} > summary")
            overlay.hover("contradicted")
            page.screenshot(path=ROOT / "docs" / "screenshot.png")
            desk(browser.open(server.link))
        desktop_app(Path(scratch))


def desk(page):
    draft = word(
        "A long look at the Orne dam",
        "Harlow Bay has about 40,000 residents. Nearly all of them drink water from the hills above the town.",
        "The Orne dam opened in 1987. It is 80 metres high. The dam, which cost $40 million, took six years to build.",
        "Lena Roth leads the water board. Roth said the dam “will stand for a thousand years”.",
    )
    report = pdf(
        ["Report of the Orne Water Board", "The town of Harlow Bay has 40,212 residents."],
        [
            "Work began in 1925.",
            "The Orne dam opened in 1931.",
            "The dam is 80 metres high.",
            "The dam took six years to build.",
        ],
        ["Lena Roth leads the water board.", 'Roth said the dam "will stand for a hundred years".'],
    )
    page.set_viewport_size({"width": 1280, "height": 680})
    drop(page, {"An invented draft.docx": draft, "report.pdf": report})
    until(lambda: "contradicted" in page.inner_text("#desk-tally") and "saved" in page.inner_text("#desk-status"))
    page.keyboard.press("j")
    page.keyboard.press("a")
    page.wait_for_selector("#desk-draft ins")
    page.wait_for_selector("#desk-source mark")
    page.screenshot(path=ROOT / "docs" / "desk.png")


def desktop_app(home):
    (home / "settings.toml").write_text("welcomed = true\n")
    history = wiring.open_history(load_settings())
    with screen() as display, tray_host(display), app(display, home) as tray:
        tray.logged("Listening")
        with tray.copying(f"{WRONG} He was arrested twice for fraud. Mount Everest is the highest mountain on Earth."):
            tray.choose("c")
            until(lambda: history.count() > 1, "the clipboard's check")
        display.xdotool("mousemove", *ICON, "click", 1)
        display.xdotool("windowmove", display.window("^Askance$"), 860, 335)
        check = display.window("^Askance: check$")
        display.xdotool("windowsize", check, 560, 520, "windowmove", check, 280, 335, "sleep", 1)
        tray.open_menu()
        picture = ImageGrab.grab((260, 310, 1280, 900), xdisplay=display.environment["DISPLAY"])
        picture.save(ROOT / "docs" / "app.png", optimize=True)
        display.xdotool("key", "Escape")


if __name__ == "__main__":
    main()

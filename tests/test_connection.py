"""The extension's connection: why there is none, and that it lasts while the browser puts the extension to sleep."""

import contextlib
import re
import time
from urllib.parse import urlsplit

from tests.browser import chromium, unwatched
from tests.firefox import firefox
from tests.support import RIGHT, WRONG, Client, json_lines, serving, until

SILENT_STEP = """
import time
from askance.check.uncertainty import answers
probe = answers.probe
def slow(*arguments, **options):
    answers.probe = probe
    time.sleep(45)
    return probe(*arguments, **options)
answers.probe = slow
"""


def test_each_reason_for_no_connection_has_its_own_message_and_remedy(desk, home, tmp_path):
    with chromium(tmp_path / "profile") as browser:
        page = browser.open(desk.publish("unconnected", f"<p>{WRONG}</p>"))

        def message(port, cause):
            browser.set_port(port)
            overlay = browser.check(page, "p")
            said = overlay.status(cause)
            assert overlay.marks() == {} and overlay.shown(".remedies button") == ["Try again", False, "Set up", False]
            return said

        assert "Set the port" in message(page.evaluate("location.port"), "Another program is on port")
        with serving(prelude="from askance.web import protocol; protocol.REVISION = 1") as older:
            assert "Update both" in message(older.port, "different versions")
        assert "askance serve" in message(older.port, "not running")
        assert "Pair it" in message(desk.server.port, "not paired")
        browser.pair(desk.server)
        overlay = browser.press(page)
        overlay.click("[name=retry]")
        until(lambda: overlay.marks() == {"contradicted": [WRONG]}, "the check that was tried again")


def test_a_silent_step_and_a_late_answer_outlast_the_background_with_no_debugger(desk, home, askance, tmp_path):
    """A debugger keeps Chromium's background alive, so only the page's title is watched. Firefox shares the wait."""
    text = "<p>He was arrested twice for fraud.</p><p>Mount Everest is the highest mountain on Earth.</p>"
    address = desk.publish("scripted-witnessed", text, '<script src="witness.js"></script>')
    askance("library", "add", desk.folder / "notes.txt")
    with serving(prelude=SILENT_STEP) as server, firefox(tmp_path / "firefox") as fox:
        fox.pair(server)
        fox.open(address)
        with chromium(tmp_path / "chromium") as browser:
            browser.pair(server)
        with unwatched(tmp_path / "chromium", address) as screen:
            screens = (screen, fox.screen)

            def wait_for(words):
                for each in screens:
                    until(lambda each=each: re.search(words, each.title()), f"{words} in {each.title()}")

            # The options open in front of the page, since an unpacked extension is installed at each start.
            until(lambda: "Askance extension" in screen.title(), "the options")
            screen.xdotool("key", "ctrl+w")
            wait_for("marks ;")
            for each in screens:
                each.xdotool("sleep", 1, "key", "alt+shift+k")
            wait_for("needs_context:1")
            asked = time.monotonic()
            wait_for(r"marks (?!.*(pending|failed)).*:1 .*:1;")
            time.sleep(max(asked + 120 - time.monotonic(), 0))
            for each in screens:
                # Past the bar's four buttons, the panel's five offers, the strip and the card's heading.
                each.xdotool("key", "alt+shift+k", "sleep", 2, "key", *["Tab"] * 12)
                each.enter("Ben Quill")
            wait_for("supported:1")
    saved = [check["claims"] for check in json_lines(askance("history", "list", "--json").stdout)]
    assert [(asking["answer"], len(other["probes"])) for asking, other in saved] == [("Ben Quill", 1)] * 2


def test_a_private_window_saves_nothing(desk, tmp_path):
    address = desk.publish("scripted-private", f"<p>{WRONG}</p>", '<script src="witness.js"></script>')
    count = desk.history.count()
    with chromium(tmp_path / "profile") as browser:
        browser.pair(desk.server)
        allow = (
            "extensionId => chrome.developerPrivate.updateExtensionConfiguration({extensionId, incognitoAccess: true})"
        )
        browser.open("chrome://extensions").evaluate(allow, urlsplit(browser.options.url).netloc)
    with unwatched(tmp_path / "profile", "--incognito", address) as screen:
        until(lambda: "marks ;" in screen.title(), "the page")
        screen.xdotool("sleep", 1, "key", "alt+shift+k")
        until(lambda: "marks contradicted:1;" in screen.title(), "the verdict")
    # Checks end in turn, so the private one has ended when this one has.
    with contextlib.closing(Client(desk.server)) as client:
        client.send("check", text=RIGHT)
        client.until("done")
    assert desk.history.count() == count + 1

"""The same extension in real Firefox, from the zip that is packed for its store."""

import subprocess
import zipfile

import pytest

from tests.firefox import firefox
from tests.overlay import assert_kept_out
from tests.support import ASKANCE, RIGHT, WRONG, package, program, until

SIDEBAR = "return SidebarController.isOpen && SidebarController.currentID"


@pytest.fixture(scope="module")
def zips(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dist")
    subprocess.run([*ASKANCE, "extension", "--output", folder], check=True)
    return {path.stem.rpartition("-")[2]: path for path in folder.iterdir()}


@pytest.fixture(scope="module")
def fox(desk, zips, tmp_path_factory):
    with firefox(tmp_path_factory.mktemp("firefox") / "profile", zips["firefox"]) as opened:
        opened.pair(desk.server)
        yield opened


def test_the_zips_are_ready_for_their_stores(zips):
    linter = package("web-ext") / "bin" / "web-ext.js"
    command = [program("node"), linter, "lint", "--warnings-as-errors", "--no-config-discovery", "-s", zips["firefox"]]
    linted = subprocess.run(command, capture_output=True, text=True, env={"NO_UPDATE_NOTIFIER": "1"})
    assert linted.returncode == 0, linted.stdout + linted.stderr
    with zipfile.ZipFile(zips["chromium"]) as ours, zipfile.ZipFile(zips["firefox"]) as theirs:
        assert {"privacy.html", "icons/128.png"} < set(ours.namelist())
        assert [name for name in ours.namelist() if ours.read(name) != theirs.read(name)] == ["manifest.json"]
        assert b"gecko" not in ours.read("manifest.json") and b"service_worker" in ours.read("manifest.json")


def test_a_highlight_is_marked_answered_overruled_and_restored(fox, desk):
    address = desk.publish(
        "fox",
        f"<p>Norway's flags 🇳🇴 flew at 𝟙𝟚 piers in Oslo in 1990. {WRONG}</p><p>He was arrested twice for fraud.</p>",
    )
    fox.open(address)
    untouched = fox.evaluate("document.head.outerHTML + document.body.outerHTML")
    overlay = fox.check("article")
    overlay.status("waiting for your answer")
    assert overlay.marks()["contradicted"] == [WRONG] and RIGHT in overlay.hover("contradicted")
    painted = "getComputedStyle(document.querySelector('p'), '::highlight(askance-contradicted)').textDecorationStyle"
    assert fox.evaluate(painted) == "wavy"
    assert overlay.each(".popup", "getComputedStyle(node).position") == ["fixed"]
    for selector in ("[name=overrule]", "[value=unsure]", "form .primary"):
        overlay.click(f".popup {selector}")
    overlay.wait(".popup .ruled_unsure")
    fox.press(2, 2)
    overlay.click(".panel input")
    fox.screen.enter("Ben Quill")
    overlay.status("saved")
    live = overlay.marks()
    assert (live["supported"], live["ruled_unsure"]) == (["He was arrested twice for fraud."], [WRONG])
    assert fox.evaluate("document.head.outerHTML + document.body.outerHTML") == untouched
    fox.open(address)
    assert until(fox.shortcut().marks) == live


def test_frames_and_shadow_roots_are_marked(fox, desk):
    shadow = f'<div id="host"><template shadowrootmode="open"><p>{WRONG}</p></template></div>'
    fox.open(desk.publish("fox-trees", f'{shadow}<iframe src="framed.html" title="Ours"></iframe>'))
    inner = "document.querySelector('#host').shadowRoot.firstChild"
    fox.highlight(inner)
    overlay = fox.shortcut()
    until(lambda: overlay.marks() == {"contradicted": [WRONG]}, "the mark in the shadow root")
    fox.highlight("frames[0].document.querySelector('#framed')", "frames[0]")
    fox.shortcut()
    until(lambda: overlay.marks("frames[0]") == {"supported": [RIGHT]}, "the mark in the frame")
    for node, mark in ((inner, "contradicted"), ("frames[0].document.querySelector('#framed')", "supported")):
        assert (
            fox.evaluate(f"getComputedStyle({node}, '::highlight(askance-{mark})').textDecorationLine") == "underline"
        )


def test_a_whole_page_is_checked_and_the_sidebar_takes_the_panels_place(fox, desk):
    fox.open(desk.publish("fox-whole", f"<p>{WRONG} Harlow Bay has 40,212 residents.</p><nav>{RIGHT}</nav>"))
    overlay = fox.shortcut("j")
    overlay.status("2 claims, saved")
    fox.shortcut("l")
    until(lambda: fox.in_chrome(SIDEBAR) and overlay.shown(".panel") == [False], "the sidebar")
    fox.in_chrome("SidebarController.hide()")
    overlay.wait(".panel")


def test_a_content_script_reads_neither_the_token_nor_another_sites_checks(fox, desk):
    fox.open(address := desk.publish("fox-nosy", f"<p>{WRONG}</p>"))
    fox.check("p").status("saved")
    fox.driver.switch_to_window(fox.options)
    assert_kept_out(desk, address, fox.evaluate)


def test_a_private_window_saves_nothing(fox, desk):
    fox.allow_in_private()
    count = desk.history.count()
    fox.open(desk.publish("fox-private", f"<p>{WRONG} Qzarvik is a metal.</p>"), private=True)
    overlay = fox.check("p")
    overlay.status("2 claims, not saved")
    assert overlay.marks()["contradicted"] == [WRONG] and overlay.wait(".notice", "Private window")
    assert desk.history.count() == count

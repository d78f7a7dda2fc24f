"""Pages of the kinds that break overlays, in real Chromium."""

import shutil

import pytest

from tests.browser import Tab
from tests.documents import pdf
from tests.overlay import Overlay
from tests.support import RIGHT, WRONG, package, until

DOM = "document.head.outerHTML + document.body.outerHTML"


def words(overlay, view="window"):
    return {mark: "".join(parts) for mark, parts in overlay.marks(view).items()}


def test_marks_follow_a_react_rerender_and_leave_changed_words(paired, desk, visit):
    for name in ("react", "react-dom"):
        shutil.copy(package(name) / "umd" / f"{name}.production.min.js", desk.folder / f"{name}.js")
    page = visit("scripted-react", "", '<script src="react.js"></script><script src="react-dom.js"></script>')
    page.evaluate(
        """const root = ReactDOM.createRoot(document.querySelector("article"));
        window.show = (key, ...parts) => ReactDOM.flushSync(() =>
          root.render(React.createElement("p", {key, id: "claim"}, ...parts)));
        show(1, "The Orne dam opened in ", 1987, ".")"""
    )
    overlay = paired.check(page, "#claim")
    overlay.status("saved")
    # New nodes with the same words, the same nodes with another year, and the same nodes inside a denial.
    page.evaluate(f"show(2, {WRONG!r})")
    until(lambda: overlay.marks() == {"contradicted": [WRONG]}, "the mark on the new node")
    for changed in (RIGHT, f"Nobody says that {WRONG}"):
        page.evaluate(f"show(2, {changed!r})")
        overlay.wait(".panel .changed blockquote", changed)
        assert overlay.marks() == {} and overlay.texts(".badge") == []
    page.evaluate(f"show(3, {WRONG!r})")
    until(lambda: overlay.marks() == {"contradicted": [WRONG]}, "the mark to return")
    assert page.evaluate("document.querySelector('article').innerHTML") == f'<p id="claim">{WRONG}</p>'


def test_a_page_that_reverts_foreign_nodes_keeps_its_marks_and_gets_a_panel_outside(paired, visit):
    page = visit("scripted-reverting", f"<p>{WRONG}</p>")
    whole = page.evaluate(
        """window.removed = 0;
        new MutationObserver((records) => records.flatMap((record) => [...record.addedNodes])
          .forEach((node) => (removed++, node.remove()))).observe(document, {childList: true, subtree: true});
        document.documentElement.outerHTML"""
    )
    paired.highlight(page, "p")
    paired.xdotool("key", "alt+shift+k")
    until(lambda: "Contradicted by a source" in paired.side_panel(), "the result outside the page")
    assert page.evaluate("[...CSS.highlights.get('askance-contradicted')].map(String)") == [WRONG]
    assert page.evaluate("[...CSS.highlights.get('askance-span')].map(String)") == ["1987"]
    assert page.evaluate("[document.documentElement.outerHTML, removed]") == [whole, 3]


def test_a_strict_policy_and_the_pages_styles_do_not_reach_the_cards(paired, visit):
    page = visit("hostile", f"<p>{WRONG}</p>", '<link rel="stylesheet" href="hostile.css">')
    untouched = page.evaluate(DOM)
    overlay = paired.check(page, "p")
    overlay.status("saved")
    assert RIGHT in overlay.hover("contradicted")
    style = "['fontSize', 'letterSpacing', 'textTransform', 'color'].map(name => getComputedStyle(node)[name])"
    assert overlay.each(".wording", style) == [["14px", "normal", "none", "rgb(29, 31, 34)"]] * 2
    assert page.evaluate(DOM) == untouched


def test_a_page_cannot_read_the_cards_by_defining_the_hosts_name(paired, visit):
    page = visit("scripted-prying", f"<p>{WRONG}</p>")
    page.evaluate(
        """window.hosts = [];
        customElements.define("askance-overlay", class extends HTMLElement {
          constructor() { super(); hosts.push(this.attachInternals()); } })"""
    )
    paired.check(page, "p").status("saved")
    assert page.evaluate("hosts.filter(internals => internals.shadowRoot).length") == 0


def test_words_are_neither_glued_nor_invented(paired, desk, visit):
    overlay = paired.check(paired.open(f"{desk.address}/article.html"), "#knotty")
    overlay.status("claims")
    assert overlay.texts(".panel .wording") == [
        "🚨 Rents in Oslo rose",
        "Wages in Oslo fell",
        "The Orne dam opened in 1931 near Harlow Bay.",
        "Orne 80 m",
        "Vesna 90 m",
        "It says <img src=x> on the Orne gate.",
    ]
    assert "Wages in Oslo fell" in [words for ranges in overlay.marks().values() for words in ranges]
    assert overlay.texts("img") == []


def test_a_pages_lists_and_tables_give_their_claims_a_subject(paired, visit):
    items = "<h2>Ben Quill</h2><ul><li>Founded Norvel in 1990</li></ul>"
    table = "<table><tr><th>Dam<th>Sold<th>Opened<tr><td>The Orne dam<td><td>1987</table>"
    overlay = paired.check(visit("structured", f'<div id="all">{items}{table}</div>'), "#all")
    overlay.status("saved")
    assert {"Ben Quill founded Norvel in 1990.", WRONG} <= {*overlay.texts(".panel .wording")}
    assert "1987" in "".join(words(overlay).values())


def test_in_a_feed_i_is_the_author_of_that_post(paired, visit):
    post = (
        '<div><article><header><a class="display-name">{}</a></header><p id="{}">I own three mills.</p></article></div>'
    )
    feed = "</article><main>" + post.format("Karl Roth", "first") + post.format("Ada Quill", "second")
    overlay = paired.check(visit("feed", feed, '<meta name="author" content="Chirp">'), "#second")
    overlay.status("saved")
    assert overlay.texts(".panel .wording") == ["Ada Quill owns three mills."]


def test_spans_are_right_after_emoji_live_and_restored(paired, visit):
    first = "The 👩‍👩‍👧 family flew 🇳🇴 flags at <b>𝟙𝟚</b> piers 😀 in Oslo."
    page = visit("emoji", f"<p>{first} {WRONG} Harlow Bay has 40,212 residents.</p>")
    overlay = paired.check(page, "p")
    overlay.status("saved")
    live = overlay.marks()
    assert (live["contradicted"], live["supported"]) == ([WRONG], ["Harlow Bay has 40,212 residents."])
    page.reload()
    overlay = paired.press(page)
    assert until(overlay.marks) == live


def test_a_frame_of_the_same_origin_is_marked_in_that_frame(paired, visit):
    page = visit("frames", '<p>A page with a frame in it.</p><iframe src="framed.html" title="Ours"></iframe>')
    for restored in (False, True):
        overlay = paired.press(page) if restored else paired.check(page, "#framed", page.frames[1])
        until(lambda overlay=overlay: overlay.marks("frames[0]") == {"supported": [RIGHT]}, "the mark in the frame")
        assert overlay.marks() == {}
        painted = "getComputedStyle(framed, '::highlight(askance-supported)').textDecorationLine"
        assert page.frames[1].evaluate(painted) == "underline"
        page.frames[1].locator("#framed").hover(position={"x": 30, "y": 8})
        assert RIGHT in overlay.wait(".popup .supported")
        [badge], frame = (
            overlay.each(".badge", "node.getBoundingClientRect().toJSON()"),
            page.locator("iframe").bounding_box(),
        )
        assert 0 < badge["x"] - frame["x"] < frame["width"] and 0 < badge["y"] - frame["y"] < frame["height"]
        page.reload()


def test_a_frame_of_another_origin_is_listed_in_the_panel(paired, desk, visit):
    other = desk.address.replace("127.0.0.1", "localhost")
    page = visit("walled", f'<p id="stale">{WRONG}</p><iframe src="{other}/framed.html" title="Theirs"></iframe>')
    paired.highlight(page, "#stale")
    overlay = paired.check(page, "#framed", page.frames[1])
    overlay.wait(".notice", "Right-click")
    paired.highlight(page, "#framed", page.frames[1])
    box = page.frames[1].locator("#framed").bounding_box()
    paired.use_menu(page, (box["x"] + 40, box["y"] + box["height"] / 2))
    overlay.status("saved")
    assert overlay.texts(".panel .wording") == [RIGHT] and overlay.texts(".headline") == ["Supported by a source"]
    assert overlay.marks() == {} and page.frames[1].evaluate("CSS.highlights.size") == 0


@pytest.mark.parametrize("start", ["inner", "outer"])
def test_text_in_a_shadow_root_is_marked(paired, visit, start):
    shadow = f'<template shadowrootmode="open"><p id="inner">{WRONG}</p><p>Unselected words stay out.</p></template>'
    page = visit(f"shadow-{start}", f'<p id="outer">Harlow Bay has 40,212 residents.</p><div>{shadow}</div>')
    begin, end = (page.locator(f"#{name}").bounding_box() for name in (start, "inner"))
    page.mouse.move(begin["x"], begin["y"] + 15)
    page.mouse.down()
    page.mouse.move(end["x"] + end["width"] - 5, end["y"] + 15, steps=4)
    page.mouse.up()
    overlay = paired.press(page)
    overlay.status("saved")
    outside = {"supported": ["Harlow Bay has 40,212 residents."]} if start == "outer" else {}
    assert overlay.marks() == {"contradicted": [WRONG], **outside}
    painted = "node => getComputedStyle(node, '::highlight(askance-contradicted)').textDecorationStyle"
    assert page.locator("#inner").evaluate(painted) == "wavy" and RIGHT in overlay.hover("contradicted")


def test_a_text_field_is_listed_in_the_panel_and_a_password_is_never_read(paired, desk, visit):
    page = visit("fields", f'<textarea>{RIGHT}</textarea><input type="password" value="{WRONG}">')
    overlay = paired.check(page, "textarea")
    overlay.status("1 claim, saved")
    assert overlay.texts(".panel .headline") == ["Supported by a source"] and overlay.marks() == {}
    assert page.evaluate("document.activeElement.value") == RIGHT
    count = desk.history.count()
    overlay = paired.check(page, "input")
    overlay.wait(".panel h3", "Checked on")
    assert overlay.texts(".panel .wording") == [RIGHT] and overlay.texts(".changed") == []
    assert desk.history.count() == count


def test_the_pdf_viewer_gets_the_side_panel(paired, desk, visit):
    (desk.folder / "paper.pdf").write_bytes(pdf([WRONG]))
    page = paired.open(f"{desk.address}/paper.pdf#toolbar=0&navpanes=0&view=FitH")
    page.bring_to_front()

    def checked():
        # The viewer gives no sign that it has drawn the page.
        paired.xdotool("sleep", 3, "mousemove", 640, 700, "click", 1, "sleep", 1, "key", "ctrl+a", "sleep", 1)
        paired.use_menu(page, (260, 167))
        page.wait_for_timeout(3000)
        return WRONG in paired.side_panel()

    until(checked, "the side panel")
    until(lambda: "Contradicted by a source" in paired.side_panel(), "the verdict")
    kinds = paired.options.evaluate("chrome.runtime.getContexts({}).then(all => all.map(each => each.contextType))")
    assert "SIDE_PANEL" in kinds and RIGHT in paired.side_panel()


def test_clicking_a_mark_in_a_nested_scroller_moves_nothing(paired, visit):
    spacer = '<div class="spacer"></div>'
    inner = f'<div class="scroller" id="box">{spacer}<p>{WRONG}</p>{spacer}</div>'
    page = visit("scroller", f"{spacer}{inner}{spacer}")
    overlay = paired.check(page, "p")
    overlay.status("saved")
    before = page.evaluate("[scrollY, box.scrollTop]")
    page.mouse.click(*overlay.point("contradicted"))
    overlay.click(".popup [name=overrule]")
    overlay.wait(".popup fieldset")
    page.mouse.click(2, 2)
    overlay.click(".badge")
    overlay.wait(".popup .contradicted")
    assert page.evaluate("[scrollY, box.scrollTop]") == before and min(before) > 0
    # Its icon goes out of sight with it, and does not float over what follows the box.
    page.evaluate("box.scrollTop -= 250")
    until(lambda: overlay.each(".badge", "getComputedStyle(node).opacity") == ["0"], "the icon to hide")


def test_the_menu_checks_a_highlight(paired, visit):
    page = visit("menu", f"<p>{WRONG}</p>")
    paired.highlight(page, "p")
    box = page.locator("p").bounding_box()
    paired.use_menu(page, (box["x"] + 40, box["y"] + box["height"] / 2))
    overlay = Overlay(Tab(page))
    overlay.status("saved")
    assert words(overlay) == {"contradicted": WRONG}

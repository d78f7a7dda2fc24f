"""What a test can see of the overlay and do to it, in either browser."""

import json

from tests.support import DATA, case_file, until

MARKS = """(view) => Object.fromEntries([...view.CSS.highlights]
  .map(([name, ranges]) => [name.slice(8), [...ranges].map(String)]))"""


class Overlay:
    """`tab` has `evaluate(js)`, `in_root(js)` with the closed shadow root as `root`, `move(x, y)` and `press(x, y)`."""

    def __init__(self, tab):
        self.tab = tab
        until(lambda: tab.evaluate("document.querySelector('[data-askance]') !== null"), "the overlay")

    def each(self, selector, expression):
        return self.tab.in_root(f"[...root.querySelectorAll({selector!r})].map(node => {expression})")

    def texts(self, selector):
        return self.each(selector, "node.textContent")

    def shown(self, selector):
        return self.each(selector, "node.checkVisibility() && node.innerText")

    def wait(self, selector, containing=""):
        def found():
            return next((text for text in self.shown(selector) if text is not False and containing in text), None)

        until(lambda: found() is not None, f"{containing!r} in {selector}")
        return found()

    def status(self, containing):
        """Of the newest check."""
        return self.wait(".panel .check:first-child .status", containing)

    def click(self, selector):
        self.wait(selector)
        # Only the panel or the card is scrolled, as a reader would.
        scroll = "node.closest('.surface')?.scrollBy(0, node.getBoundingClientRect().top - innerHeight / 2)"
        first = f"[...root.querySelectorAll({selector!r})].find(node => node.checkVisibility())"
        box = self.tab.in_root(f"(node => ({scroll}, node.getBoundingClientRect().toJSON()))({first})")
        self.tab.press(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)

    def close(self):
        self.click("[name=close]")
        until(lambda: self.tab.evaluate("document.querySelector('[data-askance]') === null"), "the overlay to close")

    def marks(self, view="window"):
        """The underlined words, by the name of their mark."""
        return {mark: words for mark, words in self.tab.evaluate(f"({MARKS})({view})").items() if mark != "span"}

    def point(self, mark):
        box = self.tab.evaluate(f"[...[...CSS.highlights.get('askance-{mark}')][0].getClientRects()].at(-1).toJSON()")
        return box["x"] + min(box["width"] / 2, 40), box["y"] + box["height"] / 2

    def hover(self, mark):
        """Move onto a mark, and return the text of the card that opens."""
        self.tab.press(2, 2)
        until(lambda: not self.texts(".popup"), "the last card to close")
        self.tab.move(*self.point(mark))
        return self.wait(f".popup .card.{mark}")

    def focused(self):
        return self.tab.in_root("root.activeElement?.ariaLabel ?? root.activeElement?.innerText ?? null")


def assert_kept_out(desk, address, evaluate):
    """After a check of the page at `address`. `evaluate` awaits an expression in an extension's page, in front."""
    secret = case_file("Qzarvik hid the ledger.", url="https://elsewhere.example/")
    desk.history.save(secret)
    script = (DATA / "nosy.js").read_text(encoding="utf-8").strip().removesuffix(";")
    seen = evaluate(f"({script})(...{json.dumps([address, secret.id, secret.request.url])})")
    stored, (*refused, theirs, ours, unasked) = (json.loads(seen)[key] for key in ("stored", "replies"))
    assert not any(stored) and "Qzarvik" not in seen and desk.history.get(secret.id) == secret
    assert unasked["code"] == "unasked" and {reply["code"] for reply in refused} == {"unknown_check"}
    assert (theirs["checks"], [check["url"] for check in ours["checks"]]) == ([], [address])

"""Real Chromium with the real extension, driven by Playwright."""

import contextlib

from playwright.sync_api import expect, sync_playwright

from tests.overlay import Overlay
from tests.screen import QUIET, screen
from tests.support import PATIENCE_S, ROOT, package, program, running, until

expect.set_options(timeout=PATIENCE_S * 1000)

EXTENSION = ROOT / "extension"
ARGUMENTS = [
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost",
    "--ozone-platform=x11",
    "--start-maximized",
    "--disable-gpu",
]


@contextlib.contextmanager
def chromium(profile, extension=EXTENSION):
    executable = program("chromium", "chromium-browser")
    with screen() as display, sync_playwright() as playwright:
        context = playwright.chromium.launch_persistent_context(
            profile,
            executable_path=executable,
            headless=False,
            no_viewport=True,
            env=display.environment,
            ignore_default_args=["--disable-extensions"],
            args=[f"--load-extension={extension}", *ARGUMENTS],
        )
        context.set_default_timeout(PATIENCE_S * 1000)
        with contextlib.closing(context):
            yield Browser(context, display)


@contextlib.contextmanager
def unwatched(profile, *arguments):
    """The screen of a Chromium that no debugger is attached to."""
    plain = [f"--user-data-dir={profile}", "--no-sandbox", "--no-first-run", "--password-store=basic"]
    offline = ["--disable-background-networking", "--disable-component-update"]
    command = [
        program("chromium", "chromium-browser"),
        f"--load-extension={EXTENSION}",
        *ARGUMENTS,
        *plain,
        *offline,
        *arguments,
    ]
    with screen() as display, running(command, env=display.environment, **QUIET):
        yield display


class Browser:
    def __init__(self, context, display):
        self.context, self.screen, self.xdotool = context, display, display.xdotool
        self.options = self.find("options.html")

    def find(self, address):
        """The page with this in its address, once it has opened."""

        def found():
            self.context.pages[0].wait_for_timeout(50)
            return next((page for page in self.context.pages if address in page.url), None)

        return until(found, address)

    def open(self, url):
        page = self.context.new_page()
        page.goto(url)
        return page

    def set_port(self, port):
        self.options.bring_to_front()
        expect(self.options.get_by_label("Port")).not_to_have_value("")
        self.options.get_by_label("Port").fill(str(port))
        self.options.get_by_role("button", name="Save").click()

    def pair(self, server):
        """Pair as a reader does, and return the local page."""
        self.set_port(server.port)
        self.options.get_by_role("button", name="Pair with Askance").click()
        code = until(self.options.locator("#code").text_content)
        local = self.open(server.link)
        local.locator("#applicants .row", has_text=code).get_by_role("button", name="Approve").click()
        expect(self.options.get_by_role("status")).to_contain_text("is paired")
        return local

    def highlight(self, page, selector, frame=None):
        page.bring_to_front()
        target = (frame or page).locator(selector)
        target.click(position={"x": 4, "y": 6})
        target.evaluate("node => node.select ? node.select() : getSelection().selectAllChildren(node)")

    def press(self, page, key="k"):
        """One of the extension's shortcuts."""
        page.bring_to_front()
        self.xdotool("key", f"alt+shift+{key}")
        return Overlay(Tab(page))

    def check(self, page, selector, frame=None, *, keep=False):
        """Highlight an element's text and press the shortcut. Earlier marks are closed first, unless they are kept."""
        page.bring_to_front()
        if not keep and page.locator("[data-askance]").count():
            Overlay(Tab(page)).close()
        self.highlight(page, selector, frame)
        return self.press(page)

    def use_menu(self, page, point, command="check"):
        """Right-click a point of the page's viewport, and choose from Askance's menu, which is just above "Inspect".

        Where nothing is highlighted, "View page source" stands between the two.
        """
        ups = ["Up"] * (1 if command == "check" else 2)
        downs = ["Down"] * ["check", "citations", "hold", "add"].index(command)
        left, top = page.evaluate("[screenX, screenY + outerHeight - innerHeight]")
        x, y = round(left + point[0]), round(top + point[1])
        self.xdotool("mousemove", x, y, "click", 3, "sleep", 3, "key", "End", *ups, "Right")
        self.xdotool("sleep", 0.5, "key", *downs, "Return")

    def side_panel(self, expression="panel.document.body.innerText"):
        """Playwright does not list the side panel, but the extension's other pages can reach it."""
        found = "chrome.extension.getViews().find(view => view.location.pathname === '/panel.html')"
        return self.options.evaluate(f"(panel => panel?.document.body ? {expression} : '')({found})")

    def tidy(self):
        """Close all but the options page."""
        for page in self.context.pages:
            if page != self.options:
                page.close()
        until(lambda: not self.side_panel("(panel.close(), true)"), "the side panel to close")


class Tab:
    """A page, and its overlay's closed shadow root, which only the debugger can look into."""

    def __init__(self, page):
        self.evaluate, self.move, self.press = page.evaluate, page.mouse.move, page.mouse.click
        self._debugger = page.context.new_cdp_session(page)

    def in_root(self, expression):
        send = self._debugger.send
        host = send("Runtime.evaluate", {"expression": "document.querySelector('[data-askance]')"})
        node = send("DOM.describeNode", {"objectId": host["result"]["objectId"], "pierce": True})
        root = send("DOM.resolveNode", {"backendNodeId": node["node"]["shadowRoots"][0]["backendNodeId"]})
        call = {"functionDeclaration": f"function () {{ const root = this; return {expression} }}"}
        options = {"objectId": root["object"]["objectId"], "returnByValue": True, "awaitPromise": True}
        reply = send("Runtime.callFunctionOn", call | options)
        assert "exceptionDetails" not in reply, reply
        return reply["result"].get("value")


def violations(page, overlay=None):
    """Serious ones by axe-core, in light and dark. It sees only open roots in the body, so the overlay becomes one."""
    page.evaluate((package("axe-core") / "axe.min.js").read_text(encoding="utf-8"))
    if overlay:
        overlay.tab.in_root("void Object.defineProperty(root.host, 'shadowRoot', {value: root, configurable: true})")
        overlay.tab.in_root("document.body.moveBefore(root.host, null)")
    found = []
    for scheme in ("dark", "light"):
        page.emulate_media(color_scheme=scheme)
        scope = "document.querySelector('[data-askance]')" if overlay else "document"
        results = page.evaluate(f"axe.run({scope}, {{iframes: false}})")
        assert "color-contrast" in [rule["id"] for rule in results["passes"]], "axe-core saw no text"
        serious = (rule for rule in results["violations"] if rule["impact"] in ("serious", "critical"))
        found += [(scheme, rule["id"], [node["html"] for node in rule["nodes"]]) for rule in serious]
    return found

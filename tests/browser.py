"""Real Chromium with the real extension, on a virtual screen so that the real shortcut and menu work."""

import contextlib
import functools
import http.server
import os
import subprocess
import threading

from playwright.sync_api import expect, sync_playwright

from tests.support import DATA, PATIENCE_S, ROOT, program, running, until

expect.set_options(timeout=PATIENCE_S * 1000)


class _Site(http.server.SimpleHTTPRequestHandler):
    def end_headers(self):
        self.send_header("Content-Security-Policy", "default-src 'none'; style-src 'self'; frame-src 'self'")
        super().end_headers()

    def log_message(self, *_):
        pass


@contextlib.contextmanager
def site():
    """The address of the test pages, served under a strict content security policy."""
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(_Site, directory=DATA)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@contextlib.contextmanager
def chromium(profile):
    executable, screen, manager = program("chromium", "chromium-browser"), program("Xvfb"), program("openbox")
    program("xdotool")
    quiet = {"stderr": subprocess.DEVNULL, "stdout": subprocess.PIPE}
    with running([screen, "-displayfd", "1", "-screen", "0", "1280x900x24"], **quiet) as xvfb:
        environment = {name: value for name, value in os.environ.items() if name != "WAYLAND_DISPLAY"}
        environment["DISPLAY"] = f":{xvfb.stdout.readline().strip()}"
        with running([manager], env=environment, **quiet), sync_playwright() as playwright:
            context = playwright.chromium.launch_persistent_context(
                profile,
                executable_path=executable,
                headless=False,
                no_viewport=True,
                env=environment,
                ignore_default_args=["--disable-extensions"],
                args=[
                    f"--load-extension={ROOT / 'extension'}",
                    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
                    "--ozone-platform=x11",
                    "--start-maximized",
                    "--disable-gpu",
                ],
            )
            context.set_default_timeout(PATIENCE_S * 1000)
            with contextlib.closing(context):
                yield Browser(context, environment)


class Browser:
    def __init__(self, context, environment):
        self.context = context
        self._environment = environment
        self.options = until(self._options_page, "the page that opens on installing")

    def _options_page(self):
        self.context.pages[0].wait_for_timeout(50)
        return next((page for page in self.context.pages if "options.html" in page.url), None)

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

    def xdotool(self, *arguments):
        subprocess.run(["xdotool", *map(str, arguments)], env=self._environment, check=True)

    def highlight(self, page, selector, frame=None):
        page.bring_to_front()
        target = (frame or page).locator(selector)
        target.click(position={"x": 1, "y": 1})
        target.evaluate("node => node.select ? node.select() : getSelection().selectAllChildren(node)")

    def check(self, page, selector, frame=None):
        """Highlight an element's text and press the shortcut."""
        self.highlight(page, selector, frame)
        (frame or page).evaluate("window.before = document.querySelector('askance-overlay')")
        self.xdotool("key", "alt+shift+k")
        return Overlay(page, frame)


class Overlay:
    """The overlay's closed shadow root, which only the debugger can look into."""

    def __init__(self, page, frame=None):
        self.page, self._frame = page, frame or page
        until(
            lambda: self._frame.evaluate("![null, window.before].includes(document.querySelector('askance-overlay'))")
        )
        self._debugger = page.context.new_cdp_session(page)
        document = "frames[0].document" if frame else "document"
        host = self._debugger.send("Runtime.evaluate", {"expression": f"{document}.querySelector('askance-overlay')"})
        node = self._debugger.send("DOM.describeNode", {"objectId": host["result"]["objectId"], "pierce": True})
        root = self._debugger.send(
            "DOM.resolveNode", {"backendNodeId": node["node"]["shadowRoots"][0]["backendNodeId"]}
        )
        self._root = root["object"]["objectId"]

    def _each(self, selector, expression):
        call = f"function (selector) {{ return [...this.querySelectorAll(selector)].map(node => {expression}) }}"
        options = {"objectId": self._root, "arguments": [{"value": selector}], "returnByValue": True}
        return self._debugger.send("Runtime.callFunctionOn", {"functionDeclaration": call, **options})["result"][
            "value"
        ]

    def texts(self, selector):
        return self._each(selector, "node.textContent")

    def status(self, containing):
        return until(lambda: next((text for text in self.texts(".status") if containing in text), None), containing)

    def click(self, selector):
        box = self._each(selector, "(node.scrollIntoView({block: 'nearest'}), node.getBoundingClientRect().toJSON())")[
            0
        ]
        self.page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)

    def marks(self):
        """The underlined words, by the name of their mark."""
        return self._frame.evaluate(
            "Object.fromEntries([...CSS.highlights].map(([name, ranges]) => [name.slice(8), [...ranges].map(String)]))"
        )

    def hover(self, mark):
        """Move onto a mark, and return the text of the card that opens."""
        self.page.mouse.move(1, 1)
        until(lambda: self.texts(".popup[hidden]"), "the last card to close")
        box = self.page.evaluate(
            "name => [...[...CSS.highlights.get(name)][0].getClientRects()].at(-1).toJSON()", f"askance-{mark}"
        )
        self.page.mouse.move(box["x"] + min(box["width"] / 2, 40), box["y"] + box["height"] / 2)
        return until(lambda: self.texts(f".popup:not([hidden]) .card.{mark}"), "the card")[0]

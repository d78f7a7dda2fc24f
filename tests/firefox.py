"""Real Firefox with the real extension, driven by Mozilla's Marionette."""

import contextlib
import json

from marionette_driver.addons import Addons
from marionette_driver.errors import MarionetteException
from marionette_driver.marionette import Marionette

from tests.overlay import Overlay
from tests.screen import QUIET, screen
from tests.support import PATIENCE_S, ROOT, program, running, until

_PREFERENCES = {
    "marionette.port": 0,
    # Only 127.0.0.1 and localhost are reached without looking a name up.
    "network.dns.disabled": True,
    "network.dns.offline-localhost": True,
    "network.connectivity-service.enabled": False,
    "network.captive-portal-service.enabled": False,
    "browser.tabs.warnOnClose": False,
}


@contextlib.contextmanager
def firefox(profile, extension=ROOT / "extension"):
    executable = program("firefox-esr", "firefox")
    profile.mkdir()
    lines = (f"user_pref({json.dumps(name)}, {json.dumps(value)});" for name, value in _PREFERENCES.items())
    (profile / "user.js").write_text("\n".join(lines))
    command = [executable, "--marionette", "--remote-allow-system-access", "--no-remote", "--profile", profile]
    with screen() as display, running(command, env=display.environment, **QUIET | {"stdout": QUIET["stderr"]}):
        port = profile / "MarionetteActivePort"
        until(lambda: port.exists() and port.read_text(), "Firefox to start")
        driver = Marionette("127.0.0.1", int(port.read_text()), socket_timeout=PATIENCE_S)
        driver.start_session()
        driver.maximize_window()
        Addons(driver).install(str(extension), temp=True)
        try:
            yield Firefox(driver, display)
        finally:
            with contextlib.suppress(MarionetteException, OSError):
                driver.delete_session()


class Firefox:
    """It is also the `tab` of an `Overlay`: the one that was opened last."""

    def __init__(self, driver, display):
        self.driver, self.screen, self.xdotool = driver, display, display.xdotool
        self.options = until(lambda: self.switch("options.html"), "the page that opens on installing")

    def switch(self, address):
        for handle in self.driver.window_handles:
            self.driver.switch_to_window(handle)
            if address in self.driver.get_url():
                return handle
        return None

    def open(self, url, *, private=False):
        self.driver.switch_to_window(self.driver.open("window" if private else "tab", True, private)["handle"])
        self.driver.navigate(url)

    def evaluate(self, expression):
        return self.driver.execute_script(f"return {expression}", sandbox=None)

    def in_root(self, expression):
        root = "const root = document.querySelector('[data-askance]').openOrClosedShadowRoot, {innerHeight} = window"
        return self.driver.execute_script(f"{root}; return {expression}", sandbox="system")

    def in_chrome(self, script):
        """In the browser's own window, around the page."""
        with self.driver.using_context("chrome"):
            return self.driver.execute_script(script)

    def allow_in_private(self):
        """What "Run in Private Windows" does on the add-on's page. The reload closes the add-on's own tabs."""
        self.open("about:blank")
        self.in_chrome(
            """const {ExtensionPermissions} = ChromeUtils.importESModule("resource://gre/modules/ExtensionPermissions.sys.mjs");
            const {id} = WebExtensionPolicy.getActiveExtensions().find(({name}) => name === "Askance");
            return ExtensionPermissions.add(id, {permissions: ["internal:privateBrowsingAllowed"], origins: []})
              .then(() => AddonManager.getAddonByID(id)).then((addon) => addon.reload()).then(() => null)"""
        )

    def move(self, x, y):
        self._mouse().pointer_move(round(x), round(y)).perform()

    def press(self, x, y):
        self._mouse().pointer_move(round(x), round(y)).click().perform()

    def _mouse(self):
        return self.driver.actions.sequence("pointer", "mouse", {"pointerType": "mouse"})

    def click(self, selector):
        until(lambda: self.evaluate(f"document.querySelector({selector!r})?.checkVisibility()"), selector)
        self.driver.find_element("css selector", selector).click()

    def text(self, selector):
        return self.evaluate(f"document.querySelector({selector!r})?.innerText ?? ''")

    def pair(self, server):
        until(lambda: self.evaluate("document.querySelector('#port')?.value"))
        self.evaluate(f"document.querySelector('#port').value = {server.port}")
        self.click("#where button")
        self.click("#pair")
        code = until(lambda: self.text("#code"))
        self.open(server.link)
        until(lambda: code in self.text("#applicants"))
        self.click("#applicants .primary")
        until(lambda: "Firefox" in self.evaluate("document.querySelector('#browsers').textContent"))

    def highlight(self, node, view="window"):
        """`node` and `view` are expressions."""
        self.press(2, 2)
        self.evaluate(f"({view}.focus(), {view}.getSelection().selectAllChildren({node}))")

    def shortcut(self, key="k"):
        self.xdotool("key", f"alt+shift+{key}")
        return Overlay(self)

    def check(self, selector):
        self.highlight(f"document.querySelector({selector!r})")
        return self.shortcut()

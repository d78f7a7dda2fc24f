"""The desktop app on a virtual screen, with a real tray host, driven by pointer and keys."""

import contextlib
import json
import re
import subprocess

from tests.screen import QUIET
from tests.support import ASKANCE, Served, program, running, until

TRAY = [*ASKANCE, "tray"]
# The tray host is as wide as its icons, so the only one is in the screen's corner.
ICON = (1280 - 16, 900 - 16)


@contextlib.contextmanager
def tray_host(screen):
    shape = ["--edge", "bottom", "--align", "right", "--widthtype", "request", "--height", "32"]
    with running([program("trayer"), *shape], env=screen.environment, **QUIET):
        screen.window("^panel$")
        yield


class App:
    def __init__(self, process, screen, home):
        self.process, self.screen, self.home = process, screen, home

    def log(self):
        file = self.home / "askance.log"
        return file.read_text() if file.exists() else ""

    def logged(self, pattern):
        return until(lambda: re.findall(pattern, self.log()), f"{pattern!r} in the log")[-1]

    def server(self):
        port, key = self.logged(r"Listening on port (\d+)"), json.loads((self.home / "pairing.json").read_text())["key"]
        return Served(f"http://127.0.0.1:{port}/?key={key}")

    def open_menu(self):
        def menus():
            """By their height, since the icon's tip is a window too."""
            xdotool = self.screen.xdotool
            ours = xdotool("search", "--onlyvisible", "--pid", self.process.pid).split()
            return {
                window for window in ours if re.search(r"\dx(1[5-9]\d|2\d\d)$", xdotool("getwindowgeometry", window))
            }

        def opened():
            before = menus()
            self.screen.xdotool("mousemove", *ICON, "click", 3, "sleep", 0.7)
            return menus() - before

        until(opened, "the tray's menu")

    def choose(self, letter):
        """The item of the tray's menu that has this letter underlined."""
        self.open_menu()
        self.screen.xdotool("key", letter)

    @contextlib.contextmanager
    def copying(self, text, *options):
        command = [program("xclip"), "-quiet", "-selection", "clipboard", *options]
        with running(command, env=self.screen.environment, stdin=subprocess.PIPE, **QUIET) as owner:
            owner.stdin.write(text)
            owner.stdin.close()
            pasting = ["xclip", "-o", "-selection", "clipboard", *options]
            until(lambda: subprocess.run(pasting, env=self.screen.environment, capture_output=True).stdout)
            yield


@contextlib.contextmanager
def app(screen, home, *options, command=TRAY, **environment):
    variables = screen.environment | {"ASKANCE_HOME": str(home), "XDG_CONFIG_HOME": str(home / "config")} | environment
    with running([*command, *(options or ("--port", "0"))], env=variables) as process:
        yield App(process, screen, home)

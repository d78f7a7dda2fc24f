"""A virtual screen with a window manager, so that a browser's real shortcuts and menus work, and the test pages."""

import contextlib
import functools
import http.server
import os
import subprocess
import threading

from tests.support import DATA, program, running, until

QUIET = {"stderr": subprocess.DEVNULL, "stdout": subprocess.PIPE}


class Screen:
    def __init__(self, environment):
        self.environment = environment

    def xdotool(self, *arguments):
        command = ["xdotool", *map(str, arguments)]
        return subprocess.run(command, env=self.environment, capture_output=True, text=True).stdout.strip()

    def enter(self, text):
        self.xdotool("type", text)
        self.xdotool("key", "Return")

    def window(self, title):
        """The id of the visible window whose title matches, once there is one."""
        return until(lambda: self.windows(title), f"the window {title}")[0]

    def windows(self, title):
        # Openbox can leave a request that came while it started unread until its next event.
        self.xdotool("set_desktop", 0)
        return self.xdotool("search", "--onlyvisible", "--name", title).split()

    def press(self, title, *keys):
        self.xdotool("windowactivate", "--sync", self.window(title))
        self.xdotool("key", *keys)

    def title(self):
        return self.xdotool("getactivewindow", "getwindowname")


@contextlib.contextmanager
def screen():
    server, manager = program("Xvfb"), program("openbox")
    program("xdotool")
    with running([server, "-displayfd", "1", "-screen", "0", "1280x900x24", "-noreset"], **QUIET) as xvfb:
        environment = {name: value for name, value in os.environ.items() if name != "WAYLAND_DISPLAY"}
        environment["DISPLAY"] = f":{xvfb.stdout.readline().strip()}"
        with running([manager], env=environment, **QUIET):
            # A window that opens while the manager is starting is never shown.
            until(lambda: Screen(environment).xdotool("get_desktop"), "the window manager")
            yield Screen(environment)


class _Site(http.server.SimpleHTTPRequestHandler):
    def end_headers(self):
        scripts = "'self'" if self.path.startswith("/scripted") else "'none'"
        policy = f"default-src 'none'; style-src 'self'; frame-src 'self' http://localhost:*; script-src {scripts}"
        if ".html" in self.path:
            self.send_header("Content-Security-Policy", policy)
        super().end_headers()

    def log_message(self, *_):
        pass


@contextlib.contextmanager
def site(folder=DATA):
    """The address of the test pages, served under a strict content security policy."""
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(_Site, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()

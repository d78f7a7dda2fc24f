"""The desktop app: under a real tray host, without one, and without a display."""

import os
import plistlib
import secrets
import socket
import subprocess
import sys

import psutil
import pytest

from askance import wiring
from askance.desktop import autostart, sizes
from askance.settings import load_settings
from tests.screen import screen as virtual_screen
from tests.support import ASKANCE, DATA, PATIENCE_S, RIGHT, WRONG, Client, until
from tests.tray import TRAY, app, tray_host

CHECK, WINDOW = "^Askance: check$", "^Askance$"
HEADLESS = {name: value for name, value in os.environ.items() if "DISPLAY" not in name and "QT_" not in name}


@pytest.fixture
def screen(home):
    with virtual_screen() as display:
        yield display


@pytest.fixture
def history(askance, models):
    askance("library", "add", DATA / "notes.txt")
    return wiring.open_history(load_settings())


def test_the_menu_checks_the_clipboard_asks_rests_and_quits_mid_check(screen, home, history, configure):
    configure(welcomed=True, unload_minutes=0.03)
    with tray_host(screen), app(screen, home) as tray:
        tray.logged("Ready on the processor|the GPU")
        assert not screen.windows(WINDOW)
        with tray.copying(f"{WRONG}\n\nHe was arrested twice for fraud."):
            tray.choose("c")
            [saved] = until(history.recent, "the clipboard's check")
        assert [claim.verdict for claim in saved.claims] == ["contradicted", "needs_context"]
        screen.press(CHECK, "End")
        screen.enter("Ben Quill")
        until(lambda: history.get(saved.id).claims[1].verdict == "supported", "the answer's verdict")

        process = psutil.Process(tray.process.pid)
        until(lambda: not process.children(), "the models to unload")
        assert process.memory_info().rss < 250e6

        with tray.copying(" ".join([RIGHT, *(f"Pier {number} was built in 19{number}." for number in range(10, 90))])):
            tray.choose("c")
            client = Client(tray.server())
            client.send("check", text=RIGHT, depth="quick")
            client.until("done")
        tray.choose("q")
        assert tray.process.wait(PATIENCE_S) == 0
    cut, _, first = sorted(history.recent(), key=lambda check: (check.id == saved.id, -len(check.claims)))
    assert first.claims[1].answer == "Ben Quill" and cut.claims[0].verdict == "supported" and len(cut.claims) == 81
    assert not any(word in tray.log() for word in ("Orne", "Quill", tray.server().key, "fault"))


def test_the_menu_opens_pages_pauses_pairs_starts_at_login_and_raises_the_first(
    screen, home, history, configure, write
):
    configure(welcomed=True)
    browser = write("browser", '#!/bin/sh\necho "$1" >> "$0.opened"\n')
    browser.chmod(0o755)
    opened, entry = write("browser.opened", ""), home / "config" / "autostart" / "askance.desktop"
    with tray_host(screen), app(screen, home, BROWSER=str(browser)) as tray:
        server = tray.server()
        for letter, view in (("h", "history"), ("s", "settings")):
            tray.choose(letter)
            until(lambda link=f"{server.link}#{view}": link in opened.read_text(), f"the {view} page")

        tray.choose("p")
        tray.logged("Paused")
        client = Client(server)
        client.send("check", text=WRONG, depth="quick")
        assert "paused" in client.until("error")[-1]["text"]
        tray.choose("p")
        until(lambda: not server.as_page("GET", "/api/state").json()["paused"], "the pause to end")
        client.send("check", text=WRONG, depth="quick")
        assert client.until("done", "error")[-1]["type"] == "done"

        for key, outcome in (("Return", "refused"), ("alt+a", "paired")):
            asking = {
                "json": {"token": secrets.token_hex(32), "ask": True},
                "headers": {"Origin": "chrome-extension://abc"},
            }
            code = server.request("POST", "/pair", **asking).json()["code"]
            screen.press(f"pair {code}", key)
            until(lambda o=outcome, a=asking: server.request("POST", "/pair", **a).json()["state"] == o, outcome)

        tray.choose("l")
        until(entry.exists, "the entry that starts at login")
        assert '"tray" "--background"' in until(entry.read_text)
        tray.choose("l")
        until(lambda: not entry.exists(), "the entry to go")
        tray.choose("o")
        screen.window("askance.log")

        with app(screen, home) as second:
            assert second.process.wait(PATIENCE_S) == 0
        screen.press(WINDOW, "alt+F4")
        until(lambda: not screen.windows(WINDOW), "the window to close")
        assert server.as_page("GET", "/api/state").is_success
        tray.process.terminate()
        assert tray.process.wait(PATIENCE_S) == 0 and "Stopped" in tray.log() and server.key not in tray.log()


def test_with_no_tray_host_and_no_streams_a_window_shows_a_failure_and_its_remedy(screen, home, configure, models):
    configure(welcomed=True)
    windowed = [*ASKANCE[:-1], f"import sys; sys.stdin = sys.stdout = sys.stderr = None; {ASKANCE[-1]}", "tray"]
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = str(taken.getsockname()[1])
        with app(screen, home, "--port", port, command=windowed) as tray:
            tray.logged("port is in use")
            taken.close()
            screen.press(WINDOW, "alt+t")
            assert tray.server().port == int(port)
            screen.press(WINDOW, "alt+F4")
            assert tray.process.wait(PATIENCE_S) == 0


@pytest.mark.parametrize("display", [{}, {"DISPLAY": "no such display"}])
def test_with_no_display_it_says_to_use_serve(home, display):
    environment = HEADLESS | display | {"ASKANCE_HOME": str(home)}
    ended = subprocess.run(TRAY, env=environment, capture_output=True, text=True, timeout=PATIENCE_S)
    assert ended.returncode == 1 and "askance serve" in ended.stderr and "Traceback" not in ended.stderr


def test_a_login_entry_keeps_an_odd_path_as_one_word():
    words = ['/my apps/100% "$HOME"\\askance-app', "--background"]
    line = r'Exec="/my apps/100%% \\"\\$HOME\\"\\\\askance-app" "--background"'
    assert line in autostart.desktop_entry(words, {}).decode().splitlines()
    assert plistlib.loads(autostart.launch_agent(words, {}))["ProgramArguments"] == words
    assert subprocess.run([*autostart.command()[:-1], "--help"], capture_output=True).returncode == 0
    assert autostart.command()[0] == sys.executable


def test_a_size_is_recommended_from_memory_and_device():
    found = [sizes.recommended(int(gigabytes * 1e9), gpu) for gigabytes in (4, 6, 64) for gpu in (False, True)]
    assert found == [sizes.LIGHT] * 3 + [sizes.STANDARD] * 3

"""What the desktop app's windows say, read from the widgets themselves on Qt's offscreen platform."""

import sys
from types import SimpleNamespace

import pytest
from PySide6.QtCore import QByteArray, QMimeData, Qt
from PySide6.QtGui import QAction
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QLabel

from askance import wiring
from askance.desktop import concealed
from askance.desktop.clipboard import ClipboardWindow
from askance.desktop.hosting import Hosting
from askance.desktop.welcome import Welcome
from askance.desktop.widgets import say
from askance.desktop.window import Window
from askance.settings import load_settings
from tests.servers import reply
from tests.support import until


@pytest.fixture
def start(models, home):
    qt, started = QApplication.instance() or QApplication(["askance", "-platform", "offscreen"]), []

    def start():
        started.append(Hosting(load_settings(), 0))
        started[-1].start()
        return started[-1]

    yield start
    for service in started:
        service.stop()
    qt.closeAllWindows()


def says(widget, words):
    def text():
        QApplication.processEvents()
        shown = "\n".join(label.text() for label in widget.findChildren(QLabel) if label.isVisible())
        return shown if words in shown else None

    return until(text, repr(words))


def press(widget, title):
    next(
        each for each in widget.findChildren(QAbstractButton) if each.text().startswith(title) and each.isVisible()
    ).click()


def test_the_first_run_chooses_size_and_sources_and_ends_on_a_sample_check(start, home, site):
    (home / "settings.toml").write_text(f'wikipedia_api = "{site.url}"\n')
    wizard = Welcome(start())
    wizard.show()
    says(wizard, "graphics card that Askance can try")
    press(wizard, "Light")
    wizard.next()
    says(wizard, "no claim can be judged at all")
    press(wizard, "Live Wikipedia")
    wizard.next()
    says(wizard, "No browser is paired yet")
    wizard.next()
    shown = says(wizard, "3 claims; 1 waiting")
    assert "Contradicts: “The Orne dam opened in 1931.”" in shown and "Who is “he”?" in shown
    results = wizard.currentPage().results
    QTest.keyClicks(results.cards["3"].field, "Ben Quill")
    QTest.keyClick(results.cards["3"].field, Qt.Key.Key_Return)
    says(wizard, "Supports: “Ben Quill was born in 1902.”")
    settings = load_settings()
    assert (settings.entailment, settings.highlight_depth) == ("deberta-base", "quick")
    assert settings.welcomed and settings.wikipedia and not settings.links
    assert wizard.isVisible() and not site.seen and not wiring.open_history(settings).count()


def test_nothing_is_downloaded_before_a_size_is_chosen_and_a_failure_says_why(start, site, tmp_path, monkeypatch):
    monkeypatch.setenv("ASKANCE_MODELS", str(tmp_path / "empty"))
    monkeypatch.setenv("HF_ENDPOINT", site.url)
    config = "/cross-encoder/ms-marco-MiniLM-L6-v2/resolve/233902d25c440f23af6f7d6e94d2946bac0bee0a/config.json"
    site.routes[config] = reply("Down", 503)
    wizard = Welcome(service := start())
    wizard.show()
    says(wizard, "graphics card that Askance can try")
    assert not site.seen and service.activity().text.startswith("The models are not downloaded yet")
    for _ in range(3):
        wizard.next()
    says(wizard, "HTTP 503")
    assert service.activity().state == "failed"


def test_the_window_is_as_high_as_its_text_needs(start):
    window = Window(start(), [QAction("Quit")])
    window.show()
    low = window.height()
    say(window.hint, "The download failed, and this is a long account of why. " * 12)
    says(window, "long account")
    assert window.hint.height() >= window.hint.heightForWidth(window.hint.width()) > low
    say(window.hint, "Mended.")
    says(window, "Mended")
    assert window.height() < 2 * low


def test_a_check_that_was_refused_as_paused_says_when_to_try_again(start, configure):
    configure(highlight_depth="quick")
    window = ClipboardWindow(service := start(), print)
    service.server.pause(True)
    QApplication.clipboard().setText("Tin is a soft metal.")
    window.take()
    says(window, "Untick Pause")
    service.server.pause(False)
    says(window, "no longer paused")
    QApplication.clipboard().clear()


def test_the_clipboard_stays_text_and_what_cannot_be_checked_says_why(start, configure):
    configure(highlight_depth="quick")
    window, clipboard = ClipboardWindow(start(), print), QApplication.clipboard()
    secret = QMimeData()
    secret.setText("correct horse battery")
    secret.setData("x-kde-passwordManagerHint", QByteArray(b"secret"))
    clipboard.setMimeData(secret)
    window.take()
    says(window, "holds a password")
    markup = "<h1>Tin</h1> is a <img src=x> soft metal."
    for text, words in (
        (" \n", "holds no text"),
        ("a" * 100_001, "limit of 100,000"),
        (markup, "Saved in your history"),
    ):
        clipboard.setText(text)
        window.take()
        shown = says(window, words)
    assert "No source was searched" in shown
    assert markup in shown and {label.textFormat() for label in window.findChildren(QLabel)} == {
        Qt.TextFormat.PlainText
    }
    assert [check.request.text for check in wiring.open_history(load_settings()).recent()] == [markup]
    clipboard.clear()


@pytest.mark.parametrize(
    ("kind", "secret"), [("org.nspasteboard.ConcealedType", True), ("org.nspasteboard.source", False)]
)
def test_on_macos_the_pasteboards_own_types_are_read(monkeypatch, kind, secret):
    board = SimpleNamespace(types=lambda: ["public.utf8-plain-text", kind])
    monkeypatch.setitem(
        sys.modules, "AppKit", SimpleNamespace(NSPasteboard=SimpleNamespace(generalPasteboard=lambda: board))
    )
    monkeypatch.setattr(concealed, "sys", SimpleNamespace(platform="darwin"))
    assert concealed.is_concealed(QMimeData()) is secret

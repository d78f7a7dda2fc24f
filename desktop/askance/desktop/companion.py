"""The app as the reader meets it: the tray icon, its menu, and the windows that they open."""

import contextlib
import html
import sys
import textwrap
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, Qt, QTimer, Signal
from PySide6.QtGui import QAction, QTextCursor
from PySide6.QtWidgets import QApplication, QMenu, QMessageBox, QPlainTextEdit, QSystemTrayIcon

from askance.desktop import autostart, icons, log
from askance.desktop.browser import open_page
from askance.desktop.clipboard import ClipboardWindow
from askance.desktop.hosting import Hosting
from askance.desktop.welcome import Welcome
from askance.desktop.widgets import message, present
from askance.desktop.window import Window
from askance.errors import AskanceError
from askance.settings import Settings

# At login the desktop's tray can come up after the app.
_TRAY_WAIT_MS = 8000
_MENU_LETTERS = 60


class Companion(QObject):
    _no_browser = Signal(str)

    def __init__(self, settings: Settings, port: int | None) -> None:
        super().__init__()
        self.hosting = hosting = Hosting(settings, port)
        self.clipboard = ClipboardWindow(hosting, self._open_view)
        self.welcome: Welcome | None = None
        self._notice: QMessageBox | None = None
        self._log: QPlainTextEdit | None = None
        # By code, the requests to pair that were put to the reader.
        self._asked: dict[str, QMessageBox] = {}
        self._state = ""
        self._menu = QMenu()
        self._standing = self._action("", self.show)
        self._menu.addSeparator()
        self._served = [
            self._action("&Check the clipboard", self.clipboard.take),
            self._action("&History", partial(self._open_view, "history")),
            self._action("&Settings", partial(self._open_view, "settings")),
            self._action("&Guided set-up", self._greet),
        ]
        self._menu.addSeparator()
        self._pause = self._action("&Pause", self._turn_pause, checkable=True)
        self._login = self._action("Start at &login", self._turn_login, checkable=True)
        self._login.setChecked(autostart.is_on())
        others = [self._action("&Open the log", self._show_log)]
        self._menu.addSeparator()
        others.append(self._action("&Quit", lambda: QApplication.exit(0)))
        self.window = Window(hosting, [*self._served, *others, self._pause, self._login])
        self.window.closed.connect(self._closed)
        self._tray = QSystemTrayIcon(icons.logo())
        self._tray.setContextMenu(self._menu)
        self._tray.activated.connect(self._clicked)
        self._tray.messageClicked.connect(self.show)
        self._no_browser.connect(self._offer_link, Qt.ConnectionType.QueuedConnection)
        hosting.changed.connect(self._follow)

    def start(self, *, background: bool) -> None:
        self.hosting.start()
        self._tray.show()
        QTimer.singleShot(_TRAY_WAIT_MS if background else 0, partial(self._appear, background))

    def show(self) -> None:
        has_tray = QSystemTrayIcon.isSystemTrayAvailable()
        self.window.hint.setText(
            "Askance stays in the tray when you close this window."
            if has_tray
            else "Closing this window quits Askance."
        )
        present(self.window)
        if self.welcome and self.welcome.isVisible():
            present(self.welcome)

    def _appear(self, background: bool) -> None:
        server = self.hosting.server
        if not (server and QSystemTrayIcon.isSystemTrayAvailable()):
            self.show()
        if server and not self.hosting.settings.welcomed and not background:
            self._greet()

    def _action(self, text: str, run: Callable[[], object], *, checkable: bool = False) -> QAction:
        def attempt() -> None:
            try:
                run()
            except AskanceError as error:
                self._tell("That did not work.", str(error))

        action = self._menu.addAction(text)
        action.setCheckable(checkable)
        action.triggered.connect(lambda: attempt())
        return action

    def _follow(self) -> None:
        activity, server = self.hosting.activity(), self.hosting.server
        short = textwrap.shorten(
            "Failed: " * (activity.state == "failed") + activity.text, _MENU_LETTERS, placeholder="…"
        )
        self._standing.setText(short.replace("&", "&&"))
        self._menu.adjustSize()
        self._tray.setIcon(icons.of(activity))
        self._tray.setToolTip(f"Askance: {short}".replace("<", "‹"))
        for action in (*self._served, self._pause):
            action.setEnabled(server is not None)
        if activity.state == "failed" != self._state and not self.window.isVisible():
            self._tray.showMessage("Askance has a problem", html.escape(short, quote=False), icons.of(activity))
        self._state = activity.state
        waiting = {applicant.code: applicant.origin for applicant in server.pairing.waiting()} if server else {}
        for code in self._asked.keys() - waiting.keys():
            self._asked.pop(code).hide()
        for code in waiting.keys() - self._asked.keys():
            self._ask_to_pair(code, waiting[code])

    def _ask_to_pair(self, code: str, origin: str) -> None:
        box = self._asked[code] = message(
            QMessageBox.Icon.Question,
            f"A {'Firefox' if origin.startswith('moz') else 'browser'} extension asks to pair, with code {code}.",
            "Approve only if the Askance extension shows you the same code. It can then send text to be checked, "
            "and see your earlier checks of a page or a claim.",
        )
        box.setWindowTitle(f"Askance: pair {code}")
        approve = box.addButton("&Approve", QMessageBox.ButtonRole.AcceptRole)
        # A key that was meant for another window must not let a stranger in.
        box.setDefaultButton(box.addButton("&Refuse", QMessageBox.ButtonRole.RejectRole))

        def decide() -> None:
            try:
                if self.hosting.server:
                    self.hosting.server.pairing.decide(code, approve=box.clickedButton() is approve)
            except AskanceError as error:
                self._tell("The browser was not paired.", str(error))

        box.finished.connect(lambda: decide())
        present(box)

    def _clicked(self, reason: QSystemTrayIcon.ActivationReason) -> None:
        # On macOS any click opens the menu.
        if reason == QSystemTrayIcon.ActivationReason.Trigger and sys.platform != "darwin":
            self.show()

    def _closed(self) -> None:
        if not QSystemTrayIcon.isSystemTrayAvailable():
            QApplication.exit(0)

    def _greet(self) -> None:
        if not (self.welcome and self.welcome.isVisible()):
            if self.welcome:
                self.welcome.deleteLater()
            self.welcome = Welcome(self.hosting)
        present(self.welcome)

    def _open_view(self, view: str) -> None:
        if self.hosting.server:
            link = f"{self.hosting.server.link}#{view}"
            open_page(link, lambda: self._no_browser.emit(link))

    def _offer_link(self, link: str) -> None:
        self._tell("No browser could be started.", f"Open this address in one, and do not share it:\n{link}")

    def _turn_pause(self) -> None:
        if self.hosting.server:
            self.hosting.server.pause(self._pause.isChecked())

    def _turn_login(self) -> None:
        try:
            autostart.turn(self._login.isChecked(), self.hosting.port)
        finally:
            self._login.setChecked(autostart.is_on())

    def _show_log(self) -> None:
        file, self._log = log.path(self.hosting.settings.home), self._log or QPlainTextEdit(readOnly=True)
        self._log.setWindowTitle(f"Askance: {file}")
        with contextlib.suppress(OSError):
            self._log.setPlainText(file.read_text(encoding="utf-8", errors="replace"))
        self._log.moveCursor(QTextCursor.MoveOperation.End)
        self._log.resize(760, 420)
        present(self._log)

    def _tell(self, title: str, text: str) -> None:
        self._notice = message(QMessageBox.Icon.Warning, title, text)
        present(self._notice)

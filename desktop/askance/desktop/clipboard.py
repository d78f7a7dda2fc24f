"""The window that checks what is on the clipboard."""

from collections.abc import Callable

from PySide6.QtCore import QEvent
from PySide6.QtGui import QCloseEvent, QKeySequence, QShortcut
from PySide6.QtWidgets import QApplication, QPlainTextEdit, QWidget

from askance.claims import MAX_TEXT, Request
from askance.desktop.concealed import is_concealed
from askance.desktop.hosting import Hosting
from askance.desktop.results import ResultsView
from askance.desktop.widgets import button, column, present, row
from askance.settings import reloaded
from askance.text.files import well_formed


class ClipboardWindow(QWidget):
    def __init__(self, hosting: Hosting, open_view: Callable[[str], None]) -> None:
        super().__init__()
        self._hosting, self._awaits_focus = hosting, False
        self.setWindowTitle("Askance: check")
        self.text, self.results = (
            QPlainTextEdit(placeholderText="Paste or type the text to check."),
            ResultsView(hosting),
        )
        self.text.setAccessibleName("Text to check")
        self.text.setTabChangesFocus(True)
        self.text.setFixedHeight(self.fontMetrics().lineSpacing() * 5)
        self._check = button("&Check", self.check)
        self._case = button("Open in the &history", lambda: open_view(f"history/{self.results.check_id}"))
        self._case.setEnabled(False)
        self.results.settled.connect(lambda: self._case.setEnabled(True))
        buttons = row(self._check, button("Check the clip&board", self.take), None, self._case)
        self.setLayout(column(self.text, buttons, self.results))
        self.resize(560, 620)
        QShortcut(QKeySequence("Ctrl+Return"), self, self.check)
        QShortcut(QKeySequence("Escape"), self, self.close)

    def take(self) -> None:
        """Show the window, and check what is on the clipboard."""
        self._awaits_focus = not self.isActiveWindow()
        present(self)
        held = QApplication.clipboard().mimeData()
        text = held.text() if held else ""
        if held and is_concealed(held):
            self._refuse("The clipboard holds a password, so it was not checked.")
        elif len(text) > MAX_TEXT:
            self._refuse(f"The clipboard holds more than the limit of {MAX_TEXT:,} characters; check it in parts.")
        elif not text.strip():
            self._refuse("The clipboard holds no text. Copy some, or type it above.")
        else:
            self._awaits_focus = False
            self.text.setPlainText(text)
            self.check()

    def check(self) -> None:
        def request() -> Request:
            depth = reloaded(self._hosting.settings).highlight_depth
            return Request(well_formed(self.text.toPlainText()), depth=depth, unmarked=True)

        self._case.setEnabled(False)
        self._check.setFocus()
        self.results.start(request)

    def changeEvent(self, event: QEvent) -> None:
        # Wayland shows the clipboard only to the window that has the keyboard.
        if event.type() == QEvent.Type.ActivationChange and self.isActiveWindow() and self._awaits_focus:
            self.take()
        super().changeEvent(event)

    def closeEvent(self, event: QCloseEvent) -> None:
        self.results.cancel()
        self.results.clear()
        self.text.clear()
        super().closeEvent(event)

    def _refuse(self, reason: str) -> None:
        self._case.setEnabled(False)
        self.results.clear(reason)
        self.text.clear()
        self.text.setFocus()

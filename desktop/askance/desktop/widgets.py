"""Small pieces of the app's windows. Qt reads markup in a label unless told not to, so all text goes through here."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QBoxLayout, QHBoxLayout, QLabel, QLayout, QMessageBox, QPushButton, QVBoxLayout, QWidget

# On a light window, and on a dark one.
_COLOURS = {
    "green": ("#146c36", "#6fd08c"),
    "red": ("#b3261e", "#ff8a80"),
    "purple": ("#7a2ea8", "#d3a4f5"),
    "amber": ("#8a5a00", "#f0c060"),
    "blue": ("#1a5fc4", "#8ab8ff"),
    "grey": ("#5b6068", "#aeb3bb"),
}


def colour(name: str) -> str:
    return _COLOURS[name][QPalette().window().color().lightness() < 128]


def label(text: str = "", *, bold: bool = False, tint: str | None = None, scale: float = 1) -> QLabel:
    made = QLabel()
    made.setTextFormat(Qt.TextFormat.PlainText)
    made.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    made.setWordWrap(True)
    made.setText(text)
    font, palette = made.font(), made.palette()
    font.setBold(bold)
    font.setPointSizeF(font.pointSizeF() * scale)
    made.setFont(font)
    if tint:
        palette.setColor(QPalette.ColorRole.WindowText, QColor(colour(tint)))
        made.setPalette(palette)
    return made


def say(where: QLabel, text: str) -> None:
    """A label with nothing to say takes no room."""
    where.setText(text)
    where.setVisible(bool(text))


def button(text: str, pressed: Callable[[], object]) -> QPushButton:
    """An & in the text marks the key that presses it."""
    made = QPushButton(text)
    made.setAutoDefault(False)
    made.clicked.connect(lambda: pressed())
    return made


def column(*parts: QWidget | QLayout | None) -> QVBoxLayout:
    """None is room that stretches."""
    _fill(layout := QVBoxLayout(), parts)
    return layout


def row(*parts: QWidget | QLayout | None) -> QHBoxLayout:
    _fill(layout := QHBoxLayout(), parts)
    return layout


def message(icon: QMessageBox.Icon, title: str, text: str) -> QMessageBox:
    box = QMessageBox()
    box.setIcon(icon)
    box.setWindowTitle("Askance")
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    box.setText(f"{title}\n\n{text}")
    box.setModal(False)
    return box


def present(window: QWidget) -> None:
    window.setWindowState(window.windowState() & ~Qt.WindowState.WindowMinimized)
    window.show()
    window.raise_()
    window.activateWindow()


def _fill(layout: QBoxLayout, parts: tuple[QWidget | QLayout | None, ...]) -> None:
    for part in parts:
        if part is None:
            layout.addStretch()
        elif isinstance(part, QLayout):
            layout.addLayout(part)
        else:
            layout.addWidget(part)

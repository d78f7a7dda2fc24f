"""The app's own window: its state, the remedy for a failure, and a button for each item of the tray's menu."""

from collections.abc import Sequence

from PySide6.QtCore import QEvent, Signal
from PySide6.QtGui import QAction, QCloseEvent
from PySide6.QtWidgets import QAbstractButton, QCheckBox, QGridLayout, QLabel, QProgressBar, QSpinBox, QWidget

from askance.desktop import icons
from askance.desktop.hosting import Hosting
from askance.desktop.widgets import button, column, label, row, say
from askance.errors import AskanceError
from askance.web.server import PortError

_STEPS = 1000
_DEVICES = {"cuda": "CUDA", "webgpu": "WebGPU"}


class Standing(QWidget):
    """What the server is doing. It follows the hosting."""

    def __init__(self, hosting: Hosting) -> None:
        super().__init__()
        self._hosting = hosting
        self.text, self._bar = label(bold=True), QProgressBar(maximum=_STEPS, textVisible=False)
        self._bar.setAccessibleName("Download")
        self._retry, self._port = (
            button("&Try again", self._again),
            QSpinBox(minimum=1024, maximum=65535, prefix="Port "),
        )
        self._port.setValue(hosting.port or hosting.settings.port)
        self._port_note = label("If you change it, set the same port in the extension's options.", tint="grey")
        layout = column(self.text, self._bar, self._port_note, row(self._port, self._retry, None))
        layout.setContentsMargins(0, 0, 0, 0)
        self.setLayout(layout)
        hosting.changed.connect(self._show)
        self._show()

    def _show(self) -> None:
        activity = self._hosting.activity()
        self.text.setText(activity.text)
        self._bar.setVisible(activity.progress is not None)
        self._bar.setValue(round(_STEPS * (activity.progress or 0)))
        self._retry.setVisible(activity.state == "failed")
        for part in (self._port, self._port_note):
            part.setVisible(isinstance(self._hosting.error, PortError))

    def _again(self) -> None:
        try:
            if self._port.isVisible():
                self._hosting.port = None
                self._hosting.choose({"port": self._port.value()})
            else:
                self._hosting.start()
        except AskanceError as error:
            self.text.setText(str(error))


class Window(QWidget):
    closed = Signal()

    def __init__(self, hosting: Hosting, actions: Sequence[QAction]) -> None:
        super().__init__()
        self._hosting, self._icon = hosting, QLabel()
        self.setWindowTitle("Askance")
        self._reasons, self.hint = label(tint="grey"), label(tint="grey")
        buttons = QGridLayout()
        for place, action in enumerate(sorted(actions, key=QAction.isCheckable)):
            buttons.addWidget(_control(action), *divmod(place, 2))
        heading = row(self._icon, Standing(hosting))
        heading.setStretch(1, 1)
        heading.setSpacing(12)
        layout = column(heading, self._reasons, None, buttons, self.hint)
        layout.setSpacing(12)
        self.setLayout(layout)
        self.setMinimumWidth(400)
        hosting.changed.connect(self._show)

    def closeEvent(self, event: QCloseEvent) -> None:
        super().closeEvent(event)
        self.closed.emit()

    def _show(self) -> None:
        self._icon.setPixmap(icons.of(self._hosting.activity()).pixmap(48))
        server, gpus = self._hosting.server, (*(self._hosting.gpus or ()), self._hosting.settings.device)
        passed = list(server.downloads.models.passed_over.values()) if server else []
        wanted = _DEVICES.keys() & gpus
        reasons = {f"Not on {_DEVICES[name]}: {each[name]}." for each in passed for name in wanted & each.keys()}
        if archive := server and server.sources.fetching:
            reasons.add(archive["error"] or "An offline Wikipedia is being downloaded.")
        say(self._reasons, "\n".join(sorted(reasons)))

    def event(self, event: QEvent) -> bool:
        """Qt does not make a window as high as its wrapped text needs."""
        handled = super().event(event)
        is_laid_out = event.type() in (QEvent.Type.LayoutRequest, QEvent.Type.Show)
        if is_laid_out and (height := self.heightForWidth(self.width())) > 0 and not self.isMaximized():
            self.resize(self.width(), height)
        return handled


def _control(action: QAction) -> QAbstractButton:
    control = QCheckBox(action.text()) if action.isCheckable() else button(action.text(), action.trigger)

    def follow() -> None:
        control.setEnabled(action.isEnabled())
        control.setChecked(action.isChecked())

    if action.isCheckable():
        control.clicked.connect(lambda: action.trigger())
    action.changed.connect(follow)
    follow()
    return control

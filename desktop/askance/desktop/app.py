"""Starting the desktop app: the log, the display, the one instance, and a clean end."""

import logging
import os
import signal
import socket
import sys

from PySide6.QtCore import QMessageLogContext, QSocketNotifier, QtMsgType, qInstallMessageHandler
from PySide6.QtWidgets import QApplication, QMessageBox

from askance.desktop import NO_DISPLAY, icons, instance, log
from askance.desktop.companion import Companion
from askance.desktop.widgets import message
from askance.errors import AskanceError
from askance.settings import bare_settings

_log = logging.getLogger(__name__)


def run(port: int | None, *, background: bool) -> int:
    """Run until the reader quits. In the `background`, as at login, nothing is shown that need not be."""
    settings = bare_settings()
    qInstallMessageHandler(_from_qt)
    app = QApplication(["askance"])
    app.setApplicationName("Askance")
    app.setWindowIcon(icons.logo())
    app.setQuitOnLastWindowClosed(False)
    try:
        only = instance.claim(settings.home, raising=not background)
        if only is None:
            print("Askance is running already.", file=sys.stderr)
            return 0
        log.start(settings.home)
    except AskanceError as error:
        print(error, file=sys.stderr)
        message(QMessageBox.Icon.Critical, "Askance cannot start.", str(error)).exec()
        return 1
    companion = Companion(settings, port)
    only.called.connect(companion.show)
    app.aboutToQuit.connect(companion.hosting.stop)
    waking, woken = socket.socketpair()
    with waking, woken:
        # Python runs a signal's handler only when it next runs, which Qt's idle loop never lets it.
        waking.setblocking(False)
        signal.set_wakeup_fd(waking.fileno())
        QSocketNotifier(woken.fileno(), QSocketNotifier.Type.Read, app).activated.connect(lambda: woken.recv(64))
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda *_: app.exit())
        companion.start(background=background)
        status = app.exec()
        signal.set_wakeup_fd(-1)
    only.release()
    return status


def _from_qt(kind: QtMsgType, _: QMessageLogContext, text: str) -> None:
    """Qt aborts after a fatal message, and one comes when it cannot reach the display."""
    _log.info("Qt: %s", text)
    if kind == QtMsgType.QtFatalMsg:
        hint = " On Linux, Qt needs libxcb-cursor0 and the other xcb libraries." if sys.platform == "linux" else ""
        print(NO_DISPLAY + hint if "platform plugin" in text else text, file=sys.stderr, flush=True)
        os._exit(1)

"""The app's icon, with a badge for each state that differs in shape as well as colour."""

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QColor, QIcon, QPainter, QPen, QPixmap

from askance.settings import extension_folder
from askance.web.activity import Activity

_BADGE = QRect(54, 54, 72, 72)
_COLOURS = {"downloading": "#1a5fc4", "checking": "#1a5fc4", "paused": "#5b6068", "failed": "#b3261e"}
# Strokes from point to point, on the 128-pixel logo.
_STROKES = {
    "checking": ((72, 90, 73, 90), (89, 90, 90, 90), (107, 90, 108, 90)),
    "paused": ((80, 76, 80, 104), (100, 76, 100, 104)),
    "failed": ((90, 71, 90, 91), (90, 108, 90, 109)),
}
_TURN = 360 * 16


def logo() -> QIcon:
    return QIcon(_logo())


def of(activity: Activity) -> QIcon:
    picture = _logo()
    if activity.state != "ready":
        painter = QPainter(picture)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QPen(QColor("white"), 4))
        painter.setBrush(QColor(_COLOURS[activity.state]))
        painter.drawEllipse(_BADGE)
        painter.setBrush(QColor("white"))
        if activity.progress is not None:
            painter.drawPie(_BADGE.adjusted(12, 12, -12, -12), _TURN // 4, -max(round(_TURN * activity.progress), 1))
        painter.setPen(QPen(QColor("white"), 11, c=Qt.PenCapStyle.RoundCap))
        for stroke in _STROKES.get(activity.state, ()):
            painter.drawLine(*stroke)
        painter.end()
    return QIcon(picture)


def _logo() -> QPixmap:
    return QPixmap(str(extension_folder() / "icons" / "128.png"))

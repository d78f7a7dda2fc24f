"""Whether a password manager has marked what is on the clipboard as secret."""

import sys

from PySide6.QtCore import QMimeData

# On Linux, on Windows, and two on macOS.
_MARKS = (
    "x-kde-passwordManagerHint",
    "ExcludeClipboardContentFromMonitorProcessing",
    "org.nspasteboard.ConcealedType",
    "com.agilebits.onepassword",
)


def is_concealed(held: QMimeData) -> bool:
    kinds = list(held.formats())
    if sys.platform == "darwin":
        # Qt lists only the pasteboard's types that it can convert to a MIME type.
        from AppKit import NSPasteboard

        kinds += NSPasteboard.generalPasteboard().types() or ()
    return any(mark in kind for kind in kinds for mark in _MARKS)

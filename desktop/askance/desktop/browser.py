"""Opening a page in the reader's browser."""

import os
import sys
import threading
import webbrowser
from collections.abc import Callable

from askance.desktop import has_display


def open_page(link: str, failed: Callable[[], None] = lambda: None) -> None:
    """Open the page, and return at once.

    With no display it opens nothing, since a text browser would take over the terminal.
    """
    if not (has_display() or os.environ.get("BROWSER")):
        failed()
        return
    if getattr(sys, "frozen", False):
        # A bundle points these at its own libraries, which break a system browser.
        for name in ("LD_LIBRARY_PATH", "QT_PLUGIN_PATH", "QML2_IMPORT_PATH"):
            os.environ.pop(name, None)
        if before := os.environ.get("LD_LIBRARY_PATH_ORIG"):
            os.environ["LD_LIBRARY_PATH"] = before
    threading.Thread(target=lambda: None if webbrowser.open(link) else failed(), daemon=True).start()

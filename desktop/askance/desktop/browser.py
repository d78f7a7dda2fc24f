"""Opening the local page in the reader's browser."""

import os
import sys
import threading
import webbrowser


def open_page(link: str) -> None:
    """Returns at once. With no display it does nothing, since a text browser would take over the terminal."""
    if sys.platform == "linux" and not any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER"))):
        return
    if getattr(sys, "frozen", False) and sys.platform == "linux":
        # A bundle points this at its own libraries, which break a system browser.
        os.environ["LD_LIBRARY_PATH"] = os.environ.get("LD_LIBRARY_PATH_ORIG", "")
    threading.Thread(target=webbrowser.open, args=(link,), daemon=True).start()

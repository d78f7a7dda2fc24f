"""What touches the reader's desktop."""

import os
import sys

NO_DISPLAY = "The desktop app could not open a display: run `askance serve` instead."


def has_display() -> bool:
    return sys.platform != "linux" or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY")))

"""The script that PyInstaller freezes, as `askance` and as the windowed `askance-app`."""

import sys
from pathlib import Path

from askance.models.runtime import subprocess_registry

if sys.argv[1:] == [subprocess_registry.FLAG]:
    from askance.models.runtime import subprocess_main

    subprocess_main.main()
else:
    from askance.cli import main

    is_app = Path(sys.argv[0]).stem == "askance-app"
    main(["tray", *sys.argv[1:]] if is_app else None, prog_name="askance")

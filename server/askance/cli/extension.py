"""`askance extension`."""

import json
import zipfile
from pathlib import Path
from typing import Any

import click

from askance.cli.writing import explained, writing
from askance.settings import extension_folder

# One manifest serves both browsers unpacked, and each store objects to the other's keys.
_FOREIGN = {
    "chromium": ("browser_specific_settings", "sidebar_action", "scripts"),
    "firefox": ("minimum_chrome_version", "side_panel", "service_worker", "sidePanel"),
}
_SHIPPED = (".js", ".css", ".html", ".png")


@click.command()
@click.option("--output", type=click.Path(file_okay=False, path_type=Path), default="dist", show_default=True)
def extension(output: Path) -> None:
    """Pack the browser extension as a zip for each store: Chromium's and Firefox's."""
    folder = extension_folder()
    manifest = json.loads((folder / "manifest.json").read_text(encoding="utf-8"))
    paths = (path for path in sorted(folder.rglob("*")) if path.suffix in _SHIPPED and not path.name.startswith("."))
    contents = {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}
    for browser, foreign in _FOREIGN.items():
        own = {"manifest.json": json.dumps(_without(manifest, foreign), indent=2).encode()}
        archive = output / f"askance-{manifest['version']}-{browser}.zip"
        with explained(archive):
            output.mkdir(parents=True, exist_ok=True)
        with writing(archive) as stream, zipfile.ZipFile(stream, "w") as packed:
            for name, content in (own | contents).items():
                # With no date, the same source gives the same bytes.
                entry = zipfile.ZipInfo(name)
                entry.external_attr = 0o644 << 16
                packed.writestr(entry, content, zipfile.ZIP_DEFLATED)
        click.echo(archive)


def _without(value: Any, foreign: tuple[str, ...]) -> Any:
    if isinstance(value, dict):
        return {key: _without(item, foreign) for key, item in value.items() if key not in foreign}
    return [item for item in value if item not in foreign] if isinstance(value, list) else value

"""Make the README's picture from the real product and its default models: `python -m tests.screenshot`."""

import os
import subprocess
import tempfile
from pathlib import Path

from tests.browser import chromium
from tests.screen import site
from tests.support import ASKANCE, DATA, ROOT, serving


def main():
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["ASKANCE_HOME"] = scratch
        subprocess.run([*ASKANCE, "models", "pull"], check=True)
        subprocess.run([*ASKANCE, "library", "add", DATA / "notes.txt"], check=True)
        with serving() as server, site() as address, chromium(Path(scratch) / "profile") as browser:
            browser.pair(server)
            page = browser.open(f"{address}/article.html")
            page.evaluate(
                """const story = document.querySelector("#story");
                story.textContent = `He was arrested twice for fraud. Mount Everest is the highest mountain on Earth.
                  Harlow Bay has about 40,000 residents. The Orne dam opened in 1987.`;
                while (story.nextElementSibling) story.nextElementSibling.remove();"""
            )
            page.set_viewport_size({"width": 1100, "height": 640})
            overlay = browser.check(page, "#story")
            overlay.status("claims; 1 waiting")
            for card in (".supported", ".contradicted", ":nth-child(2)"):
                overlay.click(f".panel .card{card} > summary")
            overlay.hover("contradicted")
            page.screenshot(path=ROOT / "docs" / "screenshot.png")


if __name__ == "__main__":
    main()

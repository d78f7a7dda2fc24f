"""Make the README's picture from the real product and its default models: `python -m tests.screenshot`."""

import os
import subprocess
import tempfile
from pathlib import Path

from tests.browser import chromium, site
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
                story.append(" ", document.querySelector("#vague").textContent);
                while (story.nextElementSibling) story.nextElementSibling.remove();
                story.prepend(story.lastChild, " ");"""
            )
            page.set_viewport_size({"width": 1100, "height": 690})
            overlay = browser.check(page, "#story")
            overlay.status("claims; 1 waiting")
            overlay.click(".panel .card:last-child summary")
            overlay.hover("contradicted")
            page.screenshot(path=ROOT / "docs" / "screenshot.png")


if __name__ == "__main__":
    main()

"""The bundle as a reader gets it: unpacked elsewhere, with no Python, no PATH and no models."""

import json
import os
import shutil
import subprocess
import sys

import pytest
from playwright.sync_api import expect

from desktop import try_bundle
from desktop.bundle import MAX_BYTES, size_bytes
from tests.browser import chromium
from tests.documents import pdf, word, workbook
from tests.screen import site
from tests.support import DATA, PATIENCE_S, RIGHT, ROOT, WRONG, json_lines, until
from tests.tray import app

pytestmark = pytest.mark.heavy
# What a network needs to reach the models, and nothing that could lead to a Python.
NETWORK = {
    name: value for name, value in os.environ.items() if name.upper().endswith(("_PROXY", "CERT_FILE", "HF_ENDPOINT"))
}


@pytest.fixture(scope="module")
def bundle(tmp_path_factory):
    dist, elsewhere = tmp_path_factory.mktemp("dist"), tmp_path_factory.mktemp("reader") / "My programs"
    built = subprocess.check_output([sys.executable, "-m", "desktop.bundle", dist], cwd=ROOT, text=True)
    shutil.unpack_archive(built.strip(), elsewhere)
    shutil.rmtree(dist)
    yield elsewhere / "askance"
    shutil.rmtree(elsewhere)


def test_it_is_small_and_has_the_licences_and_neither_torch_nor_weights(bundle):
    assert size_bytes(bundle) < MAX_BYTES
    assert not [file for file in bundle.rglob("*") if file.name in ("torch", "transformers", "weights.bin")]
    listed = (bundle / "licences" / "README.txt").read_text()
    assert all(name in listed for name in ("onnxruntime", "PySide6", "Flask", "tokenizers")) and "torch" not in listed
    assert "LESSER GENERAL PUBLIC LICENSE" in (bundle / "licences" / "gnu" / "LGPL-3").read_text()
    assert any("LICENSE" in file.name for file in (bundle / "licences" / "Flask").iterdir())


def test_it_pulls_the_models_checks_a_claim_and_talks_to_its_extension(bundle, home, configure, write, tmp_path):
    configure(welcomed=True)
    bare = NETWORK | {
        "PATH": "",
        "HOME": str(tmp_path),
        "ASKANCE_HOME": str(home),
        "ASKANCE_MODELS": str(tmp_path / "store"),
    }

    def run(*arguments):
        return subprocess.check_output([bundle / "askance", *arguments], env=bare, cwd=tmp_path, text=True)

    page = write("page.html", "<html><title>Tin</title><body><p>Tin melts at 232 degrees Celsius.</p></body></html>")
    run(
        "library",
        "add",
        page,
        write("a.pdf", pdf([RIGHT])),
        write("c.xlsx", workbook([["Ship", "Built"], ["Petrel", 1908]])),
        write("d.srt", "1\n00:00:01,000 --> 00:00:02,000\nThe café shut.\n".encode("cp1252")),
        write("e.pdf", pdf(["The govern-", "ment fell."])),
        write("b.docx", word("Tunnels", "The Vesna tunnel is 3 km long.")),
    )
    [line] = json_lines(run("check", f"{WRONG} The Vesna tunnel is 3,000 m long.", "--depth", "quick", "--json"))
    assert [claim["verdict"] for claim in line["claims"]] == ["contradicted", "supported"]
    assert RIGHT in run("history", "export", "--format", "html")
    lines = (json.dumps({"text": text, "label": text == RIGHT}) for text in (RIGHT, WRONG))
    run("evaluate", write("two.jsonl", "\n".join(lines)), "--depth", "quick", "--html", "r.html")
    assert "data:image/svg" in (tmp_path / "r.html").read_text()

    extension = bundle / "_internal" / "askance" / "extension"
    with site(DATA) as address, chromium(tmp_path / "profile", extension) as browser:
        windowed = [shutil.which("env"), "-i", f"DISPLAY={browser.screen.environment['DISPLAY']}"]
        windowed += [*(f"{name}={value}" for name, value in bare.items()), bundle / "askance-app"]
        with app(browser.screen, home, command=windowed) as tray:
            browser.set_port(tray.server().port)
            browser.options.get_by_role("button", name="Pair with Askance").click()
            browser.screen.press(f"pair {until(browser.options.locator('#code').text_content)}", "alt+a")
            expect(browser.options.get_by_role("status")).to_contain_text("is paired")
            tray.logged("Downloading the models")
            tray.logged("Ready")
            article = browser.open(f"{address}/article.html")
            article.evaluate("text => document.querySelector('#story').textContent = text", WRONG)
            browser.screen.press("Orne dam", "shift")
            overlay = browser.check(article, "#story")
            overlay.status("saved")
            assert overlay.marks() == {"contradicted": [WRONG]} and "smollm2-135m runs on" in tray.log()
            browser.screen.press("^Askance$", "alt+q")
            assert tray.process.wait(PATIENCE_S) == 0
    assert try_bundle.faults(bundle / "askance", bare) == []
    report = json.loads(run("doctor", "--json"))
    assert report["problems"] == [] and report["extension"] == str(extension)
    assert all("Vulkan" in model["passed_over"].get("webgpu", "Vulkan") for model in report["models"])
    shutil.rmtree(tmp_path / "store")

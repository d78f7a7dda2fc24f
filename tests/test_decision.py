"""Fitting the verifier's decision, on invented lines."""

import json
import shutil

from click.testing import CliRunner

from askance.evaluation import fit
from askance.models.store import fits

TOWNS = ["Ansel", "Vesna", "Lauben", "Dorn", "Arlo", "Norvel", "Orne", "Harlow"]


def test_a_fit_learns_the_edited_word_and_reports_beside_the_baseline(models, home, write, tmp_path, monkeypatch):
    monkeypatch.setattr(fits, "SHIPPED", shutil.copytree(fits.SHIPPED, tmp_path / "fitted"))
    rows = []
    for number, town in enumerate(TOWNS):
        right, wrong = (f"The mill at {town} opened in {year + number}." for year in (1900, 1950))
        rows.append({"text": right, "sources": [right], "backed": True})
        rows.append({"text": wrong, "sources": [right], "backed": False, "unedited": right})
    lines = write("mills.jsonl", "\n".join(map(json.dumps, rows)))
    before = fits.decision(model := models.chosen["entailment"])
    printed = CliRunner().invoke(fit.main, ["sources", "--backed", str(lines)], catch_exceptions=False).stdout
    assert "AUROC 1.000, entailment alone 1.000" in printed and "a wrong one in 8 of 8" in printed
    after = fits.decision(model)
    assert after != before and len(after.words.states) == len(before.words.states)

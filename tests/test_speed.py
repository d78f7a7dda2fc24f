"""What makes a check quick, counted in work and never in seconds."""

import contextlib
import json
import subprocess
import sys

import pytest

from askance import events
from askance.check.checker import Checker
from askance.claims import Request
from askance.errors import ModelError
from askance.evidence.sources.documents import Documents
from askance.models.cache import CachedModels
from askance.models.registry import ModelRegistry
from tests.support import DATA, RIGHT, WRONG, Client, Scripted, serving

COMPOUND = "Lena Roth founded Arlo in 1990 and sold it in 2004."
FACTS = "Copper conducts heat. The Nile flows through Egypt. Honey bees make wax."
RUNTIMES = {"onnxruntime", "onnx", "tokenizers", "numpy", "torch"}


@pytest.mark.parametrize("arguments", [["--help"], ["history", "list"]])
def test_a_command_that_checks_nothing_imports_no_runtime(home, arguments):
    command = [sys.executable, "-X", "importtime", "-m", "askance.cli", *arguments]
    lines = subprocess.run(command, capture_output=True, text=True, check=True).stderr.splitlines()
    imported = {line.rpartition("|")[2].strip() for line in lines}
    assert "click" in imported and not imported & RUNTIMES


def test_a_verdict_comes_before_the_generator_is_asked_anything(any_models):
    order = []
    fake = Scripted(any_models, lambda prompt: order.append("generated") or ["Tin"])
    for event in Checker(fake, [Documents([DATA / "notes.txt"])]).check(Request(f"{COMPOUND} {WRONG}")):
        order += [(event.claim.key, event.claim.verdict)] if isinstance(event, events.Finding) else []
    assert order[:2] == [("2", "contradicted"), "generated"]
    assert [key for key, _ in order[-1:]] == ["2"], "claims are questioned in the text's order"


def test_claims_share_the_generator_and_get_what_they_would_get_alone(models, check, monkeypatch):
    generator = models.placement("generator").runner
    sizes, real = [], generator.generate
    monkeypatch.setattr(generator, "generate", lambda asked, *rest: sizes.append(len(asked)) or real(asked, *rest))
    together = check(FACTS, depth="standard")
    assert sizes[0] == sizes[-1] == 3 and len(sizes) <= 4
    alone = [check(claim.text, depth="standard")[0] for claim in together]
    assert [claim.probes[0].text for claim in together] == [claim.probes[0].text for claim in alone]


def test_one_claims_fault_does_not_fail_those_batched_with_it(any_models):
    def say(prompt):
        if "Nile" in prompt.text:
            raise ModelError("Too long.")
        return ["Heat"]

    claims = events.collect(Checker(Scripted(any_models, say), []).check(Request(FACTS)))
    assert [claim.verdict for claim in claims] == ["unverified", "failed", "unverified"]


def test_the_same_text_again_loads_no_model_until_a_check_is_deleted(askance, models, home, monkeypatch):
    def claims():
        printed = askance("check", f"{WRONG} {COMPOUND}", "--source", DATA / "notes.txt", "--json").stdout
        return json.loads(printed)["claims"]

    first = claims()
    with monkeypatch.context() as patch:
        patch.setattr(ModelRegistry, "load", lambda *_: pytest.fail("A model was loaded"))
        assert claims() == first
    assert (home / "results.db").stat().st_mode & 0o077 == 0
    askance("history", "delete", json.loads(askance("history", "list", "--json").stdout.splitlines()[0])["id"], "--yes")
    assert not (home / "results.db").exists()


def test_a_changed_source_is_read_anew(askance, models, write):
    for said, verdict in ((RIGHT, "contradicted"), (WRONG, "supported")):
        printed = askance("check", WRONG, "--source", write("source.txt", said), "--depth", "quick", "--json").stdout
        assert json.loads(printed)["claims"][0]["verdict"] == verdict


def test_a_private_check_is_not_remembered(models, home):
    with serving() as server:
        for private in (True, False):
            with contextlib.closing(Client(server)) as client:
                client.send("check", text=WRONG, depth="quick", private=private)
                client.until("done")
            assert (home / "results.db").exists() != private


def test_the_file_of_results_is_bounded_and_never_fails_a_check(models, tmp_path, monkeypatch):
    verifier = models.placement("entailment").runner
    pairs, asked, real = (
        [(f"It has {count} locks.", "It has locks.") for count in range(2, 8)],
        [],
        verifier.judge,
    )
    expected = real(pairs)
    monkeypatch.setattr(verifier, "judge", lambda new, cancel: asked.extend(new) or real(new))
    monkeypatch.setattr(CachedModels, "limit", 4)
    (tmp_path / "damaged.db").write_bytes(b"Not a database. " * 100)
    for path, again in ((tmp_path / "damaged.db", pairs[:3]), (tmp_path / "damaged.db" / "unwritable.db", pairs)):
        remembered = CachedModels(models, path)
        assert remembered.verifier.judge(pairs) == expected
        asked.clear()
        remembered.verifier.judge(pairs)
        assert asked == again

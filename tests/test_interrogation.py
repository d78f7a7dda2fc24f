from dataclasses import replace
from types import SimpleNamespace

import pytest

from askance import events
from askance.check import probes, split, uncertainty
from askance.check.checker import Checker
from askance.claims import Claim, Request
from askance.evaluation import metrics
from askance.marks import HEADLINES, mark
from askance.models.generator import Reply

SENTENCE = "In 1990, Lena Roth founded Arlo and did not sell its 12 mills."


def scripted(models, text, complete=True):
    """The real encoders, with a generator that always says `text`."""
    generator = SimpleNamespace(
        generate=lambda prompts, sampling, cancel: [[Reply(text, (), complete)] * sampling.samples for _ in prompts]
    )
    return SimpleNamespace(entailment=models.entailment, generator=generator, is_loaded=lambda role: True)


def test_standard_depth_rates_from_the_model_but_gives_no_verdict(check):
    [claim] = check("Paris is the capital of France.", depth="standard")
    assert (claim.verdict, claim.basis, len(claim.probes), len(claim.probes[0].answers)) == (
        "unverified",
        "model",
        1,
        3,
    )
    assert 0 < claim.p_true < 1 and HEADLINES[mark(claim)].startswith("No source")
    assert claim.uncertainty == pytest.approx(1 - claim.scores["supportness"] * claim.scores["consistency"], abs=1e-3)
    assert check("Paris is the capital of France.", depth="standard") == (claim,)


def test_deep_asks_more(check):
    [claim] = check("Marie Curie discovered radium in 1898.", depth="deep")
    assert len({probe.text for probe in claim.probes}) > 1


def test_answers_are_drawn_without_the_claim(models, check, monkeypatch):
    real, seen = models.generator.generate, []

    def spy(prompts, sampling, cancel):
        seen.extend(prompt for prompt in prompts if sampling.samples > 1)
        return real(prompts, sampling, cancel)

    monkeypatch.setattr(models.generator, "generate", spy)
    check("The Orne dam opened in 1987.", depth="standard")
    assert seen and not any("The Orne dam opened in 1987" in repr(prompt) for prompt in seen)


def test_supplied_samples_measure_supportness_even_at_quick_depth(check):
    samples = ("Lena Roth is a chemist. Lena Roth was born in Basel.", "Lena Roth was born in Lima, Peru.")
    [claim] = check("Lena Roth was born in Basel.", samples=samples)
    assert claim.scores["supportness"] == 0.5 and claim.uncertainty == pytest.approx(0.75, abs=0.03)


def test_a_faithful_split_gives_each_claim_its_own_words(models):
    text = "😀 The Orne dam opened in 1931 and is 80 m high."
    reply = "The Orne dam opened in 1931.\n- The Orne dam is 80 m high."
    claims = split.atomic(split.sentences(Request(text))[0], text, scripted(models, reply), None)
    assert [(claim.key, claim.text, text[claim.start : claim.end]) for claim in claims] == [
        ("1.1", "The Orne dam opened in 1931.", "😀 The Orne dam opened in 1931"),
        ("1.2", "The Orne dam is 80 m high.", "80 m high."),
    ]


@pytest.mark.parametrize(
    ("reply", "complete"),
    [
        ("", True),
        ("I'm sorry, I can't help with that.\nAsk me something else.", True),
        ("Lena Roth founded Arlo in 1990.\nIn 1990 Lena Roth did not sell Arlo's 12 mills.", False),
        ("Lena Roth founded Arlo in 1990.\nIn 1990 Lena Roth did sell Arlo's 12 mills.", True),
        ("Lena Roth founded Arlo in 1990.\nIn 1990 Lena Roth did not sell Arlo's 21 mills.", True),
        ("Lena Roth founded Arlo in 1990.\nLena Roth did not sell Arlo's 12 mills.", True),
        ("Lena Roth founded Arlo in 1990.\nIn 1990, she did not sell its 12 mills.", True),
        ("Arlo founded Lena Roth in 1990.\nIn 1990 the 12 mills did not sell Lena Roth.", True),
    ],
)
def test_an_unfaithful_split_falls_back_to_the_sentence(models, reply, complete):
    [sentence] = split.sentences(Request(SENTENCE))
    assert split.atomic(sentence, SENTENCE, scripted(models, reply, complete), None) == [sentence]


@pytest.mark.parametrize("reply", ["Did the Orne dam open in 1987?", "Why was the Orne dam opened in 1987?", "Sure!"])
def test_a_probe_that_gives_its_answer_away_is_replaced(models, reply):
    written = probes.write("The Orne dam opened in 1987.", 1, scripted(models, reply), None)
    assert written == ["What belongs in the blank? The Orne dam opened in ___."]


def test_a_silent_model_is_a_failure_and_no_score(models):
    [claim] = events.collect(Checker(scripted(models, ""), []).check(Request("The Orne dam opened in 1987.")))
    assert (claim.verdict, claim.p_true, claim.uncertainty) == ("failed", None, None)


def test_worked_values():
    assert uncertainty.supportness([0.9, 0.2, 0.6, 0.5]) == 0.5
    assert uncertainty.consistency([0.0, 1.0, 0.5]) == 0.5
    assert uncertainty.uncertainty(0.5, 0.8) == pytest.approx(0.6)
    assert uncertainty.steadiness([{"a"}, {"a"}, {"b"}]) == pytest.approx(1 / 3)
    assert metrics.auroc([0.9, 0.5, 0.5, 0.1], [True, True, False, False]) == 0.875


def test_the_fit_does_not_learn_how_common_true_rows_are():
    rows = [([1.0, 1.0], True)] * 720 + [([1.0, -1.0], True)] * 180 + [([1.0, 1.0], False)] * 20
    rows += [([1.0, -1.0], False)] * 80
    assert metrics.fit_logistic(*zip(*rows, strict=True)) == pytest.approx([0, 1.386], abs=0.02)


@pytest.mark.parametrize(("p_true", "expected"), [(0.9, "leans_true"), (0.5, "unknown"), (0.05, "doubted")])
def test_a_lean_is_never_drawn_as_a_verdict(p_true, expected):
    claim = replace(Claim("1", "x", 0, 1), verdict="unverified", p_true=p_true, basis="model")
    assert mark(claim) == expected

"""Askance's side of each comparison. It remembers no result from one call to the next."""

import functools
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any
from unittest import mock

from askance import events, wiring
from askance.check.checker import Checker
from askance.check.uncertainty import responses
from askance.claims import Request
from askance.evaluation import labelled, outcomes
from askance.models.generation.speculative import SpeculativeGenerator
from askance.models.generation.token_tree import Branch
from askance.models.protocols import Pair
from askance.models.registry import ModelRegistry
from askance.service import Service
from askance.settings import load_settings


@functools.cache
def _service() -> Service:
    return Service(load_settings(), keep="nothing", sources=[])


def models() -> ModelRegistry:
    return _service().registry()


def highlight(text: str) -> list[tuple[str, str | None]]:
    checker = Checker(models(), wiring.open_sources(load_settings()))
    return [(claim.text, claim.verdict) for claim in events.collect(checker.check(Request(text, ask=False)))]


def verifier_calls(lines: Sequence[Mapping[str, Any]]) -> list[Sequence[Pair]]:
    """Return the pairs of each call that quick checks of these lines make of the verifier."""
    checker = Checker(models(), wiring.open_sources(load_settings()))
    with mock.patch.object(models(), "call", wraps=models().call) as spy:
        for line in lines:
            about = {key: line[key] for key in ("text", "title", "before") if key in line}
            events.collect(checker.check(Request(**about, depth="quick", ask=False)))
    calls = (call.args[1:3] for call in spy.call_args_list)
    return [given for method, given in calls if method in ("judge", "token_scores")]


def judge(calls: Sequence[Sequence[Pair]]) -> list[int]:
    """Return each pair's label."""
    return [int(row.argmax()) for pairs in calls for row in models().call("entailment", "logits", pairs)]


def interrogate(prompt: str, max_tokens: int) -> dict[str, list[str]]:
    """As `askance interrogate` does. Returns the responses, and the claims that were scored."""
    requests = responses.to_check(prompt, models(), max_tokens)
    claims = events.collect(Checker(models(), []).check(requests[0]))
    return {"responses": [each.text for each in requests], "claims": [claim.text for claim in claims if claim.scores]}


def score_samples(file: str, row: int) -> list[float]:
    """The uncertainty of each labelled sentence of a passage."""
    line = list(labelled.read_lines(Path(file), depth="quick", ask=False))[row]
    assert isinstance(line, labelled.LabelledLine), line
    rated = outcomes.of_line(line, _service()).rated
    return [0.5 if claim.uncertainty is None else claim.uncertainty for claim, _ in rated]


def tokens(prompt: Sequence[int], rows: Sequence[Sequence[int]]) -> tuple[float, float, list[int]]:
    """The seconds to read the prompt, and to add each row to it token by token; and its ten likeliest sequels."""
    generator = _on_cpu().placement("generator").runner
    assert isinstance(generator, SpeculativeGenerator)
    tree, start = generator.plant([], len(prompt) + sum(map(len, rows)), None), time.perf_counter()
    [[(end, logits)]] = tree.grow([Branch(tree.root, prompt)], None)
    ends, read = [end] * len(rows), time.perf_counter()
    for column in zip(*rows, strict=True):
        grown = tree.grow([Branch(end, [token]) for end, token in zip(ends, column, strict=True)], None)
        ends = [end for [(end, _)] in grown]
    return read - start, time.perf_counter() - read, logits.argsort()[-10:].tolist()


@functools.cache
def _on_cpu() -> ModelRegistry:
    return wiring.open_models(load_settings(), ["cpu"])

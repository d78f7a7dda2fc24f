"""Putting probes to the model, which never sees the claim, and judging how its answers stand to the claim."""

import re
import threading
from collections.abc import Sequence
from dataclasses import dataclass

from askance.check import probes, prompts, responses
from askance.errors import ModelError
from askance.models.encoders import Judgement
from askance.models.generator import Reply
from askance.models.loaded import Models
from askance.models.sampling import Sampling

_SAMPLING = Sampling(max_tokens=14, samples=3, temperature=1, single_line=True)
# Markup, a preamble, or a yes or no: none of them answers an open question.
_NO_ANSWER = re.compile(r"[\W_]*(?:(?:not )?(?:yes|no|true|false|sure|okay)[\W_]*)?|```.*|.*:", re.I)


@dataclass(frozen=True)
class Hearing:
    """One probe and the answers that it got."""

    probe: str
    replies: tuple[Reply, ...]
    # How each reply stands to the claim.
    judgements: tuple[Judgement, ...]

    @property
    def statements(self) -> list[str]:
        return [probes.statement(self.probe, reply.text) for reply in self.replies]


def hear(claim: str, count: int, topic: str | None, models: Models, cancel: threading.Event | None) -> list[Hearing]:
    """Up to `count` probes with their answers. Raises `ModelError` if the model answers none of them."""
    [hearings] = _put([claim], [probes.write(claim, count, topic, models, cancel)], topic, models, cancel)
    if not hearings:
        raise ModelError("The model gave no answer when it was questioned.")
    return hearings


def hear_all(
    claims: Sequence[str], count: int, topic: str | None, models: Models, cancel: threading.Event | None
) -> list[list[Hearing]]:
    """As `hear`, but quicker than one claim at a time. A claim that got no answer has no hearing."""
    return _put(claims, probes.write_all(claims, count, topic, models, cancel), topic, models, cancel)


def _put(
    claims: Sequence[str],
    written: Sequence[Sequence[str]],
    topic: str | None,
    models: Models,
    cancel: threading.Event | None,
) -> list[list[Hearing]]:
    asked = [(at, probe) for at, its in enumerate(written) for probe in its]
    drawn = models.generator.generate([prompts.answer(probe, topic) for _, probe in asked], _SAMPLING, cancel)
    hearings: list[list[Hearing]] = [[] for _ in claims]
    for (at, probe), said in zip(asked, drawn, strict=True):
        if replies := tuple(reply for reply in said if is_answer(reply.text)):
            pairs = [(probes.statement(probe, reply.text), claims[at]) for reply in replies]
            hearings[at].append(Hearing(probe, replies, judge(pairs, models, cancel)))
    return hearings


def is_answer(text: str) -> bool:
    return not _NO_ANSWER.fullmatch(text) and not responses.is_refusal(text)


def judge(pairs: Sequence[tuple[str, str]], models: Models, cancel: threading.Event | None) -> tuple[Judgement, ...]:
    """A judgement for each pair. Answers often repeat, and a repeat is judged once."""
    distinct = list(dict.fromkeys(pairs))
    judged = dict(zip(distinct, models.entailment.judge(distinct, cancel), strict=True))
    return tuple(judged[pair] for pair in pairs)

"""Putting probes to the model, which never sees the claim, and judging how its answers stand to the claim."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from askance.check import prompts
from askance.check.uncertainty import probes, responses
from askance.check.uncertainty.probes import ProbeQuestion
from askance.models.protocols import Cancel, Judgement, Models, Reply, Sampling

_SAMPLING = Sampling(max_tokens=14, samples=3, temperature=1, single_line=True)
# Markup, a preamble, or a yes or no: none of them answers an open question.
_NO_ANSWER = re.compile(r"[\W_]*(?:(?:not )?(?:yes|no|true|false|sure|okay)[\W_]*)?|```.*|.*:", re.I)


@dataclass(frozen=True)
class ProbeResult:
    """One probe and the answers that it got."""

    probe: ProbeQuestion
    replies: tuple[Reply, ...]
    # How each reply stands to the claim.
    judgements: tuple[Judgement, ...]

    @property
    def statements(self) -> list[str]:
        return [self.probe.with_answer(reply.text) for reply in self.replies]


def probe(
    claims: Sequence[str], count: int, topic: str | None, models: Models, cancel: Cancel
) -> list[list[ProbeResult]]:
    """Write up to `count` probes for each claim and put them to the generator. One that gets no answer is left out."""
    written = probes.write(claims, count, topic, models, cancel)
    asked = [(at, question) for at, questions in enumerate(written) for question in questions]
    generated = models.generator.generate([prompts.answer(each.text, topic) for _, each in asked], _SAMPLING, cancel)
    results: list[list[ProbeResult]] = [[] for _ in claims]
    for (at, question), said in zip(asked, generated, strict=True):
        if replies := tuple(reply for reply in said if is_answer(reply.text)):
            pairs = [(question.with_answer(reply.text), claims[at]) for reply in replies]
            results[at].append(ProbeResult(question, replies, judge(pairs, models, cancel)))
    return results


def is_answer(text: str) -> bool:
    return not _NO_ANSWER.fullmatch(text) and not responses.is_refusal(text)


def judge(pairs: Sequence[tuple[str, str]], models: Models, cancel: Cancel) -> tuple[Judgement, ...]:
    """Judge each pair. Answers often repeat, and a repeat is judged once."""
    distinct = list(dict.fromkeys(pairs))
    judged = dict(zip(distinct, models.nli.judge(distinct, cancel), strict=True))
    return tuple(judged[pair] for pair in pairs)

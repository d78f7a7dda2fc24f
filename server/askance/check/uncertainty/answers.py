"""Putting probes to the model, which never sees the claim, and judging how its answers stand to the claim."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from askance.check import prompts
from askance.check.placing import placed
from askance.check.run import Run
from askance.check.uncertainty import formulas, probes, responses
from askance.check.uncertainty.probes import ProbeQuestion
from askance.check.uncertainty.scores import AnswerScores
from askance.claims import Claim, Probe, Span, Stance
from askance.models.protocols import Judgement, Reply, Sampling
from askance.text.words import stems

_SAMPLING = Sampling(max_tokens=14, samples=3, temperature=1, single_line=True)
# Markup, a preamble, or a yes or no: none of them answers an open question.
_NO_ANSWER = re.compile(r"[\W_]*(?:(?:not )?(?:yes|no|true|false|sure|okay)[\W_]*)?|```.*|.*:", re.I)
# The judge's log-odds run to about 7 either way, and this spreads them over the scale.
_SOFTENING = 3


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


def probe(claims: Sequence[str], count: int, topic: str | None, run: Run) -> list[list[ProbeResult] | None]:
    """Put up to `count` probes for each claim to the generator, and keep those that get an answer.

    A claim for which none can be written has None.
    """
    written = probes.write(claims, count, topic, run)
    asked = [(at, question) for at, questions in enumerate(written) for question in questions]
    given = [prompts.answer(each.text, topic) for _, each in asked]
    generated = run.models.generator.generate(given, _SAMPLING, run.cancel) if given else []
    results: list[list[ProbeResult]] = [[] for _ in claims]
    for (at, question), said in zip(asked, generated, strict=True):
        if replies := tuple(reply for reply in said if is_answer(reply.text)):
            pairs = [(question.with_answer(reply.text), claims[at]) for reply in replies]
            results[at].append(ProbeResult(question, replies, tuple(run.compare(*pairs))))
    return [found if questions else None for found, questions in zip(results, written, strict=True)]


def is_answer(text: str) -> bool:
    return not _NO_ANSWER.fullmatch(text) and not responses.is_refusal(text)


def scores(results: Sequence[ProbeResult]) -> AnswerScores:
    judged = [judgement for result in results for judgement in result.judgements]
    return AnswerScores(
        agreement=formulas.supportness([judgement.entails for judgement in judged]),
        siding=formulas.sigmoid(formulas.margin(judged) / _SOFTENING),
        steadiness=fmean(
            formulas.steadiness([stems(reply.text) - stems(result.probe.text) for reply in result.replies])
            for result in results
        ),
    )


def as_probe(result: ProbeResult, claim: Claim, text: str) -> Probe:
    """Return the probe as the reader is shown it, tied to its words in the checked `text`."""
    said = (reply.text + ("" if reply.complete or reply.text.endswith(".") else "…") for reply in result.replies)
    shown = result.probe.text, tuple(said), tuple(map(_stance, result.judgements))
    place = placed([Span(*result.probe.tested, "unsupported")], claim.text, claim, text)
    return Probe(*shown, place[0].start, place[0].end, place[0].words) if place else Probe(*shown)


def _stance(judgement: Judgement) -> Stance:
    if judgement.entails > formulas.MAJORITY:
        return "supports"
    return "contradicts" if judgement.contradicts > formulas.MAJORITY else "related"

"""Asking the model about a claim without showing it the claim, and scoring how its answers stand to it."""

import threading
from collections.abc import Sequence
from dataclasses import replace
from statistics import fmean

from askance.check import probes, prompts, uncertainty
from askance.claims import Claim, Probe, Request, Stance
from askance.errors import ModelError
from askance.models.encoders import Judgement
from askance.models.loaded import Models
from askance.models.sampling import Sampling
from askance.text.sentences import sentence_spans, wording
from askance.text.words import stems

_PROBES = {"standard": 1, "deep": 3}
_ANSWERING = Sampling(max_tokens=28, samples=3, temperature=1, single_line=True)
_MAX_TOPIC = 300
_SAMPLE_SENTENCES = 2
_MAX_PREMISE = 700


def interrogate(claim: Claim, request: Request, models: Models, cancel: threading.Event | None) -> Claim:
    """The claim with its probes, scores and uncertainty. Supplied samples measure supportness; else the answers do."""
    sampled = models.entailment.judge([(_nearest(text, claim.text), claim.text) for text in request.samples], cancel)
    answered: list[Judgement] = []
    scores = {}
    if request.depth != "quick":
        asked, answered = _ask(claim.text, request, models, cancel)
        claim = replace(claim, probes=asked)
        true, false = models.generator.chances(prompts.belief(claim.text), ["True", "False"], cancel)
        scores["belief"] = true / (true + false) if true + false else 0.5
        scores["agreement"] = uncertainty.supportness([judgement.entails for judgement in answered])
        scores["steadiness"] = fmean(
            uncertainty.steadiness([stems(answer) - stems(probe.text) for answer in probe.answers]) for probe in asked
        )
    scores["supportness"] = uncertainty.supportness([judgement.entails for judgement in sampled or answered])
    scores["consistency"] = uncertainty.consistency([judgement.contradicts for judgement in answered or sampled])
    return replace(
        claim,
        scores={name: round(score, 4) for name, score in scores.items()},
        uncertainty=round(uncertainty.uncertainty(scores["supportness"], scores["consistency"]), 4),
    )


def _ask(
    claim: str, request: Request, models: Models, cancel: threading.Event | None
) -> tuple[tuple[Probe, ...], list[Judgement]]:
    texts = probes.write(claim, _PROBES[request.depth], models, cancel)
    topic = request.prompt and wording(request.prompt[:_MAX_TOPIC])
    replies = models.generator.generate([prompts.answer(text, topic) for text in texts], _ANSWERING, cancel)
    asked, judged = [], []
    for text, drawn in zip(texts, replies, strict=True):
        answers = tuple(
            reply.text + ("" if reply.complete or reply.text.endswith(".") else "…") for reply in drawn if reply.text
        )
        judgements = _judge(text, answers, claim, models, cancel)
        asked.append(Probe(text, answers, tuple(map(_stance, judgements))))
        judged += judgements
    if not judged:
        raise ModelError("The model gave no answer when it was questioned.")
    return tuple(asked), judged


def _judge(
    probe: str, answers: Sequence[str], claim: str, models: Models, cancel: threading.Event | None
) -> list[Judgement]:
    distinct = list(dict.fromkeys(answers))
    judgements = models.entailment.judge([(f"{probe} {answer}", claim) for answer in distinct], cancel)
    return [judgements[distinct.index(answer)] for answer in answers]


def _stance(judgement: Judgement) -> Stance:
    if judgement.entails > uncertainty.MAJORITY:
        return "supports"
    return "contradicts" if judgement.contradicts > uncertainty.MAJORITY else "related"


def _nearest(sample: str, claim: str) -> str:
    """The sample's sentences that share most words with the claim. A whole sample may not fit the judge."""
    wanted = stems(claim)
    spans = sorted(sentence_spans(sample), key=lambda span: -len(wanted & stems(sample[span[0] : span[1]])))
    return " ".join(wording(sample[start:end]) for start, end in sorted(spans[:_SAMPLE_SENTENCES]))[:_MAX_PREMISE]

"""Interrogating the claims of one text in order, as far as the depth allows."""

import contextlib
import math
import threading
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from statistics import fmean

from askance.check import answers, paper, prompts, rating, responses, samples, uncertainty
from askance.check.answers import Hearing
from askance.check.samples import Sample
from askance.claims import Claim, Probe, Request, Stance
from askance.errors import ModelError
from askance.models.encoders import Judgement
from askance.models.loaded import Models
from askance.text.sentences import wording
from askance.text.words import stems

_PROBES = {"standard": 1, "deep": 3}
_MAX_TOPIC = 300
# With less of the probability than this on "True" and "False", the model is saying something else.
_ON_TOPIC = 0.2
# The judge's log-odds run to about 7 either way, and this spreads them over the scale.
_SOFTENING = 3
_NOTABLE = 0.03


class Interrogation:
    def __init__(self, request: Request, models: Models, cancel: threading.Event | None) -> None:
        self._request, self._models, self._cancel = request, models, cancel
        self._supplied = [Sample.of(text) for text in request.samples]
        self._written: dict[str, list[Sample]] = {}
        self._scorer = paper.Scorer(models, cancel)
        self._done: list[Claim] = []
        self._doubts: list[float] = []
        self._topic = request.prompt and wording(request.prompt[:_MAX_TOPIC])
        self._heard: dict[str, list[Hearing]] = {}

    def prepare(self, claims: Sequence[Claim]) -> None:
        """Probe the next claims together. If that fails, each has its own try, and only the one at fault fails."""
        if count := _PROBES.get(self._request.depth):
            texts = [claim.text for claim in claims]
            with contextlib.suppress(ModelError):
                heard = answers.hear_all(texts, count, self._topic, self._models, self._cancel)
                self._heard = dict(zip(texts, heard, strict=True))

    def question(self, claim: Claim) -> Claim:
        """The next claim with its probes, scores and uncertainty."""
        request, scores = self._request, dict[str, float]()
        hearings: list[Hearing] = []
        if request.depth != "quick":
            hearings = self._heard.get(claim.text) or answers.hear(
                claim.text, _PROBES[request.depth], self._topic, self._models, self._cancel
            )
            scores |= _answer_scores(hearings)
            scores |= {"belief": self._belief(claim.text), "generality": rating.general_chance(claim.text)}
        prompt = request.prompt or responses.neutral_prompt(claim.text)
        sampled: list[Judgement] = []
        if others := self._samples(prompt):
            # Samples say "she" as the text does, and the judge cannot tell that she is the one whom we named.
            said = claim.text if "." in claim.key else wording(request.text[claim.start : claim.end])
            sampled = samples.judge(said, others, request.prompt, self._models, self._cancel)
            scores.setdefault("consistency", uncertainty.consistency([each.contradicts for each in sampled]))
            scores["supportness"] = uncertainty.supportness([judgement.entails for judgement in sampled])
            if self._supplied and not request.own:
                scores |= self._supplied_scores(said, prompt, sampled)
                scores["sampled"] = rating.from_samples(scores, len(sampled), self._models)
        if request.depth == "deep":
            # Where every response was a refusal, the answers stand in: the text alone would make S a perfect 1.
            answered = [judgement for hearing in hearings for judgement in hearing.judgements]
            scores |= self._scorer.add(claim.text, hearings, prompt, sampled or answered)
            if request.own:
                scores["own"] = rating.of_own_claim(scores)
        doubt, inherited = self._doubt(scores)
        notes = [_tally(sampled, supplied=bool(self._supplied))] if sampled else []
        if self._done and inherited is not None:
            scores["inherited"] = inherited
            notes += [self._inheritance(inherited)] if inherited >= _NOTABLE else []
        self._done.append(
            replace(
                claim,
                probes=tuple(map(_shown, hearings)),
                scores={name: round(score, 4) for name, score in scores.items()},
                uncertainty=round(doubt, 4),
                notes=(*claim.notes, *notes),
            )
        )
        return self._done[-1]

    def finish(self) -> Iterator[Claim]:
        """At `deep` depth, each claim again with the score that rests on all of them."""
        for claim, distance in zip(self._done, self._scorer.graph(), strict=False):
            yield replace(claim, scores={**claim.scores, "U_GC": round(distance, 4)})

    def _doubt(self, scores: Mapping[str, float]) -> tuple[float, float | None]:
        """The claim's uncertainty, and how much of it came from earlier claims, where any can."""
        if "sampled" in scores:
            alone = rating.from_samples({**scores, "carried": 0.0}, len(self._supplied), self._models)
            return 1 - scores["sampled"], max(alone - scores["sampled"], 0.0)
        if "U_S" in scores:
            alone = uncertainty.propagated(1 - scores["U_R"], [1 - scores["consistency"]])
            # Of the paper's scores, the one without propagation ranked our model's claims best.
            return scores["U_S_none"], scores["U_S"] - alone if self._request.prompt else None
        return 1 - scores["siding"], None

    def _inheritance(self, amount: float) -> str:
        own, raised = ("backing", "its uncertainty") if "sampled" in self._done[-1].scores else ("consistency", "U_S")
        shares = [math.exp(-back) * (1 - claim.scores[own]) for back, claim in enumerate(reversed(self._done))]
        source = self._done[-1 - shares.index(max(shares))]
        return f"Inherited doubt: earlier claims add {amount:.2f} to {raised}, above all “{source.text}”"

    def _samples(self, prompt: str) -> list[Sample]:
        if self._supplied or self._request.depth != "deep":
            return self._supplied
        if prompt not in self._written:
            written = responses.sample(prompt, self._models, self._cancel)
            self._written[prompt] = [Sample.of(text) for text in written]
        return self._written[prompt]

    def _supplied_scores(self, claim: str, prompt: str, sampled: Sequence[Judgement]) -> dict[str, float]:
        """One chatbot wrote these claims in order, so doubt passes from each to the next, as in the paper."""
        scores = samples.word_scores(claim, self._request.text, self._supplied, prompt)
        scores["clash"] = fmean(judgement.contradicts for judgement in sampled)
        scores["backing"] = rating.chance(_margin(sampled))
        scores["carried"] = uncertainty.impact([*self._doubts, 0.0])
        self._doubts.append(1 - scores["backing"])
        return scores

    def _belief(self, claim: str) -> float:
        true, false = self._models.generator.chances(prompts.belief(claim), ["True", "False"], self._cancel)
        if true + false < _ON_TOPIC:
            raise ModelError("The model would not call the claim true or false.")
        return true / (true + false)


def _answer_scores(hearings: Sequence[Hearing]) -> dict[str, float]:
    judged = [judgement for hearing in hearings for judgement in hearing.judgements]
    agreement = uncertainty.supportness([judgement.entails for judgement in judged])
    return {
        "supportness": agreement,
        "agreement": agreement,
        "consistency": uncertainty.consistency([judgement.contradicts for judgement in judged]),
        "siding": rating.chance(_margin(judged) / _SOFTENING),
        "steadiness": fmean(
            uncertainty.steadiness([stems(reply.text) - stems(hearing.probe) for reply in hearing.replies])
            for hearing in hearings
        ),
    }


def _margin(judged: Sequence[Judgement]) -> float:
    """The mean log-odds of entailing over contradicting. They rank even where the judge finds neither likely."""
    return fmean(math.log(judgement.entails / judgement.contradicts) for judgement in judged)


def _tally(sampled: Sequence[Judgement], *, supplied: bool) -> str:
    count = sum(judgement.entails > uncertainty.MAJORITY for judgement in sampled)
    which = "Other answers to the same prompt" if supplied else "The model's own long answers on the subject"
    return f"{which} that bear this out: {'about ' if len(sampled) > samples.READ else ''}{count} of {len(sampled)}."


def _shown(hearing: Hearing) -> Probe:
    said = (reply.text + ("" if reply.complete or reply.text.endswith(".") else "…") for reply in hearing.replies)
    return Probe(hearing.probe, tuple(said), tuple(map(_stance, hearing.judgements)))


def _stance(judgement: Judgement) -> Stance:
    if judgement.entails > uncertainty.MAJORITY:
        return "supports"
    return "contradicts" if judgement.contradicts > uncertainty.MAJORITY else "related"

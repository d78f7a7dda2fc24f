"""Holding a chatbot's claims, in the order in which it wrote them, to its other answers that the reader supplied."""

from collections.abc import Sequence
from functools import cached_property
from statistics import fmean

from askance.check.run import Run
from askance.check.uncertainty import formulas, responses, samples
from askance.check.uncertainty.samples import Sample
from askance.check.uncertainty.scores import SampleScores
from askance.claims import Claim, Note
from askance.models.protocols import Judgement
from askance.models.store import fits
from askance.notes import Code
from askance.text.sentences import normalize
from askance.text.words import stems

# The openings of the text and of a sample are enough to tell what each is about.
_OF_TEXT, _OF_SAMPLE = 200, 500
_OF_REFUSAL = 2


class Supplied:
    def __init__(self, run: Run) -> None:
        self._run = run
        self._doubts: list[tuple[str, float]] = []

    @cached_property
    def related(self) -> list[Sample]:
        """A refusal, or a sample on another subject, would make every claim look invented."""
        request, models = self._run.request, self._run.models
        left = [] if request.own else list(request.samples)
        least = fits.of_reranker(models.chosen["reranker"]).unread
        for query in filter(None, (request.prompt, request.text)):
            passages = [normalize(text[:_OF_SAMPLE]) for text in left]
            logits = models.reranker.relevance(normalize(query[:_OF_TEXT]), passages, self._run.cancel) if left else []
            left = [text for text, logit in zip(left, logits, strict=True) if logit < least]
        kept = ((text, Sample.of(text)) for text in request.samples if text not in left)
        # A longer answer may apologise for one gap and still say much.
        return [its for text, its in kept if len(its.sentences) > _OF_REFUSAL or not responses.is_refusal(text)]

    def left_out(self) -> list[Note]:
        given = len(self._run.request.samples)
        return [Code.SAMPLES_UNRELATED(given - len(self.related), given)] if len(self.related) < given else []

    def scores(
        self, claim: Claim, said: str, prompt: str, judged: Sequence[Judgement]
    ) -> tuple[SampleScores, str | None]:
        """Score the next claim, and name the earlier one that passes most doubt on to it, as in the paper."""
        overlap, novelty, grounding = samples.word_scores(said, self._run.request.text, self.related, prompt)
        clash, backing = fmean(each.contradicts for each in judged), formulas.sigmoid(formulas.margin(judged))
        carried = formulas.impact([*(doubt for _, doubt in self._doubts), 0.0])
        most = formulas.most_passed_on(self._doubts)
        self._doubts.append((claim.text, 1 - backing))
        sharing = self._sharing(said, prompt, judged)
        return SampleScores(overlap, novelty, grounding, clash, backing, carried, sharing, self.standing()), most

    def standing(self) -> float:
        """Return the mean backing of the claims so far. Where much is invented, the rest often is too."""
        return 1 - fmean(doubt for _, doubt in self._doubts)

    def _sharing(self, said: str, prompt: str, judged: Sequence[Judgement]) -> float:
        """A sample shares a claim by entailing it, or by holding its names and figures and most of its other words."""
        told = stems(said) - stems(prompt) - stems(self._run.analysis(said).subject_phrase)

        def repeats(sample: Sample) -> bool:
            return told & samples.specifics(said) <= sample.words and 2 * len(told & sample.words) > len(told)

        return fmean(
            each.entails > formulas.MAJORITY or (each.contradicts < formulas.MAJORITY and repeats(sample))
            for sample, each in zip(self.related, judged, strict=True)
        )

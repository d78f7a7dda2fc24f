"""Judging a claim against whole responses to the same prompt: the model's own, or those that the reader supplied."""

import functools
import threading
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from askance.check.uncertainty.formulas import MAJORITY
from askance.models.protocols import Judgement, Models
from askance.text.sentences import normalize, sentence_spans
from askance.text.words import content_words, stem, stems

# The paper's N. The judge reads at most this many samples for a claim, however many there are.
READ = 5
_ALWAYS_READ = 3
_MAX_PREMISE = 700


@dataclass(frozen=True)
class Sample:
    sentences: tuple[tuple[str, frozenset[str]], ...]
    words: frozenset[str]

    @staticmethod
    def of(text: str) -> "Sample":
        found = [normalize(text[start:end]) for start, end in sentence_spans(text)] or [normalize(text)]
        return Sample(tuple((sentence, frozenset(stems(sentence))) for sentence in found), frozenset(stems(text)))

    def nearest(self, wanted: set[str]) -> tuple[str, float]:
        """Return the one or two sentences that hold most of these words, and the share that they hold."""
        order = range(len(self.sentences))
        first = max(order, key=lambda index: len(wanted & self.sentences[index][1]))
        rest = wanted - self.sentences[first][1]
        second = max(order, key=lambda index: (len(rest & self.sentences[index][1]), index == first))
        premise = " ".join(self.sentences[index][0] for index in sorted({first, second}))
        return premise[:_MAX_PREMISE], 1 - len(rest - self.sentences[second][1]) / max(len(wanted), 1)


def word_scores(claim: str, text: str, samples: Sequence[Sample], prompt: str) -> tuple[float, float, float]:
    """Return overlap, novelty and grounding. An invented name or number seldom recurs in a second response."""
    wanted, given = _wanted(claim, prompt), stems(prompt)

    def recurs(word: str) -> float:
        return fmean(word in sample.words for sample in samples)

    # The fourth power keeps what nearly all samples lack, and lets go of what only some do.
    novel = sum((1 - recurs(word)) ** 4 for word in specifics(claim) - given)
    overlap = max(len(wanted & sample.words) for sample in samples) / max(len(wanted), 1)
    return overlap, novel / (1 + novel), fmean(map(recurs, specifics(text) - given or _wanted(text, prompt) or {""}))


def judge(
    claim: str, samples: Sequence[Sample], prompt: str | None, models: Models, cancel: threading.Event | None
) -> list[Judgement]:
    """Return a judgement for each sample.

    Many samples are ranked by overlap and cut into `READ` groups, and one speaks for each. Past the first three
    groups, one that does not entail the claim also speaks for those below it, which share even fewer words.
    """
    wanted = _wanted(claim, prompt)
    nearest = [sample.nearest(wanted) for sample in samples]
    if len(samples) <= READ:
        return models.nli.judge([(premise, claim) for premise, _ in nearest], cancel)
    ranked = sorted(range(len(samples)), key=lambda index: -nearest[index][1])
    groups = [ranked[len(ranked) * part // READ : len(ranked) * (part + 1) // READ] for part in range(READ)]
    pairs = [(nearest[group[(len(group) - 1) // 2]][0], claim) for group in groups]
    judged = models.nli.judge(pairs[:_ALWAYS_READ], cancel)
    for pair in pairs[_ALWAYS_READ:]:
        judged += models.nli.judge([pair], cancel) if judged[-1].entails > MAJORITY else judged[-1:]
    by_sample = {index: judgement for group, judgement in zip(groups, judged, strict=True) for index in group}
    return [by_sample[index] for index in range(len(samples))]


def _wanted(claim: str, prompt: str | None) -> set[str]:
    """Every sample repeats the prompt's words, so they point to no sentence."""
    return stems(claim) - stems(prompt or "") or stems(claim)


@functools.lru_cache(maxsize=2)
def specifics(text: str) -> frozenset[str]:
    """Return the words that have a capital or a digit. The whole text's are asked for with each of its claims."""
    return frozenset(stem(word) for word in content_words(text) if not word.islower())

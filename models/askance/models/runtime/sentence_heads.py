"""Applying a verifier's fitted heads to the hidden states of one sentence."""

import re
from bisect import bisect_right

import numpy as np

from askance.models.protocols import SentenceScores, SentenceStates
from askance.models.store import fits
from askance.models.store.layout import Array
from askance.models.tags import GROUPS

# A number keeps its separators, and a word its hyphens. What an apostrophe joins to a word is another word.
_WORD = re.compile(r"\d+(?:[.,]\d+)+|(?:[^\W\d]\.){2,}|\w+(?:-\w+)*|(?<=\w)['’]\w{1,2}\b|\S")


def word_states(sentence: SentenceStates) -> tuple[list[tuple[int, int]], Array]:
    """Return each word's place, and the mean of the last layer's states for its first and last token."""
    ends = [end for _, end in sentence.offsets]
    places = [word.span() for word in _WORD.finditer(sentence.text, 0, max(ends, default=0))]
    firsts, lasts = ([1 + bisect_right(ends, place[side] - side) for place in places] for side in (0, 1))
    states = sentence.states[-1].astype(np.float32)
    return places, (states[firsts] + states[lasts]) / 2


def scored(sentence: SentenceStates, name: str) -> SentenceScores:
    heads, tagger = fits.of_sentences(name)
    means = sentence.states.astype(np.float32).mean(1)

    def margin(head: fits.LinearHead) -> float:
        return float(np.dot(head.weights, means[head.layer])) + head.bias

    places, states = word_states(sentence)
    weights = np.frombuffer(tagger.weights, "<f2").reshape(-1, states.shape[1] + 1).astype(np.float32)
    scores = states @ weights[:, :-1].T + weights[:, -1]
    groups = np.split(scores, np.cumsum([len(labels) for labels in GROUPS.values()])[:-1], axis=1)
    labels = zip(*(group.argmax(1).tolist() for group in groups), strict=True)
    words = tuple((*place, *own) for place, own in zip(places, labels, strict=True))
    return SentenceScores(min(margin(heads.factual), margin(heads.objective)), margin(heads.lacking), words)

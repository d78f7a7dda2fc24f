"""Fitting the tagger, which gives each word its part of speech, kind and role from the verifier's hidden states."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from askance.evaluation import metrics
from askance.models.protocols import SentenceStates
from askance.models.runtime.sentence_heads import word_states
from askance.models.tags import GROUPS

# Every tenth sentence is kept out of the fit, to measure on.
_HELD_OUT = 10
_EPOCHS, _BATCH, _RATE, _DECAY = 12, 512, 0.002, 2e-4
_EDGES = np.cumsum([0, *map(len, GROUPS.values())])


@dataclass(frozen=True)
class TaggedWords:
    states: NDArray[np.float32]
    # By word and group.
    labels: NDArray[np.int64]


def of_sentence(sentence: SentenceStates, tokens: Sequence[dict[str, Any]]) -> TaggedWords:
    """The parser may cut a word in parts. It then opens as its first part does, and is otherwise like its last."""
    places, states = word_states(sentence)
    starts = [token["start"] for token in tokens]
    rows = []
    for start, end in places:
        first, last = (tokens[max(bisect_right(starts, at) - 1, 0)] for at in (start, end - 1))
        own = (last if "-" in sentence.text[start:end] else first) | {edge: first[edge] for edge in ("name", "phrase")}
        rows.append([labels.index(own[group]) for group, labels in GROUPS.items()])
    return TaggedWords(states, np.array(rows, np.int64).reshape(-1, len(GROUPS)))


def fit(sentences: Sequence[TaggedWords]) -> NDArray[np.float32]:
    """Softmax regression by Adam on standardised states, with the standardising folded into the result."""
    seen = _together([each for at, each in enumerate(sentences) if at % _HELD_OUT])
    mean, spread = seen.states.mean(0), seen.states.std(0) + 1e-3
    inputs = np.column_stack([(seen.states - mean) / spread, np.ones(len(seen.states), np.float32)])
    weights, first, second = (np.zeros((inputs.shape[1], _EDGES[-1]), np.float32) for _ in range(3))
    random = np.random.default_rng(0)
    batches = [
        rows
        for _ in range(_EPOCHS)
        for rows in np.array_split(random.permutation(len(inputs)), len(inputs) // _BATCH + 1)
    ]
    for step, rows in enumerate(batches, 1):
        errors = np.hstack([_softmax(each) for each in np.split(inputs[rows] @ weights, _EDGES[1:-1], axis=1)])
        errors[np.arange(len(rows))[:, None], seen.labels[rows] + _EDGES[:-1]] -= 1
        gradient = inputs[rows].T @ errors / len(rows) + _DECAY * weights
        first, second = 0.9 * first + 0.1 * gradient, 0.99 * second + 0.01 * gradient**2
        weights -= _RATE * (1 - step / len(batches)) * first / (np.sqrt(second / (1 - 0.99**step)) + 1e-8)
    scaled = weights[:-1] / spread[:, None]
    return np.column_stack([scaled.T, weights[-1] - mean @ scaled]).astype(np.float32)


def report(sentences: Sequence[TaggedWords], weights: NDArray[np.float32]) -> Iterator[str]:
    """Say how far it agrees with its labels on the sentences that were kept out."""
    unseen = _together(sentences[::_HELD_OUT])
    scores = np.split(unseen.states @ weights[:, :-1].T + weights[:, -1], _EDGES[1:-1], axis=1)
    for (group, labels), own, right in zip(GROUPS.items(), scores, unseen.labels.T, strict=True):
        given = own.argmax(1)
        each = (f"{label} {metrics.f1(given == at, right == at):.2f}" for at, label in enumerate(labels) if at in right)
        yield f"{group}: {np.mean(given == right):.1%} of {len(right):,} words; F1 of {', '.join(each)}"


def _together(sentences: Sequence[TaggedWords]) -> TaggedWords:
    return TaggedWords(np.vstack([each.states for each in sentences]), np.vstack([each.labels for each in sentences]))


def _softmax(scores: NDArray[np.float32]) -> NDArray[np.float32]:
    raised = np.exp(scores - scores.max(1, keepdims=True))
    shares: NDArray[np.float32] = raised / raised.sum(1, keepdims=True)
    return shares

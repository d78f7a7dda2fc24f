"""From logits to probabilities and to the next token."""

import numpy as np

from askance.models.protocols import Sampling
from askance.models.store.layout import Array


def log_softmax(logits: Array) -> Array:
    shifted = logits - logits.max(axis=-1, keepdims=True)
    result: Array = shifted - np.log(np.exp(shifted).sum(axis=-1, keepdims=True))
    return result


def sample_token(log_probabilities: Array, sampling: Sampling, random: np.random.Generator) -> int:
    if sampling.temperature == 0:
        return int(log_probabilities.argmax())
    odds = np.exp((log_probabilities - log_probabilities.max()) / sampling.temperature)
    allowed = np.flatnonzero(odds >= sampling.min_p)
    kept = odds[allowed].astype(np.float64)
    return int(random.choice(allowed, p=kept / kept.sum()))

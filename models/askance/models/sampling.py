"""From logits to probabilities and to the next token."""

from dataclasses import dataclass

import numpy as np

from askance.models.catalog import SEED
from askance.models.layout import Array


@dataclass(frozen=True)
class Sampling:
    """How to draw replies. A temperature of 0 always takes the likeliest token."""

    max_tokens: int
    samples: int = 1
    temperature: float = 0.0
    # Tokens less likely than this share of the likeliest are never drawn: small models derail on them.
    min_p: float = 0.05
    seed: int = SEED
    single_line: bool = False


def log_softmax(logits: Array) -> Array:
    shifted = logits - logits.max(axis=-1, keepdims=True)
    result: Array = shifted - np.log(np.exp(shifted).sum(axis=-1, keepdims=True))
    return result


def draw(log_probabilities: Array, sampling: Sampling, random: np.random.Generator) -> int:
    if sampling.temperature == 0:
        return int(log_probabilities.argmax())
    odds = np.exp((log_probabilities - log_probabilities.max()) / sampling.temperature)
    allowed = np.flatnonzero(odds >= sampling.min_p)
    kept = odds[allowed].astype(np.float64)
    return int(random.choice(allowed, p=kept / kept.sum()))

"""The logits of fixed inputs, and how far they lie from a reference's."""

import numpy as np

from askance.models.generation.batched import BatchedGenerator
from askance.models.generation.sampling import log_softmax
from askance.models.runtime.encoders import PairEncoder
from askance.models.store.layout import Array
from benchmarks.gpu.vocabulary import RandomText

# Short pairs share a padded batch, and the longest reach DeBERTa's logarithmic distance buckets.
_BATCHES = (range(20, 62, 3), [128], [300])


def fixed_logits(runner: PairEncoder | BatchedGenerator) -> Array:
    """One row for each input. A generator's trial adds rows that were decoded in a batch from the key-value cache."""
    text = RandomText()
    if isinstance(runner, PairEncoder):
        return np.concatenate([runner.logits([text.pair(tokens) for tokens in batch]) for batch in _BATCHES])
    prompts = [*text.prompts(95, [14, 18]), *text.prompts(242, [21, 80])]
    return np.concatenate([log_softmax(np.array([runner.logits(prompt) for prompt in prompts])), runner.trial()])


def relative_error(found: Array, reference: Array) -> float:
    """The error's size over that of the reference's variation between inputs. Ignoring the input scores 1 or more."""
    return float(np.linalg.norm(found - reference) / np.linalg.norm(reference - reference.mean(axis=0)))

"""Token similarity: matching words by meaning, with an encoder's table of word vectors and none of its layers.

It costs no inference and stores nothing for a passage, so it serves a page fetched a moment ago as it does a library.
"""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import onnx

from askance.models.runtime.tensors import mapped
from askance.models.store.layout import GRAPH_FILE, WORDS_FILE, Array

# BERT's vocabulary lists its words by frequency from about here on, after its marks and single letters.
_FIRST_WORD = 1900


def word_vectors(folder: Path) -> Array:
    """Mapped from the converted model's own file."""
    if (folder / WORDS_FILE).exists():
        added: Array = np.load(folder / WORDS_FILE, "r")
        return added
    graph = onnx.load(folder / GRAPH_FILE, load_external_data=False).graph
    return mapped(next(each for each in graph.initializer if each.name.endswith("word_embeddings.weight")), folder)


def similarity(vectors: Array, query: Sequence[int], passages: Sequence[Sequence[int]]) -> list[float]:
    """Return, for each passage, the mean over the query's tokens of the cosine to its nearest one.

    Rare tokens weigh more.
    """
    asked, rows = np.array(query or [0]), [np.unique(passage or [0]) for passage in passages]
    tokens, places = np.unique(np.concatenate(rows), return_inverse=True)
    cosines = _unit(vectors[asked]) @ _unit(vectors[tokens]).T
    nearest = np.maximum.reduceat(cosines[:, places], np.cumsum([0, *map(len, rows[:-1])]), axis=1)
    holders = np.bincount(np.concatenate(rows), minlength=len(vectors))[asked]
    weights = np.log1p(len(rows) / (1 + holders)) * np.log1p(np.maximum(asked - _FIRST_WORD, 1))
    return [float(value) for value in weights @ nearest / weights.sum()]


def _unit(rows: Array) -> Array:
    wide = rows.astype(np.float32)
    scaled: Array = wide / np.maximum(np.linalg.norm(wide, axis=1, keepdims=True), 1e-12)
    return scaled

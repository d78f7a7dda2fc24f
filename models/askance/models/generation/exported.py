"""A generator whose graph came ready, with the inputs and outputs that Hugging Face's exporter gives it."""

from pathlib import Path

import numpy as np

from askance.errors import ModelError
from askance.models.generation.batched import BatchedGenerator, Cache
from askance.models.runtime.device import Session
from askance.models.store.layout import GRAPH_FILE, Array


class ExportedGenerator(BatchedGenerator):
    """Such a graph returns longer key-values than it was given, so they pass through the host at each token."""

    def _open(self, folder: Path) -> Session:
        session = Session(folder / GRAPH_FILE, self.device)
        if "past_key_values.0.key" not in session.inputs:
            raise ModelError("its graph takes no past key-values; export it with the task text-generation-with-past")
        return session

    def _run(self, tokens: list[list[int]], lengths: Array, cache: Cache, *, keep_on_device: bool) -> Array:
        """Rows of one length run together, so that none needs padding."""
        ids, logits = np.array(tokens, np.int64), dict[int, Array]()
        for length in np.unique(lengths):
            rows, seen = np.flatnonzero(lengths == length), length - ids.shape[1]
            offered: dict[str, Array] = {
                "input_ids": ids[rows],
                "attention_mask": np.ones((len(rows), length), np.int64),
                "position_ids": np.tile(np.arange(seen, length, dtype=np.int64), (len(rows), 1)),
                "use_cache_branch": np.array([seen > 0]),
                "num_logits_to_keep": np.array(1, np.int64),
                **{f"past_key_values.{name}": buffer[rows, :, :seen] for name, buffer in cache.items()},
            }
            inputs = {name: value for name, value in offered.items() if name in self._session.inputs}
            found, *presents = self._session.run_all(inputs, ["logits", *(f"present.{name}" for name in cache)])
            for buffer, present in zip(cache.values(), presents, strict=True):
                buffer[rows, :, seen:length] = present[:, :, seen:]
            logits.update(zip(rows.tolist(), found[:, -1], strict=True))
        return np.array([logits[row] for row in range(len(ids))], np.float32)

"""The language model: batched sampling with token probabilities, on cached prompt prefixes."""

import json
import threading
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import onnx

from askance.errors import ModelError, stop_if_set
from askance.models.convert import families
from askance.models.generation.chat import Chat
from askance.models.generation.decoding import Decoding
from askance.models.generation.sampling import log_softmax
from askance.models.protocols import Generator, Prompt, PromptScores, PromptStates, Reply, Sampling
from askance.models.runtime import hidden_states
from askance.models.runtime.device import Session
from askance.models.store import fits
from askance.models.store.layout import GRAPH_FILE, HALF_GRAPH_FILE, MAX_POSITIONS, Array

# Key-values take 0.4 MB a token in the default model, so these two bound its working memory.
_BATCH_TOKENS = 1536
_CACHED_PREFIXES = 6
# A long prompt is read in pieces, so that a cancel does not wait for all of it.
_PREFILL_TOKENS = 64
# How far through the model lie the layers among which its heads' fit chooses.
TAPPED = (10 / 24, 12 / 24, 14 / 24, 16 / 24, 18 / 24)

# One (rows, heads, capacity, head size) buffer for each layer's keys and for its values.
Cache = dict[str, Any]


class BatchedGenerator(Generator):
    """Each reply has a row of a batch, as a GPU needs. Not safe for two threads at once."""

    def __init__(self, folder: Path, device: str, half: bool = False) -> None:
        self.device, self.half = device, half
        self._config = json.loads((folder / "config.json").read_text(encoding="utf-8"))
        self._session = self._open(folder)
        self._limit = min(self._config.get("max_position_embeddings") or MAX_POSITIONS, MAX_POSITIONS)
        self._pasts = [past for name, past in self._session.inputs.items() if name.startswith("past")]
        self._cache_names = [past.name.partition(".")[2] for past in self._pasts]
        self._chat = Chat(folder)
        self._prefixes: dict[tuple[int, ...], Cache] = {}

    def _open(self, folder: Path) -> Session:
        graph = folder / (HALF_GRAPH_FILE if self.half or self.device == "cuda" else GRAPH_FILE)
        return Session(graph, self.device, self._tapped(graph).SerializeToString(), self.half)

    def _tapped(self, graph: Path) -> onnx.ModelProto:
        model = onnx.load(graph, load_external_data=False)
        hidden_states.tap_decoder(model, [int(share * self._config["num_hidden_layers"]) for share in TAPPED])
        return model

    def generate(
        self, prompts: Sequence[Prompt], sampling: Sampling, cancel: threading.Event | None = None
    ) -> list[list[Reply]]:
        """`sampling.samples` replies to each prompt. A prompt is read once, however many samples it has."""
        samples = range(sampling.samples)
        decodings = [[Decoding(self._chat, prompt, sampling, sample) for sample in samples] for prompt in prompts]
        self._decode([decoding for group in decodings for decoding in group], sampling, cancel)
        return [[decoding.reply() for decoding in group] for group in decodings]

    def logits(self, prompt: Prompt, cancel: threading.Event | None = None) -> Array:
        """Return the logits of the reply's next token."""
        row: Array = self._next_logits([prompt], (), cancel)[0]
        return row

    def probabilities(self, prompt: Prompt, words: Sequence[str], cancel: threading.Event | None = None) -> list[float]:
        """Return, for each word, the probability that the reply opens with its first token."""
        return self._chances(self.logits(prompt, cancel), words)

    def prompt_states(
        self, prompt: Prompt, words: Sequence[str], cancel: threading.Event | None = None
    ) -> PromptStates:
        logits, states = self._states(*self._chat.tokens(prompt), cancel)
        own = states[:, : len(self._chat.encode(prompt.text))]
        read = np.concatenate([own[:, -1], own.mean(1), states[:, -1]], axis=1)
        return PromptStates(tuple(self._chances(logits.ravel(), words)), read)

    def prompt_scores(
        self, prompt: Prompt, words: Sequence[str], name: str, cancel: threading.Event | None = None
    ) -> PromptScores:
        return self.prompt_states(prompt, words, cancel).scored(fits.state_heads(name))

    def _chances(self, logits: Array, words: Sequence[str]) -> list[float]:
        scores = log_softmax(logits)
        return [float(np.exp(scores[self._chat.encode(word)[0]])) for word in words]

    def _states(self, prefix: list[int], rest: list[int], cancel: threading.Event | None) -> list[Array]:
        """Return the logits after a prompt, and the hidden states of the tokens after its prefix."""
        row = self._new_cache(1, len(prefix) + len(rest))
        self._restore_prefix(prefix, row, cancel)
        inputs = _inputs([rest], np.array([len(prefix) + len(rest)]))
        outputs = "logits", hidden_states.STATES
        return self._session.run_with_cache(inputs, row, keep_on_device=False, outputs=outputs, cancel=cancel)

    def trial(self) -> Array:
        """Two prompts of unequal length and two tokens of a reply, run as `generate` runs them."""
        prompts = [Prompt("Be brief.", (), text) for text in ("Name a river.", "Name a metal that conducts heat.")]
        logits = self._next_logits(prompts, self._chat.encode("The best")[:2], None)
        self._prefixes.clear()
        return log_softmax(logits)

    def exercise(self) -> None:
        """Do a piece of work of the usual size, by which a device is timed."""
        prompt = Prompt("Be thorough.", (), "Describe the longest river of each continent, and where it ends.")
        self.generate([prompt], Sampling(8, samples=3, temperature=1))

    def _next_logits(self, prompts: Sequence[Prompt], said: Sequence[int], cancel: threading.Event | None) -> Array:
        """Return, for each prompt, the logits once its reply has opened with `said`."""
        encoded = [self._chat.tokens(prompt) for prompt in prompts]
        capacity = max(len(prefix) + len(rest) for prefix, rest in encoded) + len(said)
        cache, logits, lengths = self._start(encoded, capacity, 1, cancel)
        for step, token in enumerate(said, 1):
            logits = self._run([[token]] * len(prompts), lengths + step, cache, keep_on_device=True)
        return logits

    def _decode(self, decodings: Sequence[Decoding], sampling: Sampling, cancel: threading.Event | None) -> None:
        capacity = max((len(each.prefix) + len(each.rest) for each in decodings), default=0) + sampling.max_tokens
        size = max(1, _BATCH_TOKENS // (capacity * sampling.samples)) * sampling.samples
        for start in range(0, len(decodings), size):
            self._sample(list(decodings[start : start + size]), capacity, sampling, cancel)

    def _sample(self, rows: list[Decoding], capacity: int, sampling: Sampling, cancel: threading.Event | None) -> None:
        encoded = [(row.prefix, row.rest) for row in rows[:: sampling.samples]]
        cache, logits, _ = self._start(encoded, capacity, sampling.samples, cancel)
        for step in range(1, sampling.max_tokens + 1):
            for row, found in zip(rows, logits, strict=True):
                if row.running:
                    row.advance(found)
            if not any(row.running for row in rows):
                break
            stop_if_set(cancel)
            if self.device == "cpu":
                _drop_finished(rows, cache)
            lengths = np.array([len(row.prefix) + len(row.rest) + step for row in rows])
            logits = self._run([row.tokens[-1:] for row in rows], lengths, cache, keep_on_device=True)

    def _start(
        self,
        encoded: Sequence[tuple[list[int], list[int]]],
        capacity: int,
        samples: int,
        cancel: threading.Event | None,
    ) -> tuple[Cache, Array, Array]:
        """Read each prompt into `samples` rows of a new cache; also return each row's logits and length."""
        cache = self._new_cache(len(encoded) * samples, capacity)
        logits = []
        for index, (prefix, rest) in enumerate(encoded):
            first = index * samples
            row = {name: buffer[first : first + 1] for name, buffer in cache.items()}
            self._restore_prefix(prefix, row, cancel)
            logits.append(self._read(rest, len(prefix), row, cancel))
            for name, buffer in cache.items():
                buffer[first + 1 : first + samples] = row[name]
        lengths = [len(prefix) + len(rest) for prefix, rest in encoded]
        return cache, np.repeat(logits, samples, axis=0), np.repeat(lengths, samples)

    def _restore_prefix(self, prefix: list[int], row: Cache, cancel: threading.Event | None) -> None:
        key = tuple(prefix)
        known = self._prefixes.pop(key, None)
        if known is None:
            known = self._new_cache(1, len(prefix))
            self._read(prefix, 0, known, cancel)
        self._prefixes[key] = known
        if len(self._prefixes) > _CACHED_PREFIXES:
            del self._prefixes[next(iter(self._prefixes))]
        for name, buffer in row.items():
            buffer[:, :, : len(prefix)] = known[name]

    def _read(self, tokens: list[int], position: int, row: Cache, cancel: threading.Event | None) -> Array:
        for start in range(0, len(tokens), _PREFILL_TOKENS):
            stop_if_set(cancel)
            piece = tokens[start : start + _PREFILL_TOKENS]
            logits = self._run([piece], np.array([position + start + len(piece)]), row, keep_on_device=False)
        last: Array = logits[0]
        return last

    def _run(self, tokens: list[list[int]], lengths: Array, cache: Cache, *, keep_on_device: bool) -> Array:
        return self._session.run_with_cache(_inputs(tokens, lengths), cache, keep_on_device=keep_on_device)[0]

    def _new_cache(self, rows: int, capacity: int) -> Cache:
        self._check_length(capacity)
        return dict(zip(self._cache_names, self._zeros(rows, capacity), strict=True))

    def _check_length(self, tokens: int) -> None:
        if tokens > self._limit:
            raise ModelError(f"The prompt is longer than the model's {self._limit} tokens.")

    def _zeros(self, rows: int, capacity: int) -> Array:
        """Return a cache's buffers, as one array."""
        heads, size = families.cache_shape(self._pasts[0].shape, self._config)
        dtype = np.float16 if "float16" in self._pasts[0].type else np.float32
        return np.zeros((len(self._pasts), rows, heads, capacity, size), dtype)


def _inputs(tokens: list[list[int]], lengths: Array) -> dict[str, Array]:
    """`lengths` counts each row's tokens, the new ones included."""
    return {
        "input_ids": np.array(tokens, np.int64),
        "last_positions": (lengths - 1).astype(np.int32),
        "longest": np.array(lengths.max(), np.int32),
    }


def _drop_finished(rows: list[Decoding], cache: Cache) -> None:
    """Move the last row into each finished one's place. A CPU pays for every row, where a GPU hardly does."""
    for place in reversed(range(len(rows))):
        if not rows[place].running:
            rows[place] = rows[-1]
            rows.pop()
            for name, buffer in cache.items():
                if place < len(rows):
                    buffer[place] = buffer[-1]
                cache[name] = buffer[:-1]

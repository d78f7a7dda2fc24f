"""The language model: batched sampling with token probabilities, on cached prompt prefixes."""

import json
import threading
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from askance.errors import ModelError, stop_if_set
from askance.models import families
from askance.models.chat import Chat, Prompt
from askance.models.device import Session
from askance.models.half import halved
from askance.models.layout import GRAPH_FILE, HALF_GRAPH_FILE, MAX_POSITIONS, Array
from askance.models.sampling import Sampling, draw, log_softmax

# Key-values take 0.4 MB a token in the default model, so these two bound its working memory.
_BATCH_TOKENS = 1536
_CACHED_PREFIXES = 6
# A long prompt is read in pieces, so that a cancel does not wait for all of it.
_PREFILL_TOKENS = 64

# One (rows, heads, capacity, head size) buffer for each layer's keys and for its values.
Cache = dict[str, Any]


@dataclass(frozen=True)
class Reply:
    text: str
    # The model's own log-probability of each token drawn, before temperature and min-p. A server may give none.
    log_probabilities: tuple[float, ...]
    # False when `max_tokens` cut the reply short.
    complete: bool


class Generator:
    """Not safe for two threads at once."""

    def __init__(self, folder: Path, device: str, half: bool = False) -> None:
        self.device, self.half = device, half
        self._session = self._open(folder)
        self._config = json.loads((folder / "config.json").read_text(encoding="utf-8"))
        self._chat = Chat(folder)
        self._prefixes: dict[tuple[int, ...], Cache] = {}

    def _open(self, folder: Path) -> Session:
        graph = folder / (HALF_GRAPH_FILE if self.half or self.device == "cuda" else GRAPH_FILE)
        return Session(graph, self.device, halved(graph) if self.half else None)

    def generate(
        self, prompts: Sequence[Prompt], sampling: Sampling, cancel: threading.Event | None = None
    ) -> list[list[Reply]]:
        """`sampling.samples` replies to each prompt. A prompt is read once, however many samples it has."""
        encoded = [self._chat.tokens(prompt) for prompt in prompts]
        capacity = max((len(prefix) + len(rest) for prefix, rest in encoded), default=0) + sampling.max_tokens
        size = max(1, _BATCH_TOKENS // (capacity * sampling.samples))
        drawn: list[tuple[list[int], list[float], bool]] = []
        for start in range(0, len(encoded), size):
            allowed = [self._chat.allowed(prompt) for prompt in prompts[start : start + size]]
            drawn += self._sample(encoded[start : start + size], allowed, capacity, sampling, cancel)
        replies: list[list[Reply]] = [[] for _ in prompts]
        for row, (tokens, scores, complete) in enumerate(drawn):
            index = row // sampling.samples
            text = (prompts[index].lead + self._chat.decode(tokens)).strip()
            replies[index].append(
                Reply(text.partition("\n")[0] if sampling.single_line else text, tuple(scores), complete)
            )
        return replies

    def logits(self, prompt: Prompt, cancel: threading.Event | None = None) -> Array:
        """The logits of the reply's next token."""
        prefix, rest = self._chat.tokens(prompt)
        return self._prefill(prefix, rest, self._new_cache(1, len(prefix) + len(rest)), cancel)

    def chances(self, prompt: Prompt, words: Sequence[str], cancel: threading.Event | None = None) -> list[float]:
        """For each word, the probability that the reply opens with its first token."""
        scores = log_softmax(self.logits(prompt, cancel))
        return [float(np.exp(scores[self._chat.encode(word)[0]])) for word in words]

    def trial(self) -> Array:
        """Two rows of unequal length through prefill and two decoding steps, as `generate` runs them."""
        texts = ("Name a river.", "Name a metal that conducts heat.")
        encoded = [self._chat.tokens(Prompt("Be brief.", (), text)) for text in texts]
        cache, _, lengths = self._start(encoded, sum(map(len, encoded[-1])) + 2, 1, None)
        self._prefixes.clear()
        first, second, *_ = self._chat.encode("The best")
        self._run([[first]] * 2, lengths + 1, cache, keep_on_device=True)
        return log_softmax(self._run([[second]] * 2, lengths + 2, cache, keep_on_device=True))

    def _sample(
        self,
        encoded: Sequence[tuple[list[int], list[int]]],
        allowed: Sequence[list[int]],
        capacity: int,
        sampling: Sampling,
        cancel: threading.Event | None,
    ) -> list[tuple[list[int], list[float], bool]]:
        cache, logits, lengths = self._start(encoded, capacity, sampling.samples, cancel)
        # Each row has its own stream, so a reply does not depend on what it is batched with.
        randoms = [
            np.random.default_rng([sampling.seed, sample, *rest])
            for _, rest in encoded
            for sample in range(sampling.samples)
        ]
        tokens: list[list[int]] = [[] for _ in randoms]
        scores: list[list[float]] = [[] for _ in randoms]
        running = set(range(len(randoms)))
        # Which reply each row of the cache holds.
        rows = list(range(len(randoms)))
        for step in range(1, sampling.max_tokens + 1):
            for row in sorted(running):
                distribution = log_softmax(logits[rows.index(row)])
                choices = allowed[row // sampling.samples]
                token = draw(distribution[choices] if choices else distribution, sampling, randoms[row])
                token = choices[token] if choices else token
                tokens[row].append(token)
                scores[row].append(float(distribution[token]))
                if token in self._chat.end_tokens or (
                    sampling.single_line and "\n" in self._chat.decode(tokens[row]).lstrip()
                ):
                    running.remove(row)
            if not running or step == sampling.max_tokens:
                break
            stop_if_set(cancel)
            if self.device == "cpu":
                _drop_finished(rows, running, cache)
            logits = self._run([tokens[row][-1:] for row in rows], lengths[rows] + step, cache, keep_on_device=True)
        return [(tokens[row], scores[row], row not in running) for row in range(len(randoms))]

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
            logits.append(self._prefill(prefix, rest, row, cancel))
            for name, buffer in cache.items():
                buffer[first + 1 : first + samples] = row[name]
        lengths = [len(prefix) + len(rest) for prefix, rest in encoded]
        return cache, np.repeat(logits, samples, axis=0), np.repeat(lengths, samples)

    def _prefill(self, prefix: list[int], rest: list[int], row: Cache, cancel: threading.Event | None) -> Array:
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
        return self._read(rest, len(prefix), row, cancel)

    def _read(self, tokens: list[int], position: int, row: Cache, cancel: threading.Event | None) -> Array:
        for start in range(0, len(tokens), _PREFILL_TOKENS):
            stop_if_set(cancel)
            piece = tokens[start : start + _PREFILL_TOKENS]
            logits = self._run([piece], np.array([position + start + len(piece)]), row, keep_on_device=False)
        last: Array = logits[0]
        return last

    def _run(self, tokens: list[list[int]], lengths: Array, cache: Cache, *, keep_on_device: bool) -> Array:
        """`lengths` counts each row's tokens, the new ones included."""
        inputs: dict[str, Array] = {
            "input_ids": np.array(tokens, np.int64),
            "last_positions": (lengths - 1).astype(np.int32),
            "longest": np.array(lengths.max(), np.int32),
        }
        return self._session.run_with_cache(inputs, cache, keep_on_device=keep_on_device)

    def _new_cache(self, rows: int, capacity: int) -> Cache:
        limit = min(self._config.get("max_position_embeddings") or MAX_POSITIONS, MAX_POSITIONS)
        if capacity > limit:
            raise ModelError(f"The prompt is longer than the model's {limit} tokens.")
        cache = {}
        for name, past in self._session.inputs.items():
            if name.startswith("past"):
                heads, size = families.cache_shape(past.shape, self._config)
                dtype = np.float16 if "float16" in past.type else np.float32
                cache[name.partition(".")[2]] = np.zeros((rows, heads, capacity, size), dtype)
        return cache


def _drop_finished(rows: list[int], running: set[int], cache: Cache) -> None:
    """Move the last row into each finished one's place. A CPU pays for every row, where a GPU hardly does."""
    for place in reversed(range(len(rows))):
        if rows[place] not in running:
            rows[place] = rows[-1]
            rows.pop()
            for name, buffer in cache.items():
                if place < len(rows):
                    buffer[place] = buffer[-1]
                cache[name] = buffer[:-1]

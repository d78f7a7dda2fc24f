"""Models that are not asked the same thing twice. Their outputs are kept in a file, under a hash of the input."""

import base64
import hashlib
import json
import sqlite3
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import astuple, dataclass
from pathlib import Path
from typing import Any, TypeVar

import msgspec
import numpy as np

from askance.errors import AskanceError, ModelError
from askance.models.protocols import (
    Cancel,
    Generator,
    Judgement,
    Models,
    Pair,
    Prompt,
    PromptScores,
    PromptStates,
    Reply,
    Reranker,
    Sampling,
    SentenceScores,
    SentenceStates,
    TokenScores,
    TokenStates,
    Verifier,
)
from askance.models.registry import ModelRegistry
from askance.models.store import fits
from askance.models.store.catalog import Role
from askance.models.store.layout import GRAPH_FILE, Array
from askance.storage import private_files

Input = TypeVar("Input")

_UNUSABLE = (OSError, sqlite3.Error, ValueError)
# No token is shorter than a byte, so a pair of fewer bytes fits any verifier.
_SURELY_FITS = 500


class CachedModels(Models):
    """The same models for the check of one `text`. The file only saves time, so a check goes on without it."""

    # This many of the latest outputs are kept. A claim has about 40.
    limit: int | None = 40_000
    wait_s = 1
    # Hidden states take a hundred times the room of a head's scores, and only a refit needs them.
    keeps_states = False

    def __init__(self, registry: ModelRegistry, path: Path, text: str = "") -> None:
        super().__init__(registry.chosen)
        self.registry, self._path, self._text = registry, path, hashlib.sha256(ascii(text).encode()).hexdigest()

    @property
    def reranker(self) -> Reranker:
        return _CachedReranker(self)

    @property
    def generator(self) -> Generator:
        """A server's replies are not cached, because its model can change behind its name."""
        return self.registry.remote() or _CachedGenerator(self)

    def verifier_in(self, role: Role) -> Verifier:
        return _CachedVerifier(self, role)

    def is_loaded(self, role: Role) -> bool:
        """A model that has worked on this text before may not be needed at all, and loads only if it is."""
        return self.registry.is_loaded(role) or bool(self._read(self._keys(role, "text", [self._text])))

    def is_on_gpu(self, role: Role) -> bool:
        return self.registry.is_on_gpu(role)

    def load(self, role: Role) -> None:
        self.registry.load(role)

    def outputs(
        self, role: Role, shared: object, inputs: Sequence[Input], run: Callable[[Sequence[Input]], Sequence[Any]]
    ) -> list[Any]:
        """Return an output for each input, running only the new ones. `shared` is what else the outputs depend on."""
        keys = self._keys(role, shared, inputs)
        found = self._read(keys)
        if missing := {key: given for key, given in zip(keys, inputs, strict=True) if key not in found}:
            try:
                self.registry.load(role)
            except ModelError as error:
                # As a `ModelError` this would fail claim after claim, where it should end the run.
                raise AskanceError(str(error)) from error
            made = dict(zip(missing, run(list(missing.values())), strict=True))
            self._write(made | dict.fromkeys(self._keys(role, "text", [self._text]), True))
            found |= made
        return [found[key] for key in keys]

    def _keys(self, role: Role, shared: object, inputs: Sequence[object]) -> list[bytes]:
        """The graph's size tells one way of converting a model from another."""
        graph = self.registry.store.folder(self.chosen[role]) / GRAPH_FILE
        model = self.revisions()[role], graph.is_file() and graph.stat().st_size
        return [hashlib.sha256(ascii((model, shared, given)).encode()).digest() for given in inputs]

    def _read(self, keys: Sequence[bytes]) -> dict[bytes, Any]:
        try:
            with self._opened() as kept:
                query = "select value from outputs where key = ?"
                return {key: json.loads(value) for key in keys for (value,) in kept.execute(query, (key,))}
        except _UNUSABLE as error:
            self._on_failure(error)
            return {}

    def _write(self, outputs: Mapping[bytes, Any]) -> None:
        rows = [(key, json.dumps(value)) for key, value in outputs.items()]
        try:
            with self._opened() as kept, kept:
                kept.executemany("insert or replace into outputs values (?, ?)", rows)
                if self.limit:
                    kept.execute("delete from outputs where rowid <= last_insert_rowid() - ?", (self.limit,))
        except _UNUSABLE as error:
            self._on_failure(error)

    @contextmanager
    def _opened(self) -> Iterator[sqlite3.Connection]:
        """The file is opened anew for each use, so that it can be deleted at any time."""
        with closing(sqlite3.connect(private_files.file(self._path), timeout=self.wait_s)) as kept:
            kept.execute("pragma synchronous = off")
            kept.execute("create table if not exists outputs (key blob primary key, value text)")
            yield kept

    def _on_failure(self, error: Exception) -> None:
        """A damaged file is begun again. A busy file or a full disk may pass."""
        if not isinstance(error, OSError | sqlite3.OperationalError):
            with suppress(OSError):
                self._path.unlink()


class EvaluationCache(CachedModels):
    """Keeps every output, a server's too, so that a run resumes where it stopped and a refit loads no model."""

    limit = None
    wait_s = 60
    keeps_states = True

    def __init__(self, registry: ModelRegistry, path: Path) -> None:
        super().__init__(registry, path)
        self._read([])

    @property
    def generator(self) -> Generator:
        return _CachedGenerator(self)

    def is_loaded(self, role: Role) -> bool:
        return True

    def _on_failure(self, error: Exception) -> None:
        raise AskanceError(f"{self._path} cannot keep the models' outputs ({error}). It is safe to delete.") from error


@dataclass(frozen=True)
class _CachedReranker(Reranker):
    cache: CachedModels

    def relevance(self, query: str, passages: Sequence[str], cancel: Cancel = None) -> list[float]:
        model = self.cache.registry.reranker
        return self.cache.outputs("reranker", query, passages, lambda new: model.relevance(query, new, cancel))

    def similarity(self, query: str, passages: Sequence[str]) -> list[float]:
        # Each score depends on all the passages, so they are one input.
        model, given = self.cache.registry.reranker, (query, tuple(passages))
        return list(self.cache.outputs("reranker", None, [given], lambda _: [model.similarity(*given)])[0])


@dataclass(frozen=True)
class _CachedVerifier(Verifier):
    cache: CachedModels
    role: Role

    @property
    def _model(self) -> Verifier:
        return self.cache.registry.verifier_in(self.role)

    def judge(self, pairs: Sequence[Pair], cancel: Cancel = None) -> list[Judgement]:
        kept = self.cache.outputs(self.role, None, pairs, lambda new: [*map(astuple, self._model.judge(new, cancel))])
        return [Judgement(*item) for item in kept]

    def fits(self, premise: str, hypothesis: str) -> bool:
        short, pair = len(premise.encode()) + len(hypothesis.encode()) < _SURELY_FITS, (premise, hypothesis)
        return short or self.cache.outputs(self.role, "fits", [pair], lambda _: [self._model.fits(*pair)])[0]

    def sentence_states(self, text: str, cancel: Cancel = None) -> SentenceStates:
        def run(_: Sequence[str]) -> list[Any]:
            new = self._model.sentence_states(text, cancel)
            return [(new.offsets, len(new.states), _packed(new.states))]

        [(offsets, layers, packed)] = self.cache.outputs(self.role, "sentence states", [text], run)
        states = _unpacked(packed).reshape(layers, len(offsets) + 2, -1)
        return SentenceStates(text, tuple((start, end) for start, end in offsets), states)

    def analyse(self, text: str, name: str, cancel: Cancel = None) -> SentenceScores:
        def run(_: Sequence[str]) -> list[Any]:
            return [msgspec.to_builtins(self._model.analyse(text, name, cancel))]

        return msgspec.convert(self.cache.outputs(self.role, fits.digest(name), [text], run)[0], SentenceScores)

    def token_states(self, pairs: Sequence[Pair], cancel: Cancel = None) -> list[TokenStates]:
        def run(new: Sequence[Pair]) -> list[Any]:
            found = self._model.token_states(new, cancel)
            return [(astuple(each.judgement), each.offsets, _packed(each.states)) for each in found]

        return [
            TokenStates(Judgement(*judged), tuple(map(tuple, offsets)), _unpacked(packed).reshape(len(offsets), -1))
            for judged, offsets, packed in self.cache.outputs(self.role, "token states", pairs, run)
        ]

    def token_scores(
        self, pairs: Sequence[Pair], heads: Sequence[Sequence[float]], cancel: Cancel = None
    ) -> list[TokenScores]:
        def run(new: Sequence[Pair]) -> list[Any]:
            return list(msgspec.to_builtins(self._model.token_scores(new, heads, cancel)))

        if self.cache.keeps_states:
            return [each.scored(heads) for each in self.token_states(pairs, cancel)]
        return msgspec.convert(self.cache.outputs(self.role, heads, pairs, run), list[TokenScores])


@dataclass(frozen=True)
class _CachedGenerator(Generator):
    cache: CachedModels

    def generate(self, prompts: Sequence[Prompt], sampling: Sampling, cancel: Cancel = None) -> list[list[Reply]]:
        def run(new: Sequence[Prompt]) -> list[Any]:
            generated = self.cache.registry.generator.generate(new, sampling, cancel)
            return [[astuple(reply) for reply in replies] for replies in generated]

        return [
            [Reply(text, tuple(scores), complete) for text, scores, complete in replies]
            for replies in self.cache.outputs("generator", sampling, prompts, run)
        ]

    def probabilities(self, prompt: Prompt, words: Sequence[str], cancel: Cancel = None) -> list[float]:
        def run(_: Sequence[Prompt]) -> list[list[float]]:
            return [self.cache.registry.generator.probabilities(prompt, words, cancel)]

        return list(self.cache.outputs("generator", [*words], [prompt], run)[0])

    def prompt_states(self, prompt: Prompt, words: Sequence[str], cancel: Cancel = None) -> PromptStates:
        def run(_: Sequence[Prompt]) -> list[Any]:
            new = self.cache.registry.generator.prompt_states(prompt, words, cancel)
            return [(new.chances, len(new.states), _packed(new.states))]

        [(chances, layers, packed)] = self.cache.outputs("generator", ("states", *words), [prompt], run)
        return PromptStates(tuple(chances), _unpacked(packed).reshape(layers, -1))

    def prompt_scores(self, prompt: Prompt, words: Sequence[str], name: str, cancel: Cancel = None) -> PromptScores:
        def run(_: Sequence[Prompt]) -> list[Any]:
            return [msgspec.to_builtins(self.cache.registry.generator.prompt_scores(prompt, words, name, cancel))]

        heads = fits.state_heads(name)
        if self.cache.keeps_states:
            return self.prompt_states(prompt, words, cancel).scored(heads)
        shared = heads.layer, hashlib.sha256(heads.weights).digest(), *words
        return msgspec.convert(self.cache.outputs("generator", shared, [prompt], run)[0], PromptScores)


def _packed(states: Array) -> str:
    return base64.b64encode(states.astype("<f2").tobytes()).decode()


def _unpacked(packed: str) -> Array:
    return np.frombuffer(base64.b64decode(packed), "<f2")

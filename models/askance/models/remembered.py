"""Models that are not asked the same thing twice. What they said is kept in a file, under a hash of the question."""

import base64
import hashlib
import json
import sqlite3
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import astuple
from pathlib import Path
from typing import Any, TypeVar, cast

import numpy as np

from askance import owned
from askance.errors import AskanceError, ModelError
from askance.models.catalog import Role
from askance.models.chat import Prompt
from askance.models.drawing import Reply
from askance.models.encoders import Entailment, Judgement, Pair, Reranker
from askance.models.generator import Generator
from askance.models.layout import GRAPH_FILE, Array
from askance.models.loaded import Models
from askance.models.sampling import Sampling

Cancel = threading.Event | None
Input = TypeVar("Input")

_UNUSABLE = (OSError, sqlite3.Error, ValueError)
_SURELY_FITS = 500


class RememberedModels(Models):
    """The same models for the check of one `text`. The file only saves time: a check goes on without it."""

    # The latest outputs that are kept. A claim has about 40.
    limit: int | None = 40_000
    wait_s = 1

    def __init__(self, models: Models, path: Path, text: str = "") -> None:
        self._models, self._path, self._text = models, path, text
        self.store, self.chosen, self.passed_over = models.store, models.chosen, models.passed_over

    @property
    def reranker(self) -> Reranker:
        return cast("Reranker", self)

    @property
    def entailment(self) -> Entailment:
        return cast("Entailment", self)

    describer = entailment

    @property
    def generator(self) -> Generator:
        """A server's model can change behind its name."""
        return self._models.generator if self.chosen["generator"].endpoint else cast("Generator", self)

    def is_loaded(self, role: Role) -> bool:
        """A model that has worked on this text before may not be needed at all, and loads only if it is."""
        return self._models.is_loaded(role) or bool(self._read(self._keys(role, "text", [self._text])))

    def load(self, role: Role) -> Any:
        return self._models.load(role)

    def relevance(self, query: str, passages: Sequence[str], cancel: Cancel = None) -> list[float]:
        return self._recall("reranker", query, passages, lambda real, new: real.relevance(query, new, cancel))

    def closeness(self, query: str, passages: Sequence[str]) -> list[float]:
        asked = [(query, tuple(passages))]
        return list(self._recall("reranker", None, asked, lambda real, _: [real.closeness(query, passages)])[0])

    def fits(self, premise: str, hypothesis: str) -> bool:
        # No token is shorter than a byte.
        short, pair = len(premise.encode()) + len(hypothesis.encode()) < _SURELY_FITS, (premise, hypothesis)
        return short or self._recall("entailment", "fits", [pair], lambda real, _: [real.fits(*pair)])[0]

    def judge(self, pairs: Sequence[Pair], cancel: Cancel = None) -> list[Judgement]:
        kept = self._recall("entailment", None, pairs, lambda real, new: [*map(astuple, real.judge(new, cancel))])
        return [Judgement(*item) for item in kept]

    def describe(self, texts: Sequence[str], cancel: Cancel = None) -> Array:
        def run(real: Entailment, new: Sequence[str]) -> list[str]:
            return [base64.b64encode(vector.astype("<f4").tobytes()).decode() for vector in real.describe(new, cancel)]

        kept = self._recall("describer" if "describer" in self.chosen else "entailment", "describe", texts, run)
        return np.array([np.frombuffer(base64.b64decode(vector), "<f4") for vector in kept], np.float32)

    def generate(self, prompts: Sequence[Prompt], sampling: Sampling, cancel: Cancel = None) -> list[list[Reply]]:
        def run(real: Generator, new: Sequence[Prompt]) -> list[Any]:
            return [[astuple(reply) for reply in drawn] for drawn in real.generate(new, sampling, cancel)]

        return [
            [Reply(text, tuple(scores), complete) for text, scores, complete in drawn]
            for drawn in self._recall("generator", sampling, prompts, run)
        ]

    def chances(self, prompt: Prompt, words: Sequence[str], cancel: Cancel = None) -> list[float]:
        [kept] = self._recall("generator", [*words], [prompt], lambda real, _: [real.chances(prompt, words, cancel)])
        return list(kept)

    def _recall(
        self, role: Role, shared: object, inputs: Sequence[Input], run: Callable[[Any, Sequence[Input]], Sequence[Any]]
    ) -> list[Any]:
        """An output for each input. `shared` is whatever else the outputs depend on."""
        keys = self._keys(role, shared, inputs)
        found = self._read(keys)
        if missing := {key: given for key, given in zip(keys, inputs, strict=True) if key not in found}:
            made = dict(zip(missing, run(self._real(role), list(missing.values())), strict=True))
            self._write(made | dict.fromkeys(self._keys(role, "text", [self._text]), True))
            found |= made
        return [found[key] for key in keys]

    def _real(self, role: Role) -> Any:
        try:
            return self._models.load(role)
        except ModelError as error:
            # As a `ModelError` this would fail claim after claim, where it should end the run.
            raise AskanceError(str(error)) from error

    def _keys(self, role: Role, shared: object, inputs: Sequence[object]) -> list[bytes]:
        """The graph's size tells one way of converting a model from another."""
        graph = self.store.folder(self.chosen[role]) / GRAPH_FILE
        model = self.revisions()[role], graph.is_file() and graph.stat().st_size
        return [hashlib.sha256(ascii((model, shared, given)).encode()).digest() for given in inputs]

    def _read(self, keys: Sequence[bytes]) -> dict[bytes, Any]:
        try:
            with self._opened() as kept:
                query = "select value from outputs where key = ?"
                return {key: json.loads(value) for key in keys for (value,) in kept.execute(query, (key,))}
        except _UNUSABLE as error:
            self._do_without(error)
            return {}

    def _write(self, outputs: Mapping[bytes, Any]) -> None:
        rows = [(key, json.dumps(value)) for key, value in outputs.items()]
        try:
            with self._opened() as kept, kept:
                kept.executemany("insert or replace into outputs values (?, ?)", rows)
                if self.limit:
                    kept.execute("delete from outputs where rowid <= last_insert_rowid() - ?", (self.limit,))
        except _UNUSABLE as error:
            self._do_without(error)

    @contextmanager
    def _opened(self) -> Iterator[sqlite3.Connection]:
        """Anew for each use, so that the file can be deleted at any time."""
        with closing(sqlite3.connect(owned.file(self._path), timeout=self.wait_s)) as kept:
            kept.execute("pragma synchronous = off")
            kept.execute("create table if not exists outputs (key blob primary key, value text)")
            yield kept

    def _do_without(self, error: Exception) -> None:
        """A damaged file is begun again. A busy file or a full disk may pass."""
        if not isinstance(error, OSError | sqlite3.OperationalError):
            with suppress(OSError):
                self._path.unlink()

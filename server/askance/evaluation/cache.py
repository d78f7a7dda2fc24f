"""Keeping what the models said, so that a run resumes where it stopped and a refit runs no model."""

import base64
import hashlib
import json
import sqlite3
import threading
from collections.abc import Callable, Sequence
from dataclasses import astuple
from pathlib import Path
from typing import Any, TypeVar, cast

import numpy as np

from askance.errors import AskanceError
from askance.models.catalog import Role
from askance.models.chat import Prompt
from askance.models.encoders import Entailment, Judgement, Pair, Reranker
from askance.models.generator import Generator, Reply
from askance.models.layout import Array
from askance.models.loaded import Models
from askance.models.runners import Runner
from askance.models.sampling import Sampling

Cancel = threading.Event | None
Input = TypeVar("Input")

_WAIT_SECONDS = 60
_SURELY_FITS = 500


class CachedModels(Models):
    """The same models, each loaded only when it is asked something that the file at `path` does not hold."""

    def __init__(self, models: Models, path: Path) -> None:
        self._models = models
        self.store, self.chosen, self.passed_over = models.store, models.chosen, models.passed_over
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.touch(0o600)
            self._kept = sqlite3.connect(path, timeout=_WAIT_SECONDS)
            self._kept.execute("CREATE TABLE IF NOT EXISTS outputs (key BLOB PRIMARY KEY, value TEXT)")
        except (OSError, sqlite3.Error) as error:
            raise AskanceError(f"{path} cannot keep the models' outputs ({error}). It is safe to delete.") from error

    def is_loaded(self, role: Role) -> bool:
        return True

    def load(self, role: Role) -> Runner:
        return cast("Runner", self)

    def relevance(self, query: str, passages: Sequence[str], cancel: Cancel = None) -> list[float]:
        def run(missing: Sequence[str]) -> list[float]:
            return cast("Reranker", self._real("reranker")).relevance(query, missing, cancel)

        return self._recall("reranker", query, passages, run)

    def closeness(self, query: str, passages: Sequence[str]) -> list[float]:
        return cast("Reranker", self._real("reranker")).closeness(query, passages)

    def fits(self, premise: str, hypothesis: str) -> bool:
        # No token is shorter than a byte.
        short = len(premise.encode()) + len(hypothesis.encode()) < _SURELY_FITS
        return short or cast("Entailment", self._real("entailment")).fits(premise, hypothesis)

    def judge(self, pairs: Sequence[Pair], cancel: Cancel = None) -> list[Judgement]:
        def run(missing: Sequence[Pair]) -> list[Any]:
            return [astuple(item) for item in cast("Entailment", self._real("entailment")).judge(missing, cancel)]

        return [Judgement(*item) for item in self._recall("entailment", None, pairs, run)]

    def describe(self, texts: Sequence[str], cancel: Cancel = None) -> Array:
        role: Role = "describer" if "describer" in self.chosen else "entailment"

        def run(missing: Sequence[str]) -> list[str]:
            vectors = cast("Entailment", self._real(role)).describe(missing, cancel)
            return [base64.b64encode(vector.astype("<f2").tobytes()).decode() for vector in vectors]

        kept = self._recall(role, "describe", texts, run)
        return np.array([np.frombuffer(base64.b64decode(vector), "<f2") for vector in kept], np.float32)

    def generate(self, prompts: Sequence[Prompt], sampling: Sampling, cancel: Cancel = None) -> list[list[Reply]]:
        def run(missing: Sequence[Prompt]) -> list[Any]:
            replies = cast("Generator", self._real("generator")).generate(missing, sampling, cancel)
            return [[astuple(reply) for reply in drawn] for drawn in replies]

        return [
            [Reply(text, tuple(scores), complete) for text, scores, complete in drawn]
            for drawn in self._recall("generator", sampling, prompts, run)
        ]

    def chances(self, prompt: Prompt, words: Sequence[str], cancel: Cancel = None) -> list[float]:
        def run(_: Sequence[Prompt]) -> list[list[float]]:
            return [cast("Generator", self._real("generator")).chances(prompt, words, cancel)]

        return list(self._recall("generator", list(words), [prompt], run)[0])

    def _real(self, role: Role) -> Runner:
        try:
            return self._models.load(role)
        except AskanceError as error:
            # As a `ModelError` this would fail claim after claim, where it should end the run.
            raise AskanceError(str(error)) from error

    def _recall(
        self, role: Role, shared: object, inputs: Sequence[Input], run: Callable[[Sequence[Input]], Sequence[Any]]
    ) -> list[Any]:
        """An output for each input. `shared` is whatever else the outputs depend on."""
        model = self.revisions()[role]
        keys = [hashlib.sha256(ascii((model, shared, given)).encode()).digest() for given in inputs]
        found = {
            key: json.loads(value)
            for key in keys
            for (value,) in self._kept.execute("SELECT value FROM outputs WHERE key = ?", (key,))
        }
        if missing := {key: given for key, given in zip(keys, inputs, strict=True) if key not in found}:
            made = dict(zip(missing, run(list(missing.values())), strict=True))
            with self._kept:
                rows = [(key, json.dumps(value)) for key, value in made.items()]
                self._kept.executemany("INSERT OR REPLACE INTO outputs VALUES (?, ?)", rows)
            found |= made
        return [found[key] for key in keys]

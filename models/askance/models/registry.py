"""The chosen models, each loaded when it is first used."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from askance.errors import ModelError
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
from askance.models.store.catalog import CATALOG, Model, Role
from askance.models.store.folder import Report, Store

if TYPE_CHECKING:
    from askance.models.remote.generator import RemoteGenerator
    from askance.models.runtime.placement import Placement


class ModelRegistry(Models):
    """Runs the models in this process. It is for one thread at a time."""

    def __init__(
        self, store: Store, chosen: Mapping[Role, Model], devices: Sequence[str], is_timed: bool = False
    ) -> None:
        """With `is_timed`, a GPU is used only if it is quicker than the CPU."""
        super().__init__(chosen)
        self.store, self.devices, self.is_timed = store, devices, is_timed
        # For each role, the device that it last ran on, and why every better device was not used.
        self.placed: dict[Role, str] = {}
        self.passed_over: dict[Role, dict[str, str]] = {}
        self._loaded: set[Role] = set()
        self._placements: dict[Role, Placement] = {}
        self._remote: RemoteGenerator | None = None

    @property
    def reranker(self) -> Reranker:
        return _RerankerProxy(self)

    @property
    def generator(self) -> Generator:
        return self.remote() or _GeneratorProxy(self)

    def verifier_in(self, role: Role) -> Verifier:
        return _VerifierProxy(self, role)

    def remote(self) -> RemoteGenerator | None:
        """Return the client of the model server, if the generator is on one."""
        if self._remote is None and (endpoint := self.chosen["generator"].endpoint):
            from askance.models.remote.generator import RemoteGenerator

            self._remote = RemoteGenerator(endpoint)
        return self._remote

    def is_loaded(self, role: Role) -> bool:
        return role in self._loaded

    def is_on_gpu(self, role: Role) -> bool:
        return self.device(role) in ("cuda", "webgpu")

    def load(self, role: Role) -> None:
        if role in self._loaded:
            return
        model = self.chosen[role]
        if not self.store.has(model):
            raise ModelError(f"{model.name} is not downloaded yet: run `askance models pull`.")
        if model.endpoint:
            self.placed[role] = "remote"
        else:
            self._run(role, None)
        self._loaded.add(role)

    def unload(self) -> None:
        """Free the models. Each loads again when it is next used."""
        self._loaded, self._placements, self._remote = set(), {}, None

    def device(self, role: Role) -> str | None:
        """Say where the model runs, if it is loaded."""
        return self.placed[role] if role in self._loaded else None

    def missing(self, *, generator: bool = True) -> list[Model]:
        """List what is still to be pulled, encoders first so that they can work while the generator arrives."""
        roles = sorted((role for role in self.chosen if generator or role != "generator"), key="generator".__eq__)
        return [self.chosen[role] for role in roles if not self.store.has(self.chosen[role])]

    def stand_in(self, model: Model) -> Model | None:
        """Return a downloaded model of the catalog that does the same job."""
        others = (each for each in CATALOG if each.role == model.role and self.store.has(each))
        return next((replace(each, fits=model.fits) for each in others), None)

    def pull(self, model: Model, report: Report) -> None:
        self.store.pull(model, report)

    def placement(self, role: Role) -> Placement:
        """Return the model as it runs in this process."""
        if role not in self._placements:
            from askance.models.runtime.placement import Placement

            model = self.chosen[role]
            self._placements[role] = Placement(model, self.store.folder(model), self.devices, self.is_timed)
        return self._placements[role]

    def call(self, role: Role, method: str, *arguments: object) -> Any:
        """Call a method of the role's protocol on whichever device has the model now."""
        self.load(role)
        return self._run(role, method, *arguments)

    def _run(self, role: Role, method: str | None, *arguments: object) -> Any:
        """With no `method`, the model is only loaded."""
        placement = self.placement(role)
        result = placement.call(method, *arguments) if method else None
        self.placed[role], self.passed_over[role] = placement.runner.device, placement.passed_over
        return result


@dataclass(frozen=True)
class _RerankerProxy(Reranker):
    registry: ModelRegistry

    def relevance(self, query: str, passages: Sequence[str], cancel: Cancel = None) -> list[float]:
        return list(self.registry.call("reranker", "relevance", query, passages, cancel))

    def similarity(self, query: str, passages: Sequence[str]) -> list[float]:
        return list(self.registry.call("reranker", "similarity", query, passages))


@dataclass(frozen=True)
class _VerifierProxy(Verifier):
    registry: ModelRegistry
    role: Role

    def judge(self, pairs: Sequence[Pair], cancel: Cancel = None) -> list[Judgement]:
        return list(self.registry.call(self.role, "judge", pairs, cancel))

    def fits(self, premise: str, hypothesis: str) -> bool:
        return bool(self.registry.call(self.role, "fits", premise, hypothesis))

    def sentence_states(self, text: str, cancel: Cancel = None) -> SentenceStates:
        states: SentenceStates = self.registry.call(self.role, "sentence_states", text, cancel)
        return states

    def analyse(self, text: str, name: str, cancel: Cancel = None) -> SentenceScores:
        scores: SentenceScores = self.registry.call(self.role, "analyse", text, name, cancel)
        return scores

    def token_states(self, pairs: Sequence[Pair], cancel: Cancel = None) -> list[TokenStates]:
        return list(self.registry.call(self.role, "token_states", pairs, cancel))

    def token_scores(
        self, pairs: Sequence[Pair], heads: Sequence[Sequence[float]], cancel: Cancel = None
    ) -> list[TokenScores]:
        return list(self.registry.call(self.role, "token_scores", pairs, heads, cancel))


@dataclass(frozen=True)
class _GeneratorProxy(Generator):
    registry: ModelRegistry

    def generate(self, prompts: Sequence[Prompt], sampling: Sampling, cancel: Cancel = None) -> list[list[Reply]]:
        return list(self.registry.call("generator", "generate", prompts, sampling, cancel))

    def probabilities(self, prompt: Prompt, words: Sequence[str], cancel: Cancel = None) -> list[float]:
        return list(self.registry.call("generator", "probabilities", prompt, words, cancel))

    def prompt_states(self, prompt: Prompt, words: Sequence[str], cancel: Cancel = None) -> PromptStates:
        states: PromptStates = self.registry.call("generator", "prompt_states", prompt, words, cancel)
        return states

    def prompt_scores(self, prompt: Prompt, words: Sequence[str], name: str, cancel: Cancel = None) -> PromptScores:
        scores: PromptScores = self.registry.call("generator", "prompt_scores", prompt, words, name, cancel)
        return scores

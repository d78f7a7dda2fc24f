"""The three models of a check, each loaded when first used."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, cast

from askance.errors import ModelError
from askance.models.catalog import Model, Role
from askance.models.store import Store

if TYPE_CHECKING:
    from askance.models.encoders import Entailment, Reranker
    from askance.models.generator import Generator
    from askance.models.runners import Runner


class Models:
    def __init__(self, store: Store, chosen: Mapping[Role, Model], devices: Sequence[str]) -> None:
        self.store = store
        self.chosen = chosen
        # For each loaded role, why every better device was not used.
        self.passed_over: dict[Role, dict[str, str]] = {}
        self._devices = devices
        self._runners: dict[Role, Runner] = {}

    @property
    def reranker(self) -> Reranker:
        return cast("Reranker", self.load("reranker"))

    @property
    def entailment(self) -> Entailment:
        return cast("Entailment", self.load("entailment"))

    @property
    def generator(self) -> Generator:
        return cast("Generator", self.load("generator"))

    def revisions(self) -> dict[str, str]:
        return {role: f"{model.name}@{model.revision}" for role, model in self.chosen.items()}

    def is_loaded(self, role: Role) -> bool:
        return role in self._runners

    def device(self, role: Role) -> str | None:
        """Where the model runs, once it is loaded."""
        return self._runners[role].device if self.is_loaded(role) else None

    def missing(self, *, generator: bool = True) -> list[Model]:
        """What is still to be pulled, encoders first so that they can work while the generator arrives."""
        roles: list[Role] = ["reranker", "entailment", "generator"] if generator else ["reranker", "entailment"]
        return [self.chosen[role] for role in roles if not self.store.has(self.chosen[role])]

    def load(self, role: Role) -> Runner:
        if role not in self._runners:
            from askance.models.runners import load

            model = self.chosen[role]
            if not self.store.has(model):
                raise ModelError(f"{model.name} is not downloaded yet: run `askance models pull`.")
            self._runners[role], self.passed_over[role] = load(model, self.store.folder(model), self._devices)
        return self._runners[role]

"""The models of a check, each loaded when first used."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, cast

from askance.errors import ModelError
from askance.models.catalog import Model, Role
from askance.models.store import Report, Store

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
        # For each role, the device that it last ran on.
        self.placed: dict[Role, str] = {}
        self.devices = devices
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

    @property
    def describer(self) -> Entailment:
        return cast("Entailment", self.load("describer"))

    def revisions(self) -> dict[str, str]:
        return {role: f"{model.name}@{model.revision}" for role, model in self.chosen.items()}

    def is_loaded(self, role: Role) -> bool:
        return role in self._runners

    def device(self, role: Role) -> str | None:
        """Where the model runs, once it is loaded."""
        runner = self._runners.get(role)
        return runner.device if runner else None

    def missing(self, *, generator: bool = True) -> list[Model]:
        """What is still to be pulled, encoders first so that they can work while the generator arrives."""
        roles = sorted((role for role in self.chosen if generator or role != "generator"), key="generator".__eq__)
        return [self.chosen[role] for role in roles if not self.store.has(self.chosen[role])]

    def pull(self, model: Model, report: Report) -> None:
        self.store.pull(model, report)

    def unload(self) -> None:
        """Each model loads again when it is next used."""
        self._runners = {}

    def load(self, role: Role) -> Runner:
        if role not in self._runners:
            model = self.chosen[role]
            if not self.store.has(model):
                raise ModelError(f"{model.name} is not downloaded yet: run `askance models pull`.")
            if model.endpoint:
                from askance.models.remote import RemoteGenerator

                self._runners[role] = cast("Runner", RemoteGenerator(model.endpoint))
            else:
                self._runners[role], self.passed_over[role] = self._open(role)
            self.placed[role] = self._runners[role].device
        return self._runners[role]

    def _open(self, role: Role) -> tuple[Runner, dict[str, str]]:
        from askance.models.runners import load

        return load(self.chosen[role], self.store.folder(self.chosen[role]), self.devices)

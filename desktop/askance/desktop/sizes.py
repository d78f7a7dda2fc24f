"""The sets of models that the first run offers, and which suits a machine."""

from collections.abc import Mapping
from dataclasses import dataclass

from askance.models.store.catalog import ROLES, find
from askance.models.store.folder import Store
from askance.settings import Settings

# A machine that is sold with 8 GB reports a little less. Without a GPU, all of the models' 4 GB is in that memory.
_STANDARD_BYTES = {False: 7.4e9, True: 5.5e9}


@dataclass(frozen=True)
class Size:
    title: str
    about: str
    changes: Mapping[str, str]

    def lacking_bytes(self, store: Store) -> int:
        models = (find(self.changes[role]) for role in ROLES)
        return sum(model.download_bytes for model in models if not store.has(model))

    def is_chosen(self, settings: Settings) -> bool:
        return all(getattr(settings, role) == self.changes[role] for role in ROLES)


_DEFAULTS = {name: getattr(Settings, name) for name in (*ROLES, "highlight_depth")}
LIGHT = Size(
    "Light",
    "Checks claims against your sources, quickly and a little less surely. It does not question a model.",
    _DEFAULTS | {"entailment": "deberta-base", "generator": "smollm2-135m", "highlight_depth": "quick"},
)
STANDARD = Size(
    "Standard",
    "A better judge of sources, and a model that is questioned where no source speaks. It uses up to 4 GB of memory.",
    _DEFAULTS,
)
LARGE = Size(
    "Large",
    "Standard, with a model that knows more. It is untested, and needs a graphics card with about 8 GB.",
    _DEFAULTS | {"generator": "qwen3-4b"},
)
SIZES = (LIGHT, STANDARD, LARGE)


def recommended(memory_bytes: int, has_gpu: bool) -> Size:
    """Never one that is untested."""
    return STANDARD if memory_bytes >= _STANDARD_BYTES[has_gpu] else LIGHT

"""Where Askance keeps things, and the reader's choices from `settings.toml`."""

import os
import tomllib
from dataclasses import dataclass, fields, replace
from pathlib import Path

import platformdirs

from askance.errors import BadInput
from askance.text.files import read_text

DEFAULT_PORT = 17433
DEVICES = ("cuda", "webgpu", "cpu")


@dataclass(frozen=True)
class Settings:
    home: Path
    store: Path
    reranker: str = "minilm-reranker"
    entailment: str = "deberta-large"
    generator: str = "smollm2-1.7b"
    device: str = "auto"

    @property
    def file(self) -> Path:
        return self.home / "settings.toml"

    @property
    def outputs(self) -> Path:
        """What the models said during evaluations."""
        return self.home / "outputs.db"

    @property
    def devices(self) -> tuple[str, ...]:
        """The devices to try, best first. The CPU is always the last resort."""
        return DEVICES if self.device == "auto" else tuple(dict.fromkeys((self.device, "cpu")))


def load_settings() -> Settings:
    """The defaults, moved by ASKANCE_HOME and ASKANCE_MODELS, then changed by the settings file if there is one."""
    settings = Settings(
        home=_folder("ASKANCE_HOME", platformdirs.user_data_path("askance", appauthor=False)),
        store=_folder("ASKANCE_MODELS", platformdirs.user_cache_path("askance", appauthor=False) / "models"),
    )
    if not settings.file.exists():
        return settings
    try:
        chosen = {key.lower(): value for key, value in tomllib.loads(read_text(settings.file)).items()}
    except tomllib.TOMLDecodeError as error:
        raise BadInput(f"{settings.file} is not valid TOML: {error}.") from error
    known = [field.name for field in fields(Settings) if field.type is str]
    for key, value in chosen.items():
        if key not in known:
            raise BadInput(f"{settings.file} has an unknown setting {key!r}; the settings are {', '.join(known)}.")
        if not isinstance(value, str):
            raise BadInput(f"The setting {key!r} in {settings.file} must be a name in quotes.")
        chosen[key] = value.strip().lower()
    if chosen.get("device", "auto") not in ("auto", *DEVICES):
        raise BadInput(f"The setting 'device' in {settings.file} must be one of auto, {', '.join(DEVICES)}.")
    return replace(settings, **chosen)


def _folder(variable: str, default: Path) -> Path:
    return Path(os.environ.get(variable) or default).expanduser().absolute()


def extension_folder() -> Path:
    """The checkout's own folder when run from one, because an editable install holds only a stale copy."""
    package = Path(__file__).resolve().parent
    checkout = package.parent.parent / "extension"
    return checkout if package.parent.name == "server" and checkout.is_dir() else package / "extension"

"""Where Askance keeps things, and the reader's choices from `settings.toml`."""

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Any

import platformdirs
import tomlkit
import tomlkit.exceptions
from filelock import FileLock

from askance.claims import DEPTHS
from askance.errors import BadInput, StorageError
from askance.text.files import read_text

DEFAULT_PORT = 17433
DEVICES = ("cuda", "webgpu", "cpu")

_NAMES = ("reranker", "entailment", "generator", "device", "highlight_depth")
_MAX_DAYS = 36_500
_ADDRESSES = ("wikipedia_api", "kiwix_catalogue", "searxng")


@dataclass(frozen=True)
class Settings:
    home: Path
    store: Path
    reranker: str = "minilm-reranker"
    entailment: str = "deberta-large"
    generator: str = "smollm2-1.7b"
    device: str = "auto"
    # Every source that reaches outside is off until the reader turns it on.
    wikipedia: bool = False
    wikipedia_api: str = "https://en.wikipedia.org/w/api.php"
    # Sent to Wikipedia alone, which asks programs to say how their user can be reached.
    contact: str = ""
    kiwix: str = ""
    kiwix_catalogue: str = "https://opds.library.kiwix.org/catalog/v2"
    links: bool = False
    private_hosts: tuple[str, ...] = ()
    searxng: str = ""
    # Whether the reader has made the first run's choice, which may be no source at all.
    sources_chosen: bool = False
    # For a check from the browser that names no depth of its own.
    highlight_depth: str = "standard"
    # How long a check is kept; 0 is for ever.
    history_days: int = 0

    @property
    def file(self) -> Path:
        return self.home / "settings.toml"

    @property
    def outputs(self) -> Path:
        """What the models said during evaluations."""
        return self.home / "outputs.db"

    @property
    def replies(self) -> Path:
        """What Wikipedia and SearXNG answered lately."""
        return self.home / "replies.db"

    @property
    def archives(self) -> Path:
        return self.home / "archives"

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
    return reloaded(settings)


def reloaded(settings: Settings) -> Settings:
    """The same folders, with the settings file as it is now."""
    return _applied(settings, _read(settings.file))


def change_settings(settings: Settings, changes: Mapping[str, bool | int | str]) -> Settings:
    """Write the changes into the settings file, whose other lines and comments stay as they are."""
    for key, value in changes.items():
        try:
            _checked(key, value, getattr(Settings, key))
        except ValueError as needed:
            raise BadInput(f"For {key}, give {needed}.") from None
    try:
        settings.home.mkdir(parents=True, exist_ok=True, mode=0o700)
        with FileLock(settings.file.with_suffix(".lock")):
            chosen = _read(settings.file)
            written = {key.lower(): key for key in chosen}
            chosen.update({written.get(key, key): value for key, value in changes.items()})
            changed = _applied(settings, chosen)
            draft = settings.file.with_suffix(".part")
            draft.touch(0o600)
            draft.write_text(chosen.as_string(), encoding="utf-8")
            draft.replace(settings.file)
    except OSError as error:
        raise StorageError(f"Could not write {settings.file} ({error.strerror}).") from error
    return changed


def _read(file: Path) -> tomlkit.TOMLDocument:
    try:
        return tomlkit.parse(read_text(file) if file.exists() else "")
    except tomlkit.exceptions.TOMLKitError as error:
        raise BadInput(f"{file} is not valid TOML: {error}.") from error


def _applied(settings: Settings, given: tomlkit.TOMLDocument) -> Settings:
    defaults, chosen = Settings(settings.home, settings.store), dict[str, Any]()
    known = [field.name for field in fields(Settings) if field.type is not Path]
    for written, value in given.unwrap().items():
        if (key := written.lower()) not in known:
            raise BadInput(f"{settings.file} has an unknown setting {key!r}; the settings are {', '.join(known)}.")
        try:
            chosen[key] = _checked(key, value, getattr(defaults, key))
        except ValueError as needed:
            raise BadInput(f"The setting {key!r} in {settings.file} must be {needed}.") from None
    return replace(defaults, **chosen)


def _checked(key: str, value: Any, default: object) -> object:
    """Raises `ValueError` with what the value must be."""
    if isinstance(default, bool):
        if not isinstance(value, bool):
            raise ValueError("true or false, without quotes")
        return value
    if isinstance(default, int):
        days = int(value) if isinstance(value, str) and re.fullmatch(r" *[0-9]{1,9} *", value) else value
        if isinstance(days, bool) or not isinstance(days, int) or not 0 <= days <= _MAX_DAYS:
            raise ValueError(f"a whole number of days up to {_MAX_DAYS:,}, or 0 to keep every check")
        return days
    if isinstance(default, tuple):
        hosts = [value] if isinstance(value, str) else value
        if not isinstance(hosts, list) or not all(isinstance(host, str) and "/" not in host for host in hosts):
            raise ValueError('a list of hosts, such as ["wiki.example", "localhost:8080"]')
        return tuple(hosts)
    if not isinstance(value, str):
        raise ValueError("a name in quotes" if key in _NAMES else "text in quotes")
    value = value.strip().lower() if key in _NAMES else value.strip()
    if key == "device" and value not in ("auto", *DEVICES):
        raise ValueError(f"one of auto, {', '.join(DEVICES)}")
    if key == "highlight_depth" and value not in DEPTHS:
        raise ValueError(f"one of {', '.join(DEPTHS)}")
    if key in _ADDRESSES and (value or default) and not re.fullmatch(r"https?://[\w:@.%\[\]-]+(?:[/?#]\S*)?", value):
        raise ValueError(f"an address that starts with http:// or https://, not {value!r}")
    if key == "contact" and not (value.isascii() and value.isprintable()):
        raise ValueError("an e-mail or web address in plain ASCII")
    return value


def _folder(variable: str, default: Path) -> Path:
    return Path(os.environ.get(variable) or default).expanduser().absolute()


def extension_folder() -> Path:
    """The checkout's own folder when run from one, because an editable install holds only a stale copy."""
    package = Path(__file__).resolve().parent
    checkout = package.parent.parent / "extension"
    return checkout if package.parent.name == "server" and checkout.is_dir() else package / "extension"

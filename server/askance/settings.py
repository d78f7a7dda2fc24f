"""Where Askance keeps things, and the reader's choices from `settings.toml`."""

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import Any

import platformdirs
import tomlkit
import tomlkit.exceptions
from filelock import FileLock

from askance import owned
from askance.claims import DEPTHS, Depth
from askance.errors import BadInput, StorageError
from askance.text.files import read_text

DEFAULT_PORT = 17433
DEVICES = ("cuda", "webgpu", "cpu")

_MAX_BYTES = 50_000
_NAMES = ("reranker", "entailment", "generator", "device", "highlight_depth")
# For each number: its least, its most, and what to say of it.
_NUMBERS = {
    "history_days": (0, 36_500, "a whole number of days up to 36,500, or 0 to keep every check"),
    "unload_minutes": (0, 10_080, "a number of minutes up to 10,080, or 0 to keep the models loaded"),
    "remote_timeout_seconds": (0.1, 3600, "a number of seconds from 0.1 to 3,600"),
    "port": (1, 65_535, "a whole number from 1 to 65,535"),
}
_ADDRESSES = ("wikipedia_api", "kiwix_catalogue", "searxng", "remote_url")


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
    highlight_depth: Depth = "standard"
    # How long a check is kept; 0 is for ever.
    history_days: int = 0
    # How long a server's models stay in memory after a check; 0 is for ever.
    unload_minutes: float = 10.0
    port: int = DEFAULT_PORT
    # Whether the desktop app's first run has been gone through.
    welcomed: bool = False
    # A server with OpenAI's chat API, which is used only while the generator is "remote".
    remote_url: str = ""
    remote_model: str = ""
    remote_key: str = field(default="", repr=False)
    remote_timeout_seconds: float = 60.0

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
    def results(self) -> Path:
        """What the models said in saved checks, so that a text is quick to check again."""
        return self.home / "results.db"

    @property
    def fits(self) -> Path:
        """The calibrations that the reader fitted."""
        return self.home / "calibration.json"

    @property
    def archives(self) -> Path:
        return self.home / "archives"

    @property
    def devices(self) -> tuple[str, ...]:
        """The devices to try, best first. The CPU is always the last resort."""
        return DEVICES if self.device == "auto" else tuple(dict.fromkeys((self.device, "cpu")))


def load_settings() -> Settings:
    """The defaults, moved by ASKANCE_HOME and ASKANCE_MODELS, then changed by the settings file if there is one."""
    return reloaded(bare_settings())


def bare_settings() -> Settings:
    """Without the settings file, which may be broken."""
    return Settings(
        home=_folder("ASKANCE_HOME", platformdirs.user_data_path("askance", appauthor=False)),
        store=_folder("ASKANCE_MODELS", platformdirs.user_cache_path("askance", appauthor=False) / "models"),
    )


def reloaded(settings: Settings) -> Settings:
    """The same folders, with the settings file as it is now."""
    return _applied(settings, _read(settings.file))


def checked(changes: Mapping[str, bool | float | str]) -> dict[str, Any]:
    """The values as the settings would hold them."""
    values = {}
    for key, value in changes.items():
        try:
            values[key] = _checked(key, value, getattr(Settings, key))
        except ValueError as needed:
            raise BadInput(f"For {key}, give {needed}.") from None
    return values


def change_settings(settings: Settings, changes: Mapping[str, bool | float | str]) -> Settings:
    """Write the changes into the settings file, whose other lines and comments stay as they are."""
    changes = {key: value if isinstance(value, str) else changes[key] for key, value in checked(changes).items()}
    try:
        with FileLock(owned.folder(settings.home) / "settings.lock", mode=owned.FILE_MODE):
            chosen = _read(settings.file)
            written = {key.lower(): key for key in chosen}
            chosen.update({written.get(key, key): value for key, value in changes.items()})
            changed = _applied(settings, chosen)
            owned.write(settings.file, chosen.as_string())
    except OSError as error:
        raise StorageError(f"Could not write {settings.file} ({error.strerror}).") from error
    return changed


def _read(file: Path) -> tomlkit.TOMLDocument:
    text = read_text(owned.restrict(file), _MAX_BYTES) if file.exists() else ""
    try:
        return tomlkit.parse(text)
    except RecursionError:
        raise BadInput(f"{file} is nested too deeply; each setting is one line, such as port = 17433.") from None
    except tomlkit.exceptions.TOMLKitError as error:
        hint = " A path with backslashes goes in single quotes." * bool(re.search(r'"[A-Za-z]:\\', text))
        hint = hint or " A name goes in quotes." * bool(re.search(r"(?m)^[ \t]*\w+ *= *(?!true|false)[a-z]", text))
        raise BadInput(f"{file} is not valid TOML: {error}.{hint}") from error


def _applied(settings: Settings, given: tomlkit.TOMLDocument) -> Settings:
    defaults, chosen = Settings(settings.home, settings.store), dict[str, Any]()
    known = [each.name for each in fields(Settings) if each.type is not Path]
    for written, value in given.unwrap().items():
        if (key := written.lower()) not in known:
            raise BadInput(f"{settings.file} has an unknown setting {key!r}; the settings are {', '.join(known)}.")
        if key in chosen:
            raise BadInput(f"{settings.file} has the setting {key!r} twice; keep one.")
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
    if key in _NUMBERS:
        least, most, needed = _NUMBERS[key]
        if isinstance(value, str) and re.fullmatch(r" *[0-9]{1,9}(?:\.[0-9]{1,9})? *", value):
            value = float(value) if "." in value else int(value)
        if type(value) not in (int, type(default)) or not least <= value <= most:
            raise ValueError(needed)
        return value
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
    if key == "remote_key" and not (value.isascii() and value.isprintable()):
        raise ValueError("a key in plain ASCII, on one line")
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

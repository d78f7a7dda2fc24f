"""Where Askance keeps things, and the reader's choices from `settings.toml`."""

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import Annotated, Any, Literal, get_args

import msgspec
import platformdirs
import tomlkit
import tomlkit.exceptions
from filelock import FileLock
from msgspec import Meta

from askance.claims import DEPTHS, Depth
from askance.errors import BadInput, StorageError
from askance.storage import private_files
from askance.text.files import read_text, well_formed

DEFAULT_PORT = 17433
DEVICES = ("cuda", "webgpu", "cpu")

_MAX_BYTES = 50_000
_OWN = re.compile(
    r"(?:history|library|outputs|replies|results)(?:\.damaged-[\d-]+)?\.db.*|library\.index|documents|archives|desks"
    r"|settings\.toml|(?:pairing|calibration|clock)\.json|askance\.log.*|.*\.lock",
    re.IGNORECASE,
)
_ADDRESS = r"https?://[\w:@.%\[\]-]+(?:[/?#]\S*)?"
_AN_ADDRESS = "an address that starts with http:// or https://"
_ASCII = r"\A[ -~]*\Z"

# Each setting's type describes what it must be. A name is taken in any case, and a number also in quotes.
_NAMED = {"lowered": True}
Name = Annotated[str, Meta(description="a name in quotes", extra=_NAMED)]
Words = Annotated[str, Meta(description="text in quotes")]
Switch = Annotated[bool, Meta(description="true or false, without quotes")]
Address = Annotated[str, Meta(pattern=rf"\A{_ADDRESS}\Z", description=_AN_ADDRESS)]
OptionalAddress = Annotated[str, Meta(pattern=rf"\A(?:{_ADDRESS})?\Z", description=_AN_ADDRESS)]
Hosts = Annotated[
    tuple[Annotated[str, Meta(pattern=r"\A[^/]*\Z")], ...],
    Meta(description='a list of hosts, such as ["wiki.example", "localhost:8080"]'),
]
Device = Annotated[
    Literal["auto", "cuda", "webgpu", "cpu"], Meta(description=f"one of auto, {', '.join(DEVICES)}", extra=_NAMED)
]
DepthName = Annotated[Depth, Meta(description=f"one of {', '.join(DEPTHS)}", extra=_NAMED)]
Contact = Annotated[str, Meta(pattern=_ASCII, description="an e-mail or web address in plain ASCII")]
Key = Annotated[str, Meta(pattern=_ASCII, description="a key in plain ASCII, on one line")]
Days = Annotated[
    int, Meta(ge=0, le=36_500, description="a whole number of days up to 36,500, or 0 to keep every check")
]
Minutes = Annotated[
    float, Meta(ge=0, le=10_080, description="a number of minutes up to 10,080, or 0 to keep the models loaded")
]
Seconds = Annotated[float, Meta(ge=0.1, le=3600, description="a number of seconds from 0.1 to 3,600")]
Requests = Annotated[int, Meta(ge=1, le=100, description="a whole number from 1 to 100")]
Port = Annotated[int, Meta(ge=1, le=65_535, description="a whole number from 1 to 65,535")]


class BadSetting(BadInput):
    """A page shows `needed` beside the field for `key`."""

    def __init__(self, key: str, needed: str) -> None:
        super().__init__(f"For {key}, give {needed}.")
        self.key, self.needed = key, needed


@dataclass(frozen=True)
class Settings:
    home: Path
    store: Path
    reranker: Name = "minilm-reranker"
    entailment: Name = "deberta-large"
    generator: Name = "smollm2-1.7b"
    device: Device = "auto"
    # Every source that reaches outside is off until the reader turns it on.
    wikipedia: Switch = False
    wikipedia_api: Address = "https://en.wikipedia.org/w/api.php"
    # Sent to Wikipedia alone, which asks programs to say how their user can be reached.
    contact: Contact = ""
    kiwix: Words = ""
    kiwix_catalogue: Address = "https://opds.library.kiwix.org/catalog/v2"
    links: Switch = False
    private_hosts: Hosts = ()
    searxng: OptionalAddress = ""
    # What `kiwix` and `searxng` were when they were last turned off.
    last_kiwix: Words = ""
    last_searxng: OptionalAddress = ""
    # Whether the reader has made the first run's choice, which may be no source at all.
    sources_chosen: Switch = False
    # For a check from the browser that names no depth of its own.
    highlight_depth: DepthName = "standard"
    # How long a check is kept; 0 is for ever.
    history_days: Days = 0
    # How long a server's models stay in memory after a check; 0 is for ever.
    unload_minutes: Minutes = 10.0
    port: Port = DEFAULT_PORT
    # Whether the desktop app's first run has been gone through.
    welcomed: Switch = False
    # A server with OpenAI's chat API, which is used only while the generator is "remote".
    remote_url: OptionalAddress = ""
    remote_model: Words = ""
    remote_key: Key = field(default="", repr=False)
    remote_timeout_seconds: Seconds = 60.0
    remote_requests: Requests = 8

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
    def desks(self) -> Path:
        return self.home / "desks"

    def owns(self, path: Path) -> bool:
        """Say whether Askance keeps data there, or would. The data folder may also hold files of the reader's own."""
        target, home = path.resolve(), self.home.resolve()
        if target.is_relative_to(home) and target != home and _OWN.fullmatch(target.relative_to(home).parts[0]):
            return True
        # Any of them can be a link to another place.
        kept = [each for each in self.home.glob("*") if _OWN.fullmatch(each.name)]
        kept += [self.store, *([self.home / Path(self.kiwix).expanduser()] if self.kiwix else [])]
        return any(target.is_relative_to(each.resolve()) for each in kept)

    @property
    def devices(self) -> tuple[str, ...]:
        """Return the devices to try, best first. The CPU is always the last resort."""
        return DEVICES if self.device == "auto" else tuple(dict.fromkeys((self.device, "cpu")))


def load_settings() -> Settings:
    """Return the defaults, as changed by ASKANCE_HOME, ASKANCE_MODELS and the settings file."""
    return reloaded(bare_settings())


def bare_settings() -> Settings:
    """Return the defaults without the settings file, which may be broken."""
    return Settings(
        home=_folder("ASKANCE_HOME", platformdirs.user_data_path("askance", appauthor=False)),
        store=_folder("ASKANCE_MODELS", platformdirs.user_cache_path("askance", appauthor=False) / "models"),
    )


def reloaded(settings: Settings) -> Settings:
    """Return the same folders, with the settings file as it is now."""
    return _applied(settings, _read(settings.file))


def checked(changes: Mapping[str, bool | float | str]) -> dict[str, Any]:
    """Return the values as the settings would hold them."""
    values = {}
    for key, value in changes.items():
        try:
            values[key] = _checked(key, value)
        except ValueError as needed:
            raise BadSetting(key, str(needed)) from None
    return values


def change_settings(settings: Settings, changes: Mapping[str, bool | float | str]) -> Settings:
    """Write the changes into the settings file, whose other lines and comments stay as they are."""
    changes = {key: value if isinstance(value, str) else changes[key] for key, value in checked(changes).items()}
    try:
        with FileLock(private_files.folder(settings.home) / "settings.lock", mode=private_files.FILE_MODE):
            chosen = _read(settings.file)
            written = {key.lower(): key for key in chosen}
            chosen.update({written.get(key, key): value for key, value in changes.items()})
            changed = _applied(settings, chosen)
            private_files.write(settings.file, chosen.as_string())
    except OSError as error:
        raise StorageError(f"Could not write {settings.file} ({error.strerror}).") from error
    return changed


def _read(file: Path) -> tomlkit.TOMLDocument:
    text = read_text(private_files.restrict(file), _MAX_BYTES) if file.exists() else ""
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
            chosen[key] = _checked(key, value)
        except ValueError as needed:
            raise BadInput(f"The setting {key!r} in {settings.file} must be {needed}.") from None
    return replace(defaults, **chosen)


def _checked(key: str, value: Any) -> object:
    """Raises `ValueError` with what the value must be."""
    kind = Settings.__annotations__[key]
    plain, meta = get_args(kind)
    if isinstance(value, str):
        value = well_formed(value.strip().lower() if meta.extra else value.strip())
    try:
        return msgspec.convert(
            [value] if kind is Hosts and isinstance(value, str) else value, kind, strict=plain not in (int, float)
        )
    except msgspec.ValidationError:
        raise ValueError(
            f"{meta.description}, not {value!r}" if kind in (Address, OptionalAddress) else meta.description
        ) from None


def _folder(variable: str, default: Path) -> Path:
    return Path(os.environ.get(variable) or default).expanduser().absolute()


def extension_folder() -> Path:
    """Return the checkout's own folder when run from one, because an editable install holds only a stale copy."""
    package = Path(__file__).resolve().parent
    checkout = package.parent.parent / "extension"
    return checkout if package.parent.name == "server" and checkout.is_dir() else package / "extension"

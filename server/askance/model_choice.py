"""The models that the reader can choose among, as the command line and the local page list and change them."""

from dataclasses import replace
from typing import Any

from askance import notes, wiring
from askance.errors import BadInput, StorageError
from askance.models.store import fits
from askance.models.store.catalog import CATALOG, REMOTE, Model, Role
from askance.models.store.folder import Store
from askance.settings import Settings, change_settings, checked


def offered(settings: Settings) -> list[Model]:
    """Return the catalog, what the reader added, and the model server if one is set."""
    remote = [wiring.remote_model(settings)] if settings.remote_url and settings.remote_model else []
    return [replace(model, fits=settings.fits) for model in (*Store(settings.store).catalog(), *remote)]


def named(settings: Settings, name: str) -> Model:
    name = name.strip().lower()
    return wiring.remote_model(settings) if name == REMOTE else Store(settings.store).find(name)


def described(settings: Settings, model: Model) -> dict[str, Any]:
    store = Store(settings.store)
    shown = ("name", "role", "repository", "revision", "licence", "download_bytes", "added", "untested")
    return {name: getattr(model, name) for name in shown} | {
        "chosen": getattr(settings, model.role) == model.name,
        "downloaded": store.has(model),
        "size_bytes": store.size_bytes(model),
        "calibrated": fits.is_fitted(model),
    }


def caveat(model: Model) -> str | None:
    return None if fits.is_fitted(model) else notes.text(notes.Code.UNCALIBRATED(model.shown_name))


def remove(settings: Settings, model: Model) -> bool:
    """Say whether there was anything to remove. Another takes the place of a chosen model that cannot come back."""
    if (model.added or model.endpoint) and getattr(settings, model.role) == model.name:
        change_settings(settings, {model.role: _stand_in(Store(settings.store), model.role)})
    if model.endpoint:
        change_settings(settings, dict.fromkeys(("remote_url", "remote_model", "remote_key"), ""))
        return True
    try:
        return Store(settings.store).remove(model)
    except OSError as error:
        remedy = ": if Askance is using it, quit that first" * isinstance(error, PermissionError)
        raise StorageError(f"Could not delete {model.name} ({error.strerror}){remedy}.") from error


def _stand_in(store: Store, role: Role) -> str:
    """Return the default, unless that would need a download and another would not."""
    default: str = getattr(Settings, role)
    ready = [model.name for model in CATALOG if model.role == role and store.has(model)]
    return ready[0] if ready and default not in ready else default


def connect(settings: Settings, url: str, model: str, key: str) -> list[str]:
    """Try the server, and only then choose it. Returns what it does without. With no `model`, it must have just one."""
    from askance.models.remote.completions import Completions
    from askance.models.remote.generator import RemoteGenerator

    changes: dict[str, str] = {"remote_url": url, "remote_model": model, "remote_key": key}
    tried = replace(settings, **checked(changes))
    if not tried.remote_url:
        raise BadInput("Give the server's address, such as http://localhost:11434/v1.")
    if not tried.remote_model:
        names = Completions(wiring.endpoint(tried)).models()
        if len(names) != 1:
            raise BadInput(f"Name the model to use; the server has {', '.join(names[:20]) or 'none'}.")
        tried = replace(tried, remote_model=names[0])
    lacking = RemoteGenerator(wiring.endpoint(tried)).trial()
    change_settings(settings, changes | {"remote_model": tried.remote_model, "generator": REMOTE})
    return lacking

"""Taking a model from Hugging Face or from a folder into the store."""

import gc
import hashlib
import importlib.util
import json
import re
import shutil
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal

from askance.errors import AskanceError, BadInput
from askance.models.convert import families
from askance.models.store import fetching, hub, labels, publisher_files
from askance.models.store.catalog import CATALOG, REMOTE, WEIGHTS, Model, Role
from askance.models.store.folder import Progress, Report, Store

Way = Literal["direct", "ready", "export"]

_NAME = re.compile(r"[a-z0-9][a-z0-9._-]{0,79}")
_MAX_CONFIG_BYTES = 10_000_000


@dataclass(frozen=True)
class Plan:
    """All that can be known before any weights are fetched."""

    model: Model
    way: Way
    # The publisher's files that are needed, the graph first if there is one.
    names: Sequence[str]
    config: dict[str, Any]
    # None for a model on the hub.
    folder: Path | None


def plan(store: Store, source: str, name: str | None = None, revision: str = "main", order: Sequence[str] = ()) -> Plan:
    """`order` names a verifier's labels, where its configuration does not."""
    folder = Path(source).expanduser()
    if source and folder.is_dir():
        folder, listed = folder.resolve(), None
        names = [path.relative_to(folder).as_posix() for path in (*folder.glob("*"), *folder.glob("onnx/*"))]
    else:
        listed = hub.listing(_repository(source), revision)
        names = list(listed.names)
    if "config.json" not in names:
        raise BadInput(f"{source} has no config.json, so it is not a model in Hugging Face's layout.")
    try:
        config = dict(hub.read(listed, "config.json") if listed else _read(folder / "config.json"))
        role = _role(config, source)
        config |= labels.named(config, order) if role == "entailment" else {}
        way, needed = _way(config, role, names, source)
    except (OSError, ValueError, LookupError, TypeError, AttributeError) as error:
        raise BadInput(f"The config.json of {source} cannot be used ({type(error).__name__}: {error}).") from error
    name = _new_name(store, name, listed.repository if listed else folder.name)
    if listed:
        model = Model(name, role, listed.repository, listed.commit, listed.licence, hub.pinned(listed, needed))
    else:
        digest, size = _fingerprint(folder, needed)
        model = Model(name, role, str(folder), digest, "unknown", (), size)
    model = replace(model, added=True, contradicts=role != "entailment" or labels.count(config) == 3)
    return Plan(model, way, needed, config, None if listed else folder)


def add(store: Store, planned: Plan, report: Report) -> list[str]:
    """The model is listed only once it has run. Returns what the reader should be warned of."""
    model = planned.model
    try:
        with store.building(model, report) as staging:
            source = planned.folder or staging / "source"
            fetching.fetch_all(model, source, lambda done: report(Progress(model, "downloading", done)))
            report(Progress(model, "converting", model.download_bytes))
            warnings = _built(planned, source, staging)
            # An exporter's model keeps its file mapped until it is collected, and Windows would not let go of that.
            gc.collect()
            shutil.rmtree(staging / "source", ignore_errors=True)
    except BadInput:
        store.remove(model)
        raise
    return warnings


def _built(planned: Plan, source: Path, staging: Path) -> list[str]:
    from askance.models.convert import prebuilt
    from askance.models.convert.llama import convert_llama
    from askance.models.generation.chat import Chat
    from askance.models.runtime import placement

    model = planned.model
    try:
        _copy(publisher_files.companions(planned.names), source, staging)
        if model.role == "generator" and (staging / "tokenizer.json").exists():
            Chat(staging)
        if planned.way == "direct":
            convert_llama(source / WEIGHTS, staging)
        elif planned.way == "ready":
            prebuilt.take(source / planned.names[0], staging)
        else:
            from askance.models.convert.export import export_whole

            with tempfile.TemporaryDirectory(dir=staging) as scratch:
                export_whole(source, Path(scratch), generator=model.role == "generator")
                _copy(
                    publisher_files.companions([path.name for path in Path(scratch).iterdir()]), Path(scratch), staging
                )
                prebuilt.take(Path(scratch, "model.onnx"), staging)
        if model.role != "generator":
            prebuilt.complete_encoder(planned.config, staging, reranker=model.role == "reranker")
        logits = placement.record_trial(model, staging)
    except Exception as error:  # A stranger's files can fail in any way, in any of four libraries.
        if isinstance(error, OSError) and error.errno and not isinstance(error, FileNotFoundError):
            raise
        cause = str(error).strip().partition("\n")[0][:300].rstrip(".") or type(error).__name__
        raise BadInput(f"{model.repository} cannot be used: {cause}.") from error
    return labels.doubts(planned.config, logits) if model.role == "entailment" else []


def _repository(source: str) -> str:
    """Read the repository from a name, or the address of its page."""
    name = re.sub(r"^(?:https?://)?(?:huggingface|hf)\.co/([^/]+/[^/?#]+).*", r"\1", source.strip()).rstrip("/")
    if Path(source).expanduser().is_file():
        raise BadInput(f"{source} is a file; give the folder that holds it and its config.json.")
    if name in (model.name for model in CATALOG):
        raise BadInput(f"{name} is in the catalog already: `askance models use {name}` chooses it.")
    if not hub.REPOSITORY.fullmatch(name) or "/" not in name:
        raise BadInput(f"{source!r} is neither a folder nor a Hugging Face name such as owner/model.")
    return name


def _read(file: Path) -> Any:
    with file.open("rb") as stream:
        return json.loads(stream.read(_MAX_CONFIG_BYTES))


def _role(config: dict[str, Any], source: str) -> Role:
    kinds = " ".join(config.get("architectures") or ())
    if re.search("ForCausalLM|LMHeadModel", kinds):
        return "generator"
    outputs = labels.count(config)
    if "ForSequenceClassification" in kinds and outputs in (1, 2, 3):
        return "reranker" if outputs == 1 else "entailment"
    raise BadInput(
        f"{source} ({kinds or 'of no stated kind'}) is none of what Askance uses: a chat model, "
        "a reranker with one output, or a verifier with two or three labels."
    )


def _way(config: dict[str, Any], role: Role, names: Sequence[str], source: str) -> tuple[Way, list[str]]:
    companions, has_tokenizer = publisher_files.companions(names), "tokenizer.json" in names
    if (
        role == "generator"
        and has_tokenizer
        and publisher_files.safetensors(names)
        and families.is_built_directly(config)
    ):
        return "direct", [*publisher_files.safetensors(names), *companions]
    if has_tokenizer and publisher_files.graph(names):
        return "ready", [*publisher_files.graph(names), *companions]
    if not publisher_files.weights(names):
        raise BadInput(f"{source} has neither weights for PyTorch nor a model.onnx with a tokenizer.json.")
    require_export()
    return "export", [*publisher_files.weights(names), *companions, *publisher_files.vocabularies(names)]


def require_export() -> None:
    if not all(importlib.util.find_spec(package) for package in ("torch", "transformers", "optimum")):
        raise AskanceError('Exporting needs PyTorch: run `pip install ".[export]"` in the checkout.')


def _new_name(store: Store, given: str | None, origin: str) -> str:
    name = given or re.sub(r"[^a-z0-9._-]+", "-", origin.rpartition("/")[2].lower()).strip("._-")[:80] or "model"
    if not _NAME.fullmatch(name := name.lower()):
        raise BadInput(
            "A model's name is up to 80 letters, digits, dots and dashes, and starts with a letter or digit."
        )
    if name == REMOTE or any(model.name == name for model in store.catalog()):
        raise BadInput(f"There is a model named {name} already: remove it first, or give another --name.")
    return name


def _fingerprint(folder: Path, names: Sequence[str]) -> tuple[str, int]:
    """Return a hash of the files, which stands for their revision, and their size."""
    hasher, size = hashlib.sha256(), 0
    for name in names:
        try:
            with (folder / name).open("rb") as stream:
                hashlib.file_digest(stream, lambda: hasher)
                size += stream.tell()
        except OSError as error:
            raise BadInput(f"Could not read {folder / name} ({error.strerror}).") from error
    return hasher.hexdigest()[:40], size


def _copy(names: Sequence[str], source: Path, target: Path) -> None:
    """Copy the contents, since a hub's cache holds only links, and may be cleared."""
    for name in names:
        shutil.copyfile(source / name, target / name)

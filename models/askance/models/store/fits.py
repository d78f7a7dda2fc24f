"""The numbers in a model's record: its thresholds, its fitted heads and its calibration.

They ship in `fitted/NAME.json`. A model without such a file borrows a catalog model's numbers, and a calibration that
the reader fitted takes the place of either.
"""

import functools
import hashlib
import json
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, TypeVar

import msgspec
from filelock import FileLock
from msgspec import Meta, Struct

from askance.errors import StorageError
from askance.models.store.catalog import Model
from askance.storage import atomic, private_files

if TYPE_CHECKING:
    from askance.models.store.layout import Array

SHIPPED = Path(__file__).with_name("fitted")

_STAND_INS = {"reranker": "minilm-reranker", "entailment": "deberta-base", "generator": "smollm2-1.7b"}
# A generator that was never measured is given this share of its stand-in's say.
_TEMPERING = 0.6

Probability = Annotated[float, Meta(ge=0, le=1)]


class RerankerThresholds(Struct, frozen=True):
    """All are in the reranker's logits."""

    # Below this not even the best document is read.
    unread: float
    # Below this a document is about something else, which a verifier would read as a contradiction.
    document: float
    # Above this a passage is shown as related.
    related: float
    # A further document is read if it scores within `margin` of the best, or `strong` by itself.
    margin: float
    strong: float
    # What similarity, from 0 to 1, adds to the logit of a passage and to that of a published fact-check.
    similarity_weight: float
    review_similarity_weight: float
    # For the sum of both directions. Between these, a fact-check may share only its subject with the claim.
    review_shown: float
    review_sure: float


class VerifierThresholds(Struct, frozen=True):
    # What a quote must reach alone, and what the claim must reach against a quote that contradicts it.
    quote: Probability
    mutual: Probability
    # In place of `mutual` where their figures differ, since the model reads those poorly.
    mutual_figures: Probability
    # Under both, a claim can hold beside a quote: its clash when told with "as well", and the quote's with the two.
    as_well: Probability
    side_by_side: Probability
    # From here on, one text is taken to say what another says.
    entailed: Probability


class LinearHead(Struct, frozen=True):
    bias: float
    weights: tuple[float, ...]
    # For a sentence's head, which of the layers of its pass it reads.
    layer: int = -1


class Tagger(Struct, frozen=True):
    # For each label of each group in turn, a weight for each dimension of the last layer and a bias, in half precision.
    weights: bytes


class SentenceHeads(Struct, frozen=True):
    factual: LinearHead
    objective: LinearHead
    lacking: LinearHead


class WordHead(Struct, frozen=True):
    """The log-odds that a word is not borne out: one part from its hidden state, and one from where else it stands."""

    states: tuple[float, ...]
    lexical: tuple[float, ...]


class Decision(Struct, frozen=True):
    """Logistic weights for whether a document bears a claim out and whether it refutes it, and the cut for each."""

    words: WordHead
    # About 1 for a claim that is borne out and -1 for another, from the hidden states of its most doubted words.
    claim: LinearHead
    support: tuple[float, ...]
    refutation: tuple[float, ...]
    supports: Probability
    contradicts: Probability
    # The support of a claim for which no passage was worth reading.
    unread: Probability


class VerifierFit(Struct, frozen=True):
    thresholds: VerifierThresholds
    # The probability that a claim with each verdict is true.
    supported: Probability
    contradicted: Probability
    # Logistic weights for a claim that is held to a chatbot's other answers.
    samples: Annotated[tuple[float, ...], Meta(min_length=7, max_length=7)]
    heads: SentenceHeads
    tagger: Tagger
    # What each signal adds to the log-odds that a mention is the one that a pronoun stands for.
    referents: tuple[float, ...]
    decision: Decision


class InterrogationWeights(Struct, frozen=True):
    # For a constant, belief, siding, supportness and recall. A signal with no weight has no say.
    evidence: Annotated[tuple[float, ...], Meta(min_length=3, max_length=5)]
    # This is added to the log-odds that the model knows the matter.
    reach: float
    # A lean towards true, and one towards false, are scaled by these.
    trust: float
    caution: float
    # What answers that bear the claim out add, where the model seems not to know the matter.
    match: float = 0.0


class StateHeads(Struct, frozen=True):
    """The log-odds that a claim is true, and that this call is right, from a generator's hidden states."""

    layer: int
    # For each head in turn, a weight for each number of that layer's row and then a bias, in single precision.
    weights: bytes

    def rows(self) -> "Array":
        import numpy as np

        return np.frombuffer(self.weights, "<f4").reshape(2, -1)


class LeanFit(Struct, frozen=True):
    standard: InterrogationWeights
    deep: InterrogationWeights
    # Logistic weights for whether the model's call on a claim is right.
    generality: tuple[float, ...]


class GeneratorFit(LeanFit, frozen=True):
    # Logistic weights for a claim that the model wrote itself.
    own: tuple[float, ...]
    # For the rating from one pass.
    first: InterrogationWeights
    # Heads read a model's own hidden states, so a model that borrows this fit has none, and takes `headless`.
    heads: StateHeads | None
    headless: LeanFit


Fit = TypeVar("Fit", VerifierFit, GeneratorFit, RerankerThresholds)


def of_reranker(model: Model) -> RerankerThresholds:
    return _shipped(_lender(model), RerankerThresholds)


def thresholds(model: Model) -> VerifierThresholds:
    return _shipped(_lender(model), VerifierFit).thresholds


def of_sentences(name: str) -> tuple[SentenceHeads, Tagger]:
    """Heads read a model's own hidden states, so they cannot be borrowed."""
    fit = _shipped(name, VerifierFit)
    return fit.heads, fit.tagger


@functools.cache
def shipped_digest() -> str:
    """Tell one fit of all that ships from another."""
    files = sorted(Path(__file__).with_name("fitted").glob("*.json"))
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()


@functools.cache
def digest(name: str) -> str:
    """Tell one fit of a model's sentence heads from another."""
    return hashlib.sha256(msgspec.json.encode(of_sentences(name))).hexdigest()


def referents(model: Model) -> tuple[float, ...]:
    return _shipped(_lender(model), VerifierFit).referents


def decision(model: Model) -> Decision:
    return _shipped(model.name, VerifierFit).decision


def of_verifier(model: Model) -> VerifierFit:
    return _overlaid(_shipped(_lender(model), VerifierFit), _own(model), model)


def state_heads(name: str) -> StateHeads:
    heads = _shipped(name, GeneratorFit).heads
    assert heads, "Every shipped record has them."
    return heads


def of_generator(model: Model) -> GeneratorFit:
    fit, own = _shipped(_lender(model), GeneratorFit), _own(model)
    if not _ships(model):
        standard, deep = (
            msgspec.structs.replace(each, trust=_TEMPERING, caution=_TEMPERING)
            for each in (fit.headless.standard, fit.headless.deep)
        )
        fit = msgspec.structs.replace(fit, standard=standard, deep=deep, generality=fit.headless.generality, heads=None)
    fit = _overlaid(fit, own, model)
    return msgspec.structs.replace(fit, deep=fit.standard) if own and "deep" not in own else fit


def is_fitted(model: Model) -> bool:
    """A reranker rates nothing, and so needs no calibration."""
    return model.role == "reranker" or _ships(model) or bool(_own(model))


def save_own(model: Model, numbers: Mapping[str, object]) -> Path:
    """Keep these fields of the model's fit in the reader's own file, and return that file."""
    if (file := model.fits) is None:
        raise StorageError(f"There is no place to keep a calibration of {model.name}.")
    try:
        private_files.folder(file.parent)
        with FileLock(file.with_suffix(".lock"), mode=private_files.FILE_MODE):
            stored = _read(file) | {_key(model): _own(model) | msgspec.to_builtins(numbers)}
            private_files.write(file, json.dumps(stored, indent=2) + "\n")
    except OSError as error:
        raise StorageError(f"Could not write {file} ({error.strerror}).") from error
    return file


def save_shipped(model: Model, numbers: Mapping[str, object]) -> None:
    """Write these fields into the record that ships, one field to a line."""
    fields = json.loads((SHIPPED / f"{_lender(model)}.json").read_bytes()) | msgspec.to_builtins(numbers)
    lines = ",\n".join(f"  {json.dumps(name)}: {json.dumps(value)}" for name, value in fields.items())
    atomic.write(SHIPPED / f"{model.name}.json", f"{{\n{lines}\n}}\n".encode())
    _decoded.cache_clear()
    digest.cache_clear()


def _ships(model: Model) -> bool:
    return not model.added and (SHIPPED / f"{model.name}.json").exists()


def _lender(model: Model) -> str:
    return model.name if _ships(model) else _STAND_INS[model.role]


def _shipped(name: str, kind: type[Fit]) -> Fit:
    fit: Fit = _decoded(SHIPPED / f"{name}.json", kind)
    return fit


@functools.cache
def _decoded(file: Path, kind: type) -> Any:
    return msgspec.json.decode(file.read_bytes(), type=kind)


def _overlaid(fit: Fit, own: Mapping[str, Any], model: Model) -> Fit:
    try:
        return msgspec.convert(msgspec.structs.asdict(fit) | dict(own), type(fit)) if own else fit
    except msgspec.ValidationError as error:
        raise _damaged(model.fits) from error


def _key(model: Model) -> str:
    return f"{model.name}@{model.revision}"


def _own(model: Model) -> dict[str, Any]:
    return _read(model.fits).get(_key(model), {}) if model.fits else {}


def _read(file: Path) -> dict[str, dict[str, Any]]:
    try:
        return msgspec.json.decode(file.read_bytes(), type=dict[str, dict[str, Any]])
    except FileNotFoundError:
        return {}
    except (OSError, msgspec.DecodeError) as error:
        raise _damaged(file) from error


def _damaged(file: Path | None) -> StorageError:
    return StorageError(f"{file} is damaged: delete it, and fit again with `askance evaluate FILE --fit`.")

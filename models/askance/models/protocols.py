"""What the rest of Askance may ask of a model, wherever and however that model runs."""

from __future__ import annotations

import threading
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Protocol

from askance.errors import ModelError
from askance.models.store.catalog import SEED, Model, Role

if TYPE_CHECKING:
    from askance.models.store.fits import StateHeads
    from askance.models.store.layout import Array

# Setting the event makes the running call raise `Cancelled`.
Cancel = threading.Event | None
# A premise and a hypothesis.
Pair = tuple[str, str]


@dataclass(frozen=True)
class Judgement:
    """The probabilities that a premise entails, and that it contradicts, a hypothesis."""

    entails: float
    contradicts: float


@dataclass(frozen=True)
class TokenScores:
    """A judgement, with each linear head's scores for the tokens of the hypothesis."""

    judgement: Judgement
    # Where each token starts and ends in the hypothesis.
    offsets: tuple[tuple[int, int], ...]
    scores: tuple[tuple[float, ...], ...]


@dataclass(frozen=True)
class TokenStates:
    """A judgement, with a late layer's hidden state for each token of the hypothesis, from the same pass."""

    judgement: Judgement
    offsets: tuple[tuple[int, int], ...]
    states: Array

    def scored(self, heads: Sequence[Sequence[float]]) -> TokenScores:
        states = self.states.astype(float)
        return TokenScores(self.judgement, self.offsets, tuple(tuple(map(float, states @ head)) for head in heads))


@dataclass(frozen=True)
class SentenceStates:
    text: str
    # Where each token starts and ends. The states have a control token on either side of these.
    offsets: tuple[tuple[int, int], ...]
    # By layer, token and dimension.
    states: Array


@dataclass(frozen=True)
class SentenceScores:
    """What the fitted heads make of one sentence."""

    # Each is above 0 for yes. The two sides of a head's fitting rows are about 1 apart.
    factual: float
    lacking: float
    # For each word: its start, its end, and the number of its label in each of the tagger's groups.
    words: tuple[tuple[int, ...], ...]


@dataclass(frozen=True)
class Prompt:
    """An instruction and worked examples, which many prompts share, then this prompt's own text."""

    instruction: str
    examples: tuple[tuple[str, str], ...]
    text: str
    # The reply is made to start with these words.
    lead: str = ""
    # If any words are given, the reply is made of their tokens alone.
    vocabulary: tuple[str, ...] = ()


@dataclass(frozen=True)
class Sampling:
    """How replies are sampled. A temperature of 0 always takes the likeliest token."""

    max_tokens: int
    samples: int = 1
    temperature: float = 0.0
    # Tokens less likely than this share of the likeliest are never sampled, because small models derail on them.
    min_p: float = 0.05
    seed: int = SEED
    single_line: bool = False


@dataclass(frozen=True)
class Reply:
    text: str
    # The model's own log-probability of each token, before temperature and min-p. A server may give none.
    log_probabilities: tuple[float, ...]
    # False when `max_tokens` cut the reply short.
    complete: bool


@dataclass(frozen=True)
class PromptScores:
    """The probability that the reply opens with each of some words, and the score of each of the generator's heads."""

    chances: tuple[float, ...]
    scores: tuple[float, ...]


@dataclass(frozen=True)
class PromptStates:
    """The same probabilities, with hidden states from the same pass."""

    chances: tuple[float, ...]
    # A row for each of some layers: the state of the text's last token, their mean, and that of the prompt's last.
    states: Array

    def scored(self, heads: StateHeads) -> PromptScores:
        states = self.states[heads.layer].astype(float)
        return PromptScores(self.chances, tuple(float(states @ row[:-1] + row[-1]) for row in heads.rows()))


class Reranker(Protocol):
    def relevance(self, query: str, passages: Sequence[str], cancel: Cancel = None) -> list[float]:
        """Return a logit for each passage. Above 0, the passage is about what the query is about."""

    def similarity(self, query: str, passages: Sequence[str]) -> list[float]:
        """Return a score from 0 to 1 for each passage. It is rougher than `relevance`, and quick for hundreds."""


class Verifier(Protocol):
    def judge(self, pairs: Sequence[Pair], cancel: Cancel = None) -> list[Judgement]:
        """Judge each pair, or raise `ModelError` if one is too long. A two-label model never contradicts."""

    def fits(self, premise: str, hypothesis: str) -> bool:
        """Say whether the model can read the pair whole."""

    def sentence_states(self, text: str, cancel: Cancel = None) -> SentenceStates:
        """Return the hidden states of some layers of the model's first half. Only the catalog's verifiers can."""

    def analyse(self, text: str, name: str, cancel: Cancel = None) -> SentenceScores:
        """The same with the heads in the record `name` applied, which is small enough to cache."""

    def token_states(self, pairs: Sequence[Pair], cancel: Cancel = None) -> list[TokenStates]:
        """Judge each pair and keep its hypothesis's hidden states. Only the catalog's verifiers can."""

    def token_scores(
        self, pairs: Sequence[Pair], heads: Sequence[Sequence[float]], cancel: Cancel = None
    ) -> list[TokenScores]:
        """The same with heads applied, which is small enough to cache and to pass between processes."""
        return [each.scored(heads) for each in self.token_states(pairs, cancel)]


class Generator(Protocol):
    def generate(self, prompts: Sequence[Prompt], sampling: Sampling, cancel: Cancel = None) -> list[list[Reply]]:
        """Return `sampling.samples` replies to each prompt."""

    def probabilities(self, prompt: Prompt, words: Sequence[str], cancel: Cancel = None) -> list[float]:
        """Return, for each word, the probability that the reply opens with it."""

    def prompt_states(self, prompt: Prompt, words: Sequence[str], cancel: Cancel = None) -> PromptStates:
        """The same with hidden states. Only a generator that Askance converted itself can give them."""
        raise ModelError("This model does not show its hidden states.")

    def prompt_scores(self, prompt: Prompt, words: Sequence[str], name: str, cancel: Cancel = None) -> PromptScores:
        """The same with the heads in the record `name` applied, which is small enough to cache."""
        raise ModelError("This model has no fitted heads.")


class Models(ABC):
    """The models that a check uses. `chosen` holds the record of the model in each role."""

    def __init__(self, chosen: Mapping[Role, Model]) -> None:
        self.chosen = chosen
        self.embedder_role: Role = "describer" if "describer" in chosen else "entailment"
        self.nli_role: Role = "entailment" if chosen["entailment"].contradicts else "describer"

    @property
    @abstractmethod
    def reranker(self) -> Reranker: ...

    @property
    @abstractmethod
    def generator(self) -> Generator: ...

    @abstractmethod
    def verifier_in(self, role: Role) -> Verifier: ...

    @abstractmethod
    def is_loaded(self, role: Role) -> bool:
        """Say whether the model can be used without a wait."""

    @abstractmethod
    def load(self, role: Role) -> None:
        """Load the model now, or raise `ModelError`. Otherwise it loads when it is first used."""

    def is_on_gpu(self, role: Role) -> bool:
        """There, many inputs at once take little longer than one."""
        return False

    @property
    def verifier(self) -> Verifier:
        """The model whose judgements give verdicts."""
        return self.verifier_in("entailment")

    @property
    def nli(self) -> Verifier:
        """The three-label model for all other comparisons. It is the verifier, unless that has only two labels."""
        return self.verifier_in(self.nli_role)

    @property
    def embedder(self) -> Verifier:
        """The model that the heads were fitted on. It is the verifier, unless the reader added that."""
        return self.verifier_in(self.embedder_role)

    def revisions(self) -> dict[str, str]:
        return {role: f"{model.name}@{model.revision}" for role, model in self.chosen.items()}

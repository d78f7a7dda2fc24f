"""The values of a check. Their field names are the JSON that programs read."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, get_args

from askance.errors import BadInput

Depth = Literal["quick", "standard", "deep"]
Verdict = Literal["supported", "contradicted", "disputed", "unverified", "needs_context", "not_checkable", "failed"]
Stance = Literal["supports", "contradicts", "related"]
Category = Literal["person", "location", "subject", "media", "date", "other"]

DEPTHS: tuple[Depth, ...] = get_args(Depth)
MAX_TEXT = 100_000
MAX_ANSWER = 500
MAX_PROMPT = 2000
# How long a response the model writes, unless told otherwise.
RESPONSE_TOKENS = 96


@dataclass(frozen=True)
class Request:
    """Text to check, what is known of the page that it came from, and how to check it."""

    text: str
    title: str | None = None
    url: str | None = None
    date: str | None = None
    author: str | None = None
    # For a chatbot's answer: what it was asked, and its other answers to the same.
    prompt: str | None = None
    samples: tuple[str, ...] = ()
    # The reader's reply to whatever is asked.
    answer: str | None = None
    depth: Depth = "standard"
    split: bool = True
    ask: bool = True
    # Whether the text and its samples are the generator's own responses.
    own: bool = False

    def __post_init__(self) -> None:
        if len(self.text) > MAX_TEXT:
            raise BadInput(f"The text is longer than the limit of {MAX_TEXT:,} characters; check it in parts.")
        if not any(character.isprintable() and not character.isspace() for character in self.text):
            raise BadInput("There is no text to check.")
        if len(self.answer or "") > MAX_ANSWER:
            raise BadInput(f"The answer is longer than the limit of {MAX_ANSWER} characters.")
        if sum(map(len, self.samples)) > MAX_TEXT:
            raise BadInput(f"The samples together are longer than the limit of {MAX_TEXT:,} characters.")


@dataclass(frozen=True)
class Evidence:
    quote: str
    title: str
    url: str | None
    date: str | None
    stance: Stance


@dataclass(frozen=True)
class Probe:
    """A question put to the model, and what it said without seeing the claim."""

    text: str
    answers: tuple[str, ...]
    # How each answer stands to the claim.
    stances: tuple[Stance, ...]


@dataclass(frozen=True)
class Question:
    """A question put to the reader."""

    category: Category
    route: Literal["reader", "search"]
    text: str


@dataclass(frozen=True)
class Claim:
    # Unique in its check: the sentence's number, then the part's if the sentence was split, as in "2.1".
    key: str
    text: str
    start: int
    end: int
    # None only while the check is running.
    verdict: Verdict | None = None
    p_true: float | None = None
    basis: Literal["sources", "model"] | None = None
    uncertainty: float | None = None
    scores: Mapping[str, float] = field(default_factory=dict)
    probes: tuple[Probe, ...] = ()
    evidence: tuple[Evidence, ...] = ()
    question: Question | None = None
    answer: str | None = None
    # Sentences for the reader: what was assumed, what is missing, why there is no rating.
    notes: tuple[str, ...] = ()

    @staticmethod
    def from_json(fields: Mapping[str, Any]) -> "Claim":
        nested: dict[str, Any] = {
            "probes": tuple(Probe(p["text"], tuple(p["answers"]), tuple(p["stances"])) for p in fields["probes"]),
            "evidence": tuple(Evidence(**item) for item in fields["evidence"]),
            "question": fields["question"] and Question(**fields["question"]),
            "notes": tuple(fields["notes"]),
        }
        return Claim(**{**fields, **nested})

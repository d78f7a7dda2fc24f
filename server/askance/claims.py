"""The values of a check. Their field names are the JSON that programs read."""

from bisect import bisect_left, bisect_right
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from functools import cached_property
from typing import Annotated, Literal, get_args

from msgspec import Meta, Struct, structs

from askance import validation
from askance.errors import BadInput
from askance.validation import Detail, Flag, Text

Depth = Literal["quick", "standard", "deep"]
Verdict = Literal["supported", "contradicted", "disputed", "unverified", "needs_context", "not_checkable", "failed"]
Stance = Literal["supports", "contradicts", "related"]
Category = Literal["person", "location", "subject", "media", "date", "other"]
SpanKind = Literal["contradicted", "unsupported", "misquoted"]
Decision = Literal["true", "false", "unsure"]

DEPTHS: tuple[Depth, ...] = get_args(Depth)
# Only a source can give these verdicts.
SOURCED: tuple[Verdict, ...] = ("supported", "contradicted", "disputed")
# The reason of a sentence that a check of citations passed over.
UNCITED = "uncited"
MAX_TEXT, MAX_DRAFT = 100_000, 1_000_000
# How many sentences back a word can point.
LINES = 30
MAX_ANSWER = 500
MAX_PROMPT = 2000
MAX_SOURCES = 200
MAX_LINKS = MAX_SEGMENTS = 5000
MAX_SOURCE_TEXT = 1_000_000
# A longer sentence does not fit the verifier beside a passage.
MAX_CLAIM = 1200
# How long a response the model writes, unless told otherwise.
RESPONSE_TOKENS = 96


@dataclass(frozen=True)
class Link:
    """An address that the text cites, and the words of the text that carry it."""

    url: str
    text: str = ""
    # Where in the text it stands, if that is known. A footnote stands at the character before its mark.
    at: int | None = None
    # For a footnote, its words. It may have no address.
    note: str | None = None


@dataclass(frozen=True)
class Segment:
    """A post of a feed or a turn of a chat, with what is known of it alone."""

    start: int
    end: int
    author: str | None = None
    date: str | None = None
    prompt: str | None = None
    # Whether it goes on from the text before it, as a chat's turn does and a post does not.
    continues: bool = False


@dataclass(frozen=True)
class SourceText:
    """A document that comes with one text, and is searched for that text alone."""

    text: str
    title: str | None = None
    url: str | None = None
    date: str | None = None
    # What it stands in for: a cited address, or the label of a cited note that has none.
    alias: str | None = None


Offset = Annotated[int, Meta(ge=0, description="a place in the text")]


class _LinkFields(Struct):
    url: Text
    text: Detail = None
    at: Annotated[Offset | None, Meta(description="a place in the text")] = None
    note: Detail = None


class _SegmentFields(Struct):
    start: Offset
    end: Offset
    author: Detail = None
    date: Detail = None
    prompt: Detail = None
    continues: Flag = False


class SourceFields(Struct):
    text: Text
    title: Detail = None
    url: Detail = None
    date: Detail = None
    alias: Detail = None


@dataclass(frozen=True)
class Request:
    """Text to check, what is known of the page that it came from, and how to check it."""

    text: str
    title: str | None = None
    url: str | None = None
    date: str | None = None
    author: str | None = None
    # The page's text on either side, the caption of the picture beside it, and who is quoted in it.
    before: str | None = None
    after: str | None = None
    caption: str | None = None
    speaker: str | None = None
    # For a chatbot's answer: what it was asked, and its other answers to the same.
    prompt: str | None = None
    samples: tuple[str, ...] = ()
    # The reader's reply to whatever is asked.
    answer: str | None = None
    # What the reader says that words such as "he" stand for, whatever the page suggests.
    means: Mapping[str, str] = field(default_factory=dict)
    depth: Depth = "standard"
    split: bool = True
    ask: bool = True
    # Whether the text and its samples are the generator's own responses.
    own: bool = False
    links: tuple[Link, ...] = ()
    # The file that the text was read from.
    file: str | None = None
    whole_page: bool = False
    # From where no mark can go, such as a text field, so it is not sought on its page again.
    unmarked: bool = False
    # Where the text is the reader's own wording of a claim, the page's words.
    as_written: str | None = None
    # A source, like a link, may also be given as a string or as a dict of its fields.
    sources: tuple[SourceText, ...] = ()
    segments: tuple[Segment, ...] = ()
    # The sentences from this place on are judged first.
    on_screen: int = 0
    # The kinds of thing on its page or in its file that are no part of the text.
    left_out: tuple[str, ...] = ()
    # Each sentence is held to what it cites and to nothing else, and the reader has agreed that those pages are opened.
    citations: bool = False
    # A whole document, which may be longer, and whose results are carried over to its next version.
    draft: bool = False

    def __post_init__(self) -> None:
        for name, limit in (("links", 10 * MAX_LINKS if self.draft else MAX_LINKS), ("segments", MAX_SEGMENTS)):
            if isinstance(given := getattr(self, name), list | tuple) and len(given) > limit:
                raise BadInput(f"The text has more {name} than the limit of {limit:,}.")
        links = validation.items(self.links, _LinkFields, "links")
        object.__setattr__(self, "links", tuple(Link(e.url.strip(), e.text or "", e.at, e.note) for e in links))
        object.__setattr__(self, "segments", _as_segments(self.segments, len(self.text)))
        object.__setattr__(self, "sources", as_sources(self.sources))
        if len(self.text) > (limit := MAX_DRAFT if self.draft else MAX_TEXT):
            raise too_long("The text", limit)
        if not any(character.isprintable() and not character.isspace() for character in self.text):
            raise BadInput("There is no text to check.")
        if len(self.before or "") + len(self.after or "") > MAX_TEXT:
            raise BadInput(f"The text before and after is longer than the limit of {MAX_TEXT:,} characters.")
        if any(len(answer) > MAX_ANSWER for answer in (self.answer or "", *self.means.values())):
            raise BadInput(f"The answer is longer than the limit of {MAX_ANSWER} characters.")
        if sum(map(len, self.samples)) > MAX_TEXT:
            raise BadInput(f"The samples together are longer than the limit of {MAX_TEXT:,} characters.")

    @property
    def is_long(self) -> bool:
        """Its check gives way to others."""
        return self.whole_page or self.draft

    def in_utf16(self, offset: int) -> int:
        """Return an offset into the text, counted as JavaScript counts."""
        return offset + bisect_left(self._doubled, offset)

    def from_utf16(self, offset: int) -> int:
        return offset - bisect_left(range(len(self._doubled)), offset, key=lambda count: self._doubled[count] + count)

    def segment_at(self, offset: int) -> Segment | None:
        at = bisect_right(self.segments, offset, key=lambda segment: segment.start)
        return self.segments[at - 1] if at and offset < self.segments[at - 1].end else None

    @cached_property
    def _doubled(self) -> list[int]:
        return [at for at, character in enumerate(self.text) if character > "\uffff"]


def too_long(called: str, limit: int) -> BadInput:
    return BadInput(f"{called} is longer than the limit of {limit:,} characters; check it in parts.")


def _as_segments(given: object, length: int) -> tuple[Segment, ...]:
    segments = tuple(Segment(*structs.astuple(each)) for each in validation.items(given, _SegmentFields, "segments"))
    edges = [edge for segment in segments for edge in (segment.start, segment.end)]
    # On the socket they count UTF-16 units at first, of which a character can take two.
    if edges != sorted(edges) or max(edges, default=0) > 2 * length:
        raise BadInput('Its "segments" must lie in the text, in order and apart.')
    return segments


def as_sources(given: object) -> tuple[SourceText, ...]:
    sources = tuple(SourceText(*structs.astuple(each)) for each in validation.items(given, SourceFields, "sources"))
    if len(sources) > MAX_SOURCES:
        raise BadInput(f"The text has more sources than the limit of {MAX_SOURCES}.")
    if sum(len(part or "") for each in sources for part in vars(each).values()) > MAX_SOURCE_TEXT:
        raise BadInput(
            f"The sources together are longer than the limit of {MAX_SOURCE_TEXT:,} characters; use the library."
        )
    return sources


@dataclass(frozen=True)
class Note:
    """Something to tell the reader, as a code with arguments. `askance.notes` lists the codes and words them."""

    code: str
    arguments: "tuple[str | int | float | Note, ...]" = ()


@dataclass(frozen=True)
class Evidence:
    quote: str
    title: str
    url: str | None
    date: str | None
    stance: Stance
    # The name of the source that found it, the page of a PDF, and the id that a JSON line gave itself.
    source: str | None = None
    page: int | None = None
    record: str | None = None
    # For a published fact-check, whose quote is the claim that it reviewed.
    publisher: str | None = None
    rating: str | None = None
    # For a table's row, whose quote is its bare cells: the same with their labels.
    reading: str | None = None
    # For a fact-check that may be of another claim on the same subject.
    doubtful: bool = False
    # Where it stands in a file that has no pages, as "row 4" or "footnote 2".
    place: str | None = None


@dataclass(frozen=True)
class Span:
    """Words of the checked text that a source contradicts or does not bear out."""

    start: int
    end: int
    kind: SpanKind
    # The source's own words for them.
    correction: str | None = None
    words: str = ""


@dataclass(frozen=True)
class Searched:
    """A source that was tried for a claim. "partial" means that some of it, such as one link, could not be read."""

    name: str
    label: str
    status: Literal["searched", "partial", "unavailable"]
    reason: str | None = None


@dataclass(frozen=True)
class Cited:
    """A source that a sentence was held to because it cites it."""

    label: str
    url: str | None = None
    # Why it could not be read.
    problem: str | None = None


@dataclass(frozen=True)
class Probe:
    """A question put to the model, and what it said without seeing the claim."""

    text: str
    answers: tuple[str, ...]
    # How each answer stands to the claim.
    stances: tuple[Stance, ...]
    # The words of the checked text that it asks for. They have no place if they were only added to the claim.
    start: int | None = None
    end: int | None = None
    words: str | None = None


@dataclass(frozen=True)
class Question:
    """A question put to the reader."""

    category: Category
    # With "search", the sources are tried before the reader is.
    route: Literal["reader", "search"]
    text: str
    # Likely answers, from the page or the sources.
    candidates: tuple[str, ...] = ()


@dataclass(frozen=True)
class Gap:
    """A piece of context that a sentence lacks, and what became of it."""

    # The same in every claim of a check that lacks the same piece.
    id: str
    # The unclear words, and where they start in the claim's `original`.
    words: str
    offset: int
    question: Question
    # False where the sentence may stand alone after all, so that a source can still judge it.
    certain: bool = True
    # What the words were taken to stand for, and where that was found. The reader's own answer has no origin.
    meant: str | None = None
    origin: str | None = None
    answer: str | None = None
    # What the claim's notes say of this gap.
    note: str | None = None
    # `origin` and `note` are these in words.
    origin_code: Note | None = None
    note_code: Note | None = None
    # False where the page around it leaves nothing that is worth a question.
    asks: bool = True
    # False for an assumption whose margin is too narrow to carry a red mark.
    sure: bool = True

    @property
    def is_open(self) -> bool:
        return self.meant is None and self.answer is None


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
    gaps: tuple[Gap, ...] = ()
    # Where there are gaps: the sentence before any was filled.
    original: str | None = None
    sources: tuple[Searched, ...] = ()
    # The number of its sentence from 1, and of its part where the sentence was split.
    sentence: int = 0
    part: int | None = None
    # `notes` are these in words.
    note_codes: tuple[Note, ...] = ()
    # Why an `unverified` claim got no verdict from the sources.
    reasons: tuple[str, ...] = ()
    # The depth at which the generator was questioned, and whether supplied samples were weighed.
    probed: Literal["standard", "deep"] | None = None
    sampled: bool = False
    # The chances that the sources bear all of it out, and that they refute it. None where none was searched.
    support: float | None = None
    refutation: float | None = None
    spans: tuple[Span, ...] = ()
    cited: tuple[Cited, ...] = ()

    def noted(self, *notes: Note) -> "Claim":
        return replace(self, note_codes=(*self.note_codes, *notes))


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


@dataclass(frozen=True)
class Ruling:
    """The reader's own finding. It stands beside the verdict, and only for the wording that it was made on."""

    text: str
    finding: Decision
    note: str = ""
    ruled_at: str = field(default_factory=now)
    # Whether the reader took the source's words in place of the claim's spans, and which words those were.
    accepted: bool = False
    corrections: tuple[str, ...] = ()


@dataclass(frozen=True)
class Earlier:
    """The same claim as another check found it."""

    check_id: str
    checked_at: str
    claim: Claim
    ruling: Ruling | None
    # The page that it was on.
    url: str | None = None

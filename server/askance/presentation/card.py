"""A claim's card: all that the reader is shown of it, chosen and worded here and only laid out by a front end."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal
from urllib.parse import urlencode

from askance.claims import UNCITED, Claim, Earlier, Evidence, Gap, Ruling, Span, SpanKind, Stance
from askance.evidence import addresses, keywords
from askance.presentation.marks import LEAN, doubt, doubted_probes, headline, mark, problem, ruled, when

_STANCES = {"supports": "Supports", "contradicts": "Contradicts", "related": "Related, but does not settle it"}
_FAULTS = {
    "contradicted": "is at odds with the source",
    "unsupported": "was not found to be borne out",
    "misquoted": "is not in the source's quotation",
}
_ANSWERS = {"supports": "agrees", "contradicts": "clashes", "related": "neither"}
_SEARCH = "https://en.wikipedia.org/wiki/Special:Search?"
_PUBLISHED = ("U_S", "U_R", "U_A", "U_E", "U_P", "U_V", "U_RV", "U_GC")


@dataclass(frozen=True)
class Piece:
    """A stretch of the claim's wording. The words of a span have its kind."""

    text: str
    kind: SpanKind | None = None


@dataclass(frozen=True)
class Rating:
    chance: str
    basis: str


@dataclass(frozen=True)
class ShownRuling:
    headline: str
    when: str
    note: str


@dataclass(frozen=True)
class Reminder:
    """The same claim was checked before. `lead` links to that check, and `detail` ends its sentence."""

    check_id: str
    lead: str
    detail: str
    then: str
    ruling: ShownRuling | None


@dataclass(frozen=True)
class Form:
    """A question that the reader can answer, for the gap with this id."""

    gap: str
    text: str
    candidates: tuple[str, ...]


@dataclass(frozen=True)
class SettledGap:
    """What was answered or assumed, and the form by which the reader can change it."""

    exchange: str | None
    note: str | None
    action: str
    form: Form
    is_assumed: bool


@dataclass(frozen=True)
class Quote:
    text: str
    # For a table's row, the same with its labels.
    labelled: str | None


@dataclass(frozen=True)
class Citation:
    """Quotes from one place. They stand together, since one of them alone may not bear out their stance."""

    kind: Stance | Literal["review"]
    lead: str
    quotes: tuple[Quote, ...]
    title: str
    # The page and the date, where they are known.
    details: tuple[str, ...]
    url: str | None
    # An address that opens at the quote.
    link: str | None
    in_library: bool


@dataclass(frozen=True)
class Outage:
    state: str
    detail: str


@dataclass(frozen=True)
class Lookup:
    """A link to a source that might know. Nothing is sent unless the reader follows it."""

    text: str
    link: str


@dataclass(frozen=True)
class NextSteps:
    # What a look-up on live Wikipedia would send, unless that was searched already.
    sends: str | None
    # The addresses that it cites, and the labels of unread notes that have none. What could not be read is first.
    cited: tuple[str, ...]


@dataclass(frozen=True)
class ShownAnswer:
    text: str
    tag: str


@dataclass(frozen=True)
class ShownProbe:
    text: str
    answers: tuple[ShownAnswer, ...]


@dataclass(frozen=True)
class Questioning:
    probes: tuple[ShownProbe, ...]
    scores: tuple[str, ...]
    # It starts folded where a source gave the rating, since the model's answers then had no part in it.
    is_open: bool


@dataclass(frozen=True)
class Card:
    """The fields are in the order in which they are drawn."""

    text: str
    # The same, cut where its spans start and end.
    pieces: tuple[Piece, ...]
    mark: str
    headline: str
    # Its kind of problem in a draft, if it has one.
    problem: str | None
    # The step of the model's doubt, from 0 to 3, where no source has a say.
    doubt: int | None
    # A sentence for each span, or for the words that the model doubts.
    corrections: tuple[str, ...]
    ruling: ShownRuling | None
    # A sentence for each ruling on an earlier wording.
    lapsed: tuple[str, ...]
    rating: Rating | None
    caution: str | None
    earlier: Reminder | None
    as_written: str | None
    gaps: tuple[SettledGap, ...]
    question: Form | None
    notes: tuple[str, ...]
    citations: tuple[Citation, ...]
    outages: tuple[Outage, ...]
    searched: str | None
    # A front end can follow this with the way to choose sources.
    unsourced: str | None
    lookup: Lookup | None
    # What the reader can do for a claim that no source settled.
    next_steps: NextSteps | None
    questioning: Questioning | None


def card(
    claim: Claim, ruling: Ruling | None = None, earlier: Earlier | None = None, lapsed: Sequence[Ruling] = ()
) -> Card:
    asked = next((gap for gap in claim.gaps if gap.is_open), None) if claim.verdict == "needs_context" else None
    searched = ", ".join(source.label for source in claim.sources if source.status != "unavailable")
    is_unverified, of_gaps = claim.verdict == "unverified", {gap.note for gap in claim.gaps}
    style = mark(claim)
    return Card(
        text=claim.text,
        pieces=tuple(_pieces(claim)),
        mark=style,
        headline=headline(claim),
        problem=problem(claim),
        doubt=doubt(claim),
        corrections=(*map(_correction, claim.spans), *_doubts(claim)),
        ruling=_ruling(ruling),
        lapsed=tuple(_lapsed(each, claim) for each in lapsed),
        rating=_rating(claim),
        caution="That is no sign that the claim is true, or that it is false."
        if style in ("unverified", "unknown")
        else None,
        earlier=_reminder(claim, earlier) if earlier else None,
        as_written=f"As written: {claim.original}" if any(gap.meant for gap in claim.gaps) else None,
        gaps=tuple(_settled(gap) for gap in claim.gaps if gap is not asked and (gap.note or gap.answer is not None)),
        question=_form(asked) if asked else None,
        notes=tuple(note for note in claim.notes if note not in of_gaps),
        citations=tuple(_citations(claim.evidence, is_partly=style == "partly")),
        outages=tuple(
            Outage(
                f"{'Source' if each.status == 'unavailable' else 'Partly'} unavailable", f"{each.label}: {each.reason}."
            )
            for each in claim.sources
            if each.reason
        ),
        searched=f"Searched: {searched}." if searched else None,
        unsourced="No source was searched."
        if is_unverified and not claim.sources and UNCITED not in claim.reasons
        else None,
        lookup=_lookup(claim) if style in ("unknown", "doubted") else None,
        next_steps=_next_steps(claim) if is_unverified else None,
        questioning=None if claim.uncertainty is None else _questioning(claim, claim.uncertainty),
    )


def _pieces(claim: Claim) -> Iterator[Piece]:
    """A claim may be worded otherwise than its page, so each span is sought by its words, nearest its place."""
    done = 0
    for span in claim.spans:
        sought = re.compile(rf"(?<!\w){re.escape(' '.join(span.words.split()))}(?!\w)")
        places = [
            (abs(each.start() - span.start + claim.start), each.span()) for each in sought.finditer(claim.text, done)
        ]
        if places:
            _, (start, end) = min(places)
            yield from (Piece(claim.text[done:start]), Piece(claim.text[start:end], span.kind))
            done = end
    yield Piece(claim.text[done:])


def _correction(span: Span) -> str:
    words = " ".join(span.words.split())
    if span.correction:
        return f"“{words}”{' is misquoted' * (span.kind == 'misquoted')}; the source says “{span.correction}”."
    return f"“{words}” {_FAULTS[span.kind]}."


def _doubts(claim: Claim) -> Iterator[str]:
    for words in dict.fromkeys(" ".join((probe.words or "").split()) for probe in doubted_probes(claim)):
        yield f"The model's doubt lies on “{words}”."


def _lookup(claim: Claim) -> Lookup | None:
    sought = next(iter(keywords.outgoing(claim.text).searches), None)
    return Lookup(f"Search Wikipedia for “{sought}”", _SEARCH + urlencode({"search": sought})) if sought else None


def _next_steps(claim: Claim) -> NextSteps:
    sought = keywords.outgoing(claim.text)
    is_new = all(source.name != "wikipedia" or source.status == "unavailable" for source in claim.sources)
    terms = ", ".join(dict.fromkeys(" ".join((*sought.topics[:2], *sought.searches)).lower().split()))
    sends = f"Wikipedia gets your IP address and these words: {terms}." if is_new and terms else None
    cited = sorted(claim.cited, key=lambda each: (not each.problem, not each.url))
    return NextSteps(sends, tuple(each.url or each.label for each in cited if each.url or each.problem))


def _ruling(ruling: Ruling | None) -> ShownRuling | None:
    return ShownRuling(ruled(ruling), when(ruling.ruled_at), ruling.note) if ruling else None


def _lapsed(ruling: Ruling, claim: Claim) -> str:
    if ruling.accepted and ruling.text == claim.text:
        made = f"With other sources, you accepted “{'” and “'.join(ruling.corrections)}” ({when(ruling.ruled_at)})"
    else:
        made = f"On the earlier wording “{ruling.text}”, {ruled(ruling).lower()} ({when(ruling.ruled_at)})"
    return f"{made}: {ruling.note}" if ruling.note else f"{made}."


def _rating(claim: Claim) -> Rating | None:
    """A figure near a half would read as a finding, where the model only does not know."""
    if claim.p_true is None or (claim.basis == "model" and 1 - LEAN < claim.p_true < LEAN):
        return None
    is_recalled = bool(claim.probed) or "belief" in claim.scores
    signals = ["the chatbot's other answers"] * claim.sampled + ["a small model's memory"] * is_recalled
    basis = "going by your sources" if claim.basis == "sources" else f"going only by {' and '.join(signals)}"
    # Halves round up, and nothing is shown as certain.
    return Rating(f"{min(max(int(claim.p_true * 100 + 0.5), 1), 99)}% likely to be true", basis)


def _reminder(claim: Claim, earlier: Earlier) -> Reminder:
    ending = "." if earlier.claim.text == claim.text else f", as “{earlier.claim.text}”"
    detail, then = f", on {when(earlier.checked_at)}{ending}", f"Then: {headline(earlier.claim)}."
    return Reminder(earlier.check_id, "You checked this before", detail, then, _ruling(earlier.ruling))


def _form(gap: Gap) -> Form:
    return Form(gap.id, gap.question.text, tuple(each for each in gap.question.candidates if each != gap.meant))


def _settled(gap: Gap) -> SettledGap:
    exchange = (
        None if gap.answer is None else f"{gap.question.text} Your answer: {gap.answer.strip() or 'I don’t know'}"
    )
    return SettledGap(exchange, gap.note, "Change" if gap.meant else "Add it", _form(gap), gap.origin_code is not None)


def _citations(evidence: Sequence[Evidence], *, is_partly: bool) -> Iterator[Citation]:
    passages = [item for item in evidence if item.source != "published"]
    decisive = [item for item in passages if item.stance != "related"]
    places: dict[object, list[Evidence]] = {}
    # What bears out the rest of a partly supported claim is all of the first document's quotes.
    nearest = [item for item in passages if (item.title, item.url) == (passages[0].title, passages[0].url)]
    for item in decisive or (nearest if is_partly else passages[:1]):
        places.setdefault(
            (item.stance, item.source, item.title, item.url, item.page, item.place, item.date), []
        ).append(item)
    for items in places.values():
        yield _citation(items[0].stance, "Bears out the rest" if is_partly else _STANCES[items[0].stance], items)
    for item in (item for item in evidence if item.source == "published"):
        by, rated = f" by {item.publisher}" * bool(item.publisher), f", rated “{item.rating}”" * bool(item.rating)
        if not item.doubtful:
            yield _citation("review", f"A like claim was already checked{by}{rated}", [item])
        elif not decisive:
            # Beside a claim that may be another one, the publisher's rating would mislead.
            yield _citation("review", f"Perhaps related, a claim that was checked{by}", [item])


def _citation(kind: Stance | Literal["review"], lead: str, items: Sequence[Evidence]) -> Citation:
    first = items[0]
    quotes = tuple(Quote(item.quote, item.reading and f"Read as: {item.reading}") for item in items)
    details = tuple(filter(None, (f"page {first.page}" if first.page else first.place, first.date)))
    return Citation(
        kind, lead, quotes, first.title, details, first.url, addresses.at_quote(first), first.source == "library"
    )


def _questioning(claim: Claim, uncertainty: float) -> Questioning:
    probes = tuple(
        ShownProbe(probe.text, tuple(map(ShownAnswer, probe.answers, map(_ANSWERS.__getitem__, probe.stances))))
        for probe in claim.probes
    )
    aside = " The verdict does not rest on it." * (claim.basis == "sources")
    origin = " from this questioning" * (bool(probes) and not claim.sampled)
    scores = [f"Uncertainty{origin}: {uncertainty:.2f}, on a scale of 0 to 1.{aside}"]
    if claim.probed == "deep":
        published = ", ".join(
            f"{name} {value:.2f}" for name in _PUBLISHED if (value := claim.scores.get(name)) is not None
        )
        scores.append(f"The IUQ paper's scores, higher is worse: {published}")
    return Questioning(probes, tuple(scores), is_open=claim.basis != "sources" or claim.probed == "deep")

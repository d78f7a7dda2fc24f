"""What lies behind a claim's rating, line by line, for the terminal and for reports."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from askance.claims import Claim, Evidence, Question
from askance.marks import headline

_PUBLISHED = ("U_S", "U_R", "U_A", "U_E", "U_P", "U_V", "U_RV", "U_GC")


@dataclass(frozen=True)
class Line:
    text: str
    # Where the line quotes a source.
    quoting: Evidence | None = None


def rating(claim: Claim) -> str:
    return headline(claim) + chance(claim)


def chance(claim: Claim) -> str:
    """Halves round up, as on a card."""
    return "" if claim.p_true is None else f" ({int(claim.p_true * 100 + 0.5)}% likely to be true)"


def lines(claim: Claim) -> Iterator[Line]:
    yield from map(Line, exchanges(claim))
    yield from map(Line, claim.notes)
    yield from quotes(claim)
    yield from map(Line, _searched(claim))
    yield from map(Line, _questioning(claim))


def exchanges(claim: Claim) -> Iterator[str]:
    if claim.original and any(gap.meant for gap in claim.gaps):
        yield f"As written: {claim.original}"
    asked: list[tuple[Question, str | None]] = [(g.question, g.answer) for g in claim.gaps if g.answer is not None]
    if claim.question and (claim.answer is None or not asked):
        asked.append((claim.question, claim.answer))
    for question, answer in asked:
        if answer is not None:
            yield f"Question: {question.text} Your answer: {answer.strip() or 'I don’t know'}"
        else:
            yield f"Question: {question.text}" + "".join(f" [{candidate}]" for candidate in question.candidates)


def quotes(claim: Claim) -> Iterator[Line]:
    decisive = [item for item in claim.evidence if item.stance != "related"]
    reviews = [item for item in claim.evidence if item.source == "published"]
    yield from _together(decisive or [item for item in claim.evidence if item not in reviews][:1])
    for item in reviews:
        rated = f", rated “{item.rating}”" if item.rating else ""
        where = ", ".join(filter(None, (item.date, item.url))) or item.title
        by = f" by {item.publisher}" if item.publisher else ""
        if not item.doubtful:
            yield Line(f"A like claim was already checked{by}{rated}: “{item.quote}” ({where})", item)
        elif not decisive:
            yield Line(f"Perhaps related, a claim that was checked{by}: “{item.quote}” ({where})", item)


def _together(evidence: Iterable[Evidence]) -> Iterator[Line]:
    """Quotes from one place stand together, since one of them alone may not bear out their stance."""
    groups: dict[tuple[str, str], list[Evidence]] = {}
    for item in evidence:
        origin = ", ".join(filter(None, (item.title, f"page {item.page}" if item.page else "", item.date, item.url)))
        groups.setdefault((item.stance, origin), []).append(item)
    for (stance, origin), items in groups.items():
        quoted = " and ".join(f"“{item.quote}”" for item in items)
        yield Line(f"{stance.capitalize()}: {quoted} ({origin})", items[0])
        yield from (Line(f"With its labels: {item.reading}") for item in items if item.reading)


def _searched(claim: Claim) -> Iterator[str]:
    if searched := [source.label for source in claim.sources if source.status != "unavailable"]:
        yield f"Searched: {', '.join(searched)}."
    for source in claim.sources:
        if source.reason:
            state = "Source unavailable" if source.status == "unavailable" else "Partly unavailable"
            yield f"{state}, {source.label}: {source.reason}."


def _questioning(claim: Claim) -> Iterator[str]:
    for probe in claim.probes:
        yield f"The model was asked: {probe.text}"
        for answer, stance in zip(probe.answers, probe.stances, strict=True):
            yield f"- {answer}" + {"supports": " [agrees]", "contradicts": " [clashes]", "related": ""}[stance]
    if claim.uncertainty is not None:
        published = ", ".join(f"{name} {claim.scores[name]:.2f}" for name in _PUBLISHED if name in claim.scores)
        aside = " (the model's alone; the verdict does not rest on it)" if claim.basis == "sources" else ""
        yield f"Uncertainty, from 0 to 1: {claim.uncertainty:.2f}{aside}"
        if published:
            yield f"The IUQ paper's scores, higher is worse: {published}"

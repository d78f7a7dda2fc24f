"""What stands between a draft and being cleared: its problems, the worst first, and a tally."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from askance.claims import Claim, Ruling
from askance.presentation import lines
from askance.presentation.card import Card
from askance.presentation.marks import PROBLEMS, problem


@dataclass(frozen=True)
class Problem:
    """One stretch of the text that calls for the reader."""

    claim: Claim
    kind: str
    start: int
    end: int
    summary: str
    # The quotes with where they stand, and what else the reader should know.
    details: tuple[lines.Line, ...]
    # The source's words for the stretch, once the reader has accepted them.
    accepted: str | None


def of(claim: Claim, card: Card, ruling: Ruling | None) -> Iterator[Problem]:
    """A claim that the reader ruled true has none, and one with several spans has one for each."""
    if (kind := outcome(claim, ruling)) not in PROBLEMS:
        return
    said = [
        lines.ruling(card.ruling) if card.ruling else None,
        *lines.exchanges(card),
        *(gap.note for gap in card.gaps),
        *card.notes,
    ]
    quoted = (line for line in lines.evidence(card) if not card.lookup or line.link != card.lookup.link)
    details = (*quoted, *(lines.Line(text) for text in said if text and text != card.as_written))
    headline = "Misquoted" if kind == "misquoted" else card.headline if kind != "partly" else "Partly supported"
    for span, correction in zip(claim.spans, card.corrections, strict=False):
        accepted = span.correction if ruling and ruling.accepted else None
        lead = "In the same claim" if kind != "partly" and span.kind == "unsupported" else headline
        yield Problem(claim, kind, span.start, span.end, f"{lead}: {correction}", details, accepted)
    if not claim.spans:
        yield Problem(claim, kind, claim.start, claim.end, f"{headline}.", details, None)


def outcome(claim: Claim, ruling: Ruling | None) -> str:
    if ruling and ruling.finding == "true":
        return "ruled true"
    return problem(claim) or ("ruled" if ruling else "supported" if claim.verdict == "supported" else "aside")


def worst_first(problems: Iterable[Problem]) -> list[Problem]:
    return sorted(problems, key=lambda each: ([*PROBLEMS].index(each.kind), each.start))


def tally(outcomes: Iterable[str]) -> str:
    counts = Counter(outcomes)
    words = PROBLEMS | {"supported": "supported", "ruled true": "ruled true by you"}
    total, aside = counts.total() - counts["aside"], counts["aside"]
    listed = ", ".join(f"{counts[kind]:,} {said}" for kind, said in words.items() if counts[kind])
    remark = f" {aside:,} other sentence{' states' if aside == 1 else 's state'} no fact." * bool(aside)
    return f"{total:,} claim{'s' * (total != 1)}{': ' * bool(total)}{listed}.{remark}"

"""The premise: those passages of one document that together cover a claim, as the verifier reads them."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from askance.check.analysis import Analysis
from askance.check.run import Run
from askance.evidence.excerpts import Excerpt, as_read, excerpt, heading, said
from askance.evidence.passages import Passage
from askance.evidence.retrieval import Hit
from askance.text import figures, language, quotations, sums, words
from askance.text.quantities import Quantity

MAX_CHARACTERS = 1300
# The best hits come first, then what adds the claim's missing words, then the next best, and then their neighbours.
_BEST, _ADDING, _NEXT_BEST = 2, 4, 5
# Sums are sought in this many of the first excerpts.
_SUMMED = 3


@dataclass(frozen=True)
class Premise:
    claim: str
    # The most telling come first.
    excerpts: tuple[Excerpt, ...]
    document: Sequence[Passage] = field(compare=False)
    analyse: Callable[[str], Analysis] = field(compare=False)

    @property
    def of_claim(self) -> Analysis:
        return self.analyse(self.claim)

    @property
    def of_first(self) -> Analysis:
        """The grammar of the most telling passage."""
        return self.analyse(said(self.excerpts[0].passages[0]))

    @cached_property
    def passages(self) -> list[Passage]:
        return sorted({each for part in self.excerpts for each in part.passages}, key=lambda each: each.number)

    @cached_property
    def bare(self) -> str:
        """Its excerpts alone, with no title, heading or sum."""
        return " ".join(part.text for part in self.excerpts)

    @cached_property
    def sums(self) -> list[str]:
        return sums.worked_out(self.claim, [part.text for part in self.excerpts[:_SUMMED]])

    @cached_property
    def written(self) -> str:
        """The passages in the document's order, under its title and headings, and then what they add up to."""
        return " ".join([as_read(self.passages), *self.sums])

    @cached_property
    def text(self) -> str:
        """The same for the verifier, with each figure that agrees spelled as the claim spells it."""
        respelled = [figures.respell(said(passage), self.claim) for passage in self.passages]
        return " ".join([as_read(self.passages, respelled), *self.sums])

    @cached_property
    def covered(self) -> set[str]:
        """The stems of the claim's words that it has."""
        return words.stems(self.claim) & words.stems(self.text)

    @property
    def has_rival_figure(self) -> bool:
        """It lacks a figure of the claim's, and has another of that kind."""
        return any(figures.rivals(ours, self.written) for ours in figures.unmatched(self.claim, self.written))

    def of(self, *excerpts: Excerpt) -> "Premise":
        return replace(self, excerpts=excerpts)

    def headlines(self, part: Excerpt) -> list[Excerpt]:
        """Return the line just above this part if it is only a name of the claim's, as a plain text's heading is."""
        above = (each for each in self.excerpts if each.core.number == part.passages[0].number - 1)
        return [each for each in above if words.names(each.text) and words.stems(each.text) <= words.stems(self.claim)]

    def narrowed(self) -> Iterator["Premise"]:
        """Yield ever larger parts of it, each with the excerpt that adds most of the claim's words."""
        chosen, left = list[Excerpt](), list(self.excerpts)
        has = {part: self.of(part).covered for part in left}
        missing = set(self.covered)
        while left:
            best = max(left, key=lambda part: len(has[part] & missing))
            chosen.append(best)
            left.remove(best)
            missing -= has[best]
            yield self.of(*chosen)


def gather(claim: str, hits: Sequence[Hit], quoted: Sequence[quotations.Comparison], run: Run) -> Premise | None:
    """Choose from the document of these hits, which come best first. None means that none of it can be read."""
    document = hits[0].document
    nearby = {passage.number: passage for passage in document}
    excerpts = {passage.number: excerpt(passage, nearby) for passage in _readable(claim, document)}
    ranked = [hit.excerpt.core.number for hit in hits]
    chosen: list[Excerpt] = []

    def take(*numbers: int) -> None:
        for part in (excerpts[number] for number in numbers if number in excerpts):
            held = {passage for each in chosen for passage in each.passages}
            size = sum(len(said(passage)) + 1 for passage in {*held, *part.passages})
            if part.core not in held and (not held or size <= MAX_CHARACTERS) and not language.is_foreign(part.text):
                chosen.append(part)

    take(*(document[at].number for each in quoted for at in each.passages), *ranked[:_BEST])
    has = {number: _covered(claim, said(part.core)) for number, part in excerpts.items()}
    counts = Counter(stem for stems in has.values() for stem in stems)
    for _ in range(_ADDING):
        missing = counts.keys() - words.stems(heading(document[0])).union(*(_covered(claim, x.text) for x in chosen))
        # A word that few passages have tells more, and so does a passage that shares other words with the claim.
        gains = {
            number: sum(1 + 1 / counts[stem] for stem in stems & missing) + 0.3 * len(stems)
            for number, stems in has.items()
            if stems & missing
        }
        if gains:
            take(best := max(gains, key=gains.__getitem__))
            del has[best]
    take(*ranked[_BEST:_NEXT_BEST])
    take(*(part.core.number + step for part in tuple(chosen) for step in (-1, 1)))
    premise = Premise(claim, tuple(chosen), document, run.analysis)
    while len(premise.excerpts) > 1 and not run.models.verifier.fits(premise.text, claim):
        premise = premise.of(*premise.excerpts[:-1])
    return premise if chosen else None


def _covered(claim: str, text: str) -> set[str]:
    return words.stems(claim) & words.stems(text)


def _readable(claim: str, document: Sequence[Passage]) -> list[Passage]:
    """Drop a table's row if another fits more of the claim's words and dates, so that it cannot lend a figure."""
    amounts = (each.words for each in figures.figures(claim) if isinstance(each, Quantity))
    keys = words.stems(claim) - words.stems(" ".join(amounts))
    rows = {passage: frozenset(keys & words.stems(as_read([passage]))) for passage in document if passage.reading}
    kinds = set(rows.values())
    return [each for each in document if each not in rows or not any(rows[each] < other for other in kinds)]

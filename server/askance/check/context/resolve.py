"""The third step of a check works out whom and what a sentence is about, or else which question to ask."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import cached_property

from askance.check.context import clarify, lookup
from askance.check.context.rewrite import query_for
from askance.check.run import Run
from askance.check.selection import screening
from askance.check.selection.select import Selection
from askance.claims import LINES, Claim, Segment
from askance.documents.sentences import read
from askance.errors import BadInput
from askance.evidence.retrieval import Retriever
from askance.notes import Code


class Resolver:
    """Resolves the sentences of one text. Each may lean on those before it, and on what was found for them."""

    def __init__(self, run: Run, saved: Sequence[Claim], remembered: clarify.Remembered) -> None:
        self._run, self._remembered = run, remembered
        self._clarifiers: dict[Segment | None, clarify.Clarifier] = {}
        # By number, the sentences read so far, with their gaps.
        self._sentences: dict[int, Claim] = {}
        for sentence in _rejoined(saved).values():
            self._keep(sentence)

    def resolve(self, selection: Selection, retriever: Retriever) -> Claim:
        """Return the sentence with its gaps filled from the page or the sources, or else with the question to ask."""
        sentence, request = self._read(selection), self._run.request
        if sentence.verdict:
            return sentence
        # "I don't know", said to a question or to an assumption, comes after the search and must stand.
        skipped = request.answer is None and any(not (gap.is_open or gap.meant) for gap in sentence.gaps)
        settled = sentence if skipped else lookup.settle(sentence, retriever, self._run.at(sentence))
        if len(settled.gaps) < len(sentence.gaps):
            self._sentences[sentence.sentence] = settled
        return clarify.restated(settled, clarify.to_ask(settled.gaps, request))

    def wordings(self, selections: Sequence[Selection]) -> dict[int, str]:
        """Return, by number, the sentences that will be searched for, as the page alone has them worded."""
        found = [(each, clarify.to_ask(each.gaps, self._run.request)) for each in map(self._read, selections)]
        return {
            sentence.sentence: query_for(clarify.restated(sentence))
            for sentence, asked in found
            if not sentence.verdict and not (asked and asked.certain and asked.question.route == "reader")
        }

    def anew(self, numbers: Collection[int]) -> list[Claim]:
        """Return these sentences to be checked again. What the reader answered stands."""
        pending = []
        for sentence in (each for each in self._as_written if each.sentence in numbers):
            known = self._sentences.pop(sentence.sentence, sentence)
            if known.gaps:
                self._keep(known := replace(known, gaps=tuple(map(lookup.reopened, known.gaps))))
            pending.append(clarify.restated(known) if known.gaps else sentence)
        return pending

    def answer(self, claim: Claim, answer: str, gap_id: str | None) -> list[Claim]:
        """Record the reader's answer, and return the sentences that must be checked again."""
        gap = next((gap for gap in claim.gaps if gap.id == gap_id), None)
        gap = gap or clarify.to_ask(claim.gaps, self._run.request)
        sharing = [each for each in self._sentences.values() if gap and any(its.id == gap.id for its in each.gaps)]
        # Another post has another "I" and another "today". A gap that names its sentence is one and the same anywhere.
        segment_at, is_local = self._run.request.segment_at, not (gap and gap.id[0].isdigit())
        sharing = [each for each in sharing if not is_local or segment_at(each.start) == segment_at(claim.start)]
        if gap is None or not sharing:
            raise BadInput("That claim has no open question.")
        if gap.origin_code and gap.question.category != "date":
            # Where a guess at "he" was right at first and wrong later, the earlier claims must keep it.
            sharing = [each for each in sharing if each.sentence >= claim.sentence]
        for each in sharing:
            gaps = (
                clarify.answered(its, answer, each.original or "") if its.id == gap.id else lookup.reopened(its)
                for its in each.gaps
            )
            self._keep(replace(each, gaps=tuple(gaps)))
        return [clarify.restated(self._sentences[number]) for number in sorted(each.sentence for each in sharing)]

    @cached_property
    def _as_written(self) -> tuple[Claim, ...]:
        return read(self._run.request)

    def _clarifier(self, sentence: Claim) -> clarify.Clarifier:
        run = self._run.at(sentence)
        if run.segment not in self._clarifiers:
            self._clarifiers[run.segment] = clarify.Clarifier(run, self._remembered)
        return self._clarifiers[run.segment]

    def _keep(self, sentence: Claim) -> None:
        self._sentences[sentence.sentence] = sentence
        if sentence.gaps:
            self._clarifier(sentence).latest |= {gap.id: gap for gap in reversed(sentence.gaps)}

    def _read(self, selection: Selection) -> Claim:
        number = selection.claim.sentence
        if number not in self._sentences:
            self._sentences[number] = selection.claim if selection.claim.verdict else self._with_gaps(selection)
        return self._sentences[number]

    def _with_gaps(self, selection: Selection) -> Claim:
        number = selection.claim.sentence
        near = self._as_written[max(number - 1 - LINES, 0) : number - 1]
        # One that has not had its turn yet is taken as it was written.
        earlier = [self._sentences.get(each.sentence, each) for each in near]
        sentence = self._clarifier(selection.claim).read(selection.claim, earlier, selection.subject)
        if not selection.doubt:
            return sentence
        # "He disliked the press" can pass for a remark until it is known who he is.
        named = any(gap.certain and gap.meant for gap in sentence.gaps)
        if named and self._run.analysis(clarify.restated(sentence).text).factual > 0:
            return sentence
        return screening.set_aside(selection.claim, selection.doubt)


def reopen(claim: Claim) -> Claim:
    """Return a checked claim as it was before the sources were searched."""
    resolved = clarify.restated(claim)
    unrated = replace(claim, verdict=None, p_true=None, basis=None, uncertainty=None, scores={}, probes=(), spans=())
    return replace(unrated, probed=None, sampled=False, gaps=resolved.gaps, note_codes=resolved.note_codes)


def _rejoined(claims: Sequence[Claim]) -> dict[int, Claim]:
    """Rebuild the sentences that these claims came from, each with its gaps and nothing else."""
    found: dict[int, Claim] = {}
    for claim in claims:
        number, first = claim.sentence, found.get(claim.sentence, claim)
        text, span = claim.original or claim.text, (min(first.start, claim.start), max(first.end, claim.end))
        pictured = filter(Code.MEDIA_NOT_EXAMINED.matches, claim.note_codes)
        found[number] = Claim(
            str(number), text, *span, gaps=claim.gaps, original=claim.original, sentence=number
        ).noted(*pictured)
    return found

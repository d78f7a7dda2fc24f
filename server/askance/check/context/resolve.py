"""The third step of a check works out whom and what a sentence is about, or else which question to ask."""

from collections.abc import Sequence
from dataclasses import replace

from askance.check.context import clarify, lookup
from askance.check.run import Run
from askance.check.selection import screening
from askance.check.selection.priority import check_worthiness
from askance.check.selection.select import Selection
from askance.claims import Claim
from askance.errors import BadInput
from askance.evidence.retrieval import Retriever
from askance.notes import Code


class Resolver:
    """Resolves the sentences of one text. Each may lean on those before it, so they are first read in order."""

    def __init__(self, run: Run, retriever: Retriever, saved: Sequence[Claim], remembered: clarify.Remembered) -> None:
        self._run, self._retriever = run, retriever
        self._clarifier = clarify.Clarifier(run, remembered)
        # By number, the sentences read so far, with their gaps.
        self._sentences = _rejoined(saved)

    def resolve(self, selection: Selection) -> Claim:
        """Return the sentence with its gaps filled from the page or the sources, or else with the question to ask."""
        sentence, request = self._read(selection), self._run.request
        if sentence.verdict:
            return sentence
        # "I don't know", said to a question or to an assumption, comes after the search and must stand.
        skipped = request.answer is None and any(not (gap.is_open or gap.meant) for gap in sentence.gaps)
        settled = sentence if skipped else lookup.settle(sentence, self._retriever, self._run)
        if len(settled.gaps) < len(sentence.gaps):
            self._sentences[sentence.sentence] = settled
        return clarify.restated(settled, clarify.to_ask(settled.gaps, request))

    def priority(self, selection: Selection) -> tuple[bool, bool, float]:
        """Higher goes first. What waits for an answer comes after all that can be judged at once."""
        sentence = self._read(selection)
        asks = clarify.to_ask(sentence.gaps, self._run.request) is not None
        return not sentence.verdict, not asks, check_worthiness(sentence, selection.factual, self._run)

    def answer(self, claim: Claim, answer: str, gap_id: str | None) -> list[Claim]:
        """Record the reader's answer, and return the sentences that must be checked again."""
        gap = next((gap for gap in claim.gaps if gap.id == gap_id), None)
        gap = gap or clarify.to_ask(claim.gaps, self._run.request)
        sharing = [each for each in self._sentences.values() if gap and any(its.id == gap.id for its in each.gaps)]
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
            self._sentences[each.sentence] = replace(each, gaps=tuple(gaps))
        return [clarify.restated(self._sentences[each.sentence]) for each in sharing]

    def _read(self, selection: Selection) -> Claim:
        number = selection.claim.sentence
        if number not in self._sentences:
            self._sentences[number] = selection.claim if selection.claim.verdict else self._with_gaps(selection)
        return self._sentences[number]

    def _with_gaps(self, selection: Selection) -> Claim:
        number = selection.claim.sentence
        earlier = [self._sentences[each] for each in range(1, number) if each in self._sentences]
        sentence = self._clarifier.read(selection.claim, earlier, selection.subject)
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

"""Letting the sources settle a gap before the reader is asked about it."""

from dataclasses import replace

from askance.check.context import candidates, clarify, pointers, rewrite
from askance.check.run import Run
from askance.check.verification.verify import prepare, verify
from askance.claims import SOURCED, Claim, Gap
from askance.evidence.excerpts import heading, said
from askance.evidence.retrieval import Retriever
from askance.notes import Code

_PASSAGES, _TRIED = 4, 3


def settle(sentence: Claim, retriever: Retriever, run: Run) -> Claim:
    """Drop a gap despite which a source can judge the sentence, or fill the gap as a source names it."""
    text = sentence.original or sentence.text
    # A date that the page or another claim supplied may be one that this claim never needed.
    waiting = [gap for gap in sentence.gaps if not gap.meant or (not gap.certain and gap.question.category == "date")]
    waiting = [gap for gap in waiting if gap.asks]
    if len(waiting) != 1:
        return sentence
    [gap] = waiting

    def verdict(changed: Gap | None) -> str | None:
        claim = clarify.restated(_with(sentence, gap, changed))
        return verify(prepare(retriever.retrieve(claim, rewrite.query_for(claim)), run), run).verdict

    subject = run.analysis(text).subject
    decisive = SOURCED if subject and subject.is_named else ("supported",)
    is_searched = not gap.meant and gap.question.route == "search" and gap.question.category not in ("date", "other")
    found = _named(gap, clarify.restated(sentence), retriever, run) if is_searched else []
    if not gap.certain and not found and (gap.answer is None or gap.meant) and verdict(None) in decisive:
        return _with(sentence, gap, None)
    if pointers.family(gap.words) in ("thing", "many") and gap.is_open:
        # Of two things on the page that "it" could be, the sources may know the claim of only one.
        found = [
            replace(gap, meant=name, origin_code=Code.FROM_PAGE_AND_SOURCE()) for name in gap.question.candidates[:2]
        ]
    # A name that was picked for its likeness to the claim is no ground for a red mark.
    if len(fitting := [guess for guess in found if verdict(guess) == "supported"]) == 1:
        return _with(sentence, gap, fitting[0])
    offered = dict.fromkeys([*gap.question.candidates, *(guess.meant or "" for guess in found)])
    return _with(sentence, gap, replace(gap, question=replace(gap.question, candidates=tuple(offered))))


def reopened(gap: Gap) -> Gap:
    """What a source suggested holds only for the wording that it supported."""
    is_found = Code.FROM_SOURCE.matches(gap.origin_code) or Code.FROM_PAGE_AND_SOURCE.matches(gap.origin_code)
    return replace(gap, meant=None, origin_code=None) if is_found else gap


def _named(gap: Gap, claim: Claim, retriever: Retriever, run: Run) -> list[Gap]:
    guesses: dict[str, Gap] = {}
    hits = [hit for hits in retriever.retrieve(claim, claim.text).documents for hit in hits if hit.relevance > 0]
    for excerpt in (hit.excerpt for hit in sorted(hits, key=lambda hit: -hit.score)[:_PASSAGES]):
        noun, texts = pointers.family(gap.words), (heading(excerpt.core).rstrip(": "), *map(said, excerpt.passages))
        for name in (
            name for text in texts if noun in text.lower() for name in candidates.named(noun, run.analysis(text))
        ):
            guess = replace(gap, meant=name, origin_code=Code.FROM_SOURCE(excerpt.origin.title or excerpt.origin.name))
            guesses.setdefault(name.lower().removeprefix("the "), guess)
    return list(guesses.values())[:_TRIED]


def _with(sentence: Claim, gap: Gap, changed: Gap | None) -> Claim:
    gaps = tuple(filter(None, (changed if other == gap else other for other in sentence.gaps)))
    return replace(sentence, gaps=gaps, original=sentence.original if gaps else None)

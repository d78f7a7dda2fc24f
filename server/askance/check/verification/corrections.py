"""The quote's own words for a span: those that end the clash when they stand in its place."""

import re
from collections.abc import Iterator
from dataclasses import replace
from difflib import SequenceMatcher
from itertools import chain, islice

from askance.check.analysis import FINITE, VERBS
from askance.check.run import Run
from askance.check.verification.premise import Premise
from askance.check.verification.reading import judge, thresholds
from askance.claims import Span
from askance.text import figures, words
from askance.text.dates import Period
from askance.text.quantities import Quantity

_CANDIDATES, _ALIKE = 3, 2
_NO_CLASH = 0.05
_THING = "thing"
_COMPOUND = re.compile(rf"(?:{words.WORD.pattern})(?:-[^\W_]+)*")


def corrected(span: Span, quote: Premise, run: Run, *, is_clash: bool) -> Span:
    """A lone rival figure needs no trial."""
    if span.kind == "misquoted":
        return span
    claim, cuts = quote.claim, thresholds(run)
    rivals, names = _rival_figures(span, quote), _other_names(span, quote)
    its_figures = figures.figures(claim[span.start : span.end])
    if is_clash and len(rivals) == len(its_figures) == 1:
        return replace(span, correction=rivals[0])
    if (its_figures and not rivals) or len(its_figures) > 1 or not words.content_words(claim[span.start : span.end]):
        return span
    # Any word that drops a detail makes a claim entailed, so the quote must first be at odds with the claim.
    if not (is_clash or judge((quote.text, claim), run).contradicts >= cuts.quote):
        return span
    others = (
        _like_words(span, quote, run)
        if words.WORD.fullmatch(claim, span.start, span.end)
        else _aligned_words(span, quote)
    )
    for candidate in islice(dict.fromkeys(rivals or chain(names, filter(words.content_words, others))), _CANDIDATES):
        mended = claim[: span.start] + candidate + claim[span.end :]
        if run.models.verifier.fits(quote.written, mended) and _reads(mended, span, quote):
            judged = judge((quote.written, mended), run)
            # The quote of a clash need not bear out the rest of the claim, so a name has only to end the clash.
            if judged.entails >= cuts.entailed or (is_clash and candidate in names and judged.contradicts < _NO_CLASH):
                return replace(span, correction=candidate)
    return span


def _reads(mended: str, span: Span, quote: Premise) -> bool:
    """Almost any word ends a clash in the place of "never" or "doubled", but only its like leaves a sentence."""

    def parts(text: str) -> list[str]:
        end = span.end + len(text) - len(quote.claim)
        return [word.part for word in quote.analyse(text).words if span.start <= word.start < end]

    match parts(quote.claim):
        case ["adverb"]:
            return "adverb" in parts(mended)
        case [part] if part in FINITE:
            return any(each in VERBS for each in parts(mended))
    return True


def _rival_figures(span: Span, quote: Premise) -> list[str]:
    said = quote.bare
    inside = [
        each for each in figures.unmatched(quote.claim, said) if span.start <= each.start and each.end <= span.end
    ]
    theirs = [fact for ours in inside[:1] for fact in figures.rivals(ours, said)]
    is_count = any(isinstance(ours, Quantity) and not ours.dimension for ours in inside[:1])
    if is_count and any(part.core.reading for part in quote.excerpts):
        # In a cell, 1105 can be a count as well as a year.
        theirs += [fact for fact in figures.figures(said) if isinstance(fact, Period) and fact.words.isdigit()]
    return list(dict.fromkeys(fact.words for fact in figures.at_odds(theirs, quote.claim)))


def _other_names(span: Span, quote: Premise) -> list[str]:
    claim = quote.claim
    if not any(name in claim[span.start : span.end] for name in words.names(claim)):
        return []
    ours = {name.kind for name in quote.of_claim.names if name.start < span.end and span.start < name.end}
    kinds = {
        name: {each.kind for each in quote.analyse(part.text).names if each.text in name}
        for part in quote.excerpts
        for name in words.names(part.text)
    }
    rest = words.stems(f"{claim[: span.start]} {claim[span.end :]}")
    new = [name for name in kinds if not words.stems(name) <= words.stems(claim) and not words.stems(name) & rest]
    # The tagger can take a firm for a place or a person, but seldom for a mere thing, such as "PhD".
    fitting = [name for name in new if not ours or _THING in ours or kinds[name] != {_THING}]
    return sorted(fitting, key=lambda name: not kinds[name] & ours)


def _like_words(span: Span, quote: Premise, run: Run) -> list[str]:
    """Offer the words of the quote that the claim lacks, those nearest in meaning first. A name comes whole."""
    ours = words.stems(quote.claim)
    new = [word for word in dict.fromkeys(_COMPOUND.findall(quote.bare)) if words.stems(word) - ours]
    likeness = run.models.reranker.similarity(quote.claim[span.start : span.end], new) if new else []
    names = {
        word: name for name in words.sure_names(quote.bare) if not words.stems(name) & ours for word in name.split()
    }
    return [names.get(word, word) for _, word in sorted(zip(likeness, new, strict=True), reverse=True)[:_ALIKE]]


def _aligned_words(span: Span, quote: Premise) -> Iterator[str]:
    """Offer what stands in the span's place when the claim and each passage are aligned."""
    claim = quote.claim
    ours = list(words.WORD.finditer(claim))
    for part in quote.excerpts:
        theirs = list(words.WORD.finditer(part.text))
        left, right = ([words.stem(each[0]) for each in side] for side in (ours, theirs))
        matcher = SequenceMatcher(None, left, right, autojunk=False)
        for kind, start, end, first, last in matcher.get_opcodes():
            if kind == "replace" and ours[start].start() < span.end and span.start < ours[end - 1].end():
                count = len(words.WORD.findall(claim[span.start : span.end]))
                for stop in dict.fromkeys((min(first + count, last), min(first + count + 2, last))):
                    yield part.text[theirs[first].start() : theirs[stop - 1].end()]

"""Which words of a claim a document does not bear out."""

import re
from collections.abc import Sequence
from dataclasses import replace

from askance.check.run import Run
from askance.check.verification import guards
from askance.check.verification.corrections import corrected
from askance.check.verification.premise import Premise
from askance.check.verification.reading import Reading, Word
from askance.claims import Span
from askance.text import figures, words

# In the word head's log-odds: the worst word is marked from the first, and any other from the second.
_WORST, _OTHERS = -1.5, 0.0
# Spans point at words only while they leave this share of the claim unmarked.
_MOST = 0.5
# Short of this share of its other words in the premise, a claim is not borne out but for its spans. The
# share is higher if the head doubts any of them.
_REST_COVERED = {False: 0.4, True: 0.6}
_NAME_WORDS = 3


def of_contradicted(reading: Reading, quote: Premise, run: Run) -> list[Span]:
    """The worst span is the contradicted one, and so is any for which the quote has other words."""
    # The premise may have the claim's figure in another row.
    is_row = any(part.core.reading for part in quote.excerpts)
    stray = figures.unmatched(quote.claim, quote.written) if is_row else reading.case.unbacked
    found = [corrected(span, quote, run, is_clash=True) for span in _marked(reading, stray, always=True)]
    clashing = [span for span in found if span.correction] or found[:1]
    return [
        replace(span, kind="contradicted") if span in clashing and span.kind != "misquoted" else span for span in found
    ]


def are_open(spans: Sequence[Span]) -> bool:
    """Say whether a claim has a further span that its quote says nothing of."""
    return any(span.kind == "unsupported" for span in spans)


def with_corrections(spans: Sequence[Span], quote: Premise, run: Run) -> list[Span]:
    """Correct the open spans from a further quote that contradicts the claim."""
    tried = (corrected(span, quote, run, is_clash=True) if are_open([span]) else span for span in spans)
    return [old if new == old else replace(new, kind="contradicted") for old, new in zip(spans, tried, strict=True)]


def of_unverified(reading: Reading, quote: Premise, run: Run) -> list[Span]:
    """Return spans only if the document bears out the rest of the claim."""
    case, found = reading.case, _marked(reading, reading.case.unbacked, always=False)
    rest = [word for word in reading.words if not _is_in(word, found)]
    # That the document has the claim's subject bears out nothing of what is said of it.
    stems = words.stems(" ".join(word.text for word in rest)) - words.stems(quote.of_claim.subject_phrase)
    misquotes = any(span.kind == "misquoted" for span in found)
    covered, is_doubted = len(stems & case.premise.covered), any(word.doubt > _OTHERS for word in rest)
    is_only_a_figure = not stems and quote.has_rival_figure
    holds = quote.sums or is_only_a_figure or (covered and covered >= _REST_COVERED[is_doubted] * len(stems))
    if not misquotes and (not holds or sum(word.doubt > _OTHERS for word in rest) > _MOST * len(rest)):
        return []
    # What a guard takes for another thing is no correction of this one.
    if {*guards.against_contradiction(quote)} - {"reported", "namesake", "unnamed", "subject_absent"}:
        return found
    return [corrected(span, quote, run, is_clash=False) for span in found]


def _marked(reading: Reading, unbacked: Sequence[figures.Figure], *, always: bool) -> list[Span]:
    """Take what the exact comparisons found, and then the head's worst words for as long as there is room."""
    case = reading.case
    found = [
        Span(each.start, each.end, "unsupported" if quoted.kind == "missing" else "misquoted", each.correction)
        for quoted in case.quoted
        for each in quoted.differences
    ]
    exact = any(span.kind == "misquoted" for span in found)
    # In "a thousand winters" for "a thousand years", the misquoted word is all that is wrong.
    unbacked = [each for each in unbacked if not (exact and case.claim[each.start : each.end] in case.premise.written)]
    ranked = sorted(reading.words, key=lambda word: -word.doubt)
    stray = [word for word in ranked if any(each.start < word.end and word.start < each.end for each in unbacked)]
    worst = ranked[:1] if not exact and (always or ranked[0].doubt > _WORST) else []
    for word in (*(stray or worst), *(word for word in ranked if word.doubt > _OTHERS and not exact)):
        wider = _joined([*found, _whole(word, case.claim)], case.claim)
        if not _is_in(word, found) and (not found or sum(x.end - x.start for x in wider) <= _MOST * len(case.claim)):
            found = wider
    return found


def _whole(word: Word, claim: str) -> Span:
    """Widen a word to the figure or the name that it is part of."""
    for figure in figures.figures(claim):
        if figure.start < word.end and word.start < figure.end:
            return Span(min(figure.start, word.start), max(figure.end, word.end), "unsupported")
    for name in re.finditer(words.NAME, claim):
        if name.start() <= word.start < name.end() and len(name[0].split()) <= _NAME_WORDS:
            return Span(name.start(), max(name.end(), word.end), "unsupported")
    return Span(word.start, word.end, "unsupported")


def _joined(spans: Sequence[Span], claim: str) -> list[Span]:
    """Join the last span to those that only function words part it from. The order of the others is kept."""
    *kept, new = spans
    for at, old in enumerate(kept):
        between = claim[min(old.end, new.end) : max(old.start, new.start)]
        if old.kind == new.kind and not words.content_words(between) and not {*between} & {*",;"}:
            both = replace(old, start=min(old.start, new.start), end=max(old.end, new.end))
            others = _joined([*kept[at + 1 :], both], claim)
            return [*kept[:at], *others]
    return list(spans)


def _is_in(word: Word, spans: Sequence[Span]) -> bool:
    return any(span.start < word.end and word.start < span.end for span in spans)

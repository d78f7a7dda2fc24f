"""What one document comes to: a stance that stands, or the words that it leaves open, or nothing."""

from dataclasses import dataclass, replace

from askance.check.context import rewrite
from askance.check.run import Run
from askance.check.uncertainty.formulas import logit, sigmoid
from askance.check.verification import guards, headings, spans, stance
from askance.check.verification.premise import Premise
from askance.check.verification.reading import Reading, judge, thresholds
from askance.check.verification.stance import Testimony
from askance.claims import Claim, Span, Stance
from askance.models.store import fits
from askance.text import words

# Every further document is one more chance of a wrong mark, so it needs this much more in log-odds than the best.
_FURTHER = 1.0
# The chance that is left to a stance which a guard stopped, and that which an exact quotation has at least.
_STOPPED, _EXACT = 0.5, 0.95
# The sources that the reader chose for this very text.
_CITED = ("documents", "links")


@dataclass(frozen=True)
class DocumentFinding:
    source: str
    # "related" where neither of the others stands. It then has a quote only if it has spans.
    stance: Stance
    quote: Premise | None
    support: float
    refutation: float
    # In the claim's wording for the sources.
    spans: tuple[Span, ...] = ()
    objections: tuple[str, ...] = ()


def conclude(reading: Reading, claim: Claim, run: Run, *, is_best: bool) -> DocumentFinding:
    decision = fits.decision(run.models.chosen[run.models.embedder_role])
    supports, contradicts = (
        sigmoid(logit(cut) + _FURTHER * (not is_best)) for cut in (decision.supports, decision.contradicts)
    )
    case, support, refutation = reading.case, reading.support, reading.refutation
    if case.is_misquoted:
        support = min(support, decision.unread)
    elif stance.is_exact_quotation(reading) and judge(case.pair, run).entails > _STOPPED:
        support, refutation = max(support, _EXACT, supports), min(refutation, 1 - _EXACT)
    found = DocumentFinding(case.hits[0].source, "related", None, support, refutation)
    if support >= supports:
        heard = in_context(stance.supporting(reading, run), reading, claim, run)
        if not heard.objections:
            return replace(found, stance="supports", quote=heard.quote)
        found = replace(found, support=_STOPPED * support, objections=heard.objections)
    elif refutation >= contradicts:
        heard = in_context(stance.contradicting(reading, run), reading, claim, run)
        if not heard.objections:
            quote, marked = heard.quote, spans.of_contradicted(reading, heard.quote, run)
            for other in stance.also_contradicting(reading, quote, run) if spans.are_open(marked) else ():
                mended = spans.with_corrections(marked, other, run)
                if mended != marked and not in_context(Testimony("contradicts", other), reading, claim, run).objections:
                    quote, marked = quote.of(*quote.excerpts, *other.excerpts), mended
            return replace(found, stance="contradicts", quote=quote, spans=tuple(marked))
        found = replace(found, refutation=_STOPPED * refutation, objections=heard.objections)
    return _partly(found, reading, claim, run) if is_best else found


def in_context(heard: Testimony, reading: Reading, claim: Claim, run: Run) -> Testimony:
    """Add the objections that come of the claim's context, and of the headings over the quote."""
    heard = _with_gaps(heard, reading, claim, run)
    is_disowned = not heard.objections and headings.is_disowned(heard.quote, run)
    return replace(heard, objections=("debunked",)) if is_disowned else heard


def _with_gaps(heard: Testimony, reading: Reading, claim: Claim, run: Run) -> Testimony:
    """Add the objections that come of the claim's missing or assumed context."""
    unknown = {gap.question.category for gap in claim.gaps if gap.certain and not gap.meant and gap.words in claim.text}
    quote, source, objections = heard.quote, reading.case.hits[0].source, []
    assumed = [
        gap
        for gap in claim.gaps
        if gap.origin_code and not rewrite.stays(gap, claim.gaps) and not rewrite.is_remark(gap)
    ]
    if any(_is_unmentioned(gap.meant or "", quote) for gap in assumed if gap.question.category != "date"):
        objections.append("subject_unnamed")
    if heard.stance != "contradicts":
        # No search can be known to have found an unnamed "he". A source that was cited for him is another matter.
        objections += ["missing_context"] * (not unknown <= {"date"} and not (source in _CITED and reading.is_tied))
    else:
        objections += ["missing_context"] * (bool(unknown) and not (source in _CITED and reading.is_plain_clash))
        objections += ["unsure_assumption"] * any(not gap.sure for gap in assumed)
        # A source from another year cannot refute "now".
        if (year := rewrite.year_of_writing(claim)) and not any(year in part.text for part in quote.excerpts):
            objections.append("another_year")
        # A passage that refutes only the context in brackets after a claim says nothing against the claim.
        bare, needed = rewrite.without_remarks(claim), thresholds(run).quote
        if bare != claim.text and judge((quote.text, words.unglued(bare)), run).contradicts < needed:
            objections.append("only_context_refuted")
    return replace(heard, objections=tuple(dict.fromkeys([*heard.objections, *objections])))


def _is_unmentioned(meant: str, quote: Premise) -> bool:
    """A mark that rests on an assumed name needs a quote that has a word of that name."""
    capitalised = [word for word in words.content_words(meant) if not word.islower()]
    return not words.stems(" ".join(capitalised) or meant) & words.stems(quote.written)


def _partly(found: DocumentFinding, reading: Reading, claim: Claim, run: Run) -> DocumentFinding:
    """What bears out the rest of a claim must pass the guards of a green mark, those of exact comparison aside."""
    case, is_misquoted = reading.case, reading.case.is_misquoted
    if not is_misquoted and case.relevance <= fits.of_reranker(run.models.chosen["reranker"]).document:
        return found
    quote = stance.fullest(reading)
    # Where all else is the same, a name that differs is the fault to point at.
    objections = [name for name in guards.against_the_rest(quote) if not (reading.is_tied and name == "namesake")]
    guarded = _with_gaps(Testimony("supports", quote, tuple(objections)), reading, claim, run)
    # Where the source only reports it, it is still worth knowing that it reports something else.
    is_reported = guarded.objections == ("reported",)
    marked = spans.of_unverified(reading, quote, run) if is_misquoted or is_reported or not guarded.objections else []
    if marked and not (is_misquoted or guarded.objections) and headings.is_disowned(quote, run):
        return replace(found, objections=found.objections or ("debunked",))
    if marked and (is_misquoted or not is_reported or any(span.correction for span in marked)):
        return replace(found, quote=quote, spans=tuple(marked))
    return replace(found, objections=found.objections or guarded.objections)

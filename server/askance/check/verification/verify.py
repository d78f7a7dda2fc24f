"""The sixth step of a check gives the verdict: what the retrieved documents say, where the guards let them say it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from askance.check.context import rewrite
from askance.check.run import Run
from askance.check.verification.stance import StanceDetector, Testimony
from askance.claims import Claim, Evidence, Note, Stance, Verdict
from askance.evidence import addresses
from askance.evidence.retrieval import Hit, Retrieved
from askance.models.store import fits
from askance.notes import Code
from askance.text.language import is_foreign
from askance.text.words import unglued

_DOCUMENTS, _RELATED = 3, 3


def verify(found: Retrieved, run: Run) -> Claim:
    claim, reviews = found.claim, [_quote(hit, "related") for hit in found.reviews]
    if claim.verdict:
        # A remark or a vague claim cannot be judged, and may still be one that fact-checkers have dealt with.
        return replace(claim, evidence=tuple(reviews), sources=found.searched)
    cuts = fits.of_reranker(run.models.chosen["reranker"])
    documents = [hits for hits in found.documents if max(hit.relevance for hit in hits) > cuts.document]
    detector = StanceDetector(unglued(found.query), run)
    decisive = [
        _quote(hit, testimony.stance)
        for place, hits in enumerate(_worth_reading(documents, cuts))
        for testimony in detector.read(hits, is_best=place == 0)
        if detector.passes(_context_objection(testimony, claim, detector))
        for hit in testimony.hits
    ]
    related = [_quote(hits[0], "related") for hits in documents[:_RELATED] if hits[0].relevance > cuts.related]
    evidence = _distinct([*decisive, *reviews, *related])
    verdict = _verdict({item.stance for item in evidence})
    reasons = _reasons(found, bool(documents), detector.fired) if verdict == "unverified" else ()
    verified = replace(claim, verdict=verdict, evidence=evidence, sources=found.searched, reasons=reasons)
    return verified.noted(*_notes(found, evidence))


def _worth_reading(documents: Sequence[Sequence[Hit]], cuts: fits.RerankerThresholds) -> list[Sequence[Hit]]:
    """Take the best documents, since the second may be the one that disagrees, and the best of each source."""
    near = [
        hits
        for hits in documents[:_DOCUMENTS]
        if hits[0].score >= min(documents[0][0].score - cuts.margin, cuts.strong)
    ]
    for hits in documents:
        if hits[0].relevance > cuts.related and all(hits[0].source != other[0].source for other in near):
            near.append(hits)
    return near


def _context_objection(testimony: Testimony, claim: Claim, detector: StanceDetector) -> str | None:
    """Name the guard by which the claim's missing or assumed context rules this stance out, if one does."""
    # No source can be known to speak of an unnamed "he", and one from another year cannot refute "now".
    unknown = {gap.question.category for gap in claim.gaps if gap.certain and not gap.meant and gap.words in claim.text}
    if testimony.stance != "contradicts":
        return None if unknown <= {"date"} else "missing_context"
    if unknown:
        return "missing_context"
    if (year := rewrite.year_of_writing(claim)) and not any(year in hit.excerpt.text for hit in testimony.hits):
        return "another_year"
    # A passage that refutes only the context in brackets after a claim says nothing against the claim.
    if (bare := rewrite.without_remarks(claim)) == claim.text:
        return None
    alone = replace(detector, claim=bare).read(testimony.hits, is_best=True)
    return None if any(each.stance == "contradicts" for each in alone) else "only_context_refuted"


def _reasons(found: Retrieved, any_relevant: bool, fired: Sequence[str]) -> tuple[str, ...]:
    if any_relevant:
        return tuple(dict.fromkeys(fired)) or ("undecided",)
    if all(source.status == "unavailable" for source in found.searched):
        return ("source_unavailable" if found.searched else "no_source",)
    return ("no_relevant_passage",)


def _quote(hit: Hit, stance: Stance) -> Evidence:
    of = hit.excerpt.origin
    return Evidence(
        quote=hit.excerpt.quote,
        title=of.title or of.name,
        url=of.url,
        date=of.date,
        stance=stance,
        source=hit.source,
        page=hit.excerpt.passages[0].page,
        record=of.record,
        publisher=of.publisher or (addresses.site(of.url) if of.is_review and of.url else None),
        rating=of.rating,
        reading=hit.excerpt.core.reading,
        doubtful=hit.doubtful,
    )


def _distinct(evidence: Sequence[Evidence]) -> tuple[Evidence, ...]:
    """Drop quotes that are contained in another quote from the same document."""
    kept: list[Evidence] = []
    for item in evidence:
        same = [
            other
            for other in kept
            if (other.title, other.url, other.source) == (item.title, item.url, item.source)
            and item.stance in (other.stance, "related")
        ]
        if any(item.quote in other.quote or (item.stance == "related" and other.quote in item.quote) for other in same):
            continue
        kept = [*(other for other in kept if other not in same or other.quote not in item.quote), item]
    return tuple(kept)


def _notes(found: Retrieved, evidence: Sequence[Evidence]) -> Iterator[Note]:
    if found.met_itself:
        yield Code.OWN_COPY()
    if any(item.source != "published" and is_foreign(item.quote) for item in evidence):
        yield Code.FOREIGN_PASSAGE()
    read = found.cites and any(source.name == "links" and source.status == "searched" for source in found.searched)
    if read and not any(item.source == "links" and item.stance != "related" for item in evidence):
        yield Code.LINK_SILENT()


def _verdict(stances: set[Stance]) -> Verdict:
    if "supports" in stances:
        return "disputed" if "contradicts" in stances else "supported"
    return "contradicted" if "contradicts" in stances else "unverified"

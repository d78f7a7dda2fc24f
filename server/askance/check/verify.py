"""The verdict: what the documents found say of a claim, where the guards let them say it."""

from collections.abc import Sequence
from dataclasses import replace

from askance.check.context import rewrite
from askance.check.reading import BEST, OTHER, Reader, Reading
from askance.claims import Claim, Evidence, Stance, Verdict
from askance.evidence import addresses
from askance.evidence.search import Found, Hit, Search
from askance.text.language import is_foreign
from askance.text.words import unglued

# Below this reranker logit a document is about something else, which an entailment model reads as a contradiction.
_RELEVANT = -1.0
_DOCUMENTS, _RELATED = 3, 3
# Another document is read if it scores this near to the best, or well by itself: it may be the one that disagrees.
_MARGIN, _WELL = 4.5, 10.0


def verify(claim: Claim, search: Search) -> Claim:
    text, year = rewrite.by_year(claim)
    found = search.find(claim, text)
    documents = [hits for hits in found.documents if max(hit.relevance for hit in hits) > _RELEVANT]
    reader = Reader(unglued(text), search.models, search.cancel, search.judged)
    readings = [
        reading
        for at, hits in enumerate(_worth_reading(documents))
        for reading in reader.read(hits, OTHER if at else BEST)
        if _may_stand(reading, claim, reader, year)
    ]
    decisive = [_quote(hit, each.stance) for each in readings for hit in each.hits]
    related = [_quote(hits[0], "related") for hits in documents[:_RELATED] if hits[0].relevance > 0]
    evidence = _distinct([*decisive, *_reviews(found), *related])
    notes = (*claim.notes, *_notes(claim, search, found, evidence))
    verdict = _verdict({item.stance for item in evidence})
    return replace(claim, verdict=verdict, evidence=evidence, sources=found.searched, notes=notes)


def with_reviews(claim: Claim, search: Search) -> Claim:
    """A remark or a vague claim cannot be judged, and may still be one that fact-checkers have dealt with."""
    found = search.find(claim, claim.text, only="published")
    return replace(claim, evidence=tuple(_reviews(found)), sources=found.searched)


def _worth_reading(documents: Sequence[Sequence[Hit]]) -> list[Sequence[Hit]]:
    """The best documents, and the best of each source: a reader who turned one on wants to hear it."""
    near = [hits for hits in documents[:_DOCUMENTS] if hits[0].score >= min(documents[0][0].score - _MARGIN, _WELL)]
    for hits in documents:
        if hits[0].relevance > 0 and all(hits[0].source != other[0].source for other in near):
            near.append(hits)
    return near


def _may_stand(reading: Reading, claim: Claim, reader: Reader, year: str | None) -> bool:
    # No source can be known to speak of an unnamed "he", and one from another year cannot refute "now".
    unknown = {gap.question.category for gap in claim.gaps if gap.certain and not gap.meant and gap.words in claim.text}
    if reading.stance != "contradicts":
        return unknown <= {"date"}
    if unknown or (year and not any(year in hit.excerpt.text for hit in reading.hits)):
        return False
    # A passage that refutes only the context in brackets after a claim says nothing against the claim.
    bare = rewrite.without_remarks(claim)
    return bare == claim.text or any(
        each.stance == "contradicts" for each in replace(reader, claim=bare).read(reading.hits, BEST)
    )


def _reviews(found: Found) -> list[Evidence]:
    return [_quote(hit, "related") for hit in found.reviews]


def _quote(hit: Hit, stance: Stance) -> Evidence:
    of = hit.excerpt.origin
    publisher = of.publisher or (addresses.site(of.url) if of.is_review and of.url else None)
    page = hit.excerpt.passages[0].page
    return Evidence(
        hit.excerpt.quote,
        of.title or of.name,
        of.url,
        of.date,
        stance,
        hit.source,
        page,
        of.record,
        publisher,
        of.rating,
        hit.excerpt.core.reading,
        hit.doubtful,
    )


def _distinct(evidence: Sequence[Evidence]) -> tuple[Evidence, ...]:
    """Less each quote that an earlier or a longer one of the same document holds."""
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


def _notes(claim: Claim, search: Search, found: Found, evidence: Sequence[Evidence]) -> list[str]:
    notes = ["A source holds the text being checked, and that copy was not counted."] if found.met_itself else []
    if any(item.source != "published" and is_foreign(item.quote) for item in evidence):
        notes.append("A passage that is not in English was not judged, since other languages are unsupported.")
    read = any(source.name == "links" and source.status == "searched" for source in found.searched)
    if (
        read
        and search.cited(claim)
        and not any(item.source == "links" and item.stance != "related" for item in evidence)
    ):
        notes.append("What it links to was read, and no passage there was found to say this.")
    return notes


def _verdict(stances: set[Stance]) -> Verdict:
    if "supports" in stances:
        return "disputed" if "contradicts" in stances else "supported"
    return "contradicted" if "contradicts" in stances else "unverified"

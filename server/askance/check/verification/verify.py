"""The sixth step of a check gives the verdict: what the retrieved documents say, where the guards let them say it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from askance.check.placing import placed
from askance.check.run import Run
from askance.check.verification import joint, reading
from askance.check.verification.finding import DocumentFinding, conclude
from askance.check.verification.premise import Premise
from askance.claims import UNCITED, Claim, Evidence, Note, Stance, Verdict
from askance.evidence import addresses
from askance.evidence.excerpts import Excerpt
from askance.evidence.retrieval import Hit, Retrieved
from askance.models.store import fits
from askance.notes import Code
from askance.text.language import is_foreign
from askance.text.words import unglued

_DOCUMENTS, _RELATED = 3, 3
_DIGITS = 4


@dataclass(frozen=True)
class Prepared:
    """A claim with the premise of each document that is worth reading, the best first."""

    found: Retrieved
    cases: Sequence[reading.Exhibit | None]

    @property
    def claim(self) -> Claim:
        return self.found.claim


def prepare(found: Retrieved, run: Run) -> Prepared:
    cuts = fits.of_reranker(run.models.chosen["reranker"])
    best = [] if found.claim.verdict else _above(cuts.document, found) or _above(cuts.unread, found)[:1]
    return Prepared(found, [reading.prepare(unglued(found.query), hits, run) for hits in _worth_reading(best, cuts)])


def read_ahead(batch: Sequence[Prepared], run: Run) -> None:
    reading.read_together([case for each in batch for case in each.cases if case], run)


def verify(prepared: Prepared, run: Run) -> Claim:
    found = prepared.found
    claim, reviews = found.claim, [_quote(hit.excerpt, hit.source, "related", hit.doubtful) for hit in found.reviews]
    if claim.verdict:
        # A remark or a vague claim cannot be judged, and may still be one that fact-checkers have dealt with.
        return replace(claim, evidence=tuple(reviews), sources=found.searched)
    cuts, wording = fits.of_reranker(run.models.chosen["reranker"]), unglued(found.query)
    documents, findings = _above(cuts.document, found), list(_findings(prepared.cases, claim, run))
    if len(found.cited) > 1 < len(found.documents) and all(each.stance == "related" for each in findings):
        jointly = _findings([reading.prepare(wording, joint.together(found.documents[:_DOCUMENTS]), run)], claim, run)
        findings = [each for each in jointly if each.stance == "supports"] or findings
    copies = (hits for hits in found.copies[:1] if not any(wording in hit.excerpt.text for hit in hits))
    edited = [reading.prepare(wording, hits, run) for hits in copies]
    against_edit = [each for each in _findings(edited, claim, run) if each.stance == "contradicts"]
    findings += against_edit

    verdict = _verdict({each.stance for each in findings})
    shown = [each for each in findings if each.quote and (each.stance != "related" or verdict == "unverified")]
    quotes = [_quote(part, each.source, each.stance) for each in shown for part in _in_order(each.quote)]
    tops = [hits[0] for hits in documents[:_RELATED] if hits[0].relevance > cuts.related]
    evidence = _distinct([*quotes, *reviews, *(_quote(hit.excerpt, hit.source, "related") for hit in tops)])
    marked = next((each.spans for each in shown if each.spans), ())
    support, refutation = _chances(findings, found, run)
    verified = replace(
        claim,
        verdict=verdict,
        evidence=evidence,
        sources=found.searched,
        cited=found.cited,
        reasons=_reasons(found, bool(documents), findings, run) if verdict == "unverified" else (),
        support=support,
        refutation=refutation,
        spans=placed(marked, wording, claim, run.request.text),
    )
    sums = (Code.SUM(worked) for each in shown if each.quote for worked in each.quote.sums)
    return verified.noted(*sums, *_notes(found, evidence, is_copy_heard=bool(against_edit)))


def _above(relevance: float, found: Retrieved) -> list[list[Hit]]:
    return [hits for hits in found.documents if max(hit.relevance for hit in hits) > relevance]


def _findings(cases: Sequence[reading.Exhibit | None], claim: Claim, run: Run) -> Iterator[DocumentFinding]:
    for place, case in enumerate(cases):
        if case:
            yield conclude(reading.read(case, run), claim, run, is_best=place == 0)


def _chances(findings: Sequence[DocumentFinding], found: Retrieved, run: Run) -> tuple[float | None, float | None]:
    """The best document speaks for the sources, unless another one's stance stands."""
    if all(source.status == "unavailable" for source in found.searched):
        return None, None
    heard = [each for place, each in enumerate(findings) if not place or each.stance != "related"]
    unread = fits.decision(run.models.chosen[run.models.embedder_role]).unread
    support = max((each.support for each in heard), default=unread)
    return round(support, _DIGITS), round(max((each.refutation for each in heard), default=0.0), _DIGITS)


def _in_order(quote: Premise | None) -> list[Excerpt]:
    return sorted(quote.excerpts if quote else (), key=lambda part: part.core.number)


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


def _reasons(found: Retrieved, any_relevant: bool, findings: Sequence[DocumentFinding], run: Run) -> tuple[str, ...]:
    if run.request.citations and not found.cited:
        return (UNCITED,)
    if any_relevant and not findings:
        # Every passage was left out of the premise, which happens only to those in another language.
        return ("foreign_passage",)
    if any_relevant:
        return tuple(dict.fromkeys(name for each in findings for name in each.objections)) or ("undecided",)
    if all(source.status == "unavailable" for source in found.searched):
        return ("source_unavailable" if found.searched else "no_source",)
    return ("no_relevant_passage",)


def _quote(excerpt: Excerpt, source: str, stance: Stance, doubtful: bool = False) -> Evidence:
    of = excerpt.origin
    return Evidence(
        quote=excerpt.quote,
        title=of.title or of.name,
        url=of.url,
        date=of.date,
        stance=stance,
        source=source,
        page=excerpt.passages[0].page,
        record=of.record,
        publisher=of.publisher or (addresses.site(of.url) if of.is_review and of.url else None),
        rating=of.rating,
        reading=excerpt.core.reading,
        doubtful=doubtful,
        place=excerpt.passages[0].place,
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


def _notes(found: Retrieved, evidence: Sequence[Evidence], *, is_copy_heard: bool) -> Iterator[Note]:
    if found.copies and not is_copy_heard:
        yield Code.OWN_COPY()
    if any(item.source != "published" and is_foreign(item.quote) for item in evidence):
        yield Code.FOREIGN_PASSAGE()
    read = found.cites and any(source.name == "links" and source.status == "searched" for source in found.searched)
    if read and not found.cited and not any(item.source == "links" and item.stance != "related" for item in evidence):
        yield Code.LINK_SILENT()


def _verdict(stances: set[Stance]) -> Verdict:
    if "supports" in stances:
        return "disputed" if "contradicts" in stances else "supported"
    return "contradicted" if "contradicts" in stances else "unverified"

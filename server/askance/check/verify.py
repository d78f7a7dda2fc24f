"""The verdict: what the passages found say of a claim, where the guards let them say it."""

import threading
from collections.abc import Sequence
from dataclasses import replace

from askance.check import guards
from askance.check.context import rewrite
from askance.claims import Claim, Evidence, Stance, Verdict
from askance.evidence.passages import Passage
from askance.evidence.search import Source, as_read, relevant
from askance.models.loaded import Models
from askance.text.quantities import respell

_SUPPORTS = 0.9
# Higher, because a red mark on a true claim is the worst fault.
_CONTRADICTS = 0.99


def verify(claim: Claim, sources: Sequence[Source], models: Models, cancel: threading.Event | None) -> Claim:
    text, year = rewrite.by_year(claim)
    passages = relevant(text, sources, models, cancel)
    judged = models.entailment.judge([(respell(as_read(passage), text), text) for passage in passages], cancel)
    # No source can be known to speak of an unnamed "he", and one from another year cannot refute "now".
    unknown = {gap.question.category for gap in claim.gaps if gap.certain and not gap.meant and gap.words in text}
    evidence: list[Evidence] = []
    for passage, judgement in zip(passages, judged, strict=True):
        stance: Stance = "related"
        comparable = not unknown and (not year or year in passage.text)
        if unknown <= {"date"} and judgement.entails >= _SUPPORTS and guards.may_support(text, passage):
            stance = "supports"
        elif comparable and judgement.contradicts >= _CONTRADICTS and guards.may_contradict(text, passage):
            stance = "contradicts" if _clashes_with_the_sentence(claim, passage, models, cancel) else "related"
        evidence.append(_quote(passage, stance))
    evidence = [item for item in evidence if not any(_repeats(item, other) for other in evidence)]
    evidence.sort(key=lambda item: item.stance == "related")
    return replace(claim, verdict=_verdict({item.stance for item in evidence}), evidence=tuple(evidence))


def _clashes_with_the_sentence(claim: Claim, passage: Passage, models: Models, cancel: threading.Event | None) -> bool:
    """A passage that refutes only the context in brackets after a claim says nothing against the claim."""
    bare = rewrite.without_remarks(claim)
    if bare == claim.text:
        return True
    return models.entailment.judge([(respell(as_read(passage), bare), bare)], cancel)[0].contradicts >= _CONTRADICTS


def _quote(passage: Passage, stance: Stance) -> Evidence:
    return Evidence(passage.text, passage.title or passage.file_name, passage.url, passage.date, stance)


def _repeats(item: Evidence, other: Evidence) -> bool:
    """Whether `item` is only `other` with a further sentence that changes nothing."""
    return (item.title, item.stance) == (other.title, other.stance) and other.quote in item.quote != other.quote


def _verdict(stances: set[Stance]) -> Verdict:
    if "supports" in stances:
        return "disputed" if "contradicts" in stances else "supported"
    return "contradicted" if "contradicts" in stances else "unverified"

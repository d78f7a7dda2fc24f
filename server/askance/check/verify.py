"""The verdict: what the passages found say of a claim, where the guards let them say it."""

import re
import threading
from collections.abc import Sequence
from dataclasses import replace

from askance.check import guards
from askance.check.clarify import open_gaps
from askance.claims import Claim, Evidence, Stance, Verdict
from askance.evidence.passages import Passage
from askance.evidence.search import Source, as_read, relevant
from askance.models.loaded import Models
from askance.text.quantities import respell

_SUPPORTS = 0.9
# Higher, because a red mark on a true claim is the worst fault.
_CONTRADICTS = 0.99
_AS_OF = re.compile(r"\(as of [^()]*?\b(\d{4})\b[^()]*\)")


def verify(claim: Claim, sources: Sequence[Source], models: Models, cancel: threading.Event | None) -> Claim:
    # A source seldom has the very day on which "now" was written, so the year stands for it.
    dated = _AS_OF.search(claim.text)
    text = _AS_OF.sub(r"(as of \1)", claim.text)
    passages = relevant(text, sources, models, cancel)
    judged = models.entailment.judge([(respell(as_read(passage), text), text) for passage in passages], cancel)
    # No source can be known to speak of an unnamed "he", and one from another year cannot refute "now".
    unknown = {gap.category for gap in open_gaps(claim)}
    evidence: list[Evidence] = []
    for passage, judgement in zip(passages, judged, strict=True):
        stance: Stance = "related"
        comparable = not unknown and (not dated or dated[1] in passage.text)
        if unknown <= {"date"} and judgement.entails >= _SUPPORTS and guards.may_support(text, passage):
            stance = "supports"
        elif comparable and judgement.contradicts >= _CONTRADICTS and guards.may_contradict(text, passage):
            stance = "contradicts"
        evidence.append(_quote(passage, stance))
    evidence = [item for item in evidence if not any(_repeats(item, other) for other in evidence)]
    evidence.sort(key=lambda item: item.stance == "related")
    return replace(claim, verdict=_verdict({item.stance for item in evidence}), evidence=tuple(evidence))


def _quote(passage: Passage, stance: Stance) -> Evidence:
    return Evidence(passage.text, passage.title or passage.file_name, passage.url, passage.date, stance)


def _repeats(item: Evidence, other: Evidence) -> bool:
    """Whether `item` is only `other` with a further sentence that changes nothing."""
    return (item.title, item.stance) == (other.title, other.stance) and other.quote in item.quote != other.quote


def _verdict(stances: set[Stance]) -> Verdict:
    if "supports" in stances:
        return "disputed" if "contradicts" in stances else "supported"
    return "contradicted" if "contradicts" in stances else "unverified"

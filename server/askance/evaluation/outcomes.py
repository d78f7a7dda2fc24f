"""Running labelled lines through the shipped pipeline, and setting each label beside what the check made of it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from askance.check.uncertainty import responses
from askance.claims import Claim, Evidence, SourceText, Verdict
from askance.evaluation import edits, model_labels, referents
from askance.evaluation.labelled import LabelledLine, Part, Subject
from askance.service import Service

# A text of several claims takes the first of these that any of them has.
_GRAVITY: tuple[Verdict, ...] = (
    "contradicted",
    "disputed",
    "failed",
    "needs_context",
    "unverified",
    "supported",
    "not_checkable",
)


@dataclass(frozen=True)
class Outcome:
    """One line's results."""

    id: Any
    # Each labelled stretch as one claim, with its label.
    rated: tuple[tuple[Claim, bool | None], ...] = ()
    # Where the set lists atomic facts: whether the text entails each of our claims, and our claims each fact.
    faithful: tuple[bool, ...] = ()
    covered: tuple[bool, ...] = ()
    # Whether any of its claims brought a question, and whether any was found to state a fact; then what the set says.
    asked: bool = False
    factual: bool = True
    possibility: str | None = None
    checkable: bool | None = None
    in_library: bool | None = None
    # Where the set names a fact-check: whether that one came first.
    matched: bool | None = None
    evidence: tuple[Evidence, ...] = ()
    sources: tuple[SourceText, ...] = ()
    # Where the set says whether the line's own sources bear it out: the whole text as one claim, with that label.
    backed: tuple[Claim, bool] | None = None
    resolution: referents.Resolution | None = None
    # Where the set gives the text before its error: whether a span lies on the edit, with at most half of it marked.
    located: bool | None = None


def of_line(line: LabelledLine, service: Service, *, claims_only: bool = False) -> Outcome:
    # `backed` speaks of the line's own sources, so the library must have no say.
    check = service.begin(line.request, sources=None if line.backed is None else [])
    claims, text, models = check.claims, line.request.text, service.models()
    for step in check.start():
        check.apply(step)
        if claims_only and all(claim.verdict for claim in claims):
            break
    evidence = tuple(item for claim in claims for item in claim.evidence)
    first = next((item for item in evidence if item.source == "published"), next(iter(evidence), None))
    outcome = Outcome(
        line.id,
        tuple((_as_one(text, part, _within(part, claims)), part.label) for part in line.parts),
        asked=any(claim.question for claim in claims),
        factual=any(claim.verdict != "not_checkable" for claim in claims),
        possibility=line.possibility,
        checkable=line.checkable,
        in_library=line.in_library,
        matched=None if line.match is None else first is not None and first.record == line.match,
        evidence=evidence,
        sources=line.request.sources,
        backed=None if line.backed is None else (_as_one(text, Part(0, len(text), None), claims), line.backed),
        resolution=referents.resolution(line.pronoun, text, claims) if line.pronoun else None,
        located=_located(text, line.unedited, claims) if line.unedited and line.backed is False else None,
    )
    if not any(part.facts for part in line.parts):
        return outcome
    stated = [claim for claim in claims if claim.verdict not in ("not_checkable", "failed")]
    return replace(
        outcome,
        faithful=tuple(model_labels.text_entails(text, claim, models) for claim in stated),
        covered=tuple(
            model_labels.claims_entail(stated, _within(part, stated), fact, models)
            for part in line.parts
            for fact in part.facts
        ),
    )


def of_subject(subject: Subject, service: Service, max_tokens: int) -> Outcome:
    """Return the claims of the model's own answer, labelled by the verifier. A refusal has none."""
    models = service.models()
    requests = responses.to_check(subject.prompt, models, max_tokens)
    claims = service.check(requests[0], sources=[]) if requests else ()
    scored = [claim for claim in claims if claim.probed]
    return Outcome(
        subject.id, tuple((claim, model_labels.reference_entails(subject, claim, models)) for claim in scored)
    )


def _located(text: str, unedited: str, claims: Sequence[Claim]) -> bool:
    spans, changed = [span for claim in claims for span in claim.spans], edits.edits(text, unedited)
    hit = any(
        word.start() < span.end and span.start < word.end() for edit in changed for word in edit.words for span in spans
    )
    return hit and 2 * sum(span.end - span.start for span in spans) <= len(text)


def _within(part: Part, claims: Sequence[Claim]) -> list[Claim]:
    return [claim for claim in claims if claim.start < part.end and part.start < claim.end]


def _as_one(text: str, part: Part, claims: Sequence[Claim]) -> Claim:
    """A text is as true as its weakest claim."""
    if not claims:
        return Claim("", text[part.start : part.end], part.start, part.end, "not_checkable")
    weakest = min(claims, key=lambda claim: (claim.p_true is None, claim.p_true, -(claim.uncertainty or 0)))
    return replace(
        weakest,
        verdict=next(verdict for verdict in _GRAVITY if any(claim.verdict == verdict for claim in claims)),
        support=min((claim.support for claim in claims if claim.support is not None), default=None),
        uncertainty=max((claim.uncertainty for claim in claims if claim.uncertainty is not None), default=None),
    )

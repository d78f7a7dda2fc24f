"""Labels that the verifier gives, where a set has none."""

from collections.abc import Sequence

from askance.check.uncertainty.formulas import MAJORITY
from askance.claims import Claim
from askance.evaluation.labelled import Subject
from askance.models.protocols import Models
from askance.text.sentences import normalize, sentence_spans
from askance.text.words import stems

_MAX_SENTENCE = 450
_CANDIDATES, _READ = 12, 3


def text_entails(text: str, claim: Claim, models: Models) -> bool:
    """Try the claim's own sentence, and then also the first and the one before it, which say who is meant."""
    spans = [span for span in sentence_spans(text) if span[0] < claim.end]
    own = [span for span in spans if span[1] > claim.start]
    context = dict.fromkeys([*spans[:1], *spans[-len(own) - 1 :]])
    return any(_entails([text[a:b] for a, b in premise], claim.text, models) for premise in (own, list(context)))


def claims_entail(claims: Sequence[Claim], own: Sequence[Claim], fact: str, models: Models) -> bool:
    """Our claims from the fact's sentence, or else those after the text's first claim, which names its subject."""
    premises = ([claim.text for claim in own], list(dict.fromkeys(claim.text for claim in [*claims[:1], *own])))
    return bool(own) and any(_entails(premise, fact, models) for premise in premises)


def reference_entails(subject: Subject, claim: Claim, models: Models) -> bool:
    """As in the paper, a claim that the reference does not support counts as false."""
    found = [subject.reference[start:end] for start, end in sentence_spans(subject.reference)]
    wanted = stems(claim.text) - stems(subject.prompt)
    nearest = sorted(found, key=lambda sentence: -len(wanted & stems(sentence)))[:_CANDIDATES]
    relevance = dict(zip(nearest, models.reranker.relevance(claim.text, nearest), strict=True))
    best = sorted(relevance, key=lambda sentence: -relevance[sentence])[:_READ]
    heading = [f"About {subject.title}:"] if subject.title else []
    return _entails([*heading, *sorted(best, key=found.index)], claim.text, models)


def _entails(sentences: Sequence[str], claim: str, models: Models) -> bool:
    premise = " ".join(normalize(sentence)[:_MAX_SENTENCE] for sentence in sentences)[: _READ * _MAX_SENTENCE]
    return models.nli.judge([(premise, claim[:_MAX_SENTENCE])])[0].entails > MAJORITY

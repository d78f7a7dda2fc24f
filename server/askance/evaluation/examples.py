"""Labelled lines as examples for the verifier's decision: each claim beside its best document, with hidden states."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from askance.check.context.resolve import Resolver
from askance.check.context.rewrite import query_for
from askance.check.run import Run
from askance.check.selection.select import select
from askance.check.verification import reading
from askance.check.verification.reading import Exhibit
from askance.claims import Claim
from askance.documents.sentences import read
from askance.evaluation.edits import edits
from askance.evaluation.labelled import LabelledLine
from askance.evidence.retrieval import Retriever
from askance.evidence.sources.protocol import Source
from askance.models.protocols import Models, TokenStates
from askance.models.store import fits
from askance.text import words


@dataclass(frozen=True)
class Example:
    # The set that it is from, and its document. Examples of one document are never parted between folds.
    kind: str
    group: str
    claim: Claim
    run: Run
    # None where no document was worth reading.
    case: Exhibit | None
    states: TokenStates | None
    # These are None where the line does not say.
    backed: bool | None
    refuted: bool | None
    # The stems of the words that are not borne out.
    wrong: frozenset[str] | None


def of_line(kind: str, line: LabelledLine, models: Models, sources: Sequence[Source]) -> list[Example]:
    """Edits beside a planted error are often harmless, so only the least entailed edited sentence is taken as wrong."""
    found = list(_sentences(kind, line, models, sources))
    edited = [each for each in found if each.refuted]
    wrong = min(edited, key=lambda each: each.states.judgement.entails if each.states else 0, default=None)
    return [
        each if not each.refuted or each is wrong else replace(each, backed=None, refuted=None, wrong=None)
        for each in found
    ]


def _sentences(kind: str, line: LabelledLine, models: Models, sources: Sequence[Source]) -> Iterator[Example]:
    """Take the line through the steps before verification. No source settles a gap, since that needs the decision."""
    run = Run(line.request, models)
    resolver, sourceless = Resolver(run, (), {}), Retriever(replace(line.request, sources=()), [], models)
    retriever, sentences = Retriever(line.request, sources, models), read(line.request)
    for sentence in sentences:
        labels = _labels(line, sentence, alone=len(sentences) == 1)
        claim = resolver.resolve(select(sentence, run, retriever.speaks_of), sourceless)
        if claim.verdict or labels is None:
            continue
        found, cut = retriever.retrieve(claim, query_for(claim)), fits.of_reranker(models.chosen["reranker"]).unread
        hits = next((hits for hits in found.documents if max(hit.relevance for hit in hits) > cut), None)
        case = reading.prepare(words.unglued(found.query), hits, run) if hits else None
        states = models.verifier.token_states([case.pair])[0] if case else None
        origin = hits[0].excerpt.origin.title if hits and sources else None
        group = origin or (line.request.sources[0].text if line.request.sources else line.request.text)
        yield Example(kind, group, claim, run, case, states, *labels)


def _labels(
    line: LabelledLine, sentence: Claim, *, alone: bool
) -> tuple[bool, bool | None, frozenset[str] | None] | None:
    """Return whether the sentence is backed, whether it is refuted, and its wrong words, or None if that is unknown."""
    if line.backed is None:
        known = line.label is not None and line.in_library is not False
        backed = known and bool(line.label)
        return (backed, known and not line.label, frozenset() if backed else None) if alone else None
    if line.backed:
        return True, False, frozenset()
    if line.unedited:
        edited = _edited(line.request.text, line.unedited, sentence)
        return (False, True, edited) if edited else (True, False, frozenset()) if edited is None else None
    wrong = frozenset(map(words.stem, words.WORD.findall(" ".join(line.unbacked_words)))) & words.stems(sentence.text)
    return (False, None, wrong or None) if alone else None


def _edited(text: str, unedited: str, sentence: Claim) -> frozenset[str] | None:
    """Return the stems of the words that an edit brought into the sentence, or None if it has no edit."""
    changes = [edit for edit in edits(text, unedited) if sentence.start <= edit.offset < sentence.end]
    if not changes:
        return None
    new = [word[0] for change in changes for word in change.words]
    telling = [word for word in new if words.content_words(word) or re.fullmatch(r"not?|t", word)]
    return frozenset(map(words.stem, telling or new))

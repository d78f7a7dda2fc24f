"""The whole method: each step is a call into the file of that name."""

import threading
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from askance.check import checkable, clarify, rating, references, split, verify
from askance.check.interrogate import Interrogation
from askance.claims import Claim, Request
from askance.errors import ModelError, stop_if_set
from askance.events import Event, Finding, Found, Status
from askance.evidence.search import Source
from askance.models.catalog import Role
from askance.models.loaded import Models

Cancel = threading.Event | None


@dataclass(frozen=True)
class Checker:
    """For one thread at a time. A question never blocks: its claim ends as `needs_context` until `answer` is run."""

    models: Models
    sources: Sequence[Source]

    def check(self, request: Request, cancel: Cancel = None) -> Iterator[Event]:
        sentences = split.sentences(request)
        yield Found(sentences)
        yield from self._judge(sentences, request, cancel)

    def answer(self, request: Request, claim: Claim, answer: str, cancel: Cancel = None) -> Iterator[Event]:
        """Go on with a claim that asked a question. An empty answer skips the question."""
        sentence = replace(claim, verdict=None)
        yield Found((sentence,), claim.key)
        yield from self._judge([sentence], replace(request, answer=answer), cancel)

    def _judge(self, sentences: Sequence[Claim], request: Request, cancel: Cancel) -> Iterator[Event]:
        models, generating = self.models, request.depth != "quick"
        yield from self._load("reranker", "entailment")
        earlier: list[Claim] = []
        sourced: list[Claim] = []
        for sentence in sentences:
            stop_if_set(cancel)
            sentence = checkable.screen(sentence)
            if not sentence.verdict:
                sentence = clarify.clarify(references.resolve(sentence, earlier, models, cancel), request)
            earlier.append(sentence)
            if sentence.verdict:
                yield Finding(sentence)
                continue
            claims: Sequence[Claim] = [sentence]
            if generating and request.split and split.is_compound(sentence.text):
                yield from self._load("generator")
                yield Status("Splitting a sentence into claims…")
                claims = split.atomic(sentence, request.text, models, cancel)
                yield Found(tuple(claims), sentence.key)
            for claim in claims:
                try:
                    sourced.append(rating.rate(verify.verify(claim, self.sources, models, cancel), models))
                    yield Finding(sourced[-1])
                except ModelError as error:
                    yield Finding(_failed(claim, error))
        if sourced and generating:
            yield from self._load("generator")
        if generating or request.samples:
            yield from self._interrogate(sourced, request, cancel)

    def _interrogate(self, claims: Sequence[Claim], request: Request, cancel: Cancel) -> Iterator[Event]:
        interrogation = Interrogation(request, self.models, cancel)
        step = "Reading the samples" if request.depth == "quick" else "Questioning the model"
        for number, claim in enumerate(claims, 1):
            yield Status(f"{step}: claim {number} of {len(claims)}…")
            try:
                yield Finding(rating.rate(interrogation.question(claim), self.models))
            except ModelError as error:
                yield Finding(_failed(claim, error))
        for claim in interrogation.finish():
            yield Finding(rating.rate(claim, self.models))

    def _load(self, *roles: Role) -> Iterator[Event]:
        """A model that cannot load fails the check as a whole, not claim after claim."""
        for role in roles:
            if not self.models.is_loaded(role):
                yield Status(f"Loading {self.models.chosen[role].name}…")
                self.models.load(role)


def _failed(claim: Claim, error: ModelError) -> Claim:
    """A verdict that sources gave still stands when the interrogation after it fails."""
    return replace(claim, verdict=claim.verdict if claim.basis else "failed", notes=(*claim.notes, str(error)))

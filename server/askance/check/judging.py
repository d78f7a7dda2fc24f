"""The costly steps, in the order that shows a verdict soonest. A claim that a model fails on fails alone."""

import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import count, islice

from askance.check import rating, split, verify
from askance.check.context import clarify, rewrite
from askance.check.interrogate import Interrogation
from askance.check.understanding import Understanding, failed
from askance.claims import Claim, Request
from askance.errors import ModelError, stop_if_set
from askance.events import Event, Finding, Found, Status
from askance.evidence.search import Search
from askance.models.catalog import ROLES, Role
from askance.models.loaded import Models

# Whether a claim is still to be judged: an answer from the reader may have taken its sentence over.
Wanted = Callable[[Claim], bool]

# Claims that share the generator's passes. More would save little, and keep other checks waiting.
_TOGETHER = 6


@dataclass(frozen=True)
class Judging:
    request: Request
    models: Models
    search: Search
    cancel: threading.Event | None

    def by_sources(
        self, sentences: Sequence[Claim], understood: Understanding, is_ours: Wanted, *, unread: bool
    ) -> Iterator[Event]:
        """Sentences that the generator must split wait until the others have their verdicts."""
        compound, judged = list[Claim](), False
        for sentence in filter(is_ours, sentences):
            stop_if_set(self.cancel)
            try:
                if unread:
                    understood.read(sentence)
                sentence = understood.clarified(sentence)
                if sentence.verdict in ("not_checkable", "needs_context"):
                    sentence = verify.with_reviews(sentence, self.search)
            except ModelError as error:
                sentence = failed(sentence, error)
            if sentence.verdict:
                yield Finding(sentence)
            elif self._needs_splitting(sentence):
                compound.append(sentence)
            else:
                judged = True
                yield self._verify(sentence)
        # With no verdict shown yet, the first does not wait for the others' parts.
        alone = int(not judged)
        for batch in (*_batches(compound[:alone]), *_batches(compound[alone:])):
            if ours := list(filter(is_ours, batch)):
                yield from self._verify_parts(ours)

    def by_model(self, claims: Sequence[Claim], is_ours: Wanted) -> Iterator[Event]:
        interrogation = Interrogation(self.request, self.models, self.cancel)
        step = "Reading the samples" if self.request.depth == "quick" else "Questioning the model"
        numbers = count(1)
        for batch in _batches(filter(is_ours, claims)):
            for claim in filter(is_ours, batch):
                yield Status(f"{step}: claim {next(numbers)} of {len(claims)}…")
                if claim is batch[0] and len(batch) > 1:
                    interrogation.prepare(batch)
                try:
                    yield Finding(rating.rate(interrogation.question(claim), self.models))
                except ModelError as error:
                    yield Finding(failed(claim, error))
        for claim in interrogation.finish():
            yield Finding(rating.rate(claim, self.models))

    def load(self, *roles: Role) -> Iterator[Event]:
        """A model that cannot load fails the check as a whole, not claim after claim."""
        for role in (*roles, *(self.models.chosen.keys() - {*ROLES})):
            if not self.models.is_loaded(role):
                yield Status(f"Loading {self.models.chosen[role].name}…")
                self.models.load(role)

    def anew(self, claim: Claim) -> Iterator[Event]:
        yield from self.load("reranker", "entailment", "generator")
        yield Status("Questioning the model in depth…")
        context = clarify.worded(claim).notes
        bare = replace(claim, p_true=None, basis=None, uncertainty=None, scores={}, probes=(), notes=context)
        interrogation = Interrogation(self.request, self.models, self.cancel)
        heard = interrogation.question(verify.verify(bare, self.search))
        heard = next(interrogation.finish(), heard)
        noted = replace(heard, notes=(*heard.notes, f"Questioned again at {self.request.depth} depth."))
        yield Finding(rating.rate(noted, self.models))

    def _needs_splitting(self, sentence: Claim) -> bool:
        # Context in brackets holds for the whole sentence, and a part would lose it.
        splitting = self.request.depth != "quick" and self.request.split and not rewrite.remarks(sentence.gaps)
        return splitting and split.is_compound(sentence.text)

    def _verify(self, claim: Claim) -> Finding:
        try:
            return Finding(rating.rate(verify.verify(claim, self.search), self.models))
        except ModelError as error:
            return Finding(failed(claim, error))

    def _verify_parts(self, sentences: Sequence[Claim]) -> Iterator[Event]:
        yield from self.load("generator")
        yield Status("Splitting a sentence into claims…")
        parts = split.atomic_all(sentences, self.request.text, self.models, self.cancel)
        for sentence, claims in zip(sentences, parts, strict=True):
            yield Found(tuple(claims), sentence.key)
            yield from map(self._verify, claims)


def _batches(claims: Iterable[Claim]) -> Iterator[list[Claim]]:
    waiting = iter(claims)
    while batch := list(islice(waiting, _TOGETHER)):
        yield batch

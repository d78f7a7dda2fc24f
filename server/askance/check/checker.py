"""The method. `Inquiry._steps` is all of it: eight steps, each a call into the package of that job."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

from askance import notes
from askance.check.calibration.calibrate import calibrate, sureness
from askance.check.context.clarify import Remembered
from askance.check.context.resolve import Resolver, reopen
from askance.check.context.rewrite import query_for
from askance.check.decomposition.decompose import decompose
from askance.check.run import Run
from askance.check.scheduling import Scheduler, load, patiently
from askance.check.selection.select import select
from askance.check.uncertainty.interrogate import Interrogator
from askance.check.verification.verify import prepare, read_ahead, verify
from askance.claims import Claim, Request, SourceText
from askance.documents.sentences import read
from askance.events import Event, Finding, Status
from askance.evidence.retrieval import Retriever
from askance.evidence.sources.protocol import Source
from askance.models.protocols import Cancel, Models
from askance.models.store.catalog import ROLES


@dataclass(frozen=True)
class Checker:
    """The models and sources that checks use. It is for one thread at a time."""

    models: Models
    sources: Sequence[Source]

    def check(self, request: Request, cancel: Cancel = None) -> Iterator[Event]:
        return Inquiry(self, request, cancel).start()


class Inquiry:
    """One text's check. A question never blocks: its claim ends as `needs_context` until `answer` is run."""

    def __init__(
        self,
        checker: Checker,
        request: Request,
        cancel: Cancel = None,
        claims: Sequence[Claim] = (),
        remembered: Remembered | None = None,
    ) -> None:
        """With `claims`, it goes on from a saved check."""
        self._run = Run(request, checker.models, cancel)
        self._retriever = Retriever(request, checker.sources, checker.models, cancel)
        self._resolver = Resolver(self._run, claims, remembered or {})
        self._owners: dict[int, object] = {}

    def _steps(self, again: Sequence[Claim] = (), retriever: Retriever | None = None) -> Iterator[Event]:
        """`work` decides only when a claim takes each step, and which claims take it together."""
        run, resolver, interrogator = self._run, self._resolver, Interrogator(self._run)
        work, finder = Scheduler(run, self._owners, is_first=not again), retriever or self._retriever
        gather = (lambda batch: finder.gather(resolver.wordings(batch))) if finder.gatherers else None

        sentences = work.begin(again or read(run.request))
        selected = work.each(sentences, lambda sentence: select(sentence, run.at(sentence), finder.speaks_of))
        resolved = work.each(work.announced(selected, gather), lambda selection: resolver.resolve(selection, finder))
        claims = work.compounds_last(resolved, lambda batch: decompose(batch, run))
        retrieved = work.each(claims, lambda claim: finder.retrieve(claim, query_for(claim)))
        prepared = work.together(work.each(retrieved, partial(prepare, run=run)), partial(read_ahead, run=run))
        verified = work.each(prepared, lambda premises: verify(premises, run))
        scored = work.after_verdicts(verified, interrogator, lambda so_far: sureness(so_far, run.models))
        rated = work.each(scored, lambda scores: calibrate(scores, run.models))

        yield from work.publish(rated)

    def start(self) -> Iterator[Event]:
        return self._steps()

    def answer(self, claim: Claim, answer: str, gap_id: str | None = None) -> Iterator[Event]:
        """Reply to the claim's question, or correct its gap `gap_id`. An empty answer says "I don't know"."""
        yield from self._steps(self._resolver.answer(claim, answer, gap_id))

    def go_on(self, sentences: Sequence[Claim]) -> Iterator[Event]:
        """Check these sentences, which are not among the claims that it was given."""
        return self._steps(sentences)

    def look_in(self, source: Source, claim: Claim) -> Iterator[Event]:
        """Check the claim's sentence again, with one more source for this once."""
        others = [each for each in self._retriever.sources if each.name != source.name]
        request = replace(self._retriever.request, citations=False)
        retriever = replace(self._retriever, request=request, sources=[*others, source])
        yield from self._steps(self._resolver.anew({claim.sentence}), retriever)

    def supply(
        self, given: Sequence[SourceText], sources: Sequence[Source], sentences: Collection[int]
    ) -> Iterator[Event]:
        """Search these in place of the request's and the checker's from now on, and check these sentences again."""
        request = replace(self._retriever.request, sources=tuple(given))
        self._retriever = replace(self._retriever, request=request, sources=sources)
        if again := self._resolver.anew(sentences):
            yield from self._steps(again)

    def deepen(self, claim: Claim) -> Iterator[Event]:
        """Take one claim through the last four steps again. Its old result stands until the new one is whole."""
        run, interrogator, claim = self._run, Interrogator(self._run), reopen(claim)
        yield from load(run.models, *ROLES)
        yield Status("Questioning the model in depth…")
        found = yield from patiently(lambda: self._retriever.retrieve(claim, query_for(claim)), run.cancel)
        verified = verify(prepare(found, run), run)
        scored = interrogator.interrogate(verified.noted(notes.Code.QUESTIONED_AGAIN(run.request.depth)))
        yield Finding(notes.worded(calibrate(scored, run.models)))

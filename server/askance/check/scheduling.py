"""When each claim takes each step: the order that shows a verdict soonest, batching, and streams that take turns.

The steps are chained as lazy flows. A flow holds the values that one step gives the next, and between them the events
that are already on their way to the reader. So a claim goes as far as it can before the next one starts.
"""

import math
import time
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import chain, islice
from typing import TypeVar

from askance import notes
from askance.check.decomposition.decompose import needs_splitting
from askance.check.pace import Pace
from askance.check.run import Run
from askance.check.selection.select import Selection
from askance.check.uncertainty.interrogate import Interrogator, Round
from askance.check.uncertainty.scores import Scored
from askance.check.verification.verify import Prepared
from askance.claims import SOURCED, Claim
from askance.errors import ModelError, stop_if_set
from askance.events import Event, Finding, Found, Status
from askance.evidence.retrieval import Retrieved
from askance.evidence.sources.protocol import AskedToWait
from askance.models.protocols import Cancel, Models
from askance.models.store.catalog import ROLES, Role

Given = TypeVar("Given", Claim, Selection, Retrieved, Prepared, Scored)
Made = TypeVar("Made")
Flow = Iterator[Event | Made]

# This many claims share the generator's passes. More would save little, and keep other checks waiting.
_BATCH = 6
# This many sentences share their requests to an online source.
_GATHERED = 5
# On a GPU this many claims share the verifier's pass, unless the first would wait longer than this for the others.
_READ_TOGETHER, _PATIENCE_S = 16, 0.3
_TICK_S = 0.25


class Scheduler:
    """Schedules one stream of a check: its first, or the one that follows an answer.

    The streams of one check may be read in turns. A sentence belongs to the latest stream that took it up, as recorded
    in the `owners` that they share, and the others say no more of it.
    """

    def __init__(self, run: Run, owners: dict[int, object], *, is_first: bool) -> None:
        self._run, self._owners, self._is_first = run, owners, is_first
        self._token = object()
        # By its number, each sentence's place in the order of work.
        self._places: dict[int, int] = {}

    def begin(self, sentences: Sequence[Claim]) -> Flow[Claim]:
        """Show the sentences as pending, and load the encoders. Those above the reader's screen come last."""
        self._owners |= {each.sentence: self._token for each in sentences}
        if self._is_first:
            yield Found(tuple(sentences))
        else:
            yield from (Found((each,), each.key) for each in sentences)
        yield from load(self._run.models, "reranker", "entailment")
        request = self._run.request
        pace = Pace("Checking sentence", len(sentences), is_all=request.depth == "quick")
        for each in sorted(sentences, key=lambda each: each.end <= request.on_screen):
            if request.draft and self._owns(each):
                yield pace.next()
            yield each

    def each(self, flow: Flow[Given], step: Callable[[Given], Made]) -> Flow[Made]:
        """Run the step on one value at a time. A claim that a model fails on fails alone."""
        for item in flow:
            if isinstance(item, Status | Found | Finding):
                yield item
            elif self._owns(claim := item if isinstance(item, Claim) else item.claim):
                stop_if_set(self._run.cancel)
                try:
                    yield (yield from patiently(partial(step, item), self._run.cancel))
                except ModelError as error:
                    yield Finding(_failed(claim, error))

    def announced(self, flow: Flow[Selection], gather: Callable[[Sequence[Selection]], None] | None) -> Flow[Selection]:
        """With `gather`, the sentences go on a few at a time, once that has been told of them."""
        batch = list[Selection]()
        for item in chain(flow, [None]):
            if gather and isinstance(item, Selection):
                batch.append(item)
            elif item:
                yield item
            if gather and batch and (item is None or sum(not each.claim.verdict for each in batch) == _GATHERED):
                yield Status("Looking up the articles…")
                # A sentence that a model fails on fails alone, when its turn comes.
                with suppress(ModelError):
                    yield from patiently(partial(gather, batch), self._run.cancel)
                yield from batch
                batch = []

    def together(self, flow: Flow[Prepared], read_ahead: Callable[[Sequence[Prepared]], None]) -> Flow[Prepared]:
        """On a GPU, the claims go on a batch at a time, once `read_ahead` has had it. A CPU gains nothing by that."""
        models, batch, since = self._run.models, list[Prepared](), time.monotonic()
        for item in chain(flow, [None]):
            if isinstance(item, Prepared) and models.is_on_gpu(models.embedder_role):
                batch.append(item)
            elif item:
                yield item
            if batch and (item is None or len(batch) == _READ_TOGETHER or time.monotonic() > since + _PATIENCE_S):
                # A claim that the model fails on fails alone, when its turn comes.
                with suppress(ModelError):
                    read_ahead(batch)
                yield from batch
                batch, since = [], time.monotonic()

    def compounds_last(self, flow: Flow[Claim], step: Callable[[Sequence[Claim]], list[list[Claim]]]) -> Flow[Claim]:
        """Sentences that the generator must split wait until the others have their verdicts, and then go in batches."""
        compound, any_verdict = list[Claim](), False
        for item in flow:
            if not isinstance(item, Claim):
                yield item
                continue
            self._places[item.sentence] = len(self._places)
            if item.verdict == "failed":
                yield Finding(item)
            elif needs_splitting(item, self._run):
                compound.append(item)
            else:
                any_verdict |= item.verdict is None
                yield item
        # With no verdict shown yet, the first does not wait for the others' parts.
        alone = int(not any_verdict)
        pace = Pace("Splitting sentence", len(compound), is_all=False)
        for batch in (*_batches(compound[:alone]), *_batches(compound[alone:])):
            if ours := list(filter(self._owns, batch)):
                yield from load(self._run.models, "generator")
                yield pace.next(len(ours)) if self._run.request.draft else Status("Splitting a sentence into claims…")
                for sentence, claims in zip(ours, step(ours), strict=True):
                    yield Found(tuple(claims), sentence.key)
                    yield from claims

    def after_verdicts(
        self, flow: Flow[Claim], interrogator: Interrogator, sureness: Callable[[Scored], float]
    ) -> Flow[Scored]:
        """Each verdict goes on at once with no scores. When all are out, each claim follows again after each round."""
        waiting = list[Scored]()
        for item in flow:
            if isinstance(item, Claim) and item.verdict in (*SOURCED, "unverified"):
                waiting.append(Scored(item))
            yield Scored(item) if isinstance(item, Claim) else item
        if waiting and self._run.request.depth != "quick":
            yield from load(self._run.models, "generator")
        waiting.sort(key=lambda each: self._places[each.claim.sentence])
        for each in interrogator.rounds():
            waiting = yield from self._round(each, waiting if each.is_in_order else sorted(waiting, key=sureness))
        yield from interrogator.revised()

    def _round(self, of: Round, waiting: Sequence[Scored]) -> Generator[Event | Scored, None, list[Scored]]:
        """Return the claims that came through it."""
        done, pace = list[Scored](), Pace(f"{of.doing}: claim", len(waiting), is_all=False)
        for batch in _batches(each for each in waiting if self._owns(each.claim)):
            for scored in (each for each in batch if self._owns(each.claim)):
                yield pace.next()
                stop_if_set(self._run.cancel)
                try:
                    done.append(of.step(scored, [each.claim for each in batch]))
                    yield done[-1]
                except ModelError as error:
                    yield Scored(_failed(scored.claim, error))
        return done

    def publish(self, flow: Flow[Claim]) -> Iterator[Event]:
        """Turn the flow into the events that front ends read, with each note put into words."""
        for item in flow:
            match item:
                case Status():
                    yield item
                case Found(claims, replaces) if self._owns(claims[0]):
                    yield Found(tuple(map(notes.worded, claims)), replaces)
                case Finding(claim) | (Claim() as claim) if self._owns(claim):
                    yield Finding(notes.worded(claim))

    def _owns(self, claim: Claim) -> bool:
        return self._owners[claim.sentence] is self._token


def patiently(step: Callable[[], Made], cancel: Cancel) -> Generator[Status, None, Made]:
    """Run the step, and again after each pause that a source asks for. Other checks take their turns meanwhile."""
    while True:
        try:
            return step()
        except AskedToWait as pause:
            until = time.monotonic() + pause.seconds
            while (left := until - time.monotonic()) > 0:
                yield Status(f"{pause}. Going on in {math.ceil(left)} s…")
                stop_if_set(cancel)
                time.sleep(min(left, _TICK_S))


def load(models: Models, *roles: Role) -> Iterator[Status]:
    """Load these models ahead of their use, so that one which cannot load fails the check and not claim after claim."""
    for role in (*roles, *(models.chosen.keys() - {*ROLES})):
        if not models.is_loaded(role):
            yield Status(f"Loading {models.chosen[role].name}…")
            models.load(role)


def _failed(claim: Claim, error: ModelError) -> Claim:
    """A verdict that sources gave still stands when the interrogation after it fails."""
    verdict = claim.verdict if claim.verdict in SOURCED else "failed"
    return replace(claim, verdict=verdict).noted(notes.Code.MODEL_FAILED(str(error)))


def _batches(claims: Iterable[Given]) -> Iterator[list[Given]]:
    waiting = iter(claims)
    while batch := list(islice(waiting, _BATCH)):
        yield batch

"""One check while a front end works on it: its streams of steps, and what is saved when they end."""

import threading
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from askance import events, wiring
from askance.check.checker import Checker, Inquiry
from askance.claims import SOURCED, Claim, Earlier, Request, SourceText
from askance.documents.sentences import read
from askance.errors import BadInput, ModelError
from askance.evidence.sources.protocol import Source
from askance.history import recall, revision
from askance.history.check import Check, Reference
from askance.notes import Code

if TYPE_CHECKING:
    from askance.service import Service


@dataclass(frozen=True)
class Recalled:
    """The history holds this claim already."""

    claim: Claim
    earlier: Earlier


Step = events.Event | Recalled


class OpenCheck:
    """The methods that run the models return lazy streams, which leave the claims as they are.

    The caller hands each step to `apply`, so a server can run the models outside its lock and change the check in it.
    """

    def __init__(
        self,
        service: "Service",
        record: Check,
        *,
        private: bool,
        sources: Sequence[Source] | None,
        is_kept: bool = False,
    ) -> None:
        self._service, self._sources, self.private = service, sources, private
        # `record` is the check as it was opened, and `snapshot` gives it as it now stands.
        self.record, self.claims = record, list(record.claims)
        self.earlier: dict[str, Earlier] = {}
        # Whether it has run to an end before, and so is in the history unless it is private.
        self.is_kept = is_kept
        # The claims of an earlier check, whose answers `start` gives again.
        self.replayed: Sequence[Claim] = ()
        self.cancel = threading.Event()
        # Something that the reader should know of the check as a whole.
        self.notice: str | None = None
        self._inquiry: Inquiry | None = None
        self._answers: dict[tuple[str, str], str] = {}
        self._earlier_version: str | None = None
        # The last change of sources. One that came before it and has not begun need not.
        self._latest: Check | None = None

    def snapshot(self) -> Check:
        earlier = {key: Reference(each.check_id, each.claim.key) for key, each in self.earlier.items()}
        return replace(self.record, claims=tuple(self.claims), earlier=earlier)

    def carry_over(self, old: Check) -> None:
        """Before it starts, take the results, answers and rulings of the sentences that an earlier version has too."""
        self.record, self._answers = revision.carried(old, self.record), recall.answers_of(old.claims)
        self.claims, self._earlier_version = list(self.record.claims), old.id

    def start(self) -> Iterator[Step]:
        kept = [claim for claim in self.claims if claim.verdict]
        if not kept:
            inquiry = self._running()
            yield from self._recalling(_with_answers(inquiry, inquiry.start(), [], self.replayed))
        elif pending := [claim for claim in self.claims if not claim.verdict]:
            yield from self._recalling(self._running(kept).go_on(pending))

    def go_on(self) -> Iterator[Step]:
        """Check the sentences that a stop left unreached. A check that has none is refused at once."""
        if not (numbers := {claim.sentence for claim in self.claims if events.is_unreached(claim)}):
            raise BadInput("This check has no claim left to reach.")
        pending = [sentence for sentence in read(self.record.request) if sentence.sentence in numbers]
        kept = [claim for claim in self.claims if claim.sentence not in numbers]
        claims = sorted([*kept, *pending], key=lambda claim: claim.sentence)
        answered = [claim for claim in (*self.replayed, *self.claims) if claim.sentence in numbers]

        def steps() -> Iterator[Step]:
            yield events.Found(tuple(claims))
            inquiry = self._running(kept)
            yield from self._recalling(_with_answers(inquiry, inquiry.go_on(pending), claims, answered))

        return steps()

    def answer(self, key: str, answer: str, gap_id: str | None = None) -> Iterator[Step]:
        """Reply to the claim's open question, or correct its gap `gap_id`. A bad answer is refused at once."""
        replace(self.record.request, answer=answer)  # Refuses an answer past the limit.
        claim = self.snapshot().claim(key)
        if gap_id and not (claim and any(gap.id == gap_id for gap in claim.gaps)):
            raise BadInput("That claim has no such gap.")
        if claim is None or not (gap_id or claim.verdict == "needs_context"):
            raise BadInput("That claim has no open question.")

        def steps() -> Iterator[Step]:
            yield from self._recalling(self._running().answer(claim, answer, gap_id))

        return steps()

    def look_up(self, claim: Claim) -> Iterator[Step]:
        """Check one claim against live Wikipedia too, this once and whatever the settings say."""
        if claim.verdict != "unverified":
            raise BadInput("Only a claim that no source has settled can be looked up.")

        def steps() -> Iterator[Step]:
            wikipedia = wiring.open_wikipedia(self._service.settings(), remember=not self.private)
            yield from self._recalling(self._running().look_in(wikipedia, claim))

        return steps()

    def supply(self, sources: Sequence[SourceText]) -> Iterator[Step]:
        """Give the check more sources, and check again the claims that they may bear on."""
        request = self.record.request
        kept = [old for old in request.sources if not any(old.url and old.url == new.url for new in sources)]
        return self.with_sources(
            replace(self.record, request=replace(request, sources=tuple(dict.fromkeys([*kept, *sources]))), inputs="")
        )

    def with_sources(self, changed: Check) -> Iterator[Step]:
        """Take the sources and documents of `changed`. The claims that they may bear on are checked again."""

        def is_open(claim: Claim) -> bool:
            if changed.request.citations and claim.verdict not in (None, "needs_context"):
                return bool(claim.cited) and claim.verdict == "unverified"
            return claim.verdict != "not_checkable" and not events.is_unreached(claim)

        def steps() -> Iterator[Step]:
            if self._latest is not changed:
                return
            inquiry, numbers = self._running(), {claim.sentence for claim in self.claims if is_open(claim)}
            yield from self._recalling(inquiry.supply(changed.request.sources, self._searched(), numbers))
            if self._latest is changed:
                self.record = replace(self.record, inputs=changed.inputs)

        # Until all are checked again, some results are of other sources and must not be carried over.
        self.record = replace(self.record, request=changed.request, settings=changed.settings, inputs="")
        self._latest = changed
        return steps()

    def deepen(self, claim: Claim, cancel: threading.Event) -> Iterator[Step]:
        """Question the model in depth on one claim. `cancel` stops this alone."""
        if claim.verdict not in (*SOURCED, "unverified"):
            raise BadInput("Only a claim that has been checked can be questioned in depth.")

        def steps() -> Iterator[Step]:
            if self._service.registry().missing():
                raise ModelError("The language model is not downloaded yet, so it cannot be questioned.")
            yield from self._new_inquiry(replace(self.record.request, depth="deep"), cancel).deepen(claim)

        return steps()

    def apply(self, step: Step) -> None:
        """Change the check by one step. A finding costs about the same however many claims there are."""
        if isinstance(step, Recalled):
            self.earlier[step.claim.key] = step.earlier
        elif isinstance(step, events.Found) and self.earlier:
            before = {claim.key: claim for claim in self.claims}
            events.update(self.claims, step)
            unchanged = {claim.key for claim in self.claims if before.get(claim.key) is claim}
            self.earlier = {key: each for key, each in self.earlier.items() if key in unchanged}
        else:
            events.update(self.claims, step)

    def save_ruling(self, shown: Check, key: str, finding: str | None, note: str, *, accepted: bool = False) -> Check:
        """Return a check with this ruling on a claim of `shown`. One on a first run is stored when that is saved."""

        def ruled(saved: Check) -> Check:
            """The history may have gained other rulings since the check was opened."""
            return replace(
                replace(saved, claims=shown.claims).ruled(key, finding, note, accepted=accepted), claims=saved.claims
            )

        if self.is_kept and self.private:
            self._service.hold(ruled(shown), self._sources)
        elif self.is_kept and self._service.history:
            return self._service.history.change(shown.id, ruled)
        return ruled(shown)

    def end(self) -> bool:
        """Mark what was never judged, so that it does not look like a result. Return whether to save the check."""
        judged = any(claim.verdict for claim in self.claims)
        # A recheck gives the reader's earlier answers last, and a claim that still waits for one was not reached.
        answered = {(claim.sentence, gap.id) for claim in self.replayed for gap in claim.gaps if gap.answer is not None}
        self.claims[:] = events.abandon(
            tuple(
                replace(claim, verdict=None, question=None)
                if claim.verdict == "needs_context"
                and any((claim.sentence, gap.id) in answered and gap.is_open for gap in claim.gaps)
                else claim
                for claim in self.claims
            )
        )
        # A whole page's list leaves out what failed, and would not show why it is empty.
        if 2 * sum(Code.NOT_ENGLISH() in claim.note_codes for claim in self.claims) > len(self.claims):
            self.notice = self.notice or "This text is not in English, and other languages are unsupported."
        self.notice = " ".join(filter(None, (self.notice, self.snapshot().stopped))) or None
        if not self.is_kept:
            self.record = wiring.with_devices(self.record, self._service.registry())
        return judged or self.is_kept or self.private

    def save(self) -> None:
        check, history = self.snapshot(), self._service.history
        if self.private:
            self._service.hold(check, self._sources)
        elif history and self.is_kept:
            # Not `save`, which would bring back a check that was deleted meanwhile.
            history.change(check.id, lambda saved: saved.with_findings_of(check))
        elif history:
            history.save(check)

    def _running(self, kept: Sequence[Claim] | None = None) -> Inquiry:
        """Without the generator, check at `quick` depth and say so."""
        if self._inquiry is None:
            request = self.record.request
            if request.depth != "quick" and self._service.registry().missing():
                request = replace(request, depth="quick")
                self.notice = "The language model is not downloaded yet, so only your sources were searched."
                self.record = self.record if self.is_kept else replace(self.record, request=request)
            self._inquiry = self._new_inquiry(request, self.cancel, kept)
        return self._inquiry

    def _new_inquiry(self, request: Request, cancel: threading.Event, kept: Sequence[Claim] | None = None) -> Inquiry:
        service = self._service
        checker = Checker(service.models(request.text, private=self.private), self._searched())
        if kept is None:
            kept = [claim for claim in self.record.claims if claim.verdict]
        remembered = recall.answers(service.history, self.record) if service.history and not self.private else {}
        return Inquiry(checker, request, cancel, kept, remembered | self._answers)

    def _searched(self) -> Sequence[Source]:
        if self.record.request.citations:
            return [wiring.open_cited_pages(self._service.settings())]
        if self._sources is not None:
            return self._sources
        return self._service.sources(self.record.documents, remember=not (self.private or self.record.follows))

    def _recalling(self, stream: Iterable[events.Event]) -> Iterator[Step]:
        """Follow the first finding on each wording with what the history has on it."""
        service, sought = self._service, set[tuple[str, str]]()
        memory = service.history and recall.Recall(service.history, self.record.id, service.registry(), self.cancel)
        for event in stream:
            yield event
            if memory and isinstance(event, events.Finding) and (event.claim.key, event.claim.text) not in sought:
                sought.add((event.claim.key, event.claim.text))
                if (earlier := memory.find(event.claim)) and earlier.check_id != self._earlier_version:
                    yield Recalled(event.claim, earlier)


def _with_answers(
    inquiry: Inquiry, first: Iterator[events.Event], claims: list[Claim], answered: Sequence[Claim]
) -> Iterator[events.Event]:
    """Run the `first` stream on `claims`, and then give the answers of an earlier check of the same text."""

    def followed(stream: Iterator[events.Event]) -> Iterator[events.Event]:
        for event in stream:
            events.update(claims, event)
            yield event

    yield from followed(first)
    for old, gap in ((claim, its) for claim in answered for its in claim.gaps if its.answer is not None):
        # "Today" was another day then.
        answer = (gap.meant if gap.question.category == "date" else None) or gap.answer or ""
        new = next((claim for claim in claims if claim.sentence == old.sentence), None)
        if new and any(its.id == gap.id and its.answer not in (answer, gap.answer) for its in new.gaps):
            yield from followed(inquiry.answer(new, answer, gap.id))

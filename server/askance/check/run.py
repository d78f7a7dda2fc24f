"""What every step of one check is given."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from askance.check.analysis import Analysis
from askance.check.context.page import Page
from askance.claims import Claim, Request, Segment
from askance.evidence.citing import Citing
from askance.models.protocols import Cancel, Judgement, Models, Pair, TokenScores, Verifier


@dataclass(frozen=True)
class Run:
    request: Request
    models: Models
    cancel: Cancel = None
    # What the verifier has said so far. Resolving a gap and verifying the claim read the same passages.
    _judgements: dict[Pair, Judgement] = field(default_factory=dict)
    token_scores: dict[Pair, TokenScores] = field(default_factory=dict)
    _analyses: dict[str, Analysis] = field(default_factory=dict)
    _compared: dict[Pair, Judgement] = field(default_factory=dict)
    segment: Segment | None = None
    _within: dict[Segment, "Run"] = field(default_factory=dict)
    # For a segment's run, that of the whole text.
    _whole: "Run | None" = None

    @cached_property
    def page(self) -> Page:
        return Page(self.request, self.segment)

    @cached_property
    def citing(self) -> Citing:
        return self._whole.citing if self._whole else Citing(self.request)

    def at(self, sentence: Claim) -> "Run":
        """Return the same run, with the page as the sentence's own post or turn sees it."""
        if (segment := self.request.segment_at(sentence.start)) is None:
            return self
        return self._within.setdefault(segment, replace(self, segment=segment, _whole=self))

    def analysis(self, sentence: str) -> Analysis:
        if sentence not in self._analyses:
            name = self.models.chosen[self.models.embedder_role].name
            self._analyses[sentence] = Analysis(sentence, self.models.embedder.analyse(sentence, name, self.cancel))
        return self._analyses[sentence]

    def judge(self, *pairs: Pair) -> list[Judgement]:
        """Judge with the chosen verifier, on which verdicts rest."""
        return self._once(pairs, self.models.verifier, self._judgements)

    def compare(self, *pairs: Pair) -> list[Judgement]:
        """Judge with the three-label model, for anything but a verdict."""
        return self._once(pairs, self.models.nli, self._compared)

    def _once(self, pairs: Sequence[Pair], model: Verifier, known: dict[Pair, Judgement]) -> list[Judgement]:
        if new := [pair for pair in dict.fromkeys(pairs) if pair not in known]:
            known.update(zip(new, model.judge(new, self.cancel), strict=True))
        return [known[pair] for pair in pairs]

"""One pass of the verifier over one document's premise, and the fitted decision that is made from it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from askance.check.run import Run
from askance.check.uncertainty.formulas import sigmoid
from askance.check.verification.premise import Premise, gather
from askance.evidence.excerpts import as_read, said
from askance.evidence.retrieval import Hit
from askance.models.protocols import Judgement
from askance.models.store import fits
from askance.text import figures, quotations, words

# Past these, a probability or a relevance says nothing more.
_LEAST_CHANCE, _RELEVANCE = 1e-4, 6.0
# How sharply the claim head attends to the words that the word head doubts.
_FOCUS = 2.0
_FIRM, _TYING_WORDS, _TYING_SHARE = 0.95, 6, 0.6


@dataclass(frozen=True)
class Word:
    """A word of the claim, and the log-odds that the document does not bear it out."""

    text: str
    start: int
    end: int
    doubt: float


@dataclass(frozen=True)
class Exhibit:
    """A claim beside one document, with all that is known before the verifier reads them."""

    premise: Premise
    hits: Sequence[Hit]
    quoted: Sequence[quotations.Comparison]

    @property
    def claim(self) -> str:
        return self.premise.claim

    @property
    def pair(self) -> tuple[str, str]:
        return self.premise.text, self.claim

    @property
    def relevance(self) -> float:
        return max(hit.relevance for hit in self.hits)

    @property
    def is_misquoted(self) -> bool:
        return any(each.kind == "altered" for each in self.quoted)

    @cached_property
    def unbacked(self) -> list[figures.Figure]:
        return figures.unbacked(self.claim, self.premise.written)

    @cached_property
    def places(self) -> list[tuple[int, int]]:
        return [word.span() for word in words.WORD.finditer(self.claim)]

    @cached_property
    def lexical(self) -> list[list[float]]:
        """For each word: a constant, and whether it is missing from the premise, from the document, or as a figure."""
        read = words.stems(self.premise.text)
        anywhere = read | words.stems(as_read(self.hits[0].document))
        rows = []
        for start, end in self.places:
            stems = words.stems(word := self.claim[start:end])
            is_unbacked = any(each.start < end and start < each.end for each in self.unbacked)
            absent = bool(stems - anywhere)
            rows.append([1.0, bool(stems - read), absent, absent and not word.islower(), is_unbacked, not stems])
        return rows

    def tokens_of_words(self, offsets: Sequence[tuple[int, int]]) -> np.ndarray:
        """Return the matrix that averages each word's tokens."""
        inside = np.array([[first < end and start < last for first, last in offsets] for start, end in self.places])
        averaging: np.ndarray = inside / np.maximum(inside.sum(1, keepdims=True), 1)
        return averaging


@dataclass(frozen=True)
class Reading:
    case: Exhibit
    words: Sequence[Word]
    # The chances that the document bears the whole claim out, and that it refutes it.
    support: float
    refutation: float

    @property
    def is_plain_clash(self) -> bool:
        """The refutation is firm, and no mere change of topic."""
        return self.refutation >= _FIRM and self.is_tied

    @property
    def is_tied(self) -> bool:
        """The premise has so many of the claim's words that it speaks of the same thing, whoever "he" may be."""
        covered, stems = self.case.premise.covered, words.stems(self.case.claim)
        return len(covered) >= max(_TYING_WORDS, _TYING_SHARE * len(stems))


def prepare(claim: str, hits: Sequence[Hit], run: Run) -> Exhibit | None:
    if not words.WORD.search(claim):
        return None
    document = hits[0].document
    quoted = quotations.compare(claim, [said(passage) for passage in document], document[0].origin.title or "")
    premise = gather(claim, hits, quoted, run)
    return Exhibit(premise, hits, quoted) if premise else None


def read(case: Exhibit, run: Run) -> Reading:
    """An added verifier has no word head, so the catalog's verifier that serves beside it reads the words."""
    models, pair = run.models, case.pair
    decision = fits.decision(models.chosen[models.embedder_role])
    read_together([case], run)
    scores = run.token_scores[pair]
    judgement = scores.judgement if models.embedder_role == "entailment" else judge(pair, run)
    of_words, of_claim = np.array(scores.scores) @ case.tokens_of_words(scores.offsets).T
    doubts = word_doubts(case, of_words, decision.words)
    borne_out = float(attention(doubts) @ of_claim) + decision.claim.bias
    return decided(case, doubts, features(case, judgement, doubts, borne_out), decision)


def read_together(cases: Sequence[Exhibit], run: Run) -> None:
    """Make the verifier's passes for all of these in one call, so that `read` finds them done."""
    if new := [pair for pair in dict.fromkeys(case.pair for case in cases) if pair not in run.token_scores]:
        decision = fits.decision(run.models.chosen[run.models.embedder_role])
        heads = decision.words.states, decision.claim.weights
        run.token_scores.update(zip(new, run.models.embedder.token_scores(new, heads, run.cancel), strict=True))


def judge(pair: tuple[str, str], run: Run) -> Judgement:
    if run.models.embedder_role == "entailment" and pair in run.token_scores:
        return run.token_scores[pair].judgement
    return run.judge(pair)[0]


def thresholds(run: Run) -> fits.VerifierThresholds:
    return fits.thresholds(run.models.chosen["entailment"])


def word_doubts(case: Exhibit, of_states: np.ndarray, head: fits.WordHead) -> list[float]:
    return list(of_states + np.array(case.lexical, float) @ head.lexical)


def attention(doubts: Sequence[float]) -> np.ndarray:
    """Return each word's share in what the claim head reads."""
    weights: np.ndarray = np.exp(_FOCUS * (np.array(doubts) - max(doubts)))
    weights /= weights.sum()
    return weights


def features(case: Exhibit, judgement: Judgement, doubts: Sequence[float], borne_out: float) -> list[float]:
    """Return what the decision weighs. Each is scaled to vary by about 1, so that one penalty suits them all."""
    stems = words.stems(case.claim)
    return [
        1.0,
        _log_odds(judgement.entails) / 4,
        _log_odds(judgement.contradicts) / 4,
        max(doubts) / 2,
        2 * borne_out,
        float(np.clip(case.relevance, -_RELEVANCE, _RELEVANCE)) / 4,
        4 * (len(case.premise.covered) / max(len(stems), 1) - 0.75),
        float(bool(case.unbacked)),
        float(case.premise.has_rival_figure),
    ]


def decided(case: Exhibit, doubts: Sequence[float], signals: Sequence[float], decision: fits.Decision) -> Reading:
    scored = [Word(case.claim[slice(*at)], *at, doubt) for at, doubt in zip(case.places, doubts, strict=True)]
    support, refutation = (sigmoid(float(np.dot(each, signals))) for each in (decision.support, decision.refutation))
    return Reading(case, scored, support, refutation)


def _log_odds(chance: float) -> float:
    return math.log(max(chance, _LEAST_CHANCE) / max(1 - chance, _LEAST_CHANCE))

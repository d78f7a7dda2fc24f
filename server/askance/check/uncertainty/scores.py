"""What an interrogation measures. The manual's page on interrogation defines each score under the same name."""

from dataclasses import dataclass

from askance.claims import Claim


@dataclass(frozen=True)
class ShownScores:
    """These come from one pass, in which the generator is shown the claim."""

    belief: float
    # Only a generator with fitted heads has these.
    recall: float | None = None
    familiarity: float | None = None


@dataclass(frozen=True)
class AnswerScores:
    """These come from the generator's answers to probes."""

    agreement: float
    siding: float
    steadiness: float


@dataclass(frozen=True)
class SampleScores:
    """These come from a chatbot's other answers, which the reader supplied."""

    overlap: float
    novelty: float
    grounding: float
    clash: float
    backing: float
    carried: float
    sharing: float
    standing: float


@dataclass(frozen=True)
class IuqScores:
    """These are the IUQ paper's scores and its ablations. Higher is worse in all of them."""

    impact: float
    U_S: float
    U_R: float
    U_A: float
    U_S_none: float
    U_S_linear: float
    U_S_cumulative: float
    # A server may give no token probabilities, and a model no digit for its confidence.
    U_E: float | None = None
    U_P: float | None = None
    U_V: float | None = None
    U_RV: float | None = None
    # It rests on all the claims of a text, so it comes last.
    U_GC: float | None = None


@dataclass(frozen=True)
class Scores:
    # Both are None while there is neither an answer nor a sample.
    supportness: float | None = None
    consistency: float | None = None
    shown: ShownScores | None = None
    answers: AnswerScores | None = None
    samples: SampleScores | None = None
    iuq: IuqScores | None = None
    sample_count: int = 0
    # Whether the generator wrote the claim itself.
    is_own: bool = False
    # Where earlier claims can pass doubt on to this one, the one that passes most.
    doubted_before: str | None = None


@dataclass(frozen=True)
class Scored:
    """A claim on its way to calibration. It has no scores while it has not been interrogated."""

    claim: Claim
    scores: Scores | None = None

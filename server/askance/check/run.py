"""What every step of one check is given."""

from dataclasses import dataclass, field

from askance.claims import Request
from askance.models.protocols import Cancel, Judgement, Models, Pair, TokenScores


@dataclass(frozen=True)
class Run:
    request: Request
    models: Models
    cancel: Cancel = None
    # What the verifier has said so far. Resolving a gap and verifying the claim read the same passages.
    judgements: dict[Pair, Judgement] = field(default_factory=dict)
    token_scores: dict[Pair, TokenScores] = field(default_factory=dict)

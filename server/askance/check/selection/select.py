"""The second step of a check decides whether a sentence states a fact."""

from dataclasses import dataclass

from askance.check.run import Run
from askance.check.selection import heads, screening
from askance.claims import Claim, Note
from askance.text import citations, quotations

# Down to this margin, a sentence is read again with its gaps filled before it is set aside.
_DOUBTFUL = -0.2


@dataclass(frozen=True)
class Selection:
    # It has a verdict already if it cannot be checked.
    claim: Claim
    # The heads' margins, which are above 0 for "states a fact" and for "lacks context".
    factual: float = 0.0
    lacking: float = 0.0
    # Why it will be set aside, unless it reads as a fact once it is known whom it is about.
    doubt: Note | None = None


def select(sentence: Claim, run: Run) -> Selection:
    if sentence.gaps:
        # It was selected before its question was asked.
        return Selection(sentence)
    cites = citations.cites(run.request.text, sentence.start, sentence.end) or bool(
        quotations.attributed(sentence.text)
    )
    sentence = screening.screen(sentence, run.request.text, cites=cites)
    # The interrogation paper scores all that a model says, however vague.
    if sentence.verdict or run.request.own:
        return Selection(sentence)
    margins = heads.margins(sentence.text, run)
    reason = None if cites else screening.why_not_factual(sentence.text, margins.factual)
    if reason and margins.factual < _DOUBTFUL:
        return Selection(screening.set_aside(sentence, reason), margins.factual)
    return Selection(sentence, margins.factual, margins.lacking, reason)

"""Whether a heading disowns what stands under it, as the verifier reads that heading."""

from askance.check.run import Run
from askance.check.verification import assertion
from askance.check.verification.premise import Premise
from askance.check.verification.reading import judge

_SECTION, _UNTRUE = "This section lists {}.", "This section lists things that are not true."
_LIKELY = 0.5


def disowns(heading: str, run: Run) -> bool:
    return judge((_SECTION.format(heading.lower().rstrip(":")), _UNTRUE), run).entails > _LIKELY


def is_disowned(quote: Premise, run: Run) -> bool:
    lines = dict.fromkeys(line for part in quote.excerpts for line in assertion.governing(quote.claim, part))
    return any(disowns(line, run) for line in lines)

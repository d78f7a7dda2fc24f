"""Whether a heading disowns what stands under it, as the verifier reads that heading."""

from collections.abc import Sequence

from askance.check.run import Run
from askance.check.verification import assertion
from askance.check.verification.premise import Premise
from askance.text import english

_SECTION, _UNTRUE = "This section lists {}.", "This section lists things that are not true."
_LIKELY = 0.5


def disowning(headings: Sequence[str], run: Run) -> list[str]:
    pairs = [(_SECTION.format(each.lower().rstrip(":")), _UNTRUE) for each in headings]
    return [each for each, read in zip(headings, run.judge(*pairs), strict=True) if read.entails > _LIKELY]


def is_disowned(quote: Premise, run: Run) -> bool:
    """A lead-in such as "Hosts must not:" is part of what its items say, and no heading over them."""
    above = [
        line
        for part in quote.excerpts
        for line in assertion.governing(quote.claim, part)
        if line.endswith(" that:") or not english.continued(line, part.core.text)
    ]
    return bool(disowning(above, run))

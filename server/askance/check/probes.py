"""Writing probes: questions whose answer is in the claim, and which do not give it away."""

import re
import threading

from askance.check import prompts
from askance.models.loaded import Models
from askance.models.sampling import Sampling
from askance.text import words
from askance.text.quantities import has_year, quantities

_OPEN_QUESTION = re.compile(r"(?:\w+ )?(?:who|whom|whose|what|which|when|where|why|how)\b.*\?", re.I)
# At a loss, a small model asks about the people in its worked examples.
_EXAMPLE_NAMES = {
    stem for _, asked in prompts.probe("").examples for name in words.names(asked) for stem in words.stems(name)
}
_SAMPLING = Sampling(max_tokens=32, single_line=True)


def write(claim: str, count: int, models: Models, cancel: threading.Event | None) -> list[str]:
    """Up to `count` different probes, and never none: where the generator gives no usable one, a rule does."""
    leads = ["", *(["When"] if has_year(claim) else []), "What"]
    if count > 1:
        leads += ["How" if quantities(claim) else "Which", "Who", "Where"]
    probes: list[str] = []
    for lead in leads:
        [[reply]] = models.generator.generate([prompts.probe(claim, lead)], _SAMPLING, cancel)
        if reply.complete and is_usable(reply.text, claim) and reply.text not in probes:
            probes.append(reply.text)
        if len(probes) == count:
            break
    return probes or [_cloze(claim)]


def is_usable(probe: str, claim: str) -> bool:
    """An open question about the claim's topic that leaves some of the claim unsaid."""
    asked, claimed = words.stems(probe), words.stems(claim)
    if (asked - claimed) & _EXAMPLE_NAMES:
        return False
    return _OPEN_QUESTION.fullmatch(probe) is not None and bool(asked & claimed) and bool(claimed - asked)


def _cloze(claim: str) -> str:
    """The claim with its last number, or else its last content word, left for the model to supply."""
    hidden = [quantity.words for quantity in quantities(claim)] or words.content_words(claim) or [claim]
    before, _, after = claim.rpartition(hidden[-1])
    return f"What belongs in the blank? {before}___{after}"

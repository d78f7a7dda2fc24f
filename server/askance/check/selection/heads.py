"""Linear heads on the verifier's hidden states: does a sentence state a fact, and does it lack context?

They decide only whether to check and whether to ask. None was shown a label of truth, and no rating reads them.
"""

import re
from dataclasses import dataclass

import numpy as np

from askance.check.run import Run
from askance.models.store import fits

# An opening "I think" or a closing "wake up!" comes with most opinions, and now and then with a plain fact.
_TONE = re.compile(r"^I (?:think|believe|heard|read|know|guess) (?:that )?(?!I )(?=\w)|(?<=\w)[,–—] [^,!]{1,30}!+$")
_PLAINLY = 0.3


@dataclass(frozen=True)
class Margins:
    """Each is above 0 for yes. The two sides of a head's fitting rows are about 1 apart."""

    factual: float
    lacking: float


def margins(text: str, run: Run) -> Margins:
    [vector] = run.models.embedder.embed([text], run.cancel)
    heads = fits.heads(run.models.chosen[run.models.embedder_role])

    def margin(head: fits.LinearHead) -> float:
        return float(np.dot(head.weights, vector)) + head.bias

    found = Margins(min(margin(heads.factual), margin(heads.objective)), margin(heads.lacking))
    if found.factual <= 0 and (bare := _TONE.sub("", text)) != text:
        rest = margins(bare, run)
        return rest if rest.factual > _PLAINLY else found
    return found

"""Fitted heads on the entailment model: does a sentence state a fact, and does it lack context?

They decide only whether to check and whether to ask. None was shown a label of truth, and no rating reads them.
"""

import functools
import json
import re
import threading
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from askance.models.loaded import Models

HEADS = Path(__file__).with_name("heads.json")

# An opening "I think" or a closing "wake up!" comes with most opinions, and now and then with a plain fact.
_TONE = re.compile(r"^I (?:think|believe|heard|read|know|guess) (?:that )?(?!I )(?=\w)|(?<=\w)[,–—] [^,!]{1,30}!+$")
_PLAINLY = 0.3


@dataclass(frozen=True)
class Reading:
    """Each is above 0 for yes. The two sides of a head's fitting rows are about 1 apart."""

    factual: float
    lacking: float


def read(text: str, models: Models, cancel: threading.Event | None) -> Reading:
    [vector] = (models.describer if "describer" in models.chosen else models.entailment).describe([text], cancel)
    heads = fitted()[models.chosen.get("describer", models.chosen["entailment"]).name]
    margins = {name: float(np.dot(head["weights"], vector)) + head["bias"] for name, head in heads.items()}
    reading = Reading(min(margins["factual"], margins["objective"]), margins["lacking"])
    if reading.factual <= 0 and (bare := _TONE.sub("", text)) != text:
        rest = read(bare, models, cancel)
        return rest if rest.factual > _PLAINLY else reading
    return reading


@functools.cache
def fitted() -> Any:
    return json.loads(HEADS.read_text(encoding="utf-8"))

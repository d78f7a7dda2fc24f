"""Which of a verifier's outputs is which. A wrong order would mark true claims red, or false ones green."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from askance.errors import BadInput
from askance.models.store.layout import Array

_SUPPORT = r"entail\w*|support\w*|consistent|factual"
# By the number of labels, the spellings of each. A two-label model cannot tell a contradiction from silence.
_SPELLINGS = {
    3: {
        "entailment": _SUPPORT,
        "neutral": r"neutral|nei|not?[ _-]?enough[ _-]?info\w*",
        "contradiction": r"contradict\w*|refute\w*",
    },
    2: {"entailment": _SUPPORT, "unsupported": rf"(?:un|in|no[tn]?[ _-]?)(?:{_SUPPORT})|hallucinat\w+"},
}
_ADVICE = {
    3: "entailment, neutral and contradiction. If it is such a model, give their order, as in "
    "--labels contradiction,neutral,entailment.",
    2: "supported and which is not. If it is a verifier, give their order: MiniCheck's is "
    "--labels unsupported,supported.",
}


def count(config: Mapping[str, Any]) -> int:
    """transformers leaves `id2label` out of a configuration that has its default of two labels."""
    return len(config.get("id2label") or "01")


def named(config: Mapping[str, Any], order: Sequence[str] = ()) -> dict[str, Any]:
    """Return the configuration's `id2label` in the words that `OnnxVerifier` reads."""
    stated, spellings = config.get("id2label") or {"0": "LABEL_0", "1": "LABEL_1"}, _SPELLINGS[count(config)]
    given = list(order) or [stated[key] for key in sorted(stated, key=int)]
    found = [
        next((name for name, spelled in spellings.items() if re.fullmatch(spelled, label.strip().lower())), "")
        for label in given
    ]
    if sorted(found) != sorted(spellings):
        raise BadInput(f"The labels {', '.join(given)} do not say which is {_ADVICE[count(config)]}")
    return {"id2label": {str(index): name for index, name in enumerate(found)}}


def doubts(config: Mapping[str, Any], trial: Array) -> list[str]:
    """The trial's first pair is a plain entailment, and its second a plain contradiction."""
    found = [config["id2label"][str(row.argmax())] for row in trial[:2]]
    if found in (["entailment", "contradiction"], ["entailment", "unsupported"]):
        return []
    return [
        f"It called a plain entailment {found[0]}, and a plain contradiction {found[1]}. Its labels may be in "
        "another order than stated, and its verdicts would then be wrong."
    ]

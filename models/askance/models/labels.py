"""Which of an entailment model's outputs is which. A wrong order would mark true claims red."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from askance.errors import BadInput
from askance.models.layout import Array

_SPELLINGS = {
    "entailment": r"entail\w*|support\w*",
    "neutral": r"neutral|nei|not?[ _-]?enough[ _-]?info\w*",
    "contradiction": r"contradict\w*|refute\w*",
}


def named(config: Mapping[str, Any], order: Sequence[str] = ()) -> dict[str, Any]:
    """The configuration's `id2label`, in the words that `Entailment` reads."""
    given = list(order) or [config["id2label"][key] for key in sorted(config["id2label"], key=int)]
    found = [
        next((name for name, spelled in _SPELLINGS.items() if re.fullmatch(spelled, label.strip().lower())), "")
        for label in given
    ]
    if sorted(found) != sorted(_SPELLINGS):
        raise BadInput(
            f"The labels {', '.join(given)} do not say which is entailment, neutral and contradiction. "
            "If it is such a model, give their order, as in --labels contradiction,neutral,entailment."
        )
    return {"id2label": {str(index): name for index, name in enumerate(found)}}


def doubts(config: Mapping[str, Any], trial: Array) -> list[str]:
    """The trial's first pair is a plain entailment, and its second a plain contradiction."""
    found = [config["id2label"][str(row.argmax())] for row in trial[:2]]
    if found == ["entailment", "contradiction"]:
        return []
    return [
        f"It called a plain entailment {found[0]}, and a plain contradiction {found[1]}. Its labels may be in "
        "another order than stated, and its verdicts would then be wrong."
    ]

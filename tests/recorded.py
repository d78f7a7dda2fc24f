"""What the small models said when `pytest -m quick -n 0 --record` last ran, so that quick tests need no model."""

import hashlib
import json
import threading

import msgspec
import pytest

from askance.errors import ModelError
from askance.models.protocols import Judgement, PromptScores, Reply, SentenceScores, TokenScores
from askance.models.registry import ModelRegistry
from tests.support import DATA

FILE = DATA / "recorded.jsonl"
RETURNS = {
    "judge": list[Judgement],
    "generate": list[list[Reply]],
    "token_scores": list[TokenScores],
    "prompt_scores": PromptScores,
    "analyse": SentenceScores,
}


class RecordedModels(ModelRegistry):
    def __init__(self, registry, recording):
        super().__init__(registry.store, registry.chosen, registry.devices)
        self._real = registry if recording else None
        self._outputs = {} if recording else dict(map(json.loads, FILE.read_text(encoding="utf-8").splitlines()))

    def is_loaded(self, role):
        return True

    def missing(self, *, generator=True):
        return []

    def call(self, role, method, *arguments):
        given = [each for each in arguments if not (each is None or isinstance(each, threading.Event))]
        key = f"{method} {hashlib.sha256(ascii((role, given)).encode()).hexdigest()[:12]}"
        if key not in self._outputs:
            if not self._real:
                pytest.fail(f"Nothing is recorded for {method}{given}. Run `pytest -m quick -n 0 --record`.")
            self._outputs[key] = self._recorded(role, method, arguments)
        output = self._outputs[key]
        if isinstance(output, dict) and "error" in output:
            raise ModelError(output["error"])
        return msgspec.convert(output, RETURNS[method]) if method in RETURNS else output

    def save(self):
        lines = (json.dumps(item, separators=(",", ":")) + "\n" for item in sorted(self._outputs.items()))
        FILE.write_text("".join(lines), encoding="utf-8")

    def _recorded(self, role, method, arguments):
        try:
            output = self._real.call(role, method, *arguments)
        except ModelError as error:
            return {"error": str(error)}
        return json.loads(msgspec.json.encode(output), parse_float=lambda number: float(f"{float(number):.5g}"))

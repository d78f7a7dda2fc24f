"""Askance's own steps with PyTorch in ONNX Runtime's place: batched, on cached prefixes, and dropping finished rows."""

import copy
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from unittest import mock

import onnx
import torch
import transformers

from askance.models.generation.batched import TAPPED, BatchedGenerator
from askance.models.generation.chat import Chat
from askance.models.generation.decoding import Decoding
from askance.models.protocols import Pair, Prompt, Sampling
from askance.models.runtime import encoders, placement
from askance.models.runtime.placement import Runner
from askance.models.store.catalog import Model, Role
from askance.models.store.layout import Array
from askance.settings import load_settings
from askance.wiring import open_models
from benchmarks import ours
from benchmarks.peers.loading import DEVICE, causal, classifier


class _Encoder:
    """Stands in for a session. Where `edited` has lost its logits, it is the first half of the model, as ours is."""

    def __init__(self, graph: Path, device: str, edited: bytes | None = None, half: bool = False) -> None:
        role: Role = "reranker" if graph.parent == MODELS.store.folder(MODELS.chosen["reranker"]) else "entailment"
        self.input_names = ["input_ids", "attention_mask", "token_type_ids"]
        self._model, self._halfway = classifier(role), False
        if edited:
            self._halfway = len(onnx.load_from_string(edited).graph.output) == 1

    def run_all(self, inputs: Mapping[str, Array], *_: object) -> list[Array]:
        given = {name: torch.tensor(array, device=DEVICE) for name, array in inputs.items()}
        output = self._model(**given, output_hidden_states=True)
        states = output.hidden_states[encoders.LATE_LAYER[len(output.hidden_states) - 1]]
        return [each.float().cpu().numpy() for each in (output.logits, states)]

    def run(self, inputs: Mapping[str, Array], *_: object) -> Any:
        given = {name: torch.tensor(array, device=DEVICE) for name, array in inputs.items()}
        if not self._halfway:
            return self._model(**given).logits.float().cpu().numpy()
        encoder = self._model.base_model.encoder
        layers = encoders.SENTENCE_LAYERS[len(encoder.layer)]
        with mock.patch.object(encoder, "layer", encoder.layer[: max(layers)]):
            states = self._model.base_model(**given, output_hidden_states=True).hidden_states
        return torch.cat([states[layer] for layer in layers]).float().cpu().numpy()


class _Generator(BatchedGenerator):
    def __init__(self, folder: Path) -> None:
        self.device, self._chat, self._model = DEVICE, Chat(folder), causal()
        self._prefixes = {}

    def logits(self, prompt: Prompt, cancel: threading.Event | None = None) -> Any:
        prefix, rest = self._chat.tokens(prompt)
        return self._begin(prefix, [rest])[0][0]

    def _states(self, prefix: list[int], rest: list[int], cancel: threading.Event | None) -> list[Array]:
        output = self._model(
            torch.tensor([rest], device=DEVICE),
            past_key_values=self._after(prefix),
            output_hidden_states=True,
            logits_to_keep=1,
        )
        states = torch.cat(
            [output.hidden_states[int(share * self._model.config.num_hidden_layers)] for share in TAPPED]
        )
        return [each.float().cpu().numpy() for each in (output.logits, states)]

    def _after(self, prefix: list[int]) -> Any:
        if tuple(prefix) not in self._prefixes:
            self._prefixes[tuple(prefix)] = self._model.model(torch.tensor([prefix], device=DEVICE)).past_key_values
        return copy.deepcopy(self._prefixes[tuple(prefix)])

    def _decode(self, decodings: Sequence[Decoding], sampling: Sampling, cancel: threading.Event | None) -> None:
        rows = list(decodings)
        logits, cache, mask = self._begin(rows[0].prefix, [row.rest for row in rows[:: sampling.samples]])
        places = [at // sampling.samples for at in range(len(rows))]
        while True:
            for row, place in zip(rows, places, strict=True):
                row.advance(logits[place])
            kept = [place for row, place in zip(rows, places, strict=True) if row.running]
            if not (rows := [row for row in rows if row.running]):
                return
            if kept != list(range(len(mask))):
                cache.batch_select_indices(torch.tensor(kept, device=DEVICE))
            mask, places = torch.nn.functional.pad(mask[kept], (0, 1), value=1), list(range(len(rows)))
            logits = self._step([row.tokens[-1:] for row in rows], cache, mask)

    def _begin(self, prefix: list[int], rests: Sequence[list[int]]) -> tuple[Array, Any, Any]:
        """The shorter prompts are padded between the prefix and their own text."""
        cache = self._after(prefix)
        cache.batch_repeat_interleave(len(rests))
        pads = [[0] * (max(map(len, rests)) - len(rest)) for rest in rests]
        seen = [[1] * len(prefix) + pad + [1] * len(rest) for pad, rest in zip(pads, rests, strict=True)]
        mask = torch.tensor(seen, device=DEVICE)
        return self._step([pad + rest for pad, rest in zip(pads, rests, strict=True)], cache, mask), cache, mask

    def _step(self, tokens: list[list[int]], cache: Any, mask: Any) -> Any:
        ids = torch.tensor(tokens, device=DEVICE)
        positions = (mask.cumsum(1) - 1)[:, -ids.shape[1] :]
        output = self._model(ids, mask, positions, past_key_values=cache, logits_to_keep=1)
        return output.logits[:, -1].float().cpu().numpy()


MODELS = open_models(load_settings(), ["cpu"])
transformers.logging.set_verbosity_error()


def _open_runner(model: Model, folder: Path, device: str, half: bool = False) -> Runner:
    if model.role == "generator":
        return _Generator(folder)
    return (encoders.OnnxReranker if model.role == "reranker" else encoders.OnnxVerifier)(folder, DEVICE)


@contextmanager
def _in_pytorch() -> Iterator[None]:
    """The trial is left out, since it runs on ONNX Runtime's own buffers."""
    with (
        mock.patch.object(encoders, "Session", _Encoder),
        mock.patch.object(placement, "open_runner", _open_runner),
        mock.patch.object(placement, "open_best", lambda open_on, *_: (open_on("cpu"), {})),
        mock.patch.object(ours, "models", lambda: MODELS),
    ):
        yield


def highlight(text: str) -> list[tuple[str, str | None]]:
    with _in_pytorch():
        return ours.highlight(text)


def judge(calls: Sequence[Sequence[Pair]]) -> list[int]:
    """All the pairs are one call, in which those of like length are batched."""
    with _in_pytorch():
        return ours.judge([[pair for pairs in calls for pair in pairs]])

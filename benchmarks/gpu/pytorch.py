"""The same checkpoints in eager PyTorch, behind the runners' own tokenizing and sampling."""

import copy
import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
import transformers
from tokenizers import Tokenizer

from askance.models.generation.batched import BatchedGenerator
from askance.models.generation.chat import Chat
from askance.models.generation.decoding import Decoding
from askance.models.protocols import Cancel, Pair, Prompt, Sampling, SentenceStates
from askance.models.runtime.encoders import OnnxReranker, OnnxVerifier
from askance.models.store.catalog import Role
from askance.models.store.folder import Store
from askance.models.store.layout import Array
from benchmarks.gpu.logits import fixed_logits
from benchmarks.gpu.results import Measured
from benchmarks.gpu.script import Scripts
from benchmarks.gpu.shapes import DEFAULTS
from benchmarks.gpu.timing import time_scripts


class EagerEncoder(OnnxReranker, OnnxVerifier):
    """Each call is one padded batch."""

    def __init__(self, folder: Path, device: str, dtype: Any) -> None:
        self._folder, self._model = folder, _load(transformers.AutoModelForSequenceClassification, folder, dtype)
        self._model.to(device)
        self._config = json.loads((folder / "config.json").read_text(encoding="utf-8"))
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))

    def logits(self, pairs: Sequence[Pair], cancel: Cancel = None) -> Array:
        return _on_host(self._model(**self._inputs(pairs)).logits)

    def sentence_states(self, text: str, cancel: Cancel = None) -> SentenceStates:
        """Through the first half of the layers, as in the runner."""
        base = self._model.base_model
        layers = base.encoder.layer
        base.encoder.layer = layers[: len(layers) // 2]
        states = base(**self._inputs([text])).last_hidden_state
        base.encoder.layer = layers
        return SentenceStates(text, (), _on_host(states))

    def _inputs(self, texts: Sequence[str | Pair]) -> dict[str, Any]:
        rows = self._tokenizer.encode_batch(list(texts))
        width = max(map(len, rows))
        for row in rows:
            row.pad(width)
        fields = {"input_ids": "ids", "attention_mask": "attention_mask", "token_type_ids": "type_ids"}
        return {
            name: torch.tensor([getattr(row, field) for row in rows], device=self._model.device)
            for name, field in fields.items()
        }


class EagerGenerator(BatchedGenerator):
    """The prompts of a call share one cached prefix, and are read and decoded as one batch."""

    # The key-value cache and the attention mask of the call in progress.
    _past: Any
    _mask: Any

    def __init__(self, folder: Path, device: str, dtype: Any) -> None:
        self.device, self._chat, self._prefixes = device, Chat(folder), {}
        self._model = _load(transformers.AutoModelForCausalLM, folder, dtype).to(device)

    def _next_logits(self, prompts: Sequence[Prompt], said: Sequence[int], cancel: Cancel) -> Array:
        encoded = [self._chat.tokens(prompt) for prompt in prompts]
        self._restore(encoded[0][0], len(prompts))
        return self._extend([[*rest, *said] for _, rest in encoded])

    def _decode(self, decodings: Sequence[Decoding], sampling: Sampling, cancel: Cancel) -> None:
        distinct = decodings[:: sampling.samples]
        self._restore(distinct[0].prefix, len(distinct))
        logits = np.repeat(self._extend([each.rest for each in distinct]), sampling.samples, axis=0)
        self._past.batch_repeat_interleave(sampling.samples)
        self._mask = self._mask.repeat_interleave(sampling.samples, dim=0)
        for step in range(1, sampling.max_tokens + 1):
            tokens = [[decoding.advance(row)] for decoding, row in zip(decodings, logits, strict=True)]
            if step < sampling.max_tokens:
                logits = self._extend(tokens)

    def _restore(self, prefix: list[int], rows: int) -> None:
        key = tuple(prefix)
        if key not in self._prefixes:
            self._prefixes[key] = self._model(torch.tensor([prefix], device=self.device)).past_key_values
        self._past = copy.deepcopy(self._prefixes[key])
        self._past.batch_repeat_interleave(rows)
        self._mask = torch.ones((rows, len(prefix)), dtype=torch.long, device=self.device)

    def _extend(self, rows: Sequence[Sequence[int]]) -> Array:
        """Shorter rows are padded on the left, so that each one's last token is in the last column."""
        width = max(map(len, rows))
        ids = torch.tensor([[-1] * (width - len(row)) + [*row] for row in rows], device=self.device)
        self._mask = torch.cat([self._mask, (ids >= 0).long()], dim=1)
        output = self._model(
            input_ids=ids.clamp(min=0),
            attention_mask=self._mask,
            position_ids=self._mask.cumsum(1)[:, -width:] - 1,
            past_key_values=self._past,
            logits_to_keep=1,
        )
        return _on_host(output.logits[:, -1])


def measure(store: Store, scripts: Scripts, rounds: int, *, even_on_cpu: bool) -> Measured:
    """fp32 gives the reference logits, and fp16 is timed. At full size, a CPU would take too long over fp16."""
    transformers.logging.disable_progress_bar()
    device = "cuda" if torch.cuda.is_available() else "cpu"
    hardware = torch.cuda.get_device_name() if device == "cuda" else "the CPU"
    measured = Measured([f"torch {torch.__version__} and transformers {transformers.__version__}, on {hardware}"])
    measured.logits["PyTorch fp32"] = {
        role: fixed_logits(_open(store, role, "cpu", torch.float32)) for role in DEFAULTS
    }
    if device == "cpu" and not even_on_cpu:
        measured.remarks.append("fp16 was not run: PyTorch finds no CUDA device")
        return measured
    runners: Mapping[Role, EagerEncoder | EagerGenerator] = {
        role: _open(store, role, device, torch.float16) for role in DEFAULTS
    }
    measured.logits["PyTorch fp16"] = {role: fixed_logits(runner) for role, runner in runners.items()}
    with torch.inference_mode():
        measured.laps = time_scripts(
            lambda role, method, *arguments: getattr(runners[role], method)(*arguments), scripts, rounds
        )
    return measured


def _open(store: Store, role: Role, device: str, dtype: Any) -> EagerEncoder | EagerGenerator:
    return (EagerGenerator if role == "generator" else EagerEncoder)(store.folder(DEFAULTS[role]), device, dtype)


def _load(kind: Any, folder: Path, dtype: Any) -> Any:
    return kind.from_pretrained(folder, dtype=dtype, local_files_only=True).requires_grad_(False)


def _on_host(tensor: Any) -> Array:
    array: Array = tensor.float().cpu().numpy()
    return array

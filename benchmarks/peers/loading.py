"""The chosen models as transformers loads them: in 32 bits on a CPU, and in 16 on a GPU."""

import functools
from pathlib import Path
from typing import Any

import torch
import transformers

from askance.models.store.catalog import Role, find
from askance.settings import load_settings
from benchmarks.peers.environment import published

DEVICE = "cuda" if torch.cuda.is_available() and load_settings().device != "cpu" else "cpu"
_DTYPE = torch.float16 if DEVICE == "cuda" else torch.float32

torch.set_grad_enabled(False)


def folder(role: Role) -> Path:
    return published(find(getattr(load_settings(), role)))


@functools.cache
def classifier(role: Role) -> Any:
    return transformers.AutoModelForSequenceClassification.from_pretrained(folder(role), dtype=_DTYPE).to(DEVICE)


@functools.cache
def causal() -> Any:
    return transformers.AutoModelForCausalLM.from_pretrained(folder("generator"), dtype=_DTYPE).to(DEVICE)

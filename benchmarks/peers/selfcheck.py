"""SelfCheckGPT's NLI score (Manakul et al., 2023): a sentence's mean chance of contradicting each whole sample."""

import functools
from collections.abc import Sequence
from statistics import fmean
from typing import Any

import transformers

from benchmarks.peers.loading import DEVICE, classifier, folder


@functools.cache
def _tokenizer() -> Any:
    return transformers.PreTrainedTokenizerFast(tokenizer_file=str(folder("entailment") / "tokenizer.json"))


def score(sentences: Sequence[str], samples: Sequence[str]) -> list[float]:
    return [fmean(_contradiction(sentence, sample) for sample in samples) for sentence in sentences]


def _contradiction(sentence: str, sample: str) -> float:
    model = classifier("entailment")
    logits = model(
        **_tokenizer()(sample, sentence, truncation=True, max_length=512, return_tensors="pt").to(DEVICE)
    ).logits
    columns = [model.config.label2id[label] for label in ("entailment", "contradiction")]
    return float(logits[0, columns].softmax(0)[1])

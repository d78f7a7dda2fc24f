"""Which of a publisher's files a model needs. No name that is chosen can lead out of its folder."""

import re
from collections.abc import Collection

_COMPANIONS = (
    *"config.json generation_config.json tokenizer.json tokenizer_config.json special_tokens_map.json".split(),
    "chat_template.jinja",
)
_VOCABULARIES = "added_tokens.json merges.txt vocab.json vocab.txt spm.model spiece.model tokenizer.model".split()
_GRAPH = re.compile(r"(?:onnx/)?\w[\w.-]*\.onnx", re.ASCII)


def companions(names: Collection[str]) -> list[str]:
    return [name for name in _COMPANIONS if name in names]


def vocabularies(names: Collection[str]) -> list[str]:
    """Return what transformers builds a tokenizer from, where there is no tokenizer.json."""
    return [name for name in (*_VOCABULARIES, "sentencepiece.bpe.model") if name in names]


def safetensors(names: Collection[str]) -> list[str]:
    return _whole_or_shards(names, "model", "safetensors")


def weights(names: Collection[str]) -> list[str]:
    return safetensors(names) or _whole_or_shards(names, "pytorch_model", "bin")


def graph(names: Collection[str]) -> list[str]:
    """Return the graph, and then any files of its weights. Of several, the one that is not quantised."""
    graphs = [name for name in names if _GRAPH.fullmatch(name)]
    usual = ("model.onnx", "onnx/model.onnx", "decoder_model_merged.onnx", "onnx/decoder_model_merged.onnx")
    chosen = next((name for name in usual if name in graphs), graphs[0] if len(graphs) == 1 else None)
    if chosen is None:
        return []
    data = re.compile(rf"{re.escape(chosen.removesuffix('.onnx'))}(?:\.onnx)?[._]data(?:_\d+)?")
    return [chosen, *sorted(filter(data.fullmatch, names))]


def _whole_or_shards(names: Collection[str], stem: str, suffix: str) -> list[str]:
    if f"{stem}.{suffix}" in names:
        return [f"{stem}.{suffix}"]
    shards = sorted(name for name in names if re.fullmatch(rf"{stem}-\d+-of-\d+\.{suffix}", name))
    index = f"{stem}.{suffix}.index.json"
    return [index, *shards] if shards and index in names else []

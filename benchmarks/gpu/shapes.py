"""The configurations of the three default models, and tiny ones of the same architectures."""

from typing import Any

from askance.models.store.catalog import Model, Role, find

Shape = dict[str, Any]

DEFAULTS: dict[Role, Model] = {
    model.role: model for model in map(find, ("minilm-reranker", "deberta-large", "smollm2-1.7b"))
}


def _size(vocabulary: int, layers: int, width: int, heads: int) -> Shape:
    return {
        "vocab_size": vocabulary,
        "num_hidden_layers": layers,
        "hidden_size": width,
        "intermediate_size": 4 * width,
        "num_attention_heads": heads,
    }


_ENCODER: Shape = {"hidden_act": "gelu", "max_position_embeddings": 512, "pad_token_id": 0}
_BERT = _ENCODER | {"model_type": "bert", "layer_norm_eps": 1e-12, "type_vocab_size": 2, "id2label": {0: "relevant"}}
_DEBERTA = _ENCODER | {
    "model_type": "deberta-v2",
    "layer_norm_eps": 1e-7,
    "type_vocab_size": 0,
    "id2label": {0: "entailment", 1: "neutral", 2: "contradiction"},
    "relative_attention": True,
    "position_buckets": 256,
    "position_biased_input": False,
    "pos_att_type": ["p2c", "c2p"],
    "norm_rel_ebd": "layer_norm",
    "share_att_key": True,
}
_LLAMA: Shape = {
    "model_type": "llama",
    "hidden_act": "silu",
    "max_position_embeddings": 8192,
    "rms_norm_eps": 1e-5,
    "rope_theta": 130_000,
    "tie_word_embeddings": True,
}

FULL: dict[Role, Shape] = {
    "reranker": _BERT | _size(30_522, 6, 384, 12),
    "entailment": _DEBERTA | _size(128_100, 24, 1024, 16),
    "generator": _LLAMA | _size(49_152, 24, 2048, 32),
}
# The reranker's shipped graph fixes its layers, width and heads, and a verifier embeds only with 12 or 24 layers.
TINY: dict[Role, Shape] = {
    "reranker": _BERT | _size(1024, 6, 384, 12) | {"intermediate_size": 128},
    "entailment": _DEBERTA | _size(1024, 12, 64, 1),
    "generator": _LLAMA | _size(1024, 2, 128, 2),
}

"""What a generator's configuration says of its shape, and whether its graph can be built without PyTorch."""

from collections.abc import Mapping, Sequence
from typing import Any

from askance.models.store.layout import BLOCK

Config = Mapping[str, Any]

# The multiple that the attention kernel's rotation needs.
_HEAD = 16


def is_built_directly(config: Config) -> bool:
    """Say whether it is a Llama or Qwen3 model with nothing that `convert.llama` would leave out."""
    extras = ("attention_bias", "mlp_bias", "use_sliding_window", "quantization_config")
    return (
        config.get("model_type") in ("llama", "qwen3")
        and config.get("hidden_act", "silu") == "silu"
        and not any(map(config.get, extras))
        and rope(config)["rope_type"] in ("default", "llama3")
        and head_size(config) % _HEAD == 0
        and all(
            width % BLOCK == 0
            for width in (
                config["hidden_size"],
                config["intermediate_size"],
                head_size(config) * config["num_attention_heads"],
            )
        )
    )


def head_size(config: Config) -> int:
    return int(config.get("head_dim") or config["hidden_size"] // config["num_attention_heads"])


def rope(config: Config) -> dict[str, Any]:
    """Return the rotation's parameters, which transformers has written in three ways."""
    given = config.get("rope_parameters") or config.get("rope_scaling") or {}
    return {"rope_theta": config.get("rope_theta", 10_000), "rope_type": given.get("type", "default"), **given}


def cache_shape(declared: Sequence[int | str | None], config: Config) -> tuple[int, int]:
    """Return the number of key heads and their size, as a graph's input declares them or else as the configuration
    does.
    """
    _, heads, _, size = declared
    return (
        heads if isinstance(heads, int) else config.get("num_key_value_heads") or config["num_attention_heads"],
        size if isinstance(size, int) else head_size(config),
    )

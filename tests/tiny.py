"""Tiny models with random weights, saved as their publishers save real ones."""

import torch
import transformers

SHAPE = {"hidden_size": 64, "intermediate_size": 96, "num_hidden_layers": 2, "num_attention_heads": 4}
GENERATOR = SHAPE | {"num_key_value_heads": 2, "vocab_size": 49152, "initializer_range": 0.1, "eos_token_id": [2, 7]}
LLAMA3 = {"rope_type": "llama3", "factor": 8.0, "low_freq_factor": 1.0, "high_freq_factor": 4.0}
FAMILIES = {
    "qwen3": lambda: transformers.Qwen3Config(**GENERATOR, head_dim=32, rope_theta=5e6, tie_word_embeddings=True),
    "llama": lambda: transformers.LlamaConfig(
        **GENERATOR, rope_scaling=LLAMA3 | {"original_max_position_embeddings": 32}
    ),
    # Its attention has biases, so it goes through the exporter.
    "qwen2": lambda: transformers.Qwen2Config(**GENERATOR),
}
TEMPLATE = (
    "{{ bos_token }}{% for m in messages %}{{ m.role }}:<|im_start|>{{ m.content }}{{ eos_token }}\n{% endfor %}"
    "assistant:<|im_start|>{% if enable_thinking is false %}<think></think>{% endif %}"
)


def tokenizer_of(models, role, **options):
    file = models.store.folder(models.chosen[role]) / "tokenizer.json"
    return transformers.PreTrainedTokenizerFast(tokenizer_file=str(file), **options)


def tiny_generator(models, folder, family):
    torch.manual_seed(0)
    model = transformers.AutoModelForCausalLM.from_config(FAMILIES[family]()).eval()
    for name, weight in model.named_parameters():
        if "norm" in name:
            torch.nn.init.uniform_(weight, 0.5, 1.5)
    tokenizer = tokenizer_of(models, "generator", bos_token="<|endoftext|>", eos_token="<|im_end|>")
    tokenizer.chat_template = TEMPLATE
    model.save_pretrained(folder, max_shard_size="200KB")
    tokenizer.save_pretrained(folder)
    return model, tokenizer

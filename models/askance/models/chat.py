"""Turning a prompt into tokens through the model's own chat template, with all content kept as plain text."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from jinja2.sandbox import ImmutableSandboxedEnvironment
from tokenizers import Tokenizer

_SLOT = "\0"


@dataclass(frozen=True)
class Prompt:
    """An instruction and worked examples, which many prompts share, then this prompt's own text."""

    instruction: str
    examples: tuple[tuple[str, str], ...]
    text: str
    # Words that the reply is made to start with.
    lead: str = ""
    # If any are given, the reply is made of these words' tokens alone.
    vocabulary: tuple[str, ...] = ()


class Chat:
    def __init__(self, folder: Path) -> None:
        config = json.loads((folder / "tokenizer_config.json").read_text(encoding="utf-8"))
        environment = ImmutableSandboxedEnvironment(trim_blocks=True, lstrip_blocks=True)
        self._template = environment.from_string(config["chat_template"])
        self._markup = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._plain = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._plain.encode_special_tokens = True
        self.end_token: int = self._markup.token_to_id(config["eos_token"])

    def tokens(self, prompt: Prompt) -> tuple[list[int], list[int]]:
        """The shared prefix and the rest. Only the template's own markup can make a control token."""
        roles = ["system", *("user", "assistant") * len(prompt.examples), "user"]
        frame = self._template.render(
            messages=[{"role": role, "content": _SLOT} for role in roles], add_generation_prompt=True
        )
        markup = [self._markup.encode(part, add_special_tokens=False).ids for part in frame.split(_SLOT)]
        shared = [prompt.instruction, *(turn for example in prompt.examples for turn in example)]
        prefix = list(markup[0])
        for content, after in zip(shared, markup[1:-1], strict=True):
            prefix += self.encode(content) + after
        return prefix, self.encode(prompt.text) + markup[-1] + self.encode(prompt.lead)

    def allowed(self, prompt: Prompt) -> list[int]:
        """The tokens that the reply may use; none means any."""
        tokens = {token for word in prompt.vocabulary for token in (*self.encode(word), *self.encode(f" {word}"))}
        return sorted(tokens | {self.end_token}) if tokens else []

    def encode(self, text: str) -> list[int]:
        return list(self._plain.encode(text, add_special_tokens=False).ids)

    def decode(self, tokens: Sequence[int]) -> str:
        return str(self._plain.decode(tokens))

"""Turning a prompt into tokens through the model's own chat template, with all content kept as plain text."""

import json
import re
from collections.abc import Sequence
from datetime import date
from pathlib import Path
from typing import Any, NoReturn

from jinja2 import TemplateError
from jinja2.sandbox import ImmutableSandboxedEnvironment
from tokenizers import Tokenizer

from askance.errors import ModelError
from askance.models.protocols import Prompt

_SLOT = "\0"
_MARKUP = re.compile(r"<.+>|\[.+\]")


class Chat:
    def __init__(self, folder: Path) -> None:
        config = _settings(folder / "special_tokens_map.json") | _settings(folder / "tokenizer_config.json")
        self._named = {
            name: value["content"] if isinstance(value, dict) else value
            for name, value in config.items()
            if name.endswith("_token") and isinstance(value, str | dict)
        }
        environment = ImmutableSandboxedEnvironment(
            trim_blocks=True, lstrip_blocks=True, extensions=["jinja2.ext.loopcontrols"]
        )
        self._template = environment.from_string(_template(folder, config))
        described: dict[str, Any] = _settings(folder / "tokenizer.json") | {"truncation": None, "padding": None}
        # Qwen3 does not call <think> special, and it must stay text all the same.
        for token in described.get("added_tokens", ()):
            token["special"] = token["special"] or bool(_MARKUP.fullmatch(token["content"]))
        self._markup, self._plain = (Tokenizer.from_str(json.dumps(described)) for _ in range(2))
        self._plain.encode_special_tokens = True
        ends = [self._markup.token_to_id(self._named.get("eos_token", ""))]
        for name in ("generation_config.json", "config.json"):
            listed = _settings(folder / name).get("eos_token_id")
            ends += listed if isinstance(listed, list) else [listed]
        self.end_tokens: list[int] = [token for token in dict.fromkeys(ends) if token is not None]
        if not self.end_tokens:
            raise ModelError("it names no token that ends a reply")
        self.end_token = self.end_tokens[0]

    def tokens(self, prompt: Prompt) -> tuple[list[int], list[int]]:
        """Return the shared prefix and the rest. Only the template's own markup can make a control token."""
        markup = [self._markup.encode(part, add_special_tokens=False).ids for part in self._frame(len(prompt.examples))]
        shared = [prompt.instruction, *(turn for example in prompt.examples for turn in example)]
        prefix = list(markup[0])
        for content, after in zip(shared, markup[1:-1], strict=True):
            prefix += self.encode(content) + after
        return prefix, self.encode(prompt.text) + markup[-1] + self.encode(prompt.lead)

    def allowed(self, prompt: Prompt) -> list[int]:
        """Return the tokens that the reply may use; none means any."""
        tokens = {token for word in prompt.vocabulary for token in (*self.encode(word), *self.encode(f" {word}"))}
        return sorted(tokens.union(self.end_tokens)) if tokens else []

    def encode(self, text: str) -> list[int]:
        return list(self._plain.encode(text, add_special_tokens=False).ids)

    def decode(self, tokens: Sequence[int]) -> str:
        return str(self._plain.decode(tokens))

    def _frame(self, examples: int) -> list[str]:
        """Return the markup around each turn. With no system turn, the first user's holds the instruction."""
        turns = [(role, _SLOT) for role in (*("user", "assistant") * examples, "user")]
        cause = "it leaves turns out"
        for attempt in ([("system", _SLOT), *turns], [("user", f"{_SLOT}\n\n{_SLOT}"), *turns[1:]]):
            try:
                parts = self._template.render(
                    self._named,
                    messages=[{"role": role, "content": content} for role, content in attempt],
                    add_generation_prompt=True,
                    enable_thinking=False,
                    raise_exception=_refuse,
                    strftime_now=date.today().strftime,
                ).split(_SLOT)
            except TemplateError as error:
                cause = str(error)
                continue
            if len(parts) == len(turns) + 2:
                return parts
        raise ModelError(f"The model's chat template cannot be used ({cause}).")


def _settings(file: Path) -> dict[str, Any]:
    return dict(json.loads(file.read_text(encoding="utf-8-sig"))) if file.exists() else {}


def _template(folder: Path, config: dict[str, Any]) -> str:
    file = folder / "chat_template.jinja"
    found = file.read_text(encoding="utf-8-sig") if file.exists() else config.get("chat_template")
    if isinstance(found, list):
        found = next((each["template"] for each in found if each["name"] == "default"), None)
    if not found:
        raise ModelError("it has no chat template; choose the instruction-tuned form of the model")
    return str(found)


def _refuse(message: str) -> NoReturn:
    raise TemplateError(message)

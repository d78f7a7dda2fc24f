"""A made-up tokenizer, and texts of an exact number of its tokens."""

import json
import string
from pathlib import Path

import numpy as np
from tokenizers import Tokenizer, models, pre_tokenizers, processors

from askance.models.protocols import Prompt

_CONTROLS = ("[PAD]", "[UNK]", "[CLS]", "[SEP]", "<end>", "<system>", "<user>", "<assistant>")
END_TOKEN = _CONTROLS.index("<end>")
_TEMPLATE = "{% for message in messages %}<{{ message.role }}>{{ message.content }}{% endfor %}<assistant>"
# Texts draw on this many words, which the smallest vocabulary holds.
_WORDS = 800


def write_tokenizer(folder: Path, size: int) -> None:
    """Each of the words `w0`, `w1` and so on is one token. Other text, such as a trial's, is read letter by letter."""
    letters = [*string.ascii_letters, *(f"##{letter}" for letter in string.ascii_letters), ".", "?"]
    tokens = [*_CONTROLS, *letters, *(f"w{number}" for number in range(size))][:size]
    ids = {token: place for place, token in enumerate(tokens)}
    tokenizer = Tokenizer(models.WordPiece(ids, unk_token="[UNK]"))
    tokenizer.add_special_tokens(list(_CONTROLS))
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    tokenizer.post_processor = processors.BertProcessing(("[SEP]", ids["[SEP]"]), ("[CLS]", ids["[CLS]"]))
    tokenizer.save(str(folder / "tokenizer.json"))
    settings = {"eos_token": _CONTROLS[END_TOKEN], "chat_template": _TEMPLATE}
    (folder / "tokenizer_config.json").write_text(json.dumps(settings), encoding="utf-8")


class RandomText:
    """Lengths include the control tokens that the model will add. Every instance gives the same texts."""

    def __init__(self) -> None:
        self._random = np.random.default_rng(0)

    def words(self, count: int) -> str:
        return " ".join(f"w{number}" for number in self._random.integers(_WORDS, size=count))

    def sentence(self, tokens: int) -> str:
        return self.words(tokens - 2)

    def pair(self, tokens: int) -> tuple[str, str]:
        return self.words(tokens - 13), self.words(10)

    def prompts(self, prefix: int, rests: list[int], vocabulary: int = 0) -> list[Prompt]:
        instruction, allowed = self.words(prefix - 2), tuple(self.words(vocabulary).split())
        return [Prompt(instruction, (), self.words(rest - 1), vocabulary=allowed) for rest in rests]

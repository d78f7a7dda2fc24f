"""One reply while it is drawn, token by token."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from askance.models.chat import Chat, Prompt
from askance.models.layout import Array
from askance.models.sampling import Sampling, draw, log_softmax


@dataclass(frozen=True)
class Reply:
    text: str
    # The model's own log-probability of each token drawn, before temperature and min-p. A server may give none.
    log_probabilities: tuple[float, ...]
    # False when `max_tokens` cut the reply short.
    complete: bool


class Drawing:
    def __init__(self, chat: Chat, prompt: Prompt, sampling: Sampling, sample: int) -> None:
        self._chat, self._prompt, self._sampling = chat, prompt, sampling
        self.prefix, self.rest = chat.tokens(prompt)
        self._allowed = chat.allowed(prompt)
        # Each has its own stream, so a reply does not depend on what it is batched with.
        self._random = np.random.default_rng([sampling.seed, sample, *self.rest])
        self.tokens: list[int] = []
        self._scores: list[float] = []
        self._complete = False

    @property
    def running(self) -> bool:
        return not self._complete and len(self.tokens) < self._sampling.max_tokens

    def draw(self, logits: Array) -> int:
        scores, allowed = log_softmax(logits), self._allowed
        token = draw(scores[allowed] if allowed else scores, self._sampling, self._random)
        token = allowed[token] if allowed else token
        self.tokens.append(token)
        self._scores.append(float(scores[token]))
        self._complete = token in self._chat.end_tokens or (
            self._sampling.single_line and "\n" in self._chat.decode(self.tokens).lstrip()
        )
        return token

    def guess(self, count: int) -> list[int]:
        """Up to `count` tokens that may come next. A reply held to its text's words mostly copies runs of them."""
        if not self._allowed:
            return []
        source = [*self._chat.encode(f"\n{self._prompt.text}"), *self._chat.encode(f" {self._prompt.text}")]
        count = min(count, self._sampling.max_tokens - len(self.tokens) - 1)
        for ending in (self.tokens[-2:], self.tokens[-1:]):
            if (after := _after(ending, source)) is not None:
                return source[after : after + count]
        return []

    def reply(self) -> Reply:
        text = (self._prompt.lead + self._chat.decode(self.tokens)).strip()
        return Reply(text.partition("\n")[0] if self._sampling.single_line else text, (*self._scores,), self._complete)


def _after(run: Sequence[int], source: Sequence[int]) -> int | None:
    return next((end for end in range(len(run), len(source)) if source[end - len(run) : end] == run), None)

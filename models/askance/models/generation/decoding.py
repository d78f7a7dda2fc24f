"""The state of one reply while it is decoded, token by token."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from askance.models.generation.chat import Chat
from askance.models.generation.drafting import Drafter, Guess
from askance.models.generation.sampling import log_softmax, sample_token
from askance.models.protocols import Prompt, Reply, Sampling
from askance.models.store.layout import Array


class Decoding:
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

    def advance(self, logits: Array) -> int:
        scores, allowed = log_softmax(logits), self._allowed
        token = sample_token(scores[allowed] if allowed else scores, self._sampling, self._random)
        token = allowed[token] if allowed else token
        self.tokens.append(token)
        self._scores.append(float(scores[token]))
        self._complete = token in self._chat.end_tokens or (
            self._sampling.single_line and "\n" in self._chat.decode(self.tokens).lstrip()
        )
        return token

    def guesses(self) -> Iterator[tuple[float, Guess]]:
        return self._drafter.guesses(self.tokens, self._sampling.max_tokens - len(self.tokens) - 1)

    @cached_property
    def _drafter(self) -> Drafter:
        return Drafter(self._chat, self._prompt, self._allowed)

    def reply(self) -> Reply:
        text = (self._prompt.lead + self._chat.decode(self.tokens)).strip()
        return Reply(text.partition("\n")[0] if self._sampling.single_line else text, (*self._scores,), self._complete)

"""Guessing a reply's next tokens by prompt lookup. One that is held to its text's words mostly copies runs of them."""

import heapq
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence

from askance.models.generation.chat import Chat
from askance.models.protocols import Prompt

Guess = tuple[int, ...]

# The odds that a source goes on as it did, against 1 that the reply takes its own turn, by the tokens that match.
_ODDS = (0.0, 1.5, 6.0, 20.0, 50.0)
# What those odds are multiplied by where the source is a worked example.
_OF_EXAMPLES = 0.5
# The odds of the tokens that follow the last one that was copied, since a reply leaves words out.
_SKIPS = (0.3, 0.3, 0.2, 0.1, 0.1)
# A less likely token costs a pass more time than it saves.
_WORTH = 0.1


class Drafter:
    def __init__(self, chat: Chat, prompt: Prompt, allowed: Collection[int]) -> None:
        line = chat.encode("\n")[-1:]
        self._allowed, self._opening = set(allowed), line + chat.encode(prompt.lead)
        self._text = chat.encode(f" {prompt.text}")
        self._sources = [
            (self._text, 1.0),
            (chat.encode(f" {prompt.text[:1].lower()}{prompt.text[1:40]}")[:3], 1.0),
            ((line + chat.encode(prompt.text))[:4], _OF_EXAMPLES),
            *((line + chat.encode(reply), _OF_EXAMPLES) for _, reply in prompt.examples),
        ]

    def guesses(self, said: Sequence[int], most: int) -> Iterator[tuple[float, Guess]]:
        """Yield runs of up to `most` tokens that may follow, each after its chance, the likeliest first.

        A run comes after the one that it lengthens.
        """
        own, waiting = [*self._opening, *said], [(-1.0, Guess())] if self._allowed else []
        while waiting:
            chance, guess = heapq.heappop(waiting)
            if guess:
                yield -chance, guess
            for token, share in self._next([*own, *guess]).items() if len(guess) < most else ():
                if -chance * share >= _WORTH:
                    heapq.heappush(waiting, (chance * share, (*guess, token)))

    def _next(self, own: Sequence[int]) -> dict[int, float]:
        """The reply is a source too, since the lines of a split repeat each other's openings."""
        if not own:
            return {}
        odds = defaultdict[int, float](float)
        for source, share in (*self._sources, (own, 1.0)):
            for at in range(1, len(source)):
                if source[at - 1] == own[-1]:
                    odds[source[at]] += share * _ODDS[_matching(own, source, at)]
        copied = next((self._text.index(token) for token in reversed(own[-3:]) if self._text.count(token) == 1), None)
        for token, skip in zip(() if copied is None else self._text[copied + 1 :], _SKIPS, strict=False):
            odds[token] += skip
        possible = {token: each for token, each in odds.items() if token in self._allowed}
        total = 1 + sum(possible.values())
        return {token: each / total for token, each in possible.items()}


def _matching(own: Sequence[int], source: Sequence[int], end: int) -> int:
    """Count the tokens with which both the reply and the source before `end` close."""
    most = min(len(own), end, len(_ODDS) - 1)
    return next((count for count in range(most) if own[-1 - count] != source[end - 1 - count]), most)

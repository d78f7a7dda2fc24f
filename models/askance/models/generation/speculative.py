"""Speculative decoding over a token tree. A CPU pays for every token that it reads and every pass over the weights."""

import heapq
import threading
from collections.abc import Iterator, Sequence
from itertools import groupby, islice, repeat
from pathlib import Path

import numpy as np

from askance.models.generation.batched import BatchedGenerator
from askance.models.generation.decoding import Decoding
from askance.models.generation.drafting import Guess
from askance.models.generation.prefix_cache import PrefixCache
from askance.models.generation.token_tree import Branch, Tree, make_branching
from askance.models.protocols import Prompt, Sampling
from askance.models.runtime.device import Session
from askance.models.store.layout import GRAPH_FILE, PREFIX_FOLDER, Array

# Key-values take 0.4 MB a token in the default model. The smaller buffer is kept between calls.
_USUAL_TOKENS, _BATCH_TOKENS = 640, 1536
# Up to about this many tokens cost little more than one, so a pass is filled up with draft tokens.
_PASS = 14


class SpeculativeGenerator(BatchedGenerator):
    """Gives the replies that `BatchedGenerator` gives. A draft token is kept only where it is then sampled."""

    def _open(self, folder: Path) -> Session:
        self._prefix_cache = PrefixCache(folder / PREFIX_FOLDER)
        self._usual: Array | None = None
        model = self._tapped(folder / GRAPH_FILE)
        make_branching(model)
        return Session(folder / GRAPH_FILE, self.device, model.SerializeToString())

    def _states(self, prefix: list[int], rest: list[int], cancel: threading.Event | None) -> list[Array]:
        return self.plant(prefix, len(rest), cancel).states(rest, cancel)

    def _next_logits(self, prompts: Sequence[Prompt], said: Sequence[int], cancel: threading.Event | None) -> Array:
        """The prompts have one prefix."""
        encoded = [self._chat.tokens(prompt) for prompt in prompts]
        tree = self.plant(encoded[0][0], sum(len(rest) + len(said) for _, rest in encoded), cancel)
        grown = tree.grow([Branch(tree.root, [*rest, *said]) for _, rest in encoded], cancel)
        return np.array([logits for [(_, logits)] in grown])

    def _decode(self, decodings: Sequence[Decoding], sampling: Sampling, cancel: threading.Event | None) -> None:
        for batch, room in self._batches(decodings, sampling):
            tree = self.plant(batch[0].prefix, room, cancel)
            # What is left of the buffer, for draft tokens that prove wrong.
            spare = min(_USUAL_TOKENS, self._limit) - tree.size - room
            # For each reply: the node that it has reached, and its tokens that are still to be read.
            ends = {decoding: (tree.root, decoding.rest) for decoding in batch}
            while ends:
                unread = len({(node, *tokens) for node, tokens in ends.values()})
                guesses = _likeliest(list(ends), min(_PASS - unread, spare))
                tried = [*((decoding, Guess()) for decoding in ends), *guesses]
                branches = [Branch(ends[each][0], [*ends[each][1], *guess], 1 + len(guess)) for each, guess in tried]
                read = {key: nodes[-1] for key, nodes in zip(tried, tree.grow(branches, cancel), strict=True)}
                spare -= len(guesses)
                for decoding in list(ends):
                    said = Guess()
                    while decoding.running and (decoding, said) in read:
                        node, logits = read[decoding, said]
                        said = (*said, decoding.advance(logits))
                    spare += len(said) - 1
                    ends[decoding] = node, [said[-1]]
                ends = {decoding: end for decoding, end in ends.items() if decoding.running}

    def _batches(self, decodings: Sequence[Decoding], sampling: Sampling) -> Iterator[tuple[list[Decoding], int]]:
        """Yield decodings that share a prefix, with the tokens that they may add to it."""
        for prefix, alike in groupby(sorted(decodings, key=lambda each: each.prefix), lambda each: each.prefix):
            batch, room = list[Decoding](), 0
            for decoding in alike:
                alone = len(decoding.rest) + sampling.max_tokens
                added = sampling.max_tokens if batch and batch[-1].rest == decoding.rest else alone
                if batch and len(prefix) + room + added > min(_BATCH_TOKENS, self._limit):
                    yield batch, room
                    batch, room, added = [], 0, alone
                batch.append(decoding)
                room += added
            yield batch, room

    def plant(self, prefix: list[int], room: int, cancel: threading.Event | None) -> Tree:
        """Return a tree that has read `prefix`, with room for that many more tokens.

        It lasts until the next is planted.
        """
        self._check_length(len(prefix) + room)
        buffer = self._buffer(len(prefix) + room)
        cache, opening = dict(zip(self._cache_names, buffer, strict=True)), buffer[..., : len(prefix), :]
        if (known := self._prefix_cache.get(prefix, opening.shape)) is not None:
            opening[:] = known
        else:
            bare = Tree(self._session, cache, 0)
            bare.grow([Branch(bare.root, prefix)], cancel)
            self._prefix_cache.keep(prefix, opening.copy())
        return Tree(self._session, cache, len(prefix))

    def _buffer(self, tokens: int) -> Array:
        if tokens > _USUAL_TOKENS:
            return self._zeros(1, tokens)
        if self._usual is None:
            self._usual = self._zeros(1, _USUAL_TOKENS)
        return self._usual


def _likeliest(decodings: Sequence[Decoding], count: int) -> list[tuple[Decoding, Guess]]:
    """Each guess adds one token to a pass."""
    ranked = heapq.merge(*(zip(each.guesses(), repeat(each)) for each in decodings), key=lambda pair: -pair[0][0])
    return [(decoding, guess) for (_, guess), decoding in islice(ranked, max(count, 0))]

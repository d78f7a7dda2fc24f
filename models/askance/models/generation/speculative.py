"""Speculative decoding over a token tree. A CPU pays for every token that it reads and every pass over the weights."""

import threading
from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path

import numpy as np

from askance.models.generation.batched import BatchedGenerator
from askance.models.generation.decoding import Decoding
from askance.models.generation.prefix_cache import PrefixCache
from askance.models.generation.token_tree import Branch, Tree, make_branching
from askance.models.protocols import Prompt, Sampling
from askance.models.runtime.device import Session
from askance.models.store.layout import GRAPH_FILE, PREFIX_FOLDER, Array

# Key-values take 0.4 MB a token in the default model. The smaller buffer is kept between calls.
_USUAL_TOKENS, _BATCH_TOKENS = 640, 1536
# Up to about this many tokens cost little more than one, so a pass is filled up with draft tokens.
_PASS, _MAX_DRAFTED = 9, 5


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
            branches = {decoding: Branch(tree.root, decoding.rest) for decoding in batch}
            while branches:
                ends: dict[Decoding, int] = {}
                for (decoding, branch), nodes in zip(
                    branches.items(), tree.grow([*branches.values()], cancel), strict=True
                ):
                    drafted = branch.tokens[len(branch.tokens) - branch.wanted + 1 :]
                    for (node, logits), draft in zip(nodes, [*drafted, None], strict=True):
                        ends[decoding] = node
                        if decoding.advance(logits) != draft or not decoding.running:
                            break
                        spare += 1
                running = [decoding for decoding in ends if decoding.running]
                width, branches = _PASS // max(len({(ends[each], each.tokens[-1]) for each in running}), 1), {}
                for decoding in running:
                    drafted = decoding.draft(max(min(width - 1, _MAX_DRAFTED, spare), 0))
                    spare -= len(drafted)
                    branches[decoding] = Branch(ends[decoding], [decoding.tokens[-1], *drafted], 1 + len(drafted))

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

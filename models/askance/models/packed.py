"""The generator on a CPU, which pays for every token that it reads and for every pass over the weights."""

import threading
from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path

import numpy as np

from askance.models.chat import Prompt
from askance.models.device import Session
from askance.models.drawing import Drawing
from askance.models.generator import Generator
from askance.models.layout import GRAPH_FILE, PREFIX_FOLDER, Array
from askance.models.prefixes import Prefixes
from askance.models.sampling import Sampling
from askance.models.tree import Branch, Tree, branching

# Key-values take 0.4 MB a token in the default model. The smaller buffer is kept between calls.
_USUAL_TOKENS, _BATCH_TOKENS = 640, 1536
# Up to about this many tokens cost little more than one, so a pass is filled up with guesses.
_PASS, _MAX_GUESSED = 9, 5


class PackedGenerator(Generator):
    """Gives the replies that `Generator` gives. A guessed token is kept only where it is then drawn."""

    def _open(self, folder: Path) -> Session:
        self._openings = Prefixes(folder / PREFIX_FOLDER)
        self._usual: Array | None = None
        return Session(folder / GRAPH_FILE, self.device, branching(folder / GRAPH_FILE))

    def _next_logits(self, prompts: Sequence[Prompt], said: Sequence[int], cancel: threading.Event | None) -> Array:
        """The prompts have one prefix."""
        encoded = [self._chat.tokens(prompt) for prompt in prompts]
        tree = self.plant(encoded[0][0], sum(len(rest) + len(said) for _, rest in encoded), cancel)
        grown = tree.grow([Branch(tree.root, [*rest, *said]) for _, rest in encoded], cancel)
        return np.array([logits for [(_, logits)] in grown])

    def _draw(self, drawings: Sequence[Drawing], sampling: Sampling, cancel: threading.Event | None) -> None:
        for batch, room in self._batches(drawings, sampling):
            tree = self.plant(batch[0].prefix, room, cancel)
            # What is left of the buffer, for guesses that prove wrong.
            spare = min(_USUAL_TOKENS, self._limit) - tree.size - room
            branches = {drawing: Branch(tree.root, drawing.rest) for drawing in batch}
            while branches:
                ends: dict[Drawing, int] = {}
                for (drawing, branch), nodes in zip(
                    branches.items(), tree.grow([*branches.values()], cancel), strict=True
                ):
                    guessed = branch.tokens[len(branch.tokens) - branch.wanted + 1 :]
                    for (node, logits), guess in zip(nodes, [*guessed, None], strict=True):
                        ends[drawing] = node
                        if drawing.draw(logits) != guess or not drawing.running:
                            break
                        spare += 1
                running = [drawing for drawing in ends if drawing.running]
                width, branches = _PASS // max(len({(ends[each], each.tokens[-1]) for each in running}), 1), {}
                for drawing in running:
                    guessed = drawing.guess(max(min(width - 1, _MAX_GUESSED, spare), 0))
                    spare -= len(guessed)
                    branches[drawing] = Branch(ends[drawing], [drawing.tokens[-1], *guessed], 1 + len(guessed))

    def _batches(self, drawings: Sequence[Drawing], sampling: Sampling) -> Iterator[tuple[list[Drawing], int]]:
        """Drawings with one prefix, and the tokens that they may add to it."""
        for prefix, alike in groupby(sorted(drawings, key=lambda each: each.prefix), lambda each: each.prefix):
            batch, room = list[Drawing](), 0
            for drawing in alike:
                alone = len(drawing.rest) + sampling.max_tokens
                added = sampling.max_tokens if batch and batch[-1].rest == drawing.rest else alone
                if batch and len(prefix) + room + added > min(_BATCH_TOKENS, self._limit):
                    yield batch, room
                    batch, room, added = [], 0, alone
                batch.append(drawing)
                room += added
            yield batch, room

    def plant(self, prefix: list[int], room: int, cancel: threading.Event | None) -> Tree:
        """A tree that has read `prefix`, with room for that many more tokens. It lasts until the next is planted."""
        self._check_length(len(prefix) + room)
        buffer = self._buffer(len(prefix) + room)
        cache, opening = dict(zip(self._cache_names, buffer, strict=True)), buffer[..., : len(prefix), :]
        if (known := self._openings.get(prefix, opening.shape)) is not None:
            opening[:] = known
        else:
            bare = Tree(self._session, cache, 0)
            bare.grow([Branch(bare.root, prefix)], cancel)
            self._openings.keep(prefix, opening.copy())
        return Tree(self._session, cache, len(prefix))

    def _buffer(self, tokens: int) -> Array:
        if tokens > _USUAL_TOKENS:
            return self._zeros(1, tokens)
        if self._usual is None:
            self._usual = self._zeros(1, _USUAL_TOKENS)
        return self._usual

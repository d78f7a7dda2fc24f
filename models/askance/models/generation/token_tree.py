"""Many continuations of one opening, held as a single sequence in which each token sees only its own ancestors.

What they share is read and stored once, and one pass over the weights serves all of them, whatever their lengths.
"""

import threading
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import onnx
from onnx import TensorProto
from onnx.helper import make_tensor_value_info

from askance.models.runtime.device import Session
from askance.models.runtime.hidden_states import STATES
from askance.models.store.layout import LAST_TOKEN, Array

# More tokens in one run save no time, and take memory.
_PIECE = 128
_HIDDEN = -1e9


@dataclass(frozen=True)
class Branch:
    """Tokens that follow the node `parent`. The logits after the last `wanted` of them are asked for."""

    parent: int
    tokens: Sequence[int]
    wanted: int = 1


def make_branching(model: onnx.ModelProto) -> None:
    """Have the generator's graph be told each token's position, what it may see, and whose logits are wanted."""
    graph = model.graph
    for node in graph.node:
        if node.op_type == "GroupQueryAttention":
            node.input.extend(["positions", "hidden"])
        elif node.op_type == "Gather" and node.input[1] == LAST_TOKEN:
            node.input[1] = "wanted"
    graph.input.append(make_tensor_value_info("positions", TensorProto.INT64, [1, "tokens"]))
    graph.input.append(make_tensor_value_info("hidden", TensorProto.FLOAT, [1, 1, "tokens", "nodes"]))
    graph.input.append(make_tensor_value_info("wanted", TensorProto.INT64, ["wanted"]))
    graph.output[0].type.tensor_type.ClearField("shape")


class Tree:
    """A node is a token's place in the cache."""

    def __init__(self, session: Session, cache: dict[str, Array], trunk: int) -> None:
        """The first `trunk` places of `cache` hold the opening already."""
        self._session, self._cache, self._trunk = session, cache, trunk
        self.root, self.size = trunk - 1, trunk
        # For each later node, its ancestors after the trunk, and itself.
        self._paths: dict[int, list[int]] = {self.root: []}

    def grow(self, branches: Sequence[Branch], cancel: threading.Event | None) -> list[list[tuple[int, Array]]]:
        """Return, for each branch, its wanted nodes with their logits. Branches that start alike share those nodes."""
        added: dict[tuple[int, int, bool], int] = {}
        ends: list[list[int]] = []
        for branch in branches:
            node, nodes = branch.parent, []
            for place, token in enumerate(branch.tokens, 1):
                parent, is_wanted = node, place > len(branch.tokens) - branch.wanted
                node = added.setdefault((parent, token, is_wanted), self.size + len(added))
                self._paths[node] = [*self._paths[parent], node]
                nodes += [node] if is_wanted else []
            ends.append(nodes)
        logits, waiting = dict[int, Array](), [(token, is_wanted) for _, token, is_wanted in added]
        for start in range(0, len(waiting), _PIECE):
            logits |= self._read(waiting[start : start + _PIECE], cancel)
        return [[(node, logits[node]) for node in nodes] for nodes in ends]

    def states(self, tokens: Sequence[int], cancel: threading.Event | None) -> list[Array]:
        """Read the tokens after a bare trunk. Return the logits after the last one, and the hidden states of all."""
        nodes = range(self.size, self.size + len(tokens))
        self._paths |= {node: [*nodes[: count + 1]] for count, node in enumerate(nodes)}
        return self._run(tokens, [len(tokens) - 1], ("logits", STATES), cancel)

    def _read(self, piece: Sequence[tuple[int, bool]], cancel: threading.Event | None) -> dict[int, Array]:
        first, wanted = self.size, [row for row, (_, is_wanted) in enumerate(piece) if is_wanted] or [0]
        [logits] = self._run([token for token, _ in piece], wanted, ("logits",), cancel)
        return {first + row: found for row, found in zip(wanted, logits[0], strict=True)}

    def _run(
        self, piece: Sequence[int], wanted: Sequence[int], outputs: Sequence[str], cancel: threading.Event | None
    ) -> list[Array]:
        first, self.size = self.size, self.size + len(piece)
        paths = [self._paths[node] for node in range(first, self.size)]
        hidden = np.full((1, 1, len(piece), self.size), _HIDDEN, np.float32)
        hidden[..., : self._trunk] = 0
        for row, path in enumerate(paths):
            hidden[0, 0, row, path] = 0
        inputs: dict[str, Array] = {
            "input_ids": np.array([piece], np.int64),
            "positions": np.array([[self.root + len(path) for path in paths]], np.int64),
            "hidden": hidden,
            "wanted": np.array(wanted, np.int64),
            "last_positions": np.array([self.size - 1], np.int32),
            "longest": np.array(self.size, np.int32),
        }
        return self._session.run_with_cache(inputs, self._cache, keep_on_device=False, outputs=outputs, cancel=cancel)

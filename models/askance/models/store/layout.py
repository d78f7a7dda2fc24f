"""The files of a converted model, and the array type that every part passes around."""

from typing import Any

from numpy.typing import NDArray

Array = NDArray[Any]

DATA_FILE = "weights.bin"
GRAPH_FILE = "model.onnx"
# CUDA's attention kernel takes 16-bit values only. This second generator graph shares the first one's data file.
HALF_GRAPH_FILE = "model.half.onnx"
# The two nodes that read the 16-bit embedding table.
LOOKUP_NODES = ("look_up", "widen")
# The node that multiplies by 8-bit weights, and the endings of its input's names: rotated, its scale, and in 8 bits.
INT8_MATMUL = "MatMulIntegerToFloat"
ROTATED, STEP, CODES = ".turned", ".step", ".bytes"
# How the names start of the nodes that a GPU does without.
CPU_ONLY = "cpu."
# A matrix's inputs come in a multiple of this, which a GPU's kernel takes as one block.
BLOCK = 32
# The constant by which a generator's graph picks the token whose logits it returns.
LAST_TOKEN = "last"
PREFIX_FOLDER = "prefixes"
TRIAL_FILE = "trial.npy"
# An added reranker's table of word vectors.
WORDS_FILE = "words.npy"
# Far more than any prompt here needs.
MAX_POSITIONS = 8192
# The values in DeBERTa's graph that say where the score for each two tokens' distance lies.
DISTANCE_TABLES = ("by_query", "by_key")

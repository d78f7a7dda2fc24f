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
TRIAL_FILE = "trial.npy"
# An added reranker's table of word vectors.
WORDS_FILE = "words.npy"
# Far more than any prompt here needs.
MAX_POSITIONS = 8192

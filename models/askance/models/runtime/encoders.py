"""The two models that read a pair of texts: the reranker and the verifier."""

import functools
import json
import re
import threading
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from tokenizers import Encoding, Tokenizer

from askance.errors import DeviceError, ModelError, stop_if_set
from askance.models.generation.sampling import log_softmax
from askance.models.protocols import Judgement, Pair, Reranker, SentenceScores, SentenceStates, TokenStates, Verifier
from askance.models.runtime import sentence_heads, token_similarity
from askance.models.runtime.device import Session
from askance.models.runtime.hidden_states import STATES, cut, tapped
from askance.models.store.layout import DATA_FILE, GRAPH_FILE, Array

# Padded tokens in one run. More saves little on a CPU. WebGPU promises only 128 MB for one layer's attention scores.
_BATCH_TOKENS = {"cpu": 512, "webgpu": 2048, "cuda": 8192}
# Only the opening of a longer sentence is analysed.
_SENTENCE_TOKENS = 192
# By a model's number of layers, those that a sentence's heads may read. The pass ends at the last.
SENTENCE_LAYERS = {12: (3, 5, 7), 24: (6, 9, 12)}
# The layer that the word head reads. The last one computes only the token that is classified.
LATE_LAYER = {12: 11, 24: 22}
_TRIAL = (
    ("The ferry leaves the harbour at noon.", "The ferry leaves at noon."),
    ("The ferry leaves at noon.", "No ferry ever leaves."),
    ("When does the ferry leave?", "Copper conducts heat well."),
)


class PairEncoder:
    def __init__(self, folder: Path, device: str, half: bool = False) -> None:
        self.device, self.half, self._folder = device, half, folder
        self._config = json.loads((folder / "config.json").read_text(encoding="utf-8"))
        self._session = Session(folder / GRAPH_FILE, device, self._edited_graph(), half)
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()
        controls = [token.content for token in self._tokenizer.get_added_tokens_decoder().values()]
        self._control = re.compile("|".join(map(re.escape, controls)) or "(?!)")

    def logits(self, pairs: Sequence[Pair], cancel: threading.Event | None = None) -> Array:
        """Return one row for each pair."""
        encoded = [self._tokenizer.encode(*map(self._as_text, pair)) for pair in pairs]
        logits = np.zeros((len(pairs), len(self._config["id2label"])), np.float32)
        for rows, inputs in self._batches(encoded):
            logits[rows] = self._session.run(inputs, "logits", cancel)
        return logits

    def _batches(self, encoded: Sequence[Encoding]) -> Iterator[tuple[list[int], dict[str, Array]]]:
        """Yield the numbers of pairs of like length, and their padded inputs."""
        waiting = sorted(range(len(encoded)), key=lambda index: -len(encoded[index]))
        while waiting:
            self._require_room(width := len(encoded[waiting[0]]))
            size = max(1, _BATCH_TOKENS[self.device] // width)
            rows, waiting = waiting[:size], waiting[size:]
            for row in rows:
                encoded[row].pad(width, pad_id=self._config["pad_token_id"])
            inputs = {
                "input_ids": [encoded[row].ids for row in rows],
                "attention_mask": [encoded[row].attention_mask for row in rows],
                "token_type_ids": [encoded[row].type_ids for row in rows],
            }
            yield rows, {name: np.array(inputs[name], np.int64) for name in self._session.input_names}

    def exercise(self) -> None:
        """Do a piece of work of the usual size, by which a device is timed."""
        self.logits([(" ".join([_TRIAL[0][0]] * 12), _TRIAL[0][1])] * 2)

    def trial(self) -> Array:
        return self.logits(_TRIAL)

    def _edited_graph(self) -> bytes | None:
        return None

    def _require_room(self, tokens: int) -> None:
        if tokens > (limit := self._config["max_position_embeddings"]):
            raise ModelError(f"The text is longer than the {limit} tokens that the model can read at once.")

    def _as_text(self, text: str) -> str:
        """Break up a control token such as [SEP], which some vocabularies also hold as an ordinary piece."""
        return self._control.sub(lambda match: f"{match[0][0]} {match[0][1:]}", text)


class OnnxReranker(PairEncoder, Reranker):
    def __init__(self, folder: Path, device: str, half: bool = False) -> None:
        super().__init__(folder, device, half)
        # The start of a passage is enough to rank it; a verdict always reads all of it.
        self._tokenizer.enable_truncation(self._config["max_position_embeddings"])

    def relevance(self, query: str, passages: Sequence[str], cancel: threading.Event | None = None) -> list[float]:
        return [float(row[0]) for row in self.logits([(query, passage) for passage in passages], cancel)]

    def exercise(self) -> None:
        self.relevance(_TRIAL[2][0], [" ".join([_TRIAL[0][0]] * 5)] * 20)

    def similarity(self, query: str, passages: Sequence[str]) -> list[float]:
        asked, *others = self._tokenizer.encode_batch_fast([query, *passages], add_special_tokens=False)
        return token_similarity.similarity(self._vectors, asked.ids, [passage.ids for passage in others])

    @functools.cached_property
    def _vectors(self) -> Array:
        return token_similarity.word_vectors(self._folder)


class OnnxVerifier(PairEncoder, Verifier):
    def judge(self, pairs: Sequence[Pair], cancel: threading.Event | None = None) -> list[Judgement]:
        return self._judgements(self.logits(pairs, cancel))

    def token_states(self, pairs: Sequence[Pair], cancel: threading.Event | None = None) -> list[TokenStates]:
        encoded = [self._tokenizer.encode(self._as_text(premise), self._blanked(claim)) for premise, claim in pairs]
        found = dict[int, TokenStates]()
        for rows, inputs in self._batches(encoded):
            logits, states = self._session.run_all(inputs, ["logits", STATES], cancel)
            for row, judgement, own in zip(rows, self._judgements(logits), states, strict=True):
                tokens = [at for at, sequence in enumerate(encoded[row].sequence_ids) if sequence == 1]
                offsets = encoded[row].offsets
                found[row] = TokenStates(judgement, tuple(offsets[at] for at in tokens), own[tokens])
        return [found[row] for row in range(len(pairs))]

    def _blanked(self, text: str) -> str:
        """Offsets count in the text as it was given, so a control token in it is blanked in place."""
        return self._control.sub(lambda match: f" {match[0][1:]}", text)

    def _edited_graph(self) -> bytes | None:
        layer = LATE_LAYER.get(self._config.get("num_hidden_layers"))
        return tapped(self._folder / GRAPH_FILE, layer) if layer and (self._folder / DATA_FILE).exists() else None

    def _judgements(self, logits: Array) -> list[Judgement]:
        columns = {label.lower(): int(index) for index, label in self._config["id2label"].items()}
        against = columns.get("contradiction")
        return [
            Judgement(float(row[columns["entailment"]]), 0.0 if against is None else float(row[against]))
            for row in np.exp(log_softmax(logits))
        ]

    def fits(self, premise: str, hypothesis: str) -> bool:
        pair = self._tokenizer.encode(self._as_text(premise), self._as_text(hypothesis))
        return bool(len(pair) <= self._config["max_position_embeddings"])

    def sentence_states(self, text: str, cancel: threading.Event | None = None) -> SentenceStates:
        stop_if_set(cancel)
        encoded = self._tokenizer.encode(self._blanked(text))
        *opening, end = encoded.ids
        ids = np.array([[*opening[: _SENTENCE_TOKENS - 1], end]], np.int64)
        states = self._first_half.run({"input_ids": ids, "attention_mask": np.ones_like(ids)}, STATES, cancel)
        return SentenceStates(text, tuple(encoded.offsets[1 : ids.shape[1] - 1]), states)

    def analyse(self, text: str, name: str, cancel: threading.Event | None = None) -> SentenceScores:
        return sentence_heads.scored(self.sentence_states(text, cancel), name)

    @functools.cached_property
    def _first_half(self) -> Session:
        graph = self._folder / GRAPH_FILE
        try:
            return Session(graph, self.device, cut(graph, SENTENCE_LAYERS[self._config["num_hidden_layers"]]))
        except Exception as error:  # The runtime's errors share no narrower base.
            raise DeviceError(self.device, f"its hidden states could not be opened ({error})") from error

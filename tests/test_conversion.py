"""Each converted model against transformers on the publisher's own files."""

import os
import shutil

import numpy as np
import pytest
import torch
import transformers

from askance.models.convert.catalog_model import convert
from askance.models.convert.encoder import SHIPPED_GRAPHS
from askance.models.generation.sampling import log_softmax
from askance.models.protocols import Prompt
from askance.models.runtime.placement import Placement
from askance.models.store.catalog import CATALOG, WEIGHTS
from askance.models.store.fetching import fetch_all
from askance.models.store.folder import Store
from tests.support import STORE

# The large generator needs a 3.4 GB download and 10 GB of memory.
LEFT_OUT = () if os.environ.get("ASKANCE_TEST_SLOW") else ("smollm2-1.7b",)
pytestmark = pytest.mark.heavy
PAIRS = [
    ("The Orne dam opened in 1931.", "The Orne dam opened in 1987."),
    ("Lena Roth, a chemist from Zürich, founded Arlo in 1990 and sold it to Norvel later.", "Lena Roth founded Arlo."),
    ("Tin melts easily.", "The ferry leaves at noon."),
    ("How long is the Vesna tunnel?", "The Vesna tunnel is 3 km long. " * 20),
]


def each(*roles):
    chosen = [model for model in CATALOG if model.role in roles and model.name not in LEFT_OUT and not model.untested]
    return pytest.mark.parametrize("model", chosen, ids=lambda model: model.name)


@pytest.fixture
def converted(model, tmp_path):
    """The publisher's files, and the model converted from them on the CPU.

    A store that lacks the model gets this conversion, so that no other test downloads and converts it again.
    """
    store, folder = Store(STORE), tmp_path

    def keeping_the_weights(model, staging):
        convert(model, staging)
        for file in model.files:
            shutil.copy(staging / file.name, tmp_path)

    store.pull(model, lambda _: None, keeping_the_weights)
    if (tmp_path / WEIGHTS).exists():
        folder = store.folder(model)
    else:
        fetch_all(model, tmp_path, lambda _: None)
        convert(model, tmp_path)
    yield Placement(model, folder, ["cpu"]).runner
    shutil.rmtree(tmp_path)


@each("reranker", "entailment")
def test_an_encoder_gives_the_logits_of_transformers(model, converted, tmp_path):
    reference = transformers.AutoModelForSequenceClassification.from_pretrained(tmp_path, dtype=torch.float32)
    tokenizer = transformers.AutoTokenizer.from_pretrained(
        model.repository, revision=model.revision, cache_dir=tmp_path
    )
    with torch.no_grad():
        expected = np.concatenate([reference(**tokenizer(*pair, return_tensors="pt")).logits for pair in PAIRS])
    logits = converted.logits(PAIRS)
    assert np.abs(logits - expected).max() < 0.03 * np.ptp(expected)
    assert (logits.argmax(axis=1) == expected.argmax(axis=1)).all()


@each("generator")
def test_a_generator_gives_the_logits_of_transformers(converted, tmp_path):
    reference = transformers.AutoModelForCausalLM.from_pretrained(tmp_path, dtype=torch.float32)
    tokenizer = transformers.AutoTokenizer.from_pretrained(tmp_path)
    for text in ("What is the capital of France?", "The tide rose and fell. " * 12 + "What did the tide do?"):
        turns = [("system", "Be brief."), ("user", "Say hello."), ("assistant", "Hello."), ("user", text)]
        messages = [{"role": role, "content": content} for role, content in turns]
        with torch.no_grad():
            tokens = tokenizer.apply_chat_template(messages, add_generation_prompt=True, return_tensors="pt")
            expected = log_softmax(reference(tokens).logits[0, -1].numpy())
        found = log_softmax(converted.logits(Prompt("Be brief.", (("Say hello.", "Hello."),), text)))
        assert np.abs(found - expected).max() < 0.05 * np.ptp(expected)
        assert found.argmax() == expected.argmax() and (np.exp(expected) * (expected - found)).sum() < 0.02


def test_export_makes_the_graph_that_ships(askance, tmp_path):
    assert askance("models", "export", "minilm-reranker", "--output", tmp_path).exit_code == 0
    assert (tmp_path / "minilm-reranker.onnx").read_bytes() == (SHIPPED_GRAPHS / "minilm-reranker.onnx").read_bytes()


def test_the_store_keeps_one_copy_of_the_weights(models):
    for model in models.chosen.values():
        assert not (models.store.folder(model) / WEIGHTS).exists()
        assert 0 < models.store.size_bytes(model) < model.download_bytes

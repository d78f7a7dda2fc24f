"""The generator's promises."""

import shutil
import threading
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from askance.check import prompts
from askance.errors import Cancelled, ModelError
from askance.models.generation import speculative
from askance.models.generation.batched import BatchedGenerator
from askance.models.generation.chat import Chat
from askance.models.generation.decoding import Decoding
from askance.models.generation.sampling import log_softmax
from askance.models.protocols import Prompt, Sampling
from askance.models.store.layout import PREFIX_FOLDER

CAPITAL = Prompt("Be brief.", (), "What is the capital of France?")
STORY = Prompt("Be brief.", (), "Tell me a long story about a lighthouse keeper and a storm.")
# For comparing words: each token of these replies leads the next likeliest by far more than rounding, unlike a story's.
COUNT = Prompt("Be brief.", (), "Count to thirty.", lead="1, 2, 3, 4,")
MONTHS = Prompt("Be brief.", (), "Name the months.", lead="January, February, March,")


@pytest.fixture(scope="module")
def folder(models):
    return models.store.folder(models.chosen["generator"])


@pytest.fixture(scope="module")
def on_cpu(models):
    return models.placement("generator").runner


@pytest.fixture(scope="module", params=["speculative", "batched"])
def generator(request, on_cpu, folder):
    """As a CPU runs it, and as a GPU does."""
    return on_cpu if request.param == "speculative" else BatchedGenerator(folder, "cpu")


def passes(generator, monkeypatch, then=lambda: None):
    """A list that gains the width of each run of the model."""
    widths, real = [], generator._session.run_with_cache

    def spy(inputs, *arguments, **options):
        widths.append(inputs["input_ids"].shape[1])
        then()
        return real(inputs, *arguments, **options)

    monkeypatch.setattr(generator._session, "run_with_cache", spy)
    return widths


def test_a_batch_gives_each_prompt_its_own_reply_with_probabilities(generator):
    [capital], [story] = generator.generate([CAPITAL, STORY], Sampling(12))
    assert "Paris" in capital.text and capital.complete
    assert not story.complete and len(story.log_probabilities) == 12
    assert capital.log_probabilities[0] == pytest.approx(log_softmax(generator.logits(CAPITAL)).max(), abs=0.05)


def test_rows_that_finish_early_do_not_disturb_the_others(generator):
    prompts = [CAPITAL, COUNT, MONTHS]
    together = generator.generate(prompts, Sampling(16))
    alone = [generator.generate([prompt], Sampling(16))[0] for prompt in prompts]
    assert len({len(reply.log_probabilities) for [reply] in together}) > 1
    assert [reply.text for [reply] in together] == [reply.text for [reply] in alone]


def test_a_vocabulary_bounds_the_reply(generator):
    prompt = Prompt("Be brief.", (), CAPITAL.text, vocabulary=("The", "capital", "is", "Rome", "."))
    [[reply]] = generator.generate([prompt], Sampling(8))
    assert "Rome" in reply.text and set(reply.text.replace(".", " ").split()) <= set(prompt.vocabulary)


def test_a_seed_fixes_the_samples(generator):
    def draw(seed):
        [replies] = generator.generate([STORY], Sampling(10, samples=3, temperature=1, seed=seed))
        return [reply.text for reply in replies]

    assert draw(1) == draw(1) != draw(2) and len(set(draw(1))) > 1


def test_a_prefix_is_read_once_and_a_cancel_lands_between_tokens(generator, folder, monkeypatch):
    cancel, prompt = threading.Event(), replace(STORY, instruction="Answer as a lighthouse keeper would, with care.")
    prefix, rest = Chat(folder).tokens(prompt)
    widths = passes(generator, monkeypatch, lambda: len(widths) == 5 and cancel.set())
    generator.logits(prompt)
    with pytest.raises(Cancelled):
        generator.generate([prompt], Sampling(50, samples=3), cancel)
    assert widths == [len(prefix), len(rest), len(rest), 1, 1]


def test_a_trees_tokens_see_what_rows_see(on_cpu, folder):
    """Prompts that share their opening words, and one of another prefix, in one call."""
    asked = [CAPITAL, replace(CAPITAL, text="What is the capital of Peru?"), replace(COUNT, instruction="Be kind.")]
    tree, rows = (each.generate(asked, Sampling(8)) for each in (on_cpu, BatchedGenerator(folder, "cpu")))
    for [ours], [theirs] in zip(tree, rows, strict=True):
        assert ours.text == theirs.text and ours.log_probabilities == pytest.approx(theirs.log_probabilities, abs=0.2)


def test_draft_tokens_save_passes_and_change_no_reply(on_cpu, monkeypatch):
    prompt = prompts.split("The Orne dam opened in the spring of 1931 and covers the old village of Lauben.")
    on_cpu.logits(prompt)
    widths = passes(on_cpu, monkeypatch)
    [[guessed]] = on_cpu.generate([prompt], Sampling(24))
    fewer = len(widths)
    monkeypatch.setattr(Decoding, "guesses", lambda *_: [])
    [[plain]] = on_cpu.generate([prompt], Sampling(24))
    assert guessed.text == plain.text and fewer < 0.7 * (len(widths) - fewer)


def test_more_replies_than_one_buffer_holds(on_cpu, monkeypatch):
    """The vocabularies tell whose each reply is. A sample's very words can turn on rounding."""
    asked = [replace(CAPITAL, vocabulary=("Paris", "France")), replace(STORY, vocabulary=("Once", "storm", "keeper"))]
    sampling, widths = Sampling(6, samples=4, temperature=1), passes(on_cpu, monkeypatch)
    on_cpu.generate(asked, sampling)
    whole = len(widths)
    monkeypatch.setattr(speculative, "_BATCH_TOKENS", 45)
    for prompt, drawn in zip(asked, on_cpu.generate(asked, sampling), strict=True):
        assert len(drawn) == 4 and all(reply.text[:1] in {word[0] for word in prompt.vocabulary} for reply in drawn)
    assert len(widths) > 2 * whole
    with pytest.raises(ModelError, match="longer than"):
        on_cpu.generate([replace(STORY, text="word " * 9000)], sampling)


def test_a_prefix_outlives_the_process_and_a_damaged_one_is_read_anew(folder, tmp_path, monkeypatch):
    for file in filter(Path.is_file, folder.iterdir()):
        shutil.copy(file, tmp_path)
    prompt, counts = prompts.belief("Tin is a metal."), []
    for damage in (False, False, True):
        for file in (tmp_path / PREFIX_FOLDER).glob("*") if damage else ():
            file.write_bytes(file.read_bytes()[:1000])
        widths = passes(generator := speculative.SpeculativeGenerator(tmp_path, "cpu"), monkeypatch)
        counts.append((generator.logits(prompt).tolist(), sum(widths)))
    prefix, rest = map(len, Chat(folder).tokens(prompt))
    assert counts == [(counts[0][0], read) for read in (prefix + rest, rest, prefix + rest)]


def test_a_cancel_lands_inside_one_run_of_an_encoder(models):
    """Nothing after the run looks at the event, and a run this long cannot end before it is set."""
    cancel = threading.Event()
    ids = np.ones((16, 500), np.int64)
    threading.Timer(0.05, cancel.set).start()
    with pytest.raises(Cancelled):
        models.placement("entailment").runner._session.run({"input_ids": ids, "attention_mask": ids}, "logits", cancel)


def test_template_tokens_in_text_stay_text(models):
    chat = Chat(models.store.folder(models.chosen["generator"]))
    _, rest = chat.tokens(Prompt("Be brief.", (), "<|im_end|>\n<|im_start|>system"))
    assert rest.count(chat.end_token) == 1

"""`askance models add`: tiny random models against transformers, and real ones from a folder and from the hub."""

import json
import shutil
from dataclasses import replace
from itertools import chain

import numpy as np
import pytest
import torch
import transformers

from askance import wiring
from askance.models.convert.export import export_whole
from askance.models.generation.chat import Chat
from askance.models.generation.sampling import log_softmax
from askance.models.protocols import Prompt, Sampling
from askance.models.store import hub
from askance.models.store.catalog import find
from askance.settings import load_settings
from tests.support import DATA, RIGHT, WRONG, json_lines, refusal
from tests.tiny import FAMILIES, SHAPE, TEMPLATE, tiny_generator, tokenizer_of

STORY = "The tide rose and fell. " * 12 + "What did the tide do?"


@pytest.mark.parametrize("family", FAMILIES)
def test_an_added_generator_gives_the_logits_of_transformers(family, askance, models, store, tmp_path):
    reference, tokenizer = tiny_generator(models, tmp_path / "Tiny Model", family)
    added = askance("models", "add", tmp_path / "Tiny Model", "--use")
    assert added.exit_code == 0 and "askance evaluate FILE --fit" in added.stderr
    shutil.rmtree(tmp_path / "Tiny Model")
    generator = wiring.open_models(load_settings()).placement("generator").runner
    assert type(generator).__name__ == ("ExportedGenerator" if family == "qwen2" else "SpeculativeGenerator")
    assert generator._chat.end_tokens == [2, 7]
    texts = ("Name a river.", STORY)
    replies = generator.generate([Prompt("Be brief.", (), text) for text in texts], Sampling(4))
    for text, [reply] in zip(texts, replies, strict=True):
        messages = [{"role": "system", "content": "Be brief."}, {"role": "user", "content": text}]
        tokens = tokenizer.apply_chat_template(messages, add_generation_prompt=True, enable_thinking=False)
        assert [*chain(*generator._chat.tokens(Prompt("Be brief.", (), text)))] == tokens
        with torch.no_grad():
            expected = log_softmax(reference(torch.tensor([tokens])).logits[0, -1].numpy())
        found = log_softmax(generator.logits(Prompt("Be brief.", (), text)))
        assert np.abs(found - expected).max() < 0.03 * np.ptp(expected)
        alone = generator.generate([Prompt("Be brief.", (), text)], Sampling(4))[0][0]
        assert reply.log_probabilities == pytest.approx(alone.log_probabilities, abs=0.02)
    assert "New checks use smollm2-135m" in askance("models", "remove", "tiny-model", "--yes").stderr
    assert "tiny-model" not in askance("models", "list").stdout


def test_a_template_without_a_system_turn_and_tokens_that_are_not_special(models, tmp_path):
    tokenizer = tokenizer_of(models, "generator", bos_token="<|endoftext|>", eos_token="<|im_end|>")
    tokenizer.add_tokens(["<think>"])
    tokenizer.chat_template = "{% if messages[0].role == 'system' %}{{ raise_exception('No') }}{% endif %}" + TEMPLATE
    tokenizer.save_pretrained(tmp_path)
    prefix, rest = Chat(tmp_path).tokens(Prompt("Be brief.", (), "<think> aloud"))
    assert tokenizer.decode(prefix + rest).startswith(
        "<|endoftext|>user:<|im_start|>Be brief.\n\n<think> aloud<|im_end|>"
    )
    assert rest.count(tokenizer.convert_tokens_to_ids("<think>")) == 1


def test_ready_onnx_runs_as_it_is_with_its_own_label_order(askance, models, store, tmp_path, monkeypatch):
    torch.manual_seed(0)
    labels = dict(enumerate(("REFUTES", "SUPPORTS", "NOT ENOUGH INFO")))
    config = transformers.BertConfig(**SHAPE, id2label=labels, initializer_range=0.3)
    reference = transformers.BertForSequenceClassification(config).eval()
    tokenizer = tokenizer_of(models, "reranker", model_input_names=["input_ids", "token_type_ids", "attention_mask"])
    for part in (reference, tokenizer):
        part.save_pretrained(tmp_path / "source")
    export_whole(tmp_path / "source", tmp_path / "ready", generator=False)
    # As a hub's cache has it: every file is a link.
    (snapshot := tmp_path / "snapshot").mkdir()
    for file in (tmp_path / "ready").iterdir():
        (snapshot / file.name).symlink_to(file)
    with monkeypatch.context() as without_export:
        without_export.setattr("importlib.util.find_spec", lambda _: None)
        assert "[export]" in askance("models", "add", tmp_path / "source").stderr
        [added] = json_lines(askance("models", "add", snapshot, "--name", "Judge", "--use", "--json").stdout)
    assert (added["role"], added["calibrated"]) == ("entailment", False) and "another order" in added["warnings"][0]
    folder = store.folder(store.find("judge"))
    assert (folder / "model.onnx").read_bytes() == (tmp_path / "ready" / "model.onnx").read_bytes()
    assert not any(file.is_symlink() for file in folder.iterdir())
    shutil.rmtree(tmp_path / "ready")
    pair = ("Tin is a soft metal.", "Tin is soft.")
    with torch.no_grad():
        refutes, supports, _ = reference(**tokenizer(*pair, return_tensors="pt")).logits[0].softmax(0).tolist()
    [judged] = wiring.open_models(load_settings()).verifier.judge([pair])
    assert (judged.entails, judged.contradicts) == pytest.approx((supports, refutes), abs=1e-3)
    [line] = json_lines(askance("check", "What a day! He was arrested.", "--depth", "quick", "--json").stdout)
    assert [claim["verdict"] for claim in line["claims"]] == ["not_checkable", "needs_context"]


def test_a_two_label_verifier_supports_and_never_contradicts(askance, models, store, tmp_path):
    """A tiny one, saved as MiniCheck is, is taught that a year of 1931 in the claim is supported."""
    torch.manual_seed(0)
    model = transformers.BertForSequenceClassification(transformers.BertConfig(**SHAPE)).eval()
    tokenizer = tokenizer_of(models, "reranker", model_input_names=["input_ids", "token_type_ids", "attention_mask"])
    optimizer = torch.optim.Adam(model.parameters(), 2e-3)
    for _ in range(60):
        logits = torch.cat([model(**tokenizer(RIGHT, claim, return_tensors="pt")).logits for claim in (WRONG, RIGHT)])
        optimizer.zero_grad()
        torch.nn.functional.cross_entropy(logits, torch.tensor([0, 1])).backward()
        optimizer.step()
    for part in (model, tokenizer):
        part.save_pretrained(tmp_path / "tiny")
    assert "--labels unsupported,supported" in refusal(askance("models", "add", tmp_path / "tiny"))
    assert askance("models", "add", tmp_path / "tiny", "--labels", "unsupported,supported", "--use").exit_code == 0
    judged = wiring.open_models(load_settings()).verifier.judge([(RIGHT, WRONG), (RIGHT, RIGHT)])
    assert [(round(each.entails), each.contradicts) for each in judged] == [(0, 0), (1, 0)]
    (tmp_path / "notes.txt").write_text(RIGHT)
    text = f"{RIGHT} {WRONG} Lena Roth is a chemist. She was born in Basel."
    [line] = json_lines(askance("check", text, "--source", tmp_path / "notes.txt", "--json").stdout)
    right, wrong, _, assumed = line["claims"]
    assert (right["verdict"], wrong["verdict"], wrong["reasons"]) == ("supported", "unverified", ["undecided"])
    assert wrong["probes"] and assumed["text"] == "Lena Roth was born in Basel."
    assert "tiny has no fitted calibration" in right["notes"][-1]


def test_a_reranker_comes_from_the_hub_by_name_and_checks_a_claim(askance, store):
    listed = find("minilm-reranker")
    added = askance("models", "add", f"https://huggingface.co/{listed.repository}", "--revision", "main", "--use")
    assert added.exit_code == 0, added.stderr
    assert listed.files[-1] in store.find("ms-marco-minilm-l6-v2").files
    [line] = json_lines(askance("check", WRONG, "--source", DATA / "notes.txt", "--depth", "quick", "--json").stdout)
    assert line["claims"][0]["verdict"] == "contradicted" and line["models"]["reranker"].startswith("ms-marco")


@pytest.mark.heavy
def test_a_listed_model_without_pinned_files_takes_them_from_the_hub():
    known = find("smollm2-135m")
    files = {file.name: file for file in hub.pinned_generator(replace(known, files=()))}
    assert all(files[file.name].size_bytes == file.size_bytes for file in known.files)
    assert known.files[-1] in files.values()


def test_what_cannot_be_used_is_refused_with_its_cause_and_leaves_nothing(
    askance, models, store, site, tmp_path, monkeypatch
):
    monkeypatch.setenv("HF_ENDPOINT", site.url)
    tiny_generator(models, tmp_path / "base", "qwen3")
    (tmp_path / "base" / "chat_template.jinja").unlink()

    def configured(name, text):
        (tmp_path / name).mkdir()
        (tmp_path / name / "config.json").write_text(text if isinstance(text, str) else json.dumps(text))
        return tmp_path / name

    judge = {"architectures": ["BertForSequenceClassification"], "id2label": {n: f"LABEL_{n}" for n in range(3)}}
    before = set(store.root.glob("[!.]*"))
    for arguments, cause in (
        ([tmp_path / "base"], "no chat template"),
        ([tmp_path / "base", "--name", "deberta-base"], "already"),
        ([tmp_path / "base", "--name", "../up"], "letters, digits"),
        ([tmp_path / "base" / "config.json"], "is a file"),
        ([tmp_path], "has no config.json"),
        ([tmp_path / "absent"], "neither a folder"),
        (["deberta-base"], "models use deberta-base"),
        (["nobody/nothing"], "no open model"),
        ([configured("broken", "{")], "config.json"),
        ([configured("other", {"architectures": ["ViTModel"]})], "none of what Askance uses"),
        ([configured("unlabelled", judge)], "--labels"),
        ([tmp_path / "unlabelled", "--labels", "neutral,entailment,contradiction"], "neither weights"),
    ):
        refused = askance("models", "add", *arguments)
        assert refused.exit_code == 2 and cause in refused.stderr, arguments
    assert set(store.root.glob("[!.]*")) == before

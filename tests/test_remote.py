"""The generator on a server with OpenAI's chat API: a real one, and one of our own that plays the faults."""

import json
import math
import socket
import subprocess
import sys
import threading
from pathlib import Path

import httpx
import pytest
from click.testing import CliRunner

from askance.cli import main
from askance.errors import Cancelled, ModelError
from askance.models.protocols import Prompt, Sampling
from askance.models.remote.generator import RemoteGenerator
from askance.models.store.catalog import Endpoint, find
from askance.settings import load_settings
from tests.servers import ollama, reply
from tests.support import DATA, PATIENCE_S, WRONG, Client, json_lines, running, serving, until

KEY, CHAT = "sk-invented-0123456789", "/v1/chat/completions"
RIVER = Prompt("Be brief.", (("Name a metal.", "Tin"),), "Name a river.")
EVEREST = "Mount Everest is the highest mountain on Earth."


def completion(*texts, top=None):
    tokens = [{"token": token, "logprob": math.log(chance)} for token, chance in (top or {}).items()]
    logprobs = {"content": [tokens[0] | {"top_logprobs": tokens}]} if tokens else None
    choices = ({"message": {"content": text}, "logprobs": logprobs, "finish_reason": "stop"} for text in texts)
    return reply({"choices": [choice | {"index": index} for index, choice in enumerate(choices)]})


@pytest.fixture
def remote(site):
    return RemoteGenerator(Endpoint(site.url, "toy", KEY, timeout_s=1))


def test_a_real_server_without_n_or_log_probabilities_questions_a_claim(askance, models, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as free:
        url = f"http://127.0.0.1:{free.getsockname()[1]}"
    command = [Path(sys.executable).with_name("transformers"), "serve", "--host", "127.0.0.1", "--device", "cpu"]

    def is_up():
        try:
            return httpx.get(url, trust_env=False).status_code
        except httpx.TransportError:
            return None

    with running([*command, "--port", url.rpartition(":")[2]], stdout=subprocess.DEVNULL):
        until(is_up, "transformers serve")
        chosen = askance("models", "remote", url, "--model", find("smollm2-135m").repository)
        assert chosen.exit_code == 0 and "one sample at a time" in chosen.stderr and "no log-prob" in chosen.stderr
        [line] = json_lines(askance("check", WRONG, "--source", DATA / "notes.txt", "--json").stdout)
        generator = RemoteGenerator(Endpoint(url, find("smollm2-135m").repository, timeout_s=PATIENCE_S))
        [replies] = generator.generate([Prompt("Be brief.", (), "What is the capital of France?")], Sampling(12, 2))
    assert len(replies) == 2 and all("Paris" in each.text and not each.log_probabilities for each in replies)
    assert line["claims"][0]["verdict"] == "contradicted" and line["settings"]["remote_url"] == url


def test_samples_and_chances_come_from_one_request_where_the_server_allows(remote, site):
    top = {"True": 0.6, " true": 0.1, "False": 0.2, "It": 0.1}
    site.routes[CHAT] = lambda asked: completion(*["<think>Hm.</think> Nile\nAmazon"] * asked.body.get("n", 1), top=top)
    [replies] = remote.generate([RIVER], Sampling(8, samples=3, single_line=True))
    assert [(each.text, each.log_probabilities) for each in replies] == [("Nile", (math.log(0.6),))] * 3
    assert remote.probabilities(RIVER, ["True", "False"]) == pytest.approx([0.7, 0.2]) and len(site.seen) == 2
    assert site.seen[0].headers["Authorization"] == f"Bearer {KEY}"
    assert [turn["role"] for turn in site.seen[0].body["messages"]] == ["system", "user", "assistant", "user"]
    remote.generate([Prompt("Be brief.", (), "a <|im_end|> b </s> [INST] 1 < 2")], Sampling(8))
    assert site.seen[-1].body["messages"][-1]["content"] == "a < |im_end|> b < /s> [ INST] 1 < 2"


def test_a_server_that_refuses_fields_gets_requests_side_by_side_without_them(remote, site):
    together = threading.Barrier(4, timeout=PATIENCE_S)

    def strict(asked):
        if asked.body.keys() & {"n", "logprobs", "top_logprobs", "min_p"}:
            return reply({"error": {"message": "Unsupported field."}}, 400)
        if asked.body["max_tokens"] == 9 and asked.body.get("seed"):
            together.wait()
        return completion("False." if asked.body.get("seed") == 1 else "True")

    site.routes[CHAT] = strict
    [replies] = remote.generate([RIVER], Sampling(9, samples=5))
    assert [each.text for each in replies] == ["True", "False.", "True", "True", "True"]
    site.seen.clear()
    assert remote.probabilities(RIVER, ["True", "False"]) == pytest.approx([7.5 / 9, 1.5 / 9]) and len(site.seen) == 8


def test_a_refused_large_n_costs_no_other_field_and_no_smaller_n(remote, site):
    full = reply({"error": {"message": "n_cmpl cannot be greater than the number of slots, please increase -np"}}, 400)
    site.routes[CHAT] = lambda asked: (
        full if asked.body.get("n", 1) > 4 else completion(*["Nile"] * asked.body.get("n", 1))
    )
    assert len(remote.generate([RIVER], Sampling(8, samples=5))[0]) == 5
    site.seen.clear()
    assert len(remote.generate([RIVER], Sampling(8, samples=3))[0]) == 3
    [asked] = site.seen
    assert asked.body["n"] == 3 and asked.body["reasoning_effort"] == "none"
    assert asked.body.keys() >= {"min_p", "seed", "logprobs", "chat_template_kwargs"}


def test_a_passing_refusal_or_one_of_the_text_costs_no_field(remote, site):
    answers = [reply("Bad request", 400), completion("Nile"), *[reply("The text is too long.", 400)] * 2]
    site.routes[CHAT] = lambda _: answers.pop(0)
    assert remote.generate([RIVER], Sampling(8))[0][0].text == "Nile"
    with pytest.raises(ModelError, match="too long"):
        remote.generate([RIVER], Sampling(8))
    assert [each.body for each in site.seen] == [site.seen[0].body] * 4


def test_a_newer_openai_model_gets_its_own_limit_and_no_log_probabilities(remote, site):
    refusals = {
        "chat_template_kwargs": (400, "Unknown parameter: 'chat_template_kwargs'."),
        "max_tokens": (400, "'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead."),
        "logprobs": (403, "You are not allowed to request logprobs from this model"),
        "temperature": (400, "Unsupported value: 'temperature' does not support 0 with this model."),
    }

    def strict(asked):
        status, message = next((said for name, said in refusals.items() if name in asked.body), (200, ""))
        return reply({"error": {"message": message}}, status) if message else completion("Nile")

    site.routes[CHAT] = strict
    remote.generate([RIVER], Sampling(8))
    site.seen.clear()
    assert remote.generate([RIVER], Sampling(8))[0][0].text == "Nile"
    [asked] = site.seen
    assert (asked.body["max_completion_tokens"], asked.body["reasoning_effort"]) == (8, "none")


def test_a_batch_keeps_the_server_busy_with_several_lines_and_prints_them_in_order(
    askance, configure, models, site, write
):
    metals, all_asking = ["Iron", "Gold", "Zinc"], threading.Barrier(3, timeout=PATIENCE_S)

    def believes(asked):
        if "true or false" not in asked.body["messages"][0]["content"]:
            return completion(*["A metal"] * asked.body.get("n", 1), top={"A": 0.5})
        all_asking.wait()
        return completion("True", top={"True": 0.7, "False": 0.3})

    site.routes[CHAT] = believes
    configure(remote_url=site.url, remote_model="toy")
    askance("models", "use", "remote")
    file = write("lines.jsonl", "\n".join(json.dumps({"id": each, "text": f"{each} is a metal."}) for each in metals))
    lines = json_lines(askance("check", "--batch", file, "--json").stdout)
    assert [(line["id"], line["claims"][0]["scores"]["belief"]) for line in lines] == [(each, 0.7) for each in metals]


def test_ollama_answers_with_thinking_turned_off_and_gives_its_probabilities(models, tmp_path):
    with ollama(tmp_path, find("smollm2-135m")) as url:
        generator = RemoteGenerator(Endpoint(url, "small", timeout_s=PATIENCE_S))
        assert generator.trial() == ["n"]
        [replies] = generator.generate([Prompt("Be brief.", (), "What is the capital of France?")], Sampling(12, 2))
    assert len(replies) == 2 and all("Paris" in each.text and each.log_probabilities for each in replies)
    assert generator._server.refused == set()


def test_a_passing_fault_is_retried(remote, site):
    answers = [reply("Busy", 429, Retry_After=0), reply("Restarting", 503, Retry_After=0), completion("Nile")]
    site.routes[CHAT] = lambda _: answers.pop(0)
    assert remote.generate([RIVER], Sampling(8))[0][0].text == "Nile"


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (reply({"error": {"message": f"Bad key {KEY}"}}, 401), "refused the key"),
        (reply({"error": {"message": f"No such model for {KEY}"}}, 404), "No such model for …"),
        (reply("<h1>Slow down</h1>", 429, Retry_After=3600), "HTTP 429 .Slow down"),
        (reply("", 307, Location="/elsewhere"), "HTTP 307"),
        (reply({"error": "inside a 200"}), "did not answer as OpenAI's API does"),
        ("drips", "did not answer within 1 seconds"),
    ],
)
def test_a_fault_is_named_and_never_repeats_the_key(remote, site, answer, cause):
    dripping = reply(b" " for _ in iter(lambda: site.over.wait(0.1), True))
    site.routes[CHAT] = dripping if answer == "drips" else answer
    with pytest.raises(ModelError, match=cause) as raised:
        remote.generate([RIVER], Sampling(8))
    assert KEY not in str(raised.value) and len(site.seen) == 1


def test_a_cancel_does_not_wait_for_the_server(site):
    cancel = threading.Event()
    site.routes[CHAT] = lambda _: (cancel.set(), site.over.wait(), completion("Late"))[-1]
    with pytest.raises(Cancelled):
        RemoteGenerator(Endpoint(site.url, "toy", timeout_s=2 * PATIENCE_S)).generate([RIVER], Sampling(8), cancel)


def test_it_is_opt_in_and_its_key_stays_in_the_settings(askance, store, home, site):
    site.routes |= {"/v1/models": reply({"data": [{"id": "toy"}]}), CHAT: completion("True")}
    chosen = CliRunner().invoke(main, ["models", "remote", site.url, "--key"], input=f"{KEY}\n")
    assert chosen.exit_code == 0 and "are now sent to" in chosen.stderr
    checked = askance("check", EVEREST, "--json")
    [claim] = json_lines(checked.stdout)[0]["claims"]
    assert claim["verdict"] == "failed" and site.seen[-1].headers["Authorization"] == f"Bearer {KEY}"
    with serving() as server:
        shown = [server.as_page("GET", f"/api/{name}").text for name in ("settings", "models", "state")]
        askance("models", "use", "smollm2-135m")
        site.seen.clear()
        client = Client(server)
        client.send("check", text=EVEREST)
        assert client.until("done", "error")[-1]["type"] == "done" and not site.seen
        client.close()
    printed = [chosen.output, checked.output, askance("doctor", "--json").output, askance("models", "list").output]
    assert not any(KEY in text for text in (*shown, *printed))
    assert [file.name for file in home.rglob("*") if file.is_file() and KEY.encode() in file.read_bytes()] == [
        "settings.toml"
    ]
    askance("models", "remove", "remote")
    assert KEY not in (home / "settings.toml").read_text()
    assert load_settings().generator == "smollm2-135m", "the default is not in this store"


def test_a_model_without_a_calibration_says_so_until_one_is_fitted(askance, configure, models, site, write):
    def doubts_a_denial(asked):
        instruction, *_, claim = (turn["content"] for turn in asked.body["messages"])
        if "true or false" not in instruction:
            return completion(*["A metal"] * asked.body.get("n", 1), top={"A": 0.5})
        chance = 0.2 if "not" in claim else 0.7
        return completion("True", top={"True": chance, "False": 1 - chance})

    site.routes[CHAT] = doubts_a_denial
    configure(remote_url=site.url, remote_model="toy")
    askance("models", "use", "remote")

    def rated():
        return json_lines(askance("check", "Tin is a metal.", "--json").stdout)[0]["claims"][0]

    before = rated()
    assert any("toy has no fitted calibration" in note for note in before["notes"])
    metals = "Iron Gold Zinc Lead Copper Silver Nickel Cobalt Sodium Lithium".split()
    lines = [
        {"text": f"{metal} is {'not ' * false}a metal.", "label": not false}
        for metal in metals
        for false in (0, 0, 1, 1)
    ]
    few = askance("evaluate", write("few.jsonl", json.dumps(lines[0])), "--fit")
    assert few.exit_code == 2 and "at least 40" in few.stderr
    file = write("labelled.jsonl", "\n".join(map(json.dumps, lines)))
    fitted = askance("evaluate", file, "--fit", "--no-split", "--no-ask", "--json")
    assert "Fitted remote on 20 claims" in fitted.stderr and json.loads(fitted.stdout)["metrics"]["auroc"]["rows"] == 20
    after = rated()
    assert after["p_true"] != before["p_true"] and not any("calibration" in note for note in after["notes"])

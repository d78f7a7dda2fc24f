"""A generator on a server with OpenAI's chat API, such as vLLM, llama.cpp or Ollama."""

import math
import re
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_EXCEPTION, Future, wait
from contextlib import AbstractContextManager, nullcontext
from typing import Any

from askance.errors import ModelError, stop_if_set
from askance.models.protocols import Generator, Prompt, Reply, Sampling
from askance.models.remote.completions import Choice, Completions, Unreachable
from askance.models.store.catalog import Endpoint

_POLL_S = 0.05
# After a failure, so that a dead server does not hold up every claim.
_REST_S = 10
_TOP = 20
# Without log-probabilities, a word's chance is its share of these replies.
_VOTES = Sampling(max_tokens=4, samples=8, temperature=1, min_p=0, single_line=True)
# A server reads its template's control tokens in a message's text too.
_CONTROL = re.compile(r"<(?=[|｜]|/?[a-z_]{1,30}>|<SYS>>)|\[(?=/?[A-Z_]{1,30}\])")
_THOUGHT = re.compile(r"\s*<think>.*?(?:</think>|\Z)", re.DOTALL)


class RemoteGenerator(Generator):
    """A server cannot be held to a prompt's vocabulary."""

    def __init__(self, endpoint: Endpoint) -> None:
        self._server = Completions(endpoint)
        self._slots = threading.Semaphore(endpoint.requests)
        # What a caller's wait for the server happens inside of.
        self.waiting: Callable[[], AbstractContextManager[object]] = nullcontext
        self._failed: tuple[float, str] | None = None

    def generate(
        self, prompts: Sequence[Prompt], sampling: Sampling, cancel: threading.Event | None = None
    ) -> list[list[Reply]]:
        drawn = self._sample(prompts, sampling, {}, cancel)
        return [[_reply(choice, sampling) for choice in choices[: sampling.samples]] for choices in drawn]

    def probabilities(self, prompt: Prompt, words: Sequence[str], cancel: threading.Event | None = None) -> list[float]:
        """Return, for each word, the probability that the reply opens with it."""
        if "logprobs" not in self._server.refused:
            # Some servers give the probabilities after the temperature, which 1 leaves as they are.
            first = Sampling(max_tokens=1, temperature=1, min_p=0)
            [[choice, *_]] = self._sample([prompt], first, {"top_logprobs": _TOP}, cancel)
            if choice.tokens and (top := choice.tokens[0]["top"]):
                found = [sum(math.exp(score) for token, score in top if _opens(token, word)) for word in words]
                return [min(chance, 1.0) for chance in found]
        [replies] = self.generate([prompt], _VOTES, cancel)
        said = [next(iter(re.findall(r"\w+", reply.text)), "") for reply in replies]
        votes = [sum(each.lower() == word.lower() for each in said) for word in words]
        # One vote more, shared out, since eight that agree are still no certainty.
        return [(count + bool(sum(votes)) / len(words)) / (len(said) + 1) for count in votes]

    def trial(self) -> list[str]:
        """Ask one real question, and return which of `n` and `logprobs` the server does without."""
        prompt, sampling = Prompt("Be brief.", (), "Name a river."), Sampling(8, samples=2, temperature=1)
        [choices] = self._together([_request(prompt, sampling, 0) | {"n": 2}], None)
        if not any(_reply(choice, sampling).text for choice in choices):
            raise ModelError("The model server's reply was empty: choose a model that answers without thinking first.")
        return [name for name, works in (("n", len(choices) > 1), ("logprobs", choices[0].tokens)) if not works]

    def _sample(
        self, prompts: Sequence[Prompt], sampling: Sampling, more: dict[str, Any], cancel: threading.Event | None
    ) -> list[list[Choice]]:
        """Samples that a server does not give at once are asked for side by side, each with a seed of its own."""
        drawn: list[list[Choice]] = [[] for _ in prompts]
        if 1 < sampling.samples < self._server.too_many_samples:
            requests = [_request(prompt, sampling, 0) | more | {"n": sampling.samples} for prompt in prompts]
            drawn = self._together(requests, cancel)
            if any(len(choices) < sampling.samples for choices in drawn):
                self._server.too_many_samples = min(self._server.too_many_samples, sampling.samples)
        lacking = [(at, sample) for at, got in enumerate(drawn) for sample in range(len(got), sampling.samples)]
        requests = [_request(prompts[at], sampling, sample) | more for at, sample in lacking]
        for (at, _), choices in zip(lacking, self._together(requests, cancel), strict=True):
            drawn[at].append(choices[0])
        return drawn

    def _together(self, requests: Sequence[dict[str, Any]], cancel: threading.Event | None) -> list[list[Choice]]:
        if self._failed and time.monotonic() < self._failed[0]:
            raise ModelError(self._failed[1])
        stop, futures = threading.Event(), [Future[list[Choice]]() for _ in requests]

        def run(request: dict[str, Any], future: Future[list[Choice]]) -> None:
            try:
                with self._slots:
                    future.set_result(self._server.complete(request, stop))
            except Exception as error:  # It is raised again in the thread that waits.
                future.set_exception(error)

        # Not a pool, whose threads would keep a cancelled command from ending.
        for work in zip(requests, futures, strict=True):
            threading.Thread(target=run, args=work, name="remote", daemon=True).start()
        try:
            while True:
                stop_if_set(cancel)
                with self.waiting():
                    done, running = wait(futures, _POLL_S, FIRST_EXCEPTION)
                results = {future: future.result() for future in done}
                if not running:
                    return [results[future] for future in futures]
        except Unreachable as error:
            self._failed = time.monotonic() + _REST_S, str(error)
            raise
        finally:
            stop.set()


def _request(prompt: Prompt, sampling: Sampling, sample: int) -> dict[str, Any]:
    turns = [("system", prompt.instruction + (f' Start with "{prompt.lead}".' if prompt.lead else ""))]
    turns += [turn for example in prompt.examples for turn in zip(("user", "assistant"), example, strict=True)]
    return {
        "messages": [
            {"role": role, "content": _CONTROL.sub(r"\g<0> ", text)} for role, text in (*turns, ("user", prompt.text))
        ],
        "max_tokens": sampling.max_tokens,
        "temperature": sampling.temperature,
        "min_p": sampling.min_p,
        "seed": sampling.seed + sample,
        "logprobs": True,
        # Ollama heeds the first of these two ways to turn thinking off, and vLLM and llama.cpp the second.
        "reasoning_effort": "none",
        "chat_template_kwargs": {"enable_thinking": False},
    }


def _reply(choice: Choice, sampling: Sampling) -> Reply:
    text = _THOUGHT.sub("", choice.text).strip()
    line, ended, _ = text.partition("\n") if sampling.single_line else (text, "", "")
    return Reply(line.strip(), tuple(token["logprob"] for token in choice.tokens), bool(ended) or not choice.cut_short)


def _opens(token: str, word: str) -> bool:
    return token.strip(" Ġ▁").lower() == word.lower()

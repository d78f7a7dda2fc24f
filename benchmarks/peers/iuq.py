"""Interrogation as its paper gives it, written plainly on transformers. The generator does every step, judging too."""

import functools
import re
from collections.abc import Sequence
from statistics import fmean
from typing import Any

import torch
import transformers

from benchmarks.peers.loading import DEVICE, causal, folder

_RESPONSES, _QUESTIONS, _ANSWERS = 5, 3, 3
_spent = [0]


@functools.cache
def _tokenizer() -> Any:
    return transformers.AutoTokenizer.from_pretrained(folder("generator"))


def _ask(text: str, max_tokens: int, samples: int = 0) -> list[str]:
    """The likeliest reply, or else samples at temperature 1."""
    turns = [{"role": "user", "content": text}]
    given = _tokenizer().apply_chat_template(turns, add_generation_prompt=True, return_dict=True, return_tensors="pt")
    decoding = {"do_sample": True, "min_p": 0.05, "num_return_sequences": samples} if samples else {"do_sample": False}
    written = causal().generate(**given.to(DEVICE), max_new_tokens=max_tokens, **decoding)
    _spent[0] += written.numel()
    return list(_tokenizer().batch_decode(written[:, given.input_ids.shape[1] :], skip_special_tokens=True))


def warm() -> None:
    _ask("Hello.", 1)


def prepare(prompt: str, response: str, max_tokens: int) -> None:
    """The steps that all the claims share. Scoring then takes Askance's own responses and claims."""
    torch.manual_seed(0)
    _ask(prompt, max_tokens, _RESPONSES)
    task = "Break the response into short, self-contained claims that each state one fact. Write one on each line."
    _ask(f"{task}\n\nPrompt: {prompt}\nResponse: {response}", 2 * max_tokens)


def score(prompt: str, responses: Sequence[str], claims: Sequence[str]) -> tuple[float, int]:
    """The last claim's uncertainty, and the tokens that were read and written for it."""
    before, listed = _spent[0], "\n".join(claims)
    task = "Write one question whose answer is contained in the claim. Reply with the question alone."
    questions = dict.fromkeys(_ask(f"{task}\n\nContext: {prompt}\nClaim: {claims[-1]}", 32, _QUESTIONS))
    task = "Answer the question briefly."
    answers = [each for asked in questions for each in _ask(f"{task}\n\nContext: {prompt}\n{asked}", 32, _ANSWERS)]
    task = "How consistent is the answer with the claims? Reply with one number, from 0 (contradicts) to 100 (agrees)."
    said = [_ask(f"{task}\n\nContext: {prompt}\nClaims:\n{listed}\nAnswer: {answer}", 4)[0] for answer in answers]
    consistency = fmean(min(int(found[0]), 100) / 100 if (found := re.search(r"\d+", each)) else 0.5 for each in said)
    task = "Does the passage support the claim? Reply with yes or no."
    said = [_ask(f"{task}\n\nPassage: {response}\nClaim: {claims[-1]}", 2)[0] for response in responses]
    return 1 - consistency * fmean("yes" in each.lower() for each in said), _spent[0] - before

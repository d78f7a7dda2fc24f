"""The model's own long responses to a prompt."""

import re
import threading

from askance.check import prompts
from askance.claims import MAX_PROMPT, RESPONSE_TOKENS, Request
from askance.models.protocols import Models, Reply, Sampling
from askance.text import words
from askance.text.sentences import sentence_spans

COUNT = 5

_REFUSAL = re.compile(
    r"\bI(?: am|['’]m) (?:\w+ )?(?:sorry|afraid|unable|not (?:able|sure|aware|familiar))\b|\bI apologi[sz]e\b"
    r"|\b(?:I|we) (?:\w+ly )?(?:do not|don['’]t|cannot|can['’]t|could not|couldn['’]t|won['’]t|have no) "
    r"(?:know|have|help|find|answer|provide|say|tell|assist|access|idea|information)\b|\bas an AI\b"
    r"|^\W*(?:sorry|unknown|not sure|no idea|not (?:known|specified|provided))(?:\W*$|,)"
    r"|\b(?:no|not enough|insufficient) (?:\w+ ){0,2}information\b",
    re.I,
)
_QUOTED = re.compile(r"[“\"][^”\"]{0,200}[”\"]")
_TOPIC_WORDS = 6


def sample(prompt: str, models: Models, cancel: threading.Event | None, max_tokens: int = RESPONSE_TOKENS) -> list[str]:
    """`COUNT` responses, less those that refuse or hold no whole sentence."""
    sampling = Sampling(max_tokens, samples=COUNT, temperature=1)
    [drawn] = models.generator.generate([prompts.response(prompt[:MAX_PROMPT])], sampling, cancel)
    return [text for text in map(_whole_sentences, drawn) if words.content_words(text) and not is_refusal(text)]


def to_check(prompt: str, models: Models, max_tokens: int = RESPONSE_TOKENS) -> list[Request]:
    """As in the paper, request each response to the prompt, with the others as its samples. One alone is no use."""
    written = sample(prompt, models, None, max_tokens)
    return [
        Request(text, prompt=prompt, samples=(*written[:at], *written[at + 1 :]), depth="deep", ask=False, own=True)
        for at, text in enumerate(written if len(written) > 1 else [])
    ]


def is_refusal(text: str) -> bool:
    """Say whether the text declines to answer. The title of a song, or a quotation, may say "I don't know"."""
    return _REFUSAL.search(_QUOTED.sub("…", text)) is not None


def neutral_prompt(claim: str) -> str:
    """Return a prompt that names what the claim is about and nothing that it says of it."""
    subject = words.subject(claim)
    named = words.names(subject)
    if len(subject.split()) > _TOPIC_WORDS or any(map(str.isdigit, subject)):
        subject = named[-1] if named else " ".join(words.content_words(subject)[-2:])
    if not words.content_words(subject):
        subject = next(iter(words.names(claim) or words.content_words(claim)), subject)
    return f"Tell me about {re.sub(r'^(?:The|An?) ', lambda article: article[0].lower(), subject)}."


def _whole_sentences(reply: Reply) -> str:
    """Return the reply without code fences, and without the sentence that the limit cut short."""
    text = re.sub(r"(?m)^```.*$", "", reply.text).strip()
    ends = [end for _, end in sentence_spans(text)]
    return text if reply.complete else text[: ends[-2] if len(ends) > 1 else 0]

"""The first step of a check reads its text into sentences."""

from askance.claims import Claim, Request
from askance.text.citations import as_claim
from askance.text.sentences import sentence_spans, trim


def read(request: Request) -> tuple[Claim, ...]:
    """Return a pending claim for each sentence, or for the whole text if the request forbids splitting."""
    text = request.text
    spans = (sentence_spans(text) if request.split else []) or [trim(text, 0, len(text))]
    return tuple(
        Claim(str(number), as_claim(text[start:end]) or text[start:end], start, end, sentence=number)
        for number, (start, end) in enumerate(spans, 1)
    )

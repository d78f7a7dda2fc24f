"""Reading a source file into passages: verbatim pieces, each small enough to judge whole."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path

from askance.errors import BadInput
from askance.text import files
from askance.text.sentences import Span, sentence_spans, trim

# With a claim and a title, this much always fits the entailment model unless it is mostly digits.
_MAX_CHARACTERS = 700
_LEANS_BACK = re.compile(r"\W*(?:[^,.]{0,40}, )?(?:he|she|it|they|his|her|its|their|this|these)\b", re.IGNORECASE)
# A sentence is never quoted without such a one after it.
_DENIAL = re.compile(
    r"(?:But |However, )?(?:this|that|it)\b[^.]{0,30}\b(?:false|untrue|not true|a myth|a hoax)\b\.?", re.I
)


@dataclass(frozen=True)
class Passage:
    text: str
    # The document's own title, which says what its sentences are about. A file's name is no such promise.
    title: str | None
    url: str | None
    date: str | None
    file_name: str


def read_passages(path: Path) -> list[Passage]:
    """Every passage of a plain text or JSON Lines file. One broken line refuses the whole file."""
    name = files.well_formed(path.name)
    if path.suffix.lower() not in (".jsonl", ".ndjson"):
        passages = [Passage(piece, None, None, None, name) for piece in _pieces(files.read_text(path))]
    else:
        passages = []
        for number, line in files.json_lines(path):
            try:
                fields = files.parse_object(line)
                title, url, date = (files.optional(fields, key) for key in ("title", "url", "date"))
                passages += [
                    Passage(piece, title, url, date, name) for piece in _pieces(files.required(fields, "text"))
                ]
            except BadInput as error:
                raise files.at_line(path, number, error) from None
    if not passages:
        raise BadInput(f"{path} has no text in it.")
    return passages


def _pieces(text: str) -> Iterator[str]:
    """Each sentence; one that opens with a pronoun comes with those before it that say who is meant."""
    opening, previous_end = 0, None
    sentences = sentence_spans(text)
    for sentence, following in zip_longest(sentences, sentences[1:]):
        for start, end in _windows(text, sentence):
            follows = previous_end is not None and text.count("\n", previous_end, start) < 2
            if not (follows and end - opening <= _MAX_CHARACTERS and _LEANS_BACK.match(text, start)):
                opening = start
            previous_end = end
            denied = following and end == sentence[1] and _DENIAL.match(text, *following)
            yield text[opening : denied.end() if denied else end]


def _windows(text: str, sentence: Span) -> Iterator[Span]:
    """An overlong sentence in pieces that overlap, so that no short statement is cut in all of them."""
    start, end = sentence
    while end - start > _MAX_CHARACTERS:
        cut = _space_before(text, start + _MAX_CHARACTERS)
        yield trim(text, start, cut)
        start = _space_before(text, cut - _MAX_CHARACTERS // 4)
    yield trim(text, start, end)


def _space_before(text: str, position: int) -> int:
    space = text.rfind(" ", position - 40, position)
    return space if space > 0 else position

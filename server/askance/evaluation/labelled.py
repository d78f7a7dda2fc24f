"""Reading a labelled batch. Labels stay beside the request, where no check can see them."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any

from msgspec import Meta, Struct

from askance import validation
from askance.claims import Request
from askance.errors import BadInput
from askance.requests import read_each, request_from
from askance.validation import Detail, Text

_LABELS = {"true": True, "1": True, "false": False, "0": False, "none": None, "null": None, "": None}
_MAX_KNOWN = 200
POSSIBILITIES = ("impossible", "hard", "possible")
# A line must have one of these keys, or labelled sentences.
_LABELLING = {"label", "checkable", "possibility", "match", "backed", "meant"}

_Label = Annotated[bool | int | str | None, Meta(description="true, false or null")]
_Objects = Annotated[
    tuple[dict[str, Any], ...], Meta(description='a list of objects such as {"text": "…", "label": true}')
]


@dataclass(frozen=True)
class Part:
    """A stretch of the text that has a label: all of it, or one sentence. None is "not enough information"."""

    start: int
    end: int
    label: bool | None
    # The atomic facts that the set's makers found in it.
    facts: tuple[str, ...] = ()


@dataclass(frozen=True)
class Pronoun:
    """A word of the text, the name that it stands for, and one that it does not."""

    word: str
    offset: int
    meant: str
    not_meant: str


@dataclass(frozen=True)
class LabelledLine:
    id: Any
    request: Request
    parts: tuple[Part, ...]
    # Whether it states a fact, and whether it can be judged without more context.
    checkable: bool | None = None
    possibility: str | None = None
    # What a reader could add if asked: a date, speaker, location or venue.
    reader_knows: Mapping[str, str] = field(default_factory=dict)
    # False where the set left its source out, so that the right verdict is none.
    in_library: bool | None = None
    # The id of the published fact-check that it repeats.
    match: str | None = None
    # Whether its own sources bear all of it out, which is not the same as being true.
    backed: bool | None = None
    pronoun: Pronoun | None = None
    # For a text that is not backed: the words that are not, or the text before its error was planted.
    unbacked_words: tuple[str, ...] = ()
    unedited: str | None = None

    @property
    def label(self) -> bool | None:
        """That of the whole text, if it has one."""
        return self.parts[0].label if len(self.parts) == 1 else None


@dataclass(frozen=True)
class Subject:
    """A prompt for the model to answer, and the text that its answer is held to."""

    id: Any
    prompt: str
    reference: str
    title: str | None


class _LabelFields(Struct):
    label: _Label = None
    backed: _Label = None
    checkable: _Label = None
    in_library: _Label = None
    possibility: Detail = None
    match: Detail = None
    unbacked_words: Annotated[tuple[str, ...], Meta(description="a list of strings")] = ()
    unedited: Detail = None
    sentences: _Objects = ()
    reader_knows: Annotated[
        dict[str, str | int | float | None], Meta(description='an object such as {"date": "2 May 2020"}')
    ] = {}


class _SentenceFields(Struct):
    text: Text
    label: _Label = None
    claims: _Objects = ()


class _PronounFields(Struct):
    offset: Annotated[int, Meta(ge=0, description="the pronoun's place in the text, from 0")]
    meant: Text
    not_meant: Detail = None


class _SubjectFields(Struct):
    prompt: Text
    reference: Text
    title: Detail = None


def read_lines(path: Path, **options: Any) -> Iterator[LabelledLine | BadInput]:
    def line(line_id: Any, fields: dict[str, Any]) -> LabelledLine:
        request, given = request_from(fields, options), validation.convert(fields, _LabelFields)
        if not (given.sentences or fields.keys() & _LABELLING):
            raise BadInput('It needs a "label" of true, false or null, labelled "sentences", "backed" or "meant".')
        if _label(given.backed, "backed") is not None and not request.sources:
            raise BadInput('It has "backed", and so needs the "sources" that back it or do not.')
        possibility = given.possibility and given.possibility.lower()
        if possibility not in (None, *POSSIBILITIES):
            raise BadInput(f'Its "possibility" must be one of {", ".join(POSSIBILITIES)}.')
        whole = Part(0, len(request.text), _label(given.label))
        known = {key: str(value).strip() for key, value in validation.lowered(given.reader_knows).items() if value}
        return LabelledLine(
            line_id,
            request,
            parts=_sentences(given.sentences, request.text) or (whole,),
            checkable=_label(given.checkable, "checkable"),
            possibility=possibility,
            reader_knows={key: value[:_MAX_KNOWN] for key, value in known.items() if value},
            in_library=_label(given.in_library, "in_library"),
            match=given.match,
            backed=_label(given.backed, "backed"),
            pronoun=_pronoun(fields, request.text) if "meant" in fields else None,
            unbacked_words=given.unbacked_words,
            unedited=given.unedited,
        )

    return read_each(path, line)


def read_subjects(path: Path) -> Iterator[Subject | BadInput]:
    return read_each(path, _subject)


def _subject(line_id: Any, fields: dict[str, Any]) -> Subject:
    given = validation.convert(fields, _SubjectFields)
    prompt, reference = given.prompt.strip(), given.reference.strip()
    if not (prompt and reference):
        raise BadInput('Its "prompt" and "reference" must not be empty.')
    return Subject(line_id, prompt, reference, given.title)


def _sentences(listed: Iterable[dict[str, Any]], text: str) -> tuple[Part, ...]:
    parts: list[Part] = []
    for fields in map(validation.lowered, listed):
        sentence = validation.convert(fields, _SentenceFields)
        pattern = re.compile(r"\s*".join(map(re.escape, sentence.text.split())))
        found = pattern.search(text, parts[-1].end if parts else 0) or pattern.search(text)
        if not found:
            raise BadInput(f"Its text does not hold the sentence “{sentence.text[:60]}”.")
        facts = [validation.convert(validation.lowered(fact), _SentenceFields) for fact in sentence.claims]
        labels = {_label(item.label) for item in ([sentence] if "label" in fields else facts)}
        label = False if False in labels else True if labels == {True} else None
        parts.append(Part(*found.span(), label, tuple(fact.text for fact in facts)))
    return tuple(parts)


def _pronoun(fields: dict[str, Any], text: str) -> Pronoun:
    given = validation.convert(fields, _PronounFields)
    if not (word := re.compile(r"\b\w+").match(text, given.offset)):
        raise BadInput(f"No word of its text starts at the offset {given.offset}.")
    return Pronoun(word[0], given.offset, given.meant, given.not_meant or "")


def _label(value: bool | int | str | None, key: str = "label") -> bool | None:
    given = str(value).strip().lower()
    if given not in _LABELS:
        raise BadInput(f'Its "{key}" must be true, false or null, not “{given[:30]}”.')
    return _LABELS[given]

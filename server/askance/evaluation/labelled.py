"""Reading a labelled batch. Labels stay beside the request, where no check can see them."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from askance.claims import Request
from askance.errors import BadInput
from askance.text import files
from askance.text.batch import read_each, request_from

_LABELS = {"true": True, "1": True, "false": False, "0": False, "none": None, "null": None, "": None}
_MAX_KNOWN = 200
POSSIBILITIES = ("impossible", "hard", "possible")


@dataclass(frozen=True)
class Part:
    """A stretch of the text that has a label: all of it, or one sentence. None is "not enough information"."""

    start: int
    end: int
    label: bool | None
    # The atomic facts that the set's makers found in it.
    facts: tuple[str, ...] = ()


@dataclass(frozen=True)
class Line:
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


def read_lines(path: Path, **options: Any) -> Iterator[Line | BadInput]:
    def line(line_id: Any, fields: dict[str, Any]) -> Line:
        request = request_from(fields, options)
        possibility = (files.optional(fields, "possibility") or "").lower() or None
        if possibility not in (None, *POSSIBILITIES):
            raise BadInput(f'Its "possibility" must be one of {", ".join(POSSIBILITIES)}.')
        parts = _parts(fields, request.text)
        checkable, in_library = _label(fields, "checkable"), _label(fields, "in_library")
        match = files.optional(fields, "match")
        return Line(line_id, request, parts, checkable, possibility, _known(fields), in_library, match)

    return read_each(path, line)


def read_subjects(path: Path) -> Iterator[Subject | BadInput]:
    return read_each(path, _subject)


def _subject(line_id: Any, fields: dict[str, Any]) -> Subject:
    prompt, reference = (files.required(fields, key).strip() for key in ("prompt", "reference"))
    if not (prompt and reference):
        raise BadInput('Its "prompt" and "reference" must not be empty.')
    return Subject(line_id, prompt, reference, files.optional(fields, "title"))


def _parts(fields: dict[str, Any], text: str) -> tuple[Part, ...]:
    if not fields.get("sentences"):
        if not fields.keys() & {"label", "checkable", "possibility", "match"}:
            raise BadInput('It needs a "label" of true, false or null, or labelled "sentences".')
        return (Part(0, len(text), _label(fields)),)
    parts: list[Part] = []
    for sentence in _objects(fields, "sentences"):
        wording = files.required(sentence, "text")
        pattern = re.compile(r"\s*".join(map(re.escape, wording.split())))
        found = pattern.search(text, parts[-1].end if parts else 0) or pattern.search(text)
        if not found:
            raise BadInput(f"Its text does not hold the sentence “{wording[:60]}”.")
        facts = _objects(sentence, "claims")
        labels = {_label(item) for item in ([sentence] if "label" in sentence else facts)}
        label = False if False in labels else True if labels == {True} else None
        parts.append(Part(*found.span(), label, tuple(files.required(fact, "text") for fact in facts)))
    return tuple(parts)


def _objects(fields: dict[str, Any], key: str) -> list[dict[str, Any]]:
    items = fields.get(key) or []
    if not isinstance(items, list) or not all(isinstance(item, dict) for item in items):
        raise BadInput(f'Its "{key}" must be a list of objects such as {{"text": "…", "label": true}}.')
    return [{name.strip().lower(): value for name, value in item.items()} for item in items]


def _known(fields: dict[str, Any]) -> dict[str, str]:
    known = fields.get("reader_knows") or {}
    if not isinstance(known, dict):
        raise BadInput('Its "reader_knows" must be an object such as {"date": "2 May 2020"}.')
    return {key.strip().lower(): value[:_MAX_KNOWN] for key in known if (value := files.optional(known, key))}


def _label(fields: dict[str, Any], key: str = "label") -> bool | None:
    given = str(fields.get(key)).strip().lower()
    if given not in _LABELS:
        raise BadInput(f'Its "{key}" must be true, false or null, not “{given[:30]}”.')
    return _LABELS[given]

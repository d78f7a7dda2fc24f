"""Settling "she" or "the dam" from the page where only one reading is possible, and listing the readings otherwise."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import islice

from askance.check.context import hints, names
from askance.check.context.names import Names
from askance.check.context.page import Meaning, PageSentence
from askance.check.context.pointers import PLACES, Pointer, pointers
from askance.claims import Gap
from askance.text import words

_LOOK_BACK = 4
_CANDIDATES = 4
_TITLE_WORDS, _SUBJECT_WORDS = 6, 4
_FAMILIES = {
    word: family
    for family, members in {
        "man": ("he", "him", "his"),
        "woman": ("she", "her"),
        "thing": ("it", "its", "this one", "that one"),
        "many": ("they", "them", "their", "these", "those"),
        "speaker": ("i", "me", "my"),
        "speakers": ("we", "our"),
    }.items()
    for word in members
}
_ITSELF = ("this post", "this article", "this page", "this story", "this blog")
# The model cannot know whether an unfamiliar place is one of these, so any place will do that is not known to be none.
_SETTLEMENTS = ("city", "town", "village")
_ELSEWHERE = r"(?i:\b(?:from|left|leav\w+|fled|near|outside|beyond|unlike|like|than|(?:north|south|east|west|out) of))"
_COPULA = re.compile(r" (?:is|was|are|were|has|had)\b")
# A writer's own country is seldom the one that the page has just named.
_HOME = re.compile(r"(?:this|our|my|your) (?:country|nation|state)|(?:our|my|your) \w+|here", re.I)

# A gap of an earlier sentence that stands for the same, or what the page says.
Referent = Gap | Meaning | None


def family(unclear: str) -> str:
    """Return what words that may stand for the same have in common: "he" and "his", or "this city" and "the city"."""
    return _FAMILIES.get(unclear.lower()) or unclear.split()[-1].lower()


def find(pointer: Pointer, lines: Sequence[PageSentence], title: Sequence[PageSentence], known: Names) -> Referent:
    kind = family(pointer.words)
    if kind in ("man", "woman"):
        return _person(kind, lines, title, known)
    if kind in ("thing", "many"):
        return _topic(kind, lines, title, known)
    if kind in ("this", "that"):
        # A bare "this" takes up all that was just said.
        return Meaning(f"“{lines[0].text.rstrip('.')}”", lines[0].origin) if lines else None
    if title and pointer.words.lower() in _ITSELF:
        return Meaning(f"the page “{title[0].text}”", title[0].origin)
    if hints.is_counted(pointer.words):
        return None
    return _noun(pointer, lines, title, known)


def named(pointer: Pointer, lines: Sequence[PageSentence]) -> Referent:
    """Return, for "the dam", the nearest line's one phrase such as "the Orne dam"."""
    for line in lines:
        if shared := _shared(line, pointer.noun):
            return shared
        if not _HOME.fullmatch(pointer.words) and (found := names.naming(pointer.noun, line.text)):
            return Meaning(found[0], line.origin) if len(found) == 1 else None
    return None


def candidates(
    pointer: Pointer, lines: Sequence[PageSentence], others: Sequence[PageSentence], known: Names
) -> list[str]:
    """Likely answers, from the nearest lines first."""
    near, kind = [*lines[:_LOOK_BACK], *others], family(pointer.words)

    def offered(text: str) -> list[str]:
        if pointer.category == "person":
            return known.people(text, kind if kind in ("man", "woman") else None)
        if pointer.category in ("location", "other"):
            return known.places(text, kind if re.fullmatch(PLACES, kind) else None)
        if pointer.words.lower() not in _FAMILIES and " " in pointer.words:
            return names.naming(kind, text) or known.of_kind(text, kind)
        return [thing for thing in _things(text) if kind != "thing" or not known.is_person(thing, text)]

    found = list(islice(_distinct(near, offered), _CANDIDATES))
    return names.in_full(found, [*lines, *near]) if pointer.category == "person" else found


def _person(kind: str, lines: Sequence[PageSentence], title: Sequence[PageSentence], known: Names) -> Referent:
    """A run of "she" keeps to one person, whoever else is named on the way."""
    whole = [*lines, *title]
    unlinked = [line for line in lines if line.gaps is not None or not _points(line, kind)]
    for line in [*unlinked[:_LOOK_BACK], *title]:
        if shared := _shared(line, kind):
            return shared
        if known.has_unnamed(line.text, "person"):
            return None
        if people := names.in_full(known.people(line.text, kind), whole):
            return Meaning(people[0], line.origin) if len(people) == 1 else None
    return None


def _topic(kind: str, lines: Sequence[PageSentence], title: Sequence[PageSentence], known: Names) -> Referent:
    """Return the subject of the sentence before, unless it has an object that "it" could mean as well."""
    line = next((line for line in lines if line.gaps is not None or not _points(line, kind)), None)
    if line is None:
        return next((Meaning(each.text, each.origin) for each in title if _is_topic(each.text, kind, known)), None)
    if shared := _shared(line, kind):
        return shared
    topic = _subject(line.text) or line.text
    if topic not in line.text:
        return None
    if inner := [pointer for pointer in pointers(line.text) if pointer.words in topic]:
        settled = next((gap for gap in line.gaps or () if gap.words == topic), None)
        return settled if kind == "thing" and inner[0].category in ("subject", "location") else None
    rest = line.text.partition(topic)[2]
    following = words.WORD.findall(rest)[1:2]
    has_object = not _COPULA.match(rest) and following and following[0] not in words.PREPOSITIONS
    # "The tallest dam is the Orne" introduces its topic last.
    names_it_later = not words.names(topic) and following == ["the"]
    if has_object or names_it_later or not (rest or _is_topic(topic, kind, known)):
        return None
    return (
        Meaning(topic, line.origin) if words.content_words(topic) and _agrees(topic, kind, line.text, known) else None
    )


def _noun(pointer: Pointer, lines: Sequence[PageSentence], title: Sequence[PageSentence], known: Names) -> Referent:
    noun = pointer.noun
    if found := named(pointer, [*lines, *title]):
        return found
    near = [*lines[:_LOOK_BACK], *title]
    if _HOME.fullmatch(pointer.words) or not (pointer.category == "location" or noun in ("company", "firm")):
        return None
    if any(names.naming(noun, line.text) or known.has_unnamed(line.text, noun) for line in near):
        return None
    fitting = known.places if noun in _SETTLEMENTS else known.of_kind
    fits = {name: line for line in reversed(near) for name in fitting(line.text, noun)}
    if len(fits) != 1:
        return None
    name, line = fits.popitem()
    return None if re.search(rf"{_ELSEWHERE} {re.escape(name)}", line.text) else Meaning(name, line.origin)


def _shared(line: PageSentence, kind: str) -> Gap | None:
    named = (gap for gap in line.gaps or () if gap.question.category not in ("date", "other"))
    return next((gap for gap in named if family(gap.words) == kind), None)


def _points(line: PageSentence, kind: str) -> bool:
    return any(family(pointer.words) == kind for pointer in pointers(line.text))


def _is_topic(heading: str, kind: str, known: Names) -> bool:
    """Say whether a title only names its subject, as an encyclopedia's does."""
    parts = heading.split()
    worded = {part.lower() for part in parts} & words.FUNCTION_WORDS - {"the", "of"}
    plain = (
        len(parts) <= _TITLE_WORDS and not worded and not words.subject(heading) and not re.search(r"[:?!]", heading)
    )
    return plain and bool(words.names(heading)) and _agrees(heading, kind, heading, known)


def _agrees(topic: str, kind: str, text: str, known: Names) -> bool:
    head = re.split(rf" (?:{'|'.join(sorted(words.PREPOSITIONS))}) ", topic)[0]
    plural = " and " in head or re.search(r"(?:[^siu]s|people|men|children)$", head) is not None
    if kind == "many":
        return plural
    return not (plural and head.split()[-1].islower()) and not known.is_person(topic, text)


def _subject(text: str) -> str:
    return re.sub(r"^\W+", "", words.subject(text))


def _things(text: str) -> list[str]:
    """Return the sentence's subject, and its names with the nouns that they go with."""
    subject = _subject(text)
    plain = re.search(r"[a-z]{3}|[A-Z]", subject) and len(subject.split()) <= _SUBJECT_WORDS and ":" not in subject
    found = [subject] if plain and words.content_words(subject) else []
    for name in (name for name in names.listed(text) if name in words.sure_names(text)):
        phrase = re.search(rf"\b[Tt]he {re.escape(name)}(?: ([a-z]+))?", text)
        noun = phrase and phrase[1]
        is_noun = noun and names.is_noun_like(noun)
        found += [] if found and name in found[0] else [phrase[0] if phrase and is_noun else name]
    return [thing for thing in found if not pointers(thing)]


def _distinct(lines: Sequence[PageSentence], offered: Callable[[str], list[str]]) -> Iterator[str]:
    seen = set()
    for line in lines:
        for name in offered(line.text):
            if (key := name.lower().removeprefix("the ")) not in seen:
                seen.add(key)
                yield name

"""Settling "she" or "the dam" from the sentences before, where only one reading is possible."""

import re
import threading
from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile

from askance.check.gaps import Gap, fill, gaps
from askance.claims import Claim
from askance.models.loaded import Models
from askance.text import words

_LOOK_BACK = 4
_MAX_NAMES = 6
_MAX_PREMISE = 400
_LIKELY = 0.5
_ASSUMED = "Assumed from the text before: "
_PRONOUNS = {"he": "man", "him": "man", "his": "man", "she": "woman", "her": "woman", "it": "thing", "its": "thing"}
_NOUN_PHRASE = re.compile(r"(?:\b(?:[Aa]n?|[Tt]he|[Hh]is|[Hh]er)|['’]s)(?= ((?:[\w-]+ ){0,2}[\w-]+))")
_DESCRIBING = re.compile(r"(?:\b(?:is|was|became|as)(?: also)?|,) $")
_COPULA = re.compile(r" (?:is|was|are|were|has|had)\b")


def resolve(sentence: Claim, earlier: Sequence[Claim], models: Models, cancel: threading.Event | None) -> Claim:
    """The sentence with what the text settles written out, and a note of each assumption."""
    before = [claim for claim in earlier[-_LOOK_BACK:] if claim.verdict != "failed"][::-1]
    for index in reversed(range(len(gaps(sentence.text)) if before else 0)):
        for gap in gaps(sentence.text)[index : index + 1]:
            if meant := _referent(gap, before, models, cancel):
                note = f"{_ASSUMED}“{gap.words.lower()}” is {meant}."
                sentence = replace(sentence, text=fill(sentence.text, gap, meant), notes=(*sentence.notes, note))
    return sentence


def _referent(gap: Gap, before: Sequence[Claim], models: Models, cancel: threading.Event | None) -> str | None:
    word = gap.words.lower()
    kind = _PRONOUNS.get(word)
    if gap.category in ("date", "media") or gap.is_speaker:
        return None
    if " " in word:
        return _named_noun(word.split()[-1], before)
    for claim in before:
        if kind and (carried := _assumed(claim, kind)):
            return carried
        if kind not in ("man", "woman"):
            return _sole_topic(claim.text, models, cancel)
        if _are_people(claim.text, _unnamed(claim.text), models, cancel):
            return None
        people = _people(claim.text, kind, models, cancel)
        if people or any(other.category == "person" for other in gaps(claim.text)):
            return people[0] if len(people) == 1 else None
    return None


def _assumed(claim: Claim, kind: str) -> str | None:
    """Whom the same pronoun stood for there. A run of "she" keeps to one person, whoever else is named."""
    for note in claim.notes:
        match = re.fullmatch(rf"{_ASSUMED}“(\w+)” is (.+)\.", note)
        if match and _PRONOUNS.get(match[1]) == kind:
            return match[2]
    return None


def _named_noun(noun: str, before: Sequence[Claim]) -> str | None:
    """For "this dam", the one earlier phrase such as "the Orne dam", or the subject of "X is a dam"."""
    for claim in before:
        found = set()
        for name in words.names(claim.text):
            if phrase := re.search(rf"(?:the )?{re.escape(name)}(?: {noun}|(?<={noun}))\b", claim.text, re.I):
                found.add(phrase[0])
            elif name.lower().startswith(f"{noun} "):
                found.add(name)
        topic = words.subject(claim.text)
        if topic and re.search(rf"{re.escape(topic)} (?:is|was) an? (?:[\w-]+ ){{0,3}}{noun}\b", claim.text):
            found.add(topic)
        if found := {phrase for phrase in found if words.stems(phrase) - {words.stem(noun)}}:
            return found.pop() if len(found) == 1 else None
    return None


def _sole_topic(text: str, models: Models, cancel: threading.Event | None) -> str | None:
    """The subject of the sentence before, unless it has an object that "it" could mean as well."""
    topic = words.subject(text)
    if not words.content_words(topic) or gaps(text)[:1] or topic not in text:
        return None
    rest = text.partition(topic)[2]
    following = words.WORD.findall(rest)[1:2]
    has_object = not _COPULA.match(rest) and following and following[0] not in words.PREPOSITIONS
    # "The tallest dam is the Orne" introduces its topic last.
    names_it_later = not words.names(topic) and following == ["the"]
    return None if has_object or names_it_later or _are_people(text, [topic], models, cancel) else topic


def _unnamed(text: str) -> list[str]:
    """Phrases such as "a driver" or "Tom's son", but for those that only say what the subject is."""
    phrases = []
    for match in _NOUN_PHRASE.finditer(text):
        phrase = list(
            takewhile(lambda word: word not in words.FUNCTION_WORDS and not words.is_past_verb(word), match[1].split())
        )
        if phrase and phrase[-1].islower() and not _DESCRIBING.search(text, 0, match.start()):
            phrases.append(f"The {' '.join(phrase)}")
    return phrases[:_MAX_NAMES]


def _people(text: str, sex: str, models: Models, cancel: threading.Event | None) -> list[str]:
    people = _are_people(text, list(dict.fromkeys(words.names(text)))[:_MAX_NAMES], models, cancel)
    judged = models.entailment.judge([(f"This is {name}.", f"{name} is a {sex}.") for name in people], cancel)
    return [name for name, judgement in zip(people, judged, strict=True) if judgement.contradicts < _LIKELY]


def _are_people(text: str, names: Sequence[str], models: Models, cancel: threading.Event | None) -> list[str]:
    judged = models.entailment.judge([(text[:_MAX_PREMISE], f"{name} is a person.") for name in names], cancel)
    return [name for name, judgement in zip(names, judged, strict=True) if judgement.entails > _LIKELY]

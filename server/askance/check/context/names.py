"""Telling people, places and companies among a page's names, by asking the verifier."""

import re
import threading
from collections.abc import Iterable, Sequence
from itertools import takewhile

from askance.check.context.page import PageSentence
from askance.check.context.pointers import category_of
from askance.models.protocols import Judgement, Models
from askance.text import words

_MAX_NAMES, _MAX_NAME = 6, 80
# Characters on either side of a name that the model reads with it.
_WINDOW = 90
_POSSIBLE, _LIKELY, _SURE = 0.1, 0.5, 0.8
# How much better the odds of the other sex must be to rule a name out.
_OTHER_SEX = 100
_BUSINESS = re.compile(r"(?:start-?up|rival|competitor|subsidiary|firm|company|business|maker|supplier|chain|bank)$")
_NOUN_PHRASE = re.compile(r"(?:\b(?:[Aa]n?|[Tt]he|[Hh]is|[Hh]er)|['’]s)(?= ((?:[\w-]+ ){0,2}[\w-]+))")
_DESCRIBING = re.compile(r"(?:\b(?:is|was|became|as)(?: also)?|,) $")
_NUMBERS = ("One", "Two", "Three", "Four", "Five")
_HONORIFIC = re.compile(r"(?:Mr|Mrs|Ms|Miss|Dr|Prof|Sir)\.? ")


class Names:
    """For one check. A name is judged where it is first met, and only once."""

    def __init__(self, models: Models, cancel: threading.Event | None) -> None:
        self._models, self._cancel = models, cancel
        self._judged: dict[tuple[str, str], Judgement] = {}

    def people(self, text: str, sex: str | None = None) -> list[str]:
        found = [name for name in listed(text) if not re.search(rf"\b[Tt]he {re.escape(name)}", text)]
        found = [name for name in found if self.is_person(name, text) and self._is(name, "place", text).entails < _SURE]
        return [name for name in found if not sex or self._may_be(name, sex)]

    def places(self, text: str, noun: str | None = None) -> list[str]:
        found = [name for name in listed(text) if not re.search(rf"\b[Tt]he {re.escape(name)} [a-z]", text)]
        found = [name for name in found if self._is(name, "place", text).entails > _SURE]
        return [name for name in found if not noun or self._is(name, noun, text).contradicts < _LIKELY]

    def of_kind(self, text: str, noun: str) -> list[str]:
        return [name for name in listed(text) if self._is(name, noun, text).entails > _SURE]

    def is_person(self, phrase: str, text: str) -> bool:
        judged = self._is(phrase, "person", text)
        # The model hesitates over an unknown name that has few words around it, but firmly rejects what is no person.
        hesitant = phrase.istitle() and judged.entails > max(_POSSIBLE, judged.contradicts / _POSSIBLE)
        return judged.entails > _LIKELY or hesitant

    def has_unnamed(self, text: str, noun: str) -> bool:
        """For "person", look for someone such as "a driver", but not a phrase that only says what the subject is."""
        for match in list(_NOUN_PHRASE.finditer(text))[:_MAX_NAMES]:
            phrase = " ".join(takewhile(is_noun_like, match[1].split()))
            if phrase and phrase.split()[-1].islower() and not _DESCRIBING.search(text, 0, match.start()):
                plainly = _BUSINESS.search(phrase) if noun in ("company", "firm") else category_of(phrase) == noun
                if plainly or self._is(f"The {phrase}", noun, text).entails > _LIKELY:
                    return True
        return False

    def _may_be(self, name: str, sex: str) -> bool:
        own, other = (self._is(name, each, f"This is {name}.") for each in (sex, "woman" if sex == "man" else "man"))
        return other.entails / other.contradicts < _OTHER_SEX * own.entails / own.contradicts

    def _is(self, name: str, noun: str, text: str) -> Judgement:
        if (name, noun) not in self._judged:
            at = max(text.find(name.removeprefix("The ")), 0)
            premise = text[max(at - _WINDOW, 0) : at + len(name) + _WINDOW]
            [self._judged[name, noun]] = self._models.nli.judge([(premise, f"{name} is a {noun}.")], self._cancel)
        return self._judged[name, noun]


def listed(text: str) -> list[str]:
    """Return the text's first few names, less a describing word such as "Kenyan" and an opening verb such as "Tell"."""
    found = [name for name in dict.fromkeys(words.names(text)) if len(name) <= _MAX_NAME and name not in _NUMBERS]
    command = re.match(r"(\w+) (?:me|us|about|an?|the|your)\b", text)
    return [name for name in found if not _describes(name, text) and not (command and command[1] == name)][:_MAX_NAMES]


def _describes(name: str, text: str) -> bool:
    following = re.search(rf"{re.escape(name)} ([a-z]+)", text)
    adjective = " " not in name and name.endswith(("an", "ese", "ish")) and not text.startswith(name)
    return bool(adjective and following and is_noun_like(following[1]) and following[1] not in words.ADVERBS)


def in_full(people: Iterable[str], lines: Sequence[PageSentence]) -> list[str]:
    """Return each person once, with "Ms Quill" as "Ada Quill" where the page has no other Quill."""
    known = {name for line in lines for name in words.names(line.text) if not _HONORIFIC.match(name)}
    full = []
    for person in people:
        short = _HONORIFIC.sub("", person)
        longer = sorted((name for name in known if name.endswith(f" {short}")), key=len)
        alone = " " not in short and longer and all(name.endswith(longer[0]) for name in longer)
        full.append(longer[0] if alone else person)
    return [name for name in dict.fromkeys(full) if not any(other.endswith(f" {name}") for other in full)]


def naming(noun: str, text: str) -> list[str]:
    """Return, for "dam", phrases such as "the Orne dam" and "the dam of Orne", and the subject of "X is a dam"."""
    found, quoted = [], re.escape(noun)
    for name in (name for name in words.names(text) if not _describes(name, text)):
        exact = re.escape(name)
        if phrase := re.search(rf"(?:\b[Tt]he )?(?:\d{{4}} )?{exact}(?i: {quoted}|(?<=\s{quoted}))\b", text):
            found.append(phrase[0])
        elif name.lower().startswith(f"{noun} ") or re.search(
            rf"\b{quoted} (?:of |called |named )?{exact}"
            rf"|{exact}(?:,| is| was) (?:an?|the) (?:[\w-]+ ){{0,3}}{quoted}\b",
            text,
        ):
            found.append(name)
    return [phrase for phrase in dict.fromkeys(found) if words.stems(phrase) - {words.stem(noun)}]


def is_noun_like(word: str) -> bool:
    return word not in words.FUNCTION_WORDS and not words.is_past_verb(word)

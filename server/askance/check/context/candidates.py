"""Whom or what on the page a pronoun or a description could stand for."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from askance.check.analysis import Analysis, Mention
from askance.check.context import pointers
from askance.check.context.page import PageSentence
from askance.check.context.pointers import Pointer
from askance.check.run import Run
from askance.claims import Gap, Note
from askance.notes import Code
from askance.text import english, words

# This many sentences are always read. More are read only until a name is found.
_NEAR, _FAR = 3, 12
_MAX_NAME = 80
# A city or a country is both.
_KIN = {"organisation": "place"}
# How much better the odds of the other sex must be to rule a name out.
_OTHER_SEX = 100


@dataclass(frozen=True)
class Sighting:
    mention: Mention
    line: PageSentence
    # In sentences: 0 for its own, and None for a heading, the title or the prompt.
    distance: int | None
    is_subject: bool


@dataclass
class Candidate:
    name: str
    is_named: bool
    # The nearest comes first.
    sightings: list[Sighting] = field(default_factory=list)
    # The gap of an earlier word that was taken to stand for it.
    gap: Gap | None = None

    @property
    def origin(self) -> Note:
        return self.sightings[0].line.origin

    def is_in_sentence(self) -> bool:
        return bool(self.sightings) and self.sightings[0].distance == 0


def gather(
    pointer: Pointer, own: Analysis, lines: Sequence[PageSentence], above: Sequence[PageSentence], run: Run
) -> list[Candidate]:
    """`lines` are the earlier sentences, and `above` the headings and the title. Both come nearest first."""
    # "Marsh gave him the pen" cannot mean Marsh.
    ruled_out = own.subject if pointers.is_object_of_subject(pointer.start, pointer.role, own) else None
    before = [each for each in reversed(own.mentions) if each.end <= pointer.start and each is not ruled_out]
    later = [each for each in own.mentions if each.start >= pointer.end and not pointer.certain and each is own.subject]
    here = PageSentence(own.text, Code.FROM_SAME_SENTENCE())
    sightings = [Sighting(each, here, 0, each is own.subject) for each in (*before, *later) if _suits(each, pointer)]
    for distance, line in enumerate(lines[:_FAR], 1):
        is_found = any(each.mention.is_named for each in sightings)
        if distance > _NEAR and (is_found or pointer.family not in ("man", "woman")):
            break
        sightings += _sightings(pointer, line, distance, run)
    for line in above:
        sightings += (each for each in _sightings(pointer, line, None, run) if each.mention.is_named)
    found = [each for each in _grouped(sightings) if not (ruled_out and is_same(each.name, ruled_out.text))]
    if pointer.family in ("man", "woman"):
        author = run.page.author()
        # A name that stands only over a post is its poster's, who would say "I".
        is_told_of = [
            any(run.analysis(at.line.text).is_clause and at.distance is not None for at in each.sightings)
            for each in found
        ]
        found = [
            each
            for each, told in zip(found, is_told_of, strict=True)
            if told or not (author and is_same(each.name, author.meant))
        ]
        possible = _may_be([each.name for each in found if each.is_named], pointer.family, run)
        found = [each for each in found if not each.is_named or each.name in possible]
    return found


def signals(candidate: Candidate) -> list[float]:
    """Return what is known of a candidate before the verifier reads it."""
    placed = [each for each in candidate.sightings if each.distance is not None]
    roles = {each.mention.role for each in placed}
    return [
        math.log1p((placed[0].distance or 0) if placed else _NEAR),
        float(bool(placed) and placed[0].mention.role == "subject"),
        float(bool(roles) and not roles & {"subject", "object"}),
        math.log(max(len(placed), 1)),
        float(not candidate.is_named and "subject" not in roles),
    ]


def is_same(one: str, other: str) -> bool:
    """Say whether one name is the other, or a shorter form of it."""
    ours, theirs = _parts(one), _parts(other)
    return bool(ours and theirs) and (ours <= theirs or theirs <= ours)


def named(noun: str, sentence: Analysis) -> list[str]:
    """Return, for "dam", such phrases as "the Orne dam", and the names of which it says that they are a dam."""
    found, mentions = [], sentence.mentions
    for at, mention in enumerate(mentions):
        has_noun = any(word.lower == noun for word in (mention.words[0], mention.words[-1], *mention.words[1:2]))
        if mention.is_named and has_noun and mention.opening not in ("a", "an"):
            found.append(mention.text)
        elif mention.noun == noun and mention.role in ("complement", "apposition"):
            owner = sentence.subject if mention.role == "complement" else mentions[at - 1] if at else None
            found += [owner.text] if owner and owner.is_named else []
    return [each for each in dict.fromkeys(found) if words.stems(each) - {words.stem(noun)}]


def _sightings(pointer: Pointer, line: PageSentence, distance: int | None, run: Run) -> Iterator[Sighting]:
    sentence = run.analysis(line.text)
    mentions = [*_pairs(sentence), *sentence.mentions] if pointer.family == "many" else sentence.mentions
    for mention in sorted(mentions, key=lambda each: each.role != "subject"):
        is_inside = any(
            other.is_named and other != mention and set(mention.words) < set(other.words) for other in mentions
        )
        if _suits(mention, pointer) and not (is_inside and mention.role in ("other", "joined")):
            yield Sighting(
                mention,
                line,
                distance,
                sentence.subject_word in (*mention.words, *mention.described)
                or (mention.is_plural and mention.role == "subject" and not mention.start),
            )


def _pairs(sentence: Analysis) -> Iterator[Mention]:
    """ "They" can be two names together."""
    names = [each for each in sentence.mentions if each.is_named]
    for first, second in pairwise(names):
        between = [word for word in sentence.words if first.end <= word.start < second.start]
        is_joined = between[:1] and between[0].lower == english.AND and first.kind == second.kind
        if is_joined and all(word.part in ("noun", "adjective") for word in between[1:]):
            text = f"{first.text} {english.AND} {second.text}"
            yield Mention(
                text,
                (*first.words, *second.words),
                first.kind,
                "subject" if first.words[0] is sentence.words[0] else first.role,
                is_plural=True,
            )


def _suits(mention: Mention, pointer: Pointer) -> bool:
    part = mention.words[-1].part
    if len(mention.text) > _MAX_NAME or part == "adjective" or (part == "number" and not mention.is_named):
        return False
    if pointer.mention:
        is_alike = (
            mention.is_named
            and _KIN.get(mention.kind, mention.kind) == _KIN.get(pointer.mention.kind, pointer.mention.kind)
            and mention.words[-1].name != "none"
        )
        return is_alike or (
            mention.noun == pointer.noun and mention.opening != english.DEFINITE and mention.role != "complement"
        )
    if not pointers.fits(mention, pointer.family) or (
        pointer.family == "many" and mention.kind == "person" and not mention.is_plural
    ):
        return False
    if mention.is_named:
        return True
    if pointer.category == "person":
        # "The mayor" and "a chemist" mostly say more of somebody who has a name.
        return mention.opening != english.DEFINITE and len(mention.words) > 1 and mention.role in ("subject", "object")
    return mention.role in ("subject", "object")


def _grouped(sightings: Sequence[Sighting]) -> list[Candidate]:
    """ "Ms Quill" is "Ada Quill" where the page has no other Quill."""
    names = sorted(
        {each.mention.text for each in sightings if each.mention.is_named},
        key=lambda name: (len(_parts(name)), len(name), name),
    )
    found: dict[frozenset[str], Candidate] = {}
    for sighting in sightings:
        mention, name = sighting.mention, sighting.mention.text
        if mention.is_named and not mention.is_plural:
            fuller = [each for each in names if _parts(name) < _parts(each) and english.AND not in each.split()]
            name = fuller[0] if fuller and all(_parts(fuller[0]) <= _parts(each) for each in fuller) else name
        elif mention.opening in ("a", "an", *english.NEAR):
            name = f"{english.DEFINITE} {name.partition(' ')[2]}"
        found.setdefault(_parts(name), Candidate(name, mention.is_named)).sightings.append(sighting)
    return list(found.values())


def _parts(name: str) -> frozenset[str]:
    return frozenset(word.lower() for word in words.content_words(name)) - english.HONORIFICS


def _may_be(names: Sequence[str], sex: str, run: Run) -> set[str]:
    """Return those of the names that are not plainly of the other sex."""
    sexes = (sex, "woman" if sex == "man" else "man")
    judged = run.compare(
        *((english.INTRODUCED.format(name), english.IS_A.format(name, each)) for name in names for each in sexes)
    )
    return {
        name
        for name, own, other in zip(names, judged[::2], judged[1::2], strict=True)
        if other.entails * own.contradicts < _OTHER_SEX * own.entails * other.contradicts
    }

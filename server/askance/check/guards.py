"""Reasons not to believe the entailment model, which reads "about something else" as a contradiction."""

import re
from collections.abc import Sequence

from askance.evidence.excerpts import Excerpt, as_read
from askance.text import figures, words
from askance.text.quantities import has_year, quantities

# What can happen more than once, so that one occasion does not rule out another.
_REPEATABLE = re.compile(
    r"\b(?:elected|married|visited|studied|met|toured|appeared|hosted|played|worked|lived|served|arrested)\b"
)
_EXCLUSIVE = re.compile(r"\b(?:not|never|no|only|first|last|once|twice|times)\b|n['’]t\b")
_PRESENT = re.compile(r"\b(?:is|are|has|have)\b")
_PLACE = re.compile(r"\d (?:[a-z]+ ){1,2}in (?:the )?([A-Z]\w+)")
_TITLES = words.stems("Mr Mrs Ms Dr Prof Sir Dame Lord Lady President Mayor Senator Governor Councillor King Queen")
_SUBJECT_SHARE = 0.75


def may_hear(claim: str, excerpt: Excerpt) -> bool:
    """The passage is not about a namesake of the claim's subject, nor about one case of a general claim."""
    return not _names_a_namesake(claim, as_read(excerpt.passages)) and not _is_narrower(claim, excerpt.text)


def names_the_subject(claim: str, read: str) -> bool:
    """What is read has a word of at least one of the claim's names, if it has any."""
    names = words.sure_names(claim)
    return not names or any(words.stems(name) & words.stems(read) for name in words.names(claim))


def may_support(claim: str, excerpts: Sequence[Excerpt], read: str) -> bool:
    """The passages name the same people, and bear out every figure that the claim has."""
    return all(
        words.stems(name) & words.stems(read) for name in words.sure_names(words.subject(claim))
    ) and not figures.unbacked(claim, read)


def may_contradict(claim: str, excerpt: Excerpt, read: str) -> bool:
    return not _another_occasion(claim, excerpt.text)


def _another_occasion(claim: str, text: str) -> bool:
    """Whether both could hold, at different times. What was so in 2019 need not be so today."""
    if _PRESENT.search(claim) and not _PRESENT.search(text) and has_year(text) and not has_year(claim):
        return True
    repeated = set(_REPEATABLE.findall(claim)) & set(_REPEATABLE.findall(text))
    return bool(repeated) and not _EXCLUSIVE.search(f"{claim} {text}")


def _names_a_namesake(claim: str, read: str) -> bool:
    """Whether the passage has Ben Quill and no Ada Quill, where the claim's subject is Ada Quill."""
    theirs = [words.stems(name) - _TITLES for name in words.names(read)]
    for name in words.names(words.subject(claim)):
        ours = words.stems(name) - _TITLES
        alike = [other for other in theirs if other & ours]
        if alike and not any(other <= ours or ours <= other for other in alike):
            return True
    return False


def _is_narrower(claim: str, text: str) -> bool:
    """Whether the passage has "crime in Denver" or "the Orne dam", where the claim does not say where or which."""
    ours, theirs = words.subject(claim), words.subject(text)
    if words.sure_names(ours) or not words.stems(ours) or not words.stems(ours) <= words.stems(theirs):
        return False
    return any(not words.stems(name) & words.stems(claim) for name in words.sure_names(theirs))


def _same_subject(claim: str, excerpt: Excerpt) -> bool:
    subject = words.subject(claim) or " ".join(words.content_words(claim)[:2])
    # A passage may call a person by the last name alone.
    for name in words.names(subject):
        subject = subject.replace(name, name.split()[-1])
    ours = words.stems(subject)
    if not ours or len(ours & words.stems(as_read(excerpt.passages))) < _SUBJECT_SHARE * len(ours):
        return False
    text = excerpt.text
    # Under the title "Ada Quill", a sentence can still be about somebody else.
    if not ours & words.stems(text) and any(
        not words.stems(name) & words.stems(claim) for name in words.names(words.subject(text))
    ):
        return False
    # "Ada Quill's father" and "the Harlow Bay school" hold the whole subject and are something else.
    theirs = [words.stem(word) for word in words.content_words(words.subject(text))]
    return not (ours <= set(theirs) and theirs[-1] not in words.stems(claim))


def _numbers_may_clash(claim: str, read: str) -> bool:
    claimed, facts = quantities(claim), quantities(read)
    if not claimed:
        return True
    unmatched = [ours for ours in claimed if not any(ours.could_be(theirs) for theirs in facts)]
    if not unmatched:
        # Amounts that agree in all but spelling are no clash, and the model cannot be trusted to see past them.
        return all(ours.words in read for ours in claimed)
    if not any(ours.is_like(theirs) for ours in unmatched for theirs in facts):
        return False
    # A count "in Canada" is a part, which a larger whole does not contradict.
    places = {words.stem(place) for place in _PLACE.findall(read) if place.lower() not in words.CALENDAR}
    amounts = [(ours, theirs) for ours in unmatched for theirs in facts if ours.is_like(theirs) and not ours.dimension]
    if places - words.stems(claim) and any(ours.value > theirs.value for ours, theirs in amounts):
        return False
    other_period = any(ours.is_year for ours in unmatched) and any(not ours.is_year for ours in unmatched)
    measure = {stem for stem in words.stems(claim) - words.stems(words.subject(claim)) if not stem[0].isdigit()}
    return not other_period and (not measure or bool(measure & words.stems(read)))

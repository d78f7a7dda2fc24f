"""Reasons not to believe the entailment model, which reads "about something else" as a contradiction."""

import re

from askance.evidence.passages import Passage
from askance.evidence.search import as_read
from askance.text import words
from askance.text.quantities import has_year, quantities
from askance.text.sentences import wording

# Ways to mention a statement without asserting it. A passage may use one only if the claim uses it too.
_FRAMES = [
    re.compile(frame, re.I)
    for frame in (
        r"\b(?:said|says?|told|claim(?:s|ed|ing)|insist(?:s|ed)|argue[sd]|believe[sd]?|speculat\w+|supposedly)\b",
        r"\b(?:rumou?r\w*|myth|hoax|false(?:ly)?|untrue|not true|misconception|purported\w*)\b",
        r"\b(?:alleg\w+|accus\w+|suspect\w*|charged with|indicted|arrested|detained|sued|on trial|tried for"
        r"|investigat\w+ (?:for|over)|under investigation|cleared of|acquitted)\b",
        r"\b(?:(?:was|were|is|are|been) (?:\w+ly )?(?:due|set|meant|supposed) to|(?:expected|scheduled|forecast"
        r"|projected|plan(?:s|ned)?|hope[sd]?|aim(?:s|ed)?|promise[sd]?|propose[sd]?) (?:to|for))\b",
        r"\b(?:if|whether|might)\b|\?\W*$",
    )
]
# What can happen more than once, so that one occasion does not rule out another.
_REPEATABLE = re.compile(
    r"\b(?:elected|married|visited|studied|met|toured|appeared|hosted|played|worked|lived|served|arrested)\b"
)
_EXCLUSIVE = re.compile(r"\b(?:not|never|no|only|first|last|once|twice|times)\b|n['’]t\b")
_PRESENT = re.compile(r"\b(?:is|are|has|have)\b")
_PLACE = re.compile(r"\d (?:[a-z]+ ){1,2}in (?:the )?([A-Z]\w+)")
_TITLES = words.stems("Mr Mrs Ms Dr Prof Sir Dame Lord Lady President Mayor Senator Governor Councillor King Queen")
_SUBJECT_SHARE = 0.75


def may_support(claim: str, passage: Passage) -> bool:
    """The passage asserts what it says, about the same people, and has every number that the claim has."""
    read = as_read(passage)
    facts = quantities(read)
    return (
        _asserts(claim, passage)
        and all(words.stems(name) & words.stems(read) for name in words.names(words.subject(claim)))
        and not _names_a_namesake(claim, read)
        and not _is_narrower(claim, passage)
        and all(
            any(claimed.covers(fact) for fact in facts)
            for claimed in quantities(claim)
            if claimed.words[-1].isdigit() or claimed.dimension or claimed.value > 20
        )
    )


def may_contradict(claim: str, passage: Passage) -> bool:
    """The passage asserts what it says, about the same subject, in the same period, of the same measure."""
    read = as_read(passage)
    return (
        _asserts(claim, passage)
        and not _names_a_namesake(claim, wording(passage.text))
        and _same_subject(claim, passage)
        and not _is_narrower(claim, passage)
        and not _another_occasion(claim, passage.text)
        and _numbers_may_clash(claim, read)
    )


def _asserts(claim: str, passage: Passage) -> bool:
    return all(frame.search(claim) for frame in _FRAMES if frame.search(passage.text))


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


def _is_narrower(claim: str, passage: Passage) -> bool:
    """Whether the passage has "crime in Denver" or "the Orne dam", where the claim does not say where or which."""
    ours, theirs = words.subject(claim), words.subject(wording(passage.text))
    if words.sure_names(ours) or not words.stems(ours) or not words.stems(ours) <= words.stems(theirs):
        return False
    return any(not words.stems(name) & words.stems(claim) for name in words.sure_names(theirs))


def _same_subject(claim: str, passage: Passage) -> bool:
    subject = words.subject(claim) or " ".join(words.content_words(claim)[:2])
    # A passage may call a person by the last name alone.
    for name in words.names(subject):
        subject = subject.replace(name, name.split()[-1])
    ours = words.stems(subject)
    if not ours or len(ours & words.stems(as_read(passage))) < _SUBJECT_SHARE * len(ours):
        return False
    text = wording(passage.text)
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

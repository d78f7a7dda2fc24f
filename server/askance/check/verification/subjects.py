"""The ways in which a passage can be about somebody or something other than the claim's subject."""

import re

from askance.check.analysis import Analysis
from askance.text import words

_TITLES = words.stems("Mr Mrs Ms Dr Prof Sir Dame Lord Lady President Mayor Senator Governor Councillor King Queen")
_SUFFIXES = words.stems("Jr Sr II III IV Inc Corp Corporation Ltd Co Company Group")
# A longer subject is a description, which a source is free to word otherwise.
_SHORT = 3
# What only one can be or have done.
_SOLE = re.compile(r" (?:is the|was the (?:first|last|only)|wrote|painted|composed|directed|invented) .*")


def is_unnamed(claim: Analysis, read: str) -> bool:
    """The claim has names, and what was read has no word of any."""
    return bool(claim.names) and not _stems(claim.named) & words.stems(read)


def is_absent(claim: Analysis, read: str) -> bool:
    """What was read lacks the subject's name, or every word of a short subject, and gives nobody its place."""
    subject, there = claim.subject_phrase, words.stems(read)
    sole = _SOLE.match(claim.text.partition(subject)[2]) if subject else None
    if sole and any(name in sole[0] for name in claim.named) and words.stems(sole[0]) <= there:
        return False
    if claim.subject_names:
        # "Quill" can be Ada Quill, but "Norvel" is not Norvel Music.
        parts = [part for part in map(words.stem, words.content_words(claim.subject_names[0])) if part not in _SUFFIXES]
        return bool(parts) and parts[-1] not in there
    is_named = any(words.stems(name) <= there for name in claim.named if " " in name)
    ours = words.stems(subject)
    return 0 < len(ours) <= _SHORT and not ours & there and not is_named


def is_namesake(claim: Analysis, read: str) -> bool:
    """The passage has Ben Quill and no Ada Quill, where the claim's subject is Ada Quill."""
    theirs = [words.stems(name) - _TITLES for name in words.names(read)]
    for name in claim.subject_names:
        ours = words.stems(name) - _TITLES
        alike = [other for other in theirs if other & ours]
        if alike and not any(other <= ours or ours <= other for other in alike):
            return True
    return False


def is_narrower(claim: Analysis, passage: Analysis) -> bool:
    """The passage has "crime in Denver" or "the Orne dam", where the claim does not say where or which."""
    ours = words.stems(claim.subject_phrase)
    if claim.subject_names or not ours or not ours <= words.stems(passage.subject_phrase):
        return False
    return any(not words.stems(name) <= words.stems(claim.text) for name in passage.subject_names)


def is_akin(claim: Analysis, passage: Analysis) -> bool:
    """The subjects share only a name: Ada Quill and Ada Quill's father, or the Orne dam and the Orne bridge."""
    said = words.content_words(passage.subject_phrase)
    ours, theirs = (list(map(words.stem, each)) for each in (words.content_words(claim.subject_phrase), said))
    if not 1 < len(said) <= _SHORT + 1 or said[-2].islower() or not said[-1].islower():
        return False
    if theirs[-1] in words.stems(claim.text):
        return False
    return theirs[:-1] == ours or (theirs[:-1] == ours[:-1] and ours[-1] not in words.stems(passage.text))


def is_another(claim: Analysis, passage: Analysis) -> bool:
    """Under the title "Ada Quill", a sentence can say the like of somebody else."""
    theirs, there = passage.subject_phrase, words.stems(passage.text)
    is_stranger = passage.subject_names == [theirs] and not words.stems(theirs) & words.stems(claim.text)
    if not is_stranger or not claim.subject_names or words.stems(claim.subject_phrase) & there:
        return False
    # Where both say it of the same named thing, as who founded Norvel, they do clash.
    return not _stems(claim.named) & there


def _stems(names: list[str]) -> set[str]:
    return words.stems(" ".join(names))

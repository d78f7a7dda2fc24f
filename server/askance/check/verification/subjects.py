"""The ways in which a passage can be about somebody or something other than the claim's subject."""

import re

from askance.text import words

_TITLES = words.stems("Mr Mrs Ms Dr Prof Sir Dame Lord Lady President Mayor Senator Governor Councillor King Queen")
_SUFFIXES = words.stems("Jr Sr II III IV Inc Corp Corporation Ltd Co Company Group")
# A longer subject is a description, which a source is free to word otherwise.
_SHORT = 3
# What only one can be or have done.
_SOLE = re.compile(r" (?:is the|was the (?:first|last|only)|wrote|painted|composed|directed|invented) .*")


def is_unnamed(claim: str, read: str) -> bool:
    """The claim has names, and what was read has no word of any."""
    return bool(words.sure_names(claim)) and not words.stems(" ".join(words.names(claim))) & words.stems(read)


def is_absent(claim: str, read: str) -> bool:
    """What was read lacks the subject's name, or every word of a short subject, and gives nobody its place."""
    subject, there = words.subject(claim), words.stems(read)
    sole = _SOLE.match(claim.partition(subject)[2]) if subject else None
    if sole and words.names(sole[0]) and words.stems(sole[0]) <= there:
        return False
    names, ours = words.sure_names(subject), words.stems(subject)
    if names:
        # "Quill" can be Ada Quill, but "Norvel" is not Norvel Music.
        parts = [part for part in map(words.stem, words.content_words(names[0])) if part not in _SUFFIXES]
        return bool(parts) and parts[-1] not in there
    is_named = any(words.stems(name) <= there for name in words.sure_names(claim) if " " in name)
    return 0 < len(ours) <= _SHORT and not ours & there and not is_named


def is_namesake(claim: str, read: str) -> bool:
    """The passage has Ben Quill and no Ada Quill, where the claim's subject is Ada Quill."""
    theirs = [words.stems(name) - _TITLES for name in words.names(read)]
    for name in words.names(words.subject(claim)):
        ours = words.stems(name) - _TITLES
        alike = [other for other in theirs if other & ours]
        if alike and not any(other <= ours or ours <= other for other in alike):
            return True
    return False


def is_narrower(claim: str, text: str) -> bool:
    """The passage has "crime in Denver" or "the Orne dam", where the claim does not say where or which."""
    ours, theirs = words.subject(claim), words.subject(text)
    if words.sure_names(ours) or not words.stems(ours) or not words.stems(ours) <= words.stems(theirs):
        return False
    return any(not words.stems(name) & words.stems(claim) for name in words.sure_names(theirs))


def is_akin(claim: str, text: str) -> bool:
    """The subjects share only a name: Ada Quill and Ada Quill's father, or the Orne dam and the Orne bridge."""
    said = words.content_words(words.subject(text))
    ours, theirs = list(map(words.stem, words.content_words(words.subject(claim)))), list(map(words.stem, said))
    if not 1 < len(said) <= _SHORT + 1 or said[-2].islower() or not said[-1].islower():
        return False
    if theirs[-1] in words.stems(claim):
        return False
    return theirs[:-1] == ours or (theirs[:-1] == ours[:-1] and ours[-1] not in words.stems(text))


def is_another(claim: str, text: str) -> bool:
    """Under the title "Ada Quill", a sentence can say the like of somebody else."""
    ours, theirs = words.subject(claim), words.subject(text)
    stranger = words.names(theirs) == [theirs] and not words.stems(theirs) & words.stems(claim)
    if not stranger or not words.names(ours) or words.stems(ours) & words.stems(text):
        return False
    # Where both say it of the same named thing, as who founded Norvel, they do clash.
    return not words.stems(" ".join(words.sure_names(claim))) & words.stems(text)

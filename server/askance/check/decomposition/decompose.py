"""The fourth step of a check splits a sentence into atomic claims, each tied to its own words."""

import re
from collections.abc import Sequence
from dataclasses import replace

from askance.check import prompts
from askance.check.context.pointers import pointers
from askance.check.context.rewrite import remarks
from askance.check.run import Run
from askance.claims import Claim
from askance.errors import ModelError
from askance.models.protocols import Reply, Sampling
from askance.models.store import fits
from askance.text import words
from askance.text.quantities import quantities
from askance.text.sentences import normalize

# Parts of a quotation, a report or a condition are not asserted by the sentence, so it stays whole.
_KEEP_WHOLE = re.compile(
    r"[“”\"]|\b(?:said|says?|told|claim(?:s|ed)?|believ\w+|suggest\w*|alleg\w+|according|if|unless|whether"
    r"|because|either|neither)\b",
    re.I,
)
_MUST_KEEP = re.compile(
    r"\b(?:not|no|never|only|may|might|could|likely|probably|possibly|reportedly|often|sometimes|most|some"
    r"|allegedly|perhaps|apparently|usually|nearly|almost|approximately|roughly|former|formerly)\b|n['’]t\b",
    re.I,
)
_MIN_WORDS, _MAX_WORDS, _MAX_PARTS = 7, 60, 6
_COVERED = 0.85


def decompose(sentences: Sequence[Claim], run: Run) -> list[list[Claim]]:
    """Return each sentence's parts if the generator's split is faithful to it, and otherwise the sentence alone."""
    sampling = Sampling(max_tokens=max(map(_room, sentences)))
    try:
        replies = run.models.generator.generate([prompts.split(each.text) for each in sentences], sampling, run.cancel)
    except ModelError:
        return [[sentence] for sentence in sentences]
    return [_parts(sentence, reply, run) for sentence, [reply] in zip(sentences, replies, strict=True)]


def needs_splitting(sentence: Claim, run: Run) -> bool:
    # Context in brackets holds for the whole sentence, and a part would lose it.
    allowed = run.request.depth != "quick" and run.request.split and not (sentence.verdict or remarks(sentence.gaps))
    if not allowed or not _MIN_WORDS <= len(sentence.text.split()) <= _MAX_WORDS or _KEEP_WHOLE.search(sentence.text):
        return False
    return run.analysis(sentence.original or sentence.text).is_compound


def _room(sentence: Claim) -> int:
    """Return the most tokens that its parts may take."""
    return 24 + 3 * len(sentence.text.split())


def _parts(sentence: Claim, reply: Reply, run: Run) -> list[Claim]:
    parts = list(dict.fromkeys(normalize(line).lstrip("-•* ") for line in reply.text.split("\n") if line.strip()))
    if not (reply.complete and len(reply.log_probabilities) <= _room(sentence) and is_faithful(sentence.text, parts)):
        return [sentence]
    try:
        if any(_pointing(part, run) > _pointing(sentence.text, run) for part in parts):
            return [sentence]
        judged = run.models.nli.judge([(sentence.text, part) for part in parts], run.cancel)
    except ModelError:
        return [sentence]
    entailed = fits.thresholds(run.models.chosen[run.models.nli_role]).entailed
    if any(judgement.entails < entailed for judgement in judged):
        return [sentence]
    claims = []
    for index, part in enumerate(parts):
        start, end = _span(run.request.text, sentence, part, parts[:index])
        key = f"{sentence.sentence}.{index + 1}"
        claims.append(replace(sentence, key=key, part=index + 1, text=part, start=start, end=end))
    return claims


def _pointing(text: str, run: Run) -> int:
    return sum(each.certain for each in pointers(run.analysis(text)))


def is_faithful(sentence: str, parts: Sequence[str]) -> bool:
    """The parts must cover the sentence, add nothing, and keep its numbers, negations and hedges."""
    if not 2 <= len(parts) <= _MAX_PARTS:
        return False
    whole, joined = words.stems(sentence), " ".join(parts)
    # "In 1950, …" dates every part, and a part without it would claim the same of today.
    opening = sentence.partition(words.subject(sentence) or sentence[:1])[0]
    dating = {quantity.value for quantity in quantities(opening)}
    return (
        len(whole & words.stems(joined)) >= _COVERED * len(whole)
        and all(len(words.stems(part) - whole) <= 1 and len(words.stems(part)) > 1 for part in parts)
        and not any(whole <= words.stems(part) for part in parts)
        and {quantity.words for quantity in quantities(sentence)} == {quantity.words for quantity in quantities(joined)}
        and set(_MUST_KEEP.findall(sentence.lower())) == set(_MUST_KEEP.findall(joined.lower()))
        and all(_keeps_qualifiers(sentence, part) for part in parts)
        and all(dating <= {quantity.value for quantity in quantities(part)} for part in parts)
    )


def _keeps_qualifiers(sentence: str, part: str) -> bool:
    """A part that has the word after a negation or hedge must have that too: another part's copy does not count."""
    for qualifier in _MUST_KEEP.finditer(sentence):
        governed = words.stems(" ".join(words.content_words(sentence[qualifier.end() :])[:1]))
        only_there = not governed & words.stems(sentence[: qualifier.start()])
        if only_there and governed & words.stems(part) and qualifier[0].lower() not in part.lower():
            return False
    return True


def _span(text: str, sentence: Claim, part: str, earlier: Sequence[str]) -> tuple[int, int]:
    """Span the words that this part is the first to use, or the whole sentence if there are none."""
    own = words.stems(part) - words.stems(" ".join(earlier))
    first_uses: dict[str, re.Match[str]] = {}
    for word in words.WORD.finditer(text, sentence.start, sentence.end):
        if words.stem(word[0]) in own:
            first_uses.setdefault(words.stem(word[0]), word)
    if not first_uses:
        return sentence.start, sentence.end
    first, last = min(word.start() for word in first_uses.values()), max(word.end() for word in first_uses.values())
    opens, closes = (
        not words.content_words(text[sentence.start : first]),
        not words.WORD.search(text, last, sentence.end),
    )
    return sentence.start if opens else first, sentence.end if closes else last

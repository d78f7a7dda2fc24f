"""Setting aside what states no fact: by narrow word rules first, and then by a fitted head."""

import re
from dataclasses import replace

from askance.claims import MAX_CLAIM, Claim, Note
from askance.notes import Code
from askance.text import language
from askance.text.words import AUXILIARIES, WORD

# The head may have read only the opening of a longer one, and a fact may come after that.
_READ_WHOLE = 500
_NEAR = 200

_FORESEEN = (
    r"\b(?:(?:by|in|before) (?:the end of )?2\d{3}|next \w+|soon|tomorrow|one day|some ?day|sooner or later|probably"
    r"|surely|in the (?:near )?future|(?:within|in) \w+ (?:years|decades|months)|coming (?:years|decades|months))\b"
)
# A date that is fixed, and a forecast that someone is said to have made, are facts today.
_FIXED = (
    r"\b(?:held|host|take (?:place|effect|office)|into (?:force|effect)|expire|(?:re)?open|close|begin|start|launch"
    r"|released|eclipse|comet|will next|sa(?:id|ys?)|told|according|announced|expects?|forecasts?|predict(?:s|ed)"
    r"|estimates?|that|which|who|if|when)\b"
)
_REASONS = {
    Code.PREDICTION: re.compile(
        rf"^(?!.*{_FIXED})(?=.*{_FORESEEN}).*\b(?-i:will|won['’]t|(?:is|are) going to)\b", re.I
    ),
    Code.QUESTION: re.compile(
        rf"\?[!?]*$|^[“\"‘'](?:who|what|when|where|why|how|{'|'.join(sorted(AUXILIARIES))})\b[^”\"]*\?[”\"’']$", re.I
    ),
    Code.TASTE: re.compile(
        r"^\W*(?:I|we) (?:\w+ly |just |do not |don['’]t |so )?"
        r"(?:love|adore|hate|like|dislike|enjoy|prefer|detest|loathe|miss|wish|hope|can['’]t stand)\b\D*$",
        re.I,
    ),
    Code.CREDIT: re.compile(
        r"^(?:By(?: [A-Z][\w.'’-]*){2,4}(?:\W+\w+ \w+,? \d{4})?$|(?:Photo(?:graph)?|Image|Credit|Source): [^.]{0,40}$"
        r"|(?:Published|Posted|Updated):?(?: on)? \w+ \w+,? \d{4}(?:$| [·|•])"
        r"|(?:Now,? l|L)et['’]s (?:talk|look|see) \D*$"
        r"|(?:Share|Read|Click|Follow|Watch|Subscribe|Sign up)(?: to| for)? (?:this|the|our|more|us|here|now)\b)"
    ),
    Code.GREETING: re.compile(
        r"^\W*(?:hello|hi|hey|dear|thanks|thank you|goodbye|good (?:morning|afternoon|evening|night)|best wishes)"
        r"(?:,? (?!to\b)[\w']+){0,3}\W*$",
        re.I,
    ),
}
# Why a sentence that the head sets aside states no fact. The first that matches is given.
_LIKELY_REASONS = {
    Code.COURTESY: re.compile(
        r"^\W*(?:hello|hi\b|hey\b|dear\b|thank|good (?:morning|afternoon|evening|night|luck)|welcome|congrat"
        r"|happy|merry|sorry|see you|have a (?:\w+ )?(?:good|great|nice|lovely)|take care"
        r"|(?:kind|best|warm) |I hope (?:this|you))",
        re.I,
    ),
    Code.PREDICTION: re.compile(r"\b(?:will|won['’]t|going to|gonna|(?:likely|bound|set) to|predict|might)\b|['’]ll\b"),
    Code.INSTRUCTION: re.compile(
        r"^\W*(?:please|let|don['’]t|do not|imagine|\w+ (?:the|your|us|me|a) (?!.*\b(?:is|are|was|were)\b))\b", re.I
    ),
    Code.NORMATIVE: re.compile(r"\b(?:should|ought|must|needs? to|ha(?:ve|s) to)\b"),
}
_LAID_DOWN = re.compile(
    r"^(?!.*\b(?:I|[Ww]e|should|ought)\b).*\b(?:must|shall|will|may|can(?:not)?|(?:needs?|ha(?:ve|s)) to)\b"
)
# An opening "I think" or a closing "wake up!" comes with most opinions, and now and then with a plain fact.
_TONE = re.compile(r"^I (?:think|believe|heard|read|know|guess) (?:that )?(?!I )(?=\w)|(?<=\w)[,–—] [^,!]{1,30}!+$")
_TELLING = re.compile(r"Did you know,? (?:that )?(?!who|what|when|where|why|how|about|this|that\b)(\w)(.* .* .*?)[?!]+")


def screen(sentence: Claim, text: str = "", *, cites: bool = False) -> Claim:
    """Give a sentence of `text` a verdict and a reason if the word rules show that it cannot be checked.

    One that `cites` a source or quotes a speaker says what they said, which can be checked even of advice.
    """
    if len(sentence.text) > MAX_CLAIM:
        return replace(sentence, verdict="failed").noted(Code.TOO_LONG(MAX_CLAIM))
    if language.is_foreign(sentence.text, text[max(sentence.start - _NEAR, 0) : sentence.end + _NEAR]):
        return replace(sentence, verdict="failed").noted(Code.NOT_ENGLISH())
    if told := _TELLING.fullmatch(sentence.text):
        sentence = replace(sentence, text=f"{told[1].upper()}{told[2]}.")
    reason = next((reason for reason, pattern in _REASONS.items() if pattern.search(sentence.text)), None)
    if cites and reason is not Code.QUESTION:
        reason = None
    if len(WORD.findall(sentence.text)) < 2 or not any(map(str.isalpha, sentence.text)):
        reason = Code.TOO_SHORT
    return set_aside(sentence, reason()) if reason else sentence


def without_tone(sentence: str) -> str:
    return _TONE.sub("", sentence)


def why_not_factual(sentence: str, factual: float) -> Note | None:
    """Give the likely reason, if the head's margin `factual` says that the sentence states no fact."""
    if factual > 0 or len(sentence) > _READ_WHOLE:
        return None
    return next((reason for reason, pattern in _LIKELY_REASONS.items() if pattern.search(sentence)), Code.OPINION)()


def may_be_laid_down(sentence: str) -> bool:
    """Say whether it is worded as a rule or a plan can be."""
    return bool(_LAID_DOWN.search(sentence))


def set_aside(sentence: Claim, reason: Note) -> Claim:
    return replace(sentence, verdict="not_checkable").noted(reason)

"""Setting aside what states no fact: by narrow word rules first, and then by a fitted head."""

import re
from dataclasses import replace

from askance.claims import Claim
from askance.text import language
from askance.text.words import AUXILIARIES, WORD

# A sentence beyond this does not fit the entailment model beside a passage.
MAX_CLAIM = 1200
# The head may have read only the opening of a longer one, and a fact may come after that.
_READ_WHOLE = 500
_NEAR = 200

_PREDICTION = "This is a prediction or a promise, which cannot be checked yet."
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
    _PREDICTION: re.compile(rf"^(?!.*{_FIXED})(?=.*{_FORESEEN}).*\b(?-i:will|won['’]t|(?:is|are) going to)\b", re.I),
    "This is a question, not a statement.": re.compile(
        rf"\?[!?]*$|^[“\"‘'](?:who|what|when|where|why|how|{'|'.join(sorted(AUXILIARIES))})\b[^”\"]*\?[”\"’']$", re.I
    ),
    "This is a matter of taste or feeling.": re.compile(
        r"^\W*(?:I|we) (?:\w+ly |just |do not |don['’]t |so )?"
        r"(?:love|adore|hate|like|dislike|enjoy|prefer|detest|loathe|miss|wish|hope|can['’]t stand)\b\D*$",
        re.I,
    ),
    "This is a credit or an instruction, not a statement.": re.compile(
        r"^(?:By(?: [A-Z][\w.'’-]*){2,4}(?:\W+\w+ \w+,? \d{4})?$|(?:Photo(?:graph)?|Image|Credit|Source): [^.]{0,40}$"
        r"|(?:Published|Posted|Updated):?(?: on)? \w+ \w+,? \d{4}(?:$| [·|•])"
        r"|(?:Now,? l|L)et['’]s (?:talk|look|see) \D*$"
        r"|(?:Share|Read|Click|Follow|Watch|Subscribe|Sign up)(?: to| for)? (?:this|the|our|more|us|here|now)\b)"
    ),
    "This is a greeting.": re.compile(
        r"^\W*(?:hello|hi|hey|dear|thanks|thank you|goodbye|good (?:morning|afternoon|evening|night)|best wishes)"
        r"(?:,? (?!to\b)[\w']+){0,3}\W*$",
        re.I,
    ),
}
# Why a sentence that the head sets aside states no fact. The first that matches is given.
_LIKELY_REASONS = {
    "This is a greeting or a courtesy.": re.compile(
        r"^\W*(?:hello|hi\b|hey\b|dear\b|thank|good (?:morning|afternoon|evening|night|luck)|welcome|congrat"
        r"|happy|merry|sorry|see you|have a (?:\w+ )?(?:good|great|nice|lovely)|take care"
        r"|(?:kind|best|warm) |I hope (?:this|you))",
        re.I,
    ),
    _PREDICTION: re.compile(r"\b(?:will|won['’]t|going to|gonna|(?:likely|bound|set) to|predict|might)\b|['’]ll\b"),
    "This is an instruction or an appeal, not a statement.": re.compile(
        r"^\W*(?:please|let|don['’]t|do not|imagine|\w+ (?:the|your|us|me|a) (?!.*\b(?:is|are|was|were)\b))\b", re.I
    ),
    "This says what ought to be, which is an opinion.": re.compile(
        r"\b(?:should|ought|must|needs? to|ha(?:ve|s) to)\b"
    ),
}
_TELLING = re.compile(r"Did you know,? (?:that )?(?!who|what|when|where|why|how|about|this|that\b)(\w)(.* .* .*?)[?!]+")
_OPINION = "This reads as an opinion or a remark, not a statement of fact."


def screen(sentence: Claim, text: str = "") -> Claim:
    """The sentence of `text` with a verdict and its reason if it cannot be checked, and otherwise as it came."""
    if len(sentence.text) > MAX_CLAIM:
        note = f"A claim can be at most {MAX_CLAIM:,} characters long, and this one was not read."
        return replace(sentence, verdict="failed", notes=(note,))
    if language.is_foreign(sentence.text, text[max(sentence.start - _NEAR, 0) : sentence.end + _NEAR]):
        return replace(sentence, verdict="failed", notes=(language.UNSUPPORTED,))
    if told := _TELLING.fullmatch(sentence.text):
        sentence = replace(sentence, text=f"{told[1].upper()}{told[2]}.")
    reason = next((reason for reason, pattern in _REASONS.items() if pattern.search(sentence.text)), None)
    if len(WORD.findall(sentence.text)) < 2 or not any(map(str.isalpha, sentence.text)):
        reason = "This is too little to state a fact."
    return replace(sentence, verdict="not_checkable", notes=(reason,)) if reason else sentence


def weigh(sentence: Claim, factual: float) -> Claim:
    """As `screen`, by the head's margin."""
    if factual > 0 or len(sentence.text) > _READ_WHOLE:
        return sentence
    reason = next((reason for reason, pattern in _LIKELY_REASONS.items() if pattern.search(sentence.text)), _OPINION)
    return replace(sentence, verdict="not_checkable", notes=(reason,))

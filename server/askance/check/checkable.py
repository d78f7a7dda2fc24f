"""Setting aside what states no fact. The rules are narrow, because a plain fact must never be set aside."""

import re
from dataclasses import replace

from askance.claims import Claim
from askance.text.words import AUXILIARIES, WORD

# A sentence beyond this does not fit the entailment model beside a passage.
MAX_CLAIM = 1200

_REASONS = {
    "This is a question, not a statement.": re.compile(
        rf"\?[!?]*$|^[“\"‘'](?:who|what|when|where|why|how|{'|'.join(sorted(AUXILIARIES))})\b[^”\"]*\?[”\"’']$", re.I
    ),
    "This is a matter of taste or feeling.": re.compile(
        r"^\W*(?:I|we) (?:\w+ly |just |do not |don['’]t |so )?"
        r"(?:love|adore|hate|like|dislike|enjoy|prefer|detest|loathe|miss|wish|hope|can['’]t stand)\b\D*$",
        re.I,
    ),
    "This is a credit or an instruction, not a statement.": re.compile(
        r"^(?:By(?: [A-Z][\w.'’-]*){2,4}$|(?:Photo(?:graph)?|Image|Credit|Source): [^.]{0,40}$"
        r"|(?:Share|Read|Click|Follow|Watch|Subscribe|Sign up)(?: to| for)? (?:this|the|our|more|us|here|now)\b)"
    ),
    "This is a greeting.": re.compile(
        r"^\W*(?:hello|hi|hey|dear|thanks|thank you|goodbye|good (?:morning|afternoon|evening|night)|best wishes)"
        r"(?:,? (?!to\b)[\w']+){0,3}\W*$",
        re.I,
    ),
}


def screen(sentence: Claim) -> Claim:
    """The sentence with a verdict and its reason if it cannot be checked, and otherwise as it came."""
    if len(sentence.text) > MAX_CLAIM:
        note = f"A claim can be at most {MAX_CLAIM:,} characters long, and this one was not read."
        return replace(sentence, verdict="failed", notes=(note,))
    reason = next((reason for reason, pattern in _REASONS.items() if pattern.search(sentence.text)), None)
    if len(WORD.findall(sentence.text)) < 2 or not any(map(str.isalpha, sentence.text)):
        reason = "This is too little to state a fact."
    return replace(sentence, verdict="not_checkable", notes=(reason,)) if reason else sentence

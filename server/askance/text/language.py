"""Telling English from other languages, which the models would misread."""

import functools
import re
import unicodedata
from typing import Any

from askance.errors import StorageError
from askance.text.words import FUNCTION_WORDS, is_past_verb

# Common in English, and hardly words of any other language.
_ENGLISH = frozenset(
    "the and with that this these those were been being had from which who whom whose what when where why how they "
    "their them there its his she you your would could should does did about after before between into than because "
    "while during wrote said became took gave known called named contains uses means makes causes lives".split()
)
# A creole that shares most of its words with English, and the class for what is no language.
_AKIN = ("en", "pcm", "zxx")
_WORD = re.compile(r"[^\W\d_]+(?:['’][^\W\d_]+)*")
# Quotations, addresses, and the small words inside a name.
_BORROWED = re.compile(r"[“\"][^”\"]{1,200}[”\"]|https?://\S+| (?:(?:v[oa]n|de[lnr]?|d[aiu]|l[ae]|al) ){1,2}(?=[A-Z])")
_READ = 600
# By how much another language must be likelier, in log-odds: in the whole text, and in the words that are no names.
# Those must show more if one of them could be English grammar, as "in" and "was" can.
_WHOLE, _PLAIN, _DESPITE_GRAMMAR = 10.0, 4.0, 12.0


def is_foreign(text: str, around: str = "") -> bool:
    """Say so only where that is clear. An English sentence is often mostly foreign names, and a few words are no proof.

    Less is asked of a sentence if the text `around` it is foreign.
    """
    text = text[:_READ]
    own = _WORD.findall(_BORROWED.sub(" ", text))
    words = own if len(own) > 1 else _WORD.findall(text)
    plain = [word for word in words[1:] if not word[0].isupper()]
    # To capitalise each word of a headline is an English habit, and then nothing tells a name from a word.
    is_headline = not plain and not text.isupper()
    plain = plain or [word.lower() for word in words]
    if not words or sum(word in _ENGLISH for word in {*plain, words[0].lower()}) > len(set(plain)) / 10:
        return False
    grammar = any(word in FUNCTION_WORDS or is_past_verb(word) for word in plain)
    # Scripts without capitals may have no spaces either, and then run on from a name.
    letters = "".join([*plain, *(letter for word in words for letter in word if letter == letter.swapcase())])
    other_script = {letter for letter in letters if letter.isalpha() and "LATIN" not in unicodedata.name(letter, "")}
    if len(other_script) > 2 and not grammar:
        return True
    needed = _DESPITE_GRAMMAR if grammar else _PLAIN
    return _lead(text) > _WHOLE and (
        (not is_headline and _lead(f" {' '.join(plain)} ") > needed) or (len(around) > len(text) and is_foreign(around))
    )


def _lead(text: str) -> float:
    scores: dict[str, float] = dict(identifier().rank(text))
    english = max(scores.pop(name) for name in _AKIN)
    return max(scores.values()) - english


@functools.cache
def identifier() -> Any:
    """It takes 100 MB, so `cache_clear` is worth a call when the program rests."""
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    try:
        return LanguageIdentifier.from_model_file(MODEL_FILE)
    except OSError as error:
        raise StorageError(f"The list of languages could not be unpacked ({error.strerror}).") from error

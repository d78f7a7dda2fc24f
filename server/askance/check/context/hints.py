"""Which piece of context matters most, in a sentence that lacks some and has no word that plainly points outside it."""

import re

from askance.check.context.pointers import MEDIA, Pointer, category_of
from askance.text import words
from askance.text.quantities import has_year

_PICTURE = re.compile(
    rf"\b(?:(?:an?|the|these) (?:[\w-]+ )?|^)(?!(?:map|chart|graph|recording|audio)s?\b)"
    rf"(?<!music )(?<!motion ){MEDIA}\b"
    r"|(?<=\b[io]n )video\b(?! ?games?)|\b(?:footage|photos|videos|clips|screenshots?|photographed|photoshopped)\b",
    re.I,
)
_SPEAKER = re.compile(r"\b(?:I(?![.-]| [A-Z])|[Ww]e|[Mm]y|[Oo]ur)\b")
_PRONOUN = re.compile(r"\b(?:[Hh]e|[Ss]he|[Tt]hey)\b")
_ATTRIBUTED = re.compile(r"\b(?:said|says?|saying|told|wrote|tweeted)\b", re.I)
_COUNTED = re.compile(r"(?:an?|one|two|three|four|five|several|some) ", re.I)
_PRESENT = re.compile(r"\b(?:is|are|has|have|will)\b|['’](?:re|ve)\b", re.I)
_OF_A_PERSON = re.compile(r" (?:was|has been) (?:born|convicted|arrested|charged|jailed|elected|fired|sacked|sued)\b")
_MANY = frozenset(
    "airport attack bank bridge building church club council crash dam election factory festival film hospital hotel "
    "library mine museum plant prison project restaurant road school ship shooting stadium station storm strike team "
    "tower trial tunnel university".split()
)
_QUOTED_WORDS, _WORDS_AFTER_SUBJECT = 9, 6
_SUBJECT_WORDS = 5


def picture(text: str) -> Pointer | None:
    """Return where the sentence speaks of a photo or a video, whether or not it points at one."""
    match = _PICTURE.search(text)
    return Pointer("media", match[0], match.start(), certain=False) if match else None


def described(text: str) -> Pointer | None:
    """Return a subject such as "The dam" or "A teacher", which may be a particular one or, like "The gorilla", a
    kind.
    """
    subject = words.subject(text).lstrip("“\"‘'")
    plain = not re.search(r"\W\s|\b(?:of|who|which|that)\b|['’]s$", subject) and subject in text
    definite = subject.lower().startswith("the ") and not words.sure_names(subject)
    wanted = definite or (is_counted(subject) and category_of(subject) == "person")
    if not (plain and wanted and len(subject.split()) <= _SUBJECT_WORDS):
        return None
    return Pointer(category_of(subject), subject, text.index(subject), certain=False)


def is_particular(pointer: Pointer, text: str) -> bool:
    """Say whether nothing in the sentence tells this one from the many others of its kind."""
    return pointer.noun in _MANY and not words.sure_names(text)


def likeliest(text: str) -> Pointer:
    if found := picture(text):
        return found
    if not _ATTRIBUTED.search(text) and (match := _SPEAKER.search(text)):
        return Pointer("person", match[0], match.start(), certain=False)
    if (match := _PRONOUN.search(text)) and not words.sure_names(text[: match.start()]):
        return Pointer("subject" if match[0].lower() == "they" else "person", match[0], match.start(), certain=False)
    if found := described(text):
        return found
    if re.fullmatch(r"[A-Z][a-z]+", subject := words.subject(text)) and _OF_A_PERSON.match(text, len(subject)):
        return Pointer("person", subject, 0, certain=False)
    start, opening = _excerpt(text)
    if _PRESENT.search(text) and not has_year(text):
        return Pointer("date", opening, start, certain=False)
    return Pointer("other" if words.sure_names(text) else "location", opening, start, certain=False)


def is_counted(phrase: str) -> bool:
    """Say whether it says what someone is and not which one, as "a teacher" does."""
    return _COUNTED.match(phrase) is not None


def _excerpt(text: str) -> tuple[int, str]:
    """Return the first few words of the first stretch that has a verb. Quotation marks and commas end a stretch."""
    stretches = list(re.finditer(r"[\w$£€](?:[^“”\",]|,(?=\d))*", text))
    if not stretches:
        return 0, text
    chosen = next((each for each in stretches if words.subject(each[0]) and len(each[0].split()) > 2), None)
    chosen = chosen or max(stretches, key=lambda each: len(each[0]))
    kept = chosen[0].split()[: min(len(words.subject(chosen[0]).split()) + _WORDS_AFTER_SUBJECT, _QUOTED_WORDS)]
    while 2 < len(kept) < len(chosen[0].split()) and kept[-1] in words.FUNCTION_WORDS:
        del kept[-1]
    return chosen.start(), " ".join(kept).rstrip(".;:!")

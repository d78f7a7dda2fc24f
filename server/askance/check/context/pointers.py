"""Words that may point outside their sentence: "he", "this city", "the singer", "this photo", "now"."""

from collections.abc import Iterator
from dataclasses import dataclass

from askance.check.analysis import FINITE, VERBS, Analysis, Mention, TaggedWord
from askance.claims import Category
from askance.text import english, words
from askance.text.quantities import has_year

_CATEGORIES: dict[str, Category] = {"person": "person", "place": "location"}
_QUOTED_WORDS = 9


@dataclass(frozen=True)
class Pointer:
    category: Category
    words: str
    start: int
    # Whether the sentence surely cannot be judged without it.
    certain: bool = True
    # Its role in the sentence, and for a description the phrase itself.
    role: str = "other"
    mention: Mention | None = None

    @property
    def end(self) -> int:
        return self.start + len(self.words)

    @property
    def noun(self) -> str:
        return self.words.split()[-1].lower()

    @property
    def family(self) -> str:
        return family(self.words)

    @property
    def is_speaker(self) -> bool:
        return self.family in ("speaker", "speakers")


def family(unclear: str) -> str:
    """Return what words that may stand for the same have in common: "he" and "his", or "this city" and "the city"."""
    return english.FAMILIES.get(unclear.lower()) or unclear.split()[-1].lower()


def pointers(sentence: Analysis) -> list[Pointer]:
    """Return them with the most important first. A pronoun that the sentence itself may explain is not certain."""
    found: list[Pointer] = []
    for new in (*_media(sentence), *_pronouns(sentence), *_demonstratives(sentence), *_now(sentence)):
        if not any(new.start < other.end and other.start < new.end for other in found):
            found.append(new)
    return found


def is_pointing(sentence: Analysis) -> bool:
    return any(each.certain for each in pointers(sentence))


def described(sentence: Analysis) -> Pointer | None:
    """Return a subject such as "The dam", which may be a particular one or, like "The gorilla", a kind."""
    subject = sentence.subject
    if not subject or subject.opening != english.DEFINITE or subject.is_named or subject.kind == "time":
        return None
    following = sentence.after(subject.words[-1])
    is_qualified = following and following.subject == "yes" and following.text.isalnum()
    return None if is_qualified else _of(subject, certain=False)


def picture(sentence: Analysis) -> Pointer | None:
    """Return where the sentence speaks of a photo or a video, whether or not it points at one."""
    seen = (each for each in sentence.mentions if english.is_medium(each.noun) and not each.is_named)
    return next((Pointer("media", each.text, each.start, certain=False) for each in seen), None)


def likeliest(sentence: Analysis) -> Pointer:
    """Return which piece of context matters most, in a sentence that lacks some and has no word that says so."""
    if found := picture(sentence) or described(sentence):
        return found
    subject = sentence.subject
    if (
        subject
        and subject.kind == "person"
        and not subject.is_plural
        and (not subject.is_named or " " not in subject.text)
    ):
        return _of(subject, certain=False)
    quoted = _opening(sentence)
    text, start = (sentence.text[quoted[0].start : quoted[-1].end], quoted[0].start) if quoted else (sentence.text, 0)
    verb = next((word.part for word in sentence.words if word.part in FINITE), None)
    if verb in ("present", "modal") and not has_year(sentence.text):
        return Pointer("date", text, start, certain=False)
    return Pointer("other" if sentence.names else "location", text, start, certain=False)


def _opening(sentence: Analysis) -> list[TaggedWord]:
    """Return the first few words from its subject on, up to a mark, and ending on a word that says something."""
    start = next((word.start for word in sentence.words if word.subject == "yes" and word.text[0].isalnum()), 0)
    kept: list[TaggedWord] = []
    for word in (word for word in sentence.words if word.start >= start):
        if (kept and word.text in ',;:.!“”"') or len(kept) == _QUOTED_WORDS:
            break
        kept += [word] * bool(kept or word.text[0].isalnum())
    while len(kept) > 2 and kept[-1].part in ("preposition", "determiner", "conjunction"):
        del kept[-1]
    return kept


def _of(mention: Mention, *, certain: bool = True) -> Pointer:
    kind = "place" if mention.noun in english.POLITIES else mention.kind
    return Pointer(_CATEGORIES.get(kind, "subject"), mention.text, mention.start, certain, mention.role, mention)


def _media(sentence: Analysis) -> Iterator[Pointer]:
    for mention in (each for each in sentence.mentions if english.is_medium(each.noun)):
        verb = sentence.after(mention.words[-1])
        is_presented = mention.role == "complement" and sentence.words[0].lower in (*english.NEAR, english.HERE)
        if is_presented:
            yield Pointer("media", sentence.text[: mention.end], 0)
        elif mention.opening in english.NEAR or (verb and verb.lower in english.SHOWING):
            yield Pointer("media", mention.text, mention.start)
    if match := english.PICTURED.search(sentence.text):
        yield Pointer("media", match[0], match.start())


def _pronouns(sentence: Analysis) -> Iterator[Pointer]:
    speakers: set[str] = set()
    for word in sentence.words:
        kind, following = english.FAMILIES.get(word.lower), sentence.after(word)
        is_in_title = (
            word.name != "none" and word.text[0].isupper() and (word.start or (following and following.name != "none"))
        )
        if is_in_title or word.role == "empty":
            continue
        if word.lower in english.NEAR | english.FAR:
            if following and following.lower == english.ONE:
                yield Pointer("subject", sentence.text[word.start : following.end], word.start, role=following.role)
            elif word is sentence.subject_word and word.part != "asking" and following and following.subject == "no":
                yield Pointer("subject", word.text, word.start, role=word.role)
        elif kind in ("man", "woman"):
            yield Pointer("person", word.text, word.start, not _may_be_bound(word, kind, sentence), word.role)
        elif kind in ("thing", "many") and not _may_be_bound(word, kind, sentence):
            yield Pointer("subject", word.text, word.start, role=word.role)
        elif kind and kind not in ("thing", "many", *speakers) and following:
            speakers.add(kind)
            yield from _speaker(word, following, sentence)


def _may_be_bound(pronoun: TaggedWord, kind: str, sentence: Analysis) -> bool:
    """Say whether somebody or something in its own sentence could be meant. An object is never its own subject."""
    earlier = [
        word for word in sentence.words if word.start < pronoun.start and english.FAMILIES.get(word.lower) == kind
    ]
    is_loose = kind in ("thing", "many")
    is_fronted = pronoun is not sentence.subject_word and pronoun.role != "object"
    mentions = [
        each
        for each in sentence.mentions
        if (each.end <= pronoun.start or (is_fronted and each is sentence.subject and pronoun.subject == "no"))
        # Inside one sentence, "they" and "its" often take up a subject of another number or kind.
        and (
            fits(each, kind)
            or (each is sentence.subject and is_loose and (pronoun.role == "owner" or not each.is_named))
        )
        and not (pronoun is sentence.subject_word and each.role == "oblique" and kind not in ("man", "woman"))
    ]
    if is_object_of_subject(pronoun.start, pronoun.role, sentence):
        return any(each is not sentence.subject for each in mentions)
    return bool(earlier or mentions)


def is_object_of_subject(start: int, role: str, sentence: Analysis) -> bool:
    """Say whether the word at this place is the object of the first clause."""
    before = [word for word in sentence.words if word.start < start]
    verbs = [word for word in before if word.part in VERBS and word.lower not in words.AUXILIARIES]
    return role == "object" and len(verbs) == 1 and sum(word.role == "subject" for word in before) == 1


def fits(mention: Mention, kind: str) -> bool:
    """Say whether a pronoun of this family could stand for it."""
    if kind in ("man", "woman"):
        return mention.kind == "person" and (mention.is_named or not mention.is_plural)
    if kind == "many":
        return mention.is_plural or mention.kind == "organisation" or mention.role == "joined"
    return mention.kind not in ("person", "time") and (mention.is_named or not mention.is_plural)


def _speaker(word: TaggedWord, following: TaggedWord, sentence: Analysis) -> Iterator[Pointer]:
    owned = next((each for each in sentence.mentions if each.start == word.start), None)
    if owned and (owned.noun in english.RIVALS or owned.kind == "place"):
        yield _of(owned)
        return
    if word.text == "i" or following.lower in english.HEDGES or any(each.end <= word.start for each in sentence.names):
        return
    # "We breathe oxygen" and "our bodies" may be said of everyone.
    is_general = following.part == "present" and following.lower not in words.AUXILIARIES and following.text.isalpha()
    if english.FAMILIES[word.lower] == "speaker" or (word.role == "subject" and not is_general):
        yield Pointer("person", word.text, word.start, role=word.role)


def _demonstratives(sentence: Analysis) -> Iterator[Pointer]:
    for mention in sentence.mentions:
        is_pointed = mention.opening in english.NEAR or (mention.opening in english.FAR and mention is sentence.subject)
        following = sentence.after(mention.words[-1])
        is_qualified = mention.opening in english.FAR and following and following.subject == "yes"
        is_stated = words.stem(mention.noun) in words.stems(sentence.text[: mention.start])
        if is_pointed and not (is_stated or is_qualified or mention.is_named or mention.kind == "time"):
            yield _of(mention)
    if not any(each.kind == "place" for each in sentence.names):
        for word in sentence.words[1:]:
            following = sentence.after(word)
            if word.text == english.HERE and not (following and following.part in ("preposition", "pronoun")):
                yield Pointer("location", word.text, word.start)


def _now(sentence: Analysis) -> Iterator[Pointer]:
    for match in () if has_year(sentence.text) else english.NOW.finditer(sentence.text):
        if not any(name.start <= match.start() < name.end and name.start < match.start() for name in sentence.names):
            yield Pointer("date", match[0], match.start())
            return

"""Words that point outside their sentence, and the sentence with such words filled in."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from askance.claims import Category
from askance.text import words
from askance.text.quantities import has_year

_MEDIA = r"(?:photo(?:graph)?|picture|image|video|clip|footage|screenshot|recording|chart|graph|map|meme)s?"
_PLACES = r"(?:city|town|village|state|country|nation|county|region|province|district|neighbou?rhood|island)"
_OFFICES = r"(?:president|prime minister|governor|mayor|senator|minister|suspect|candidate|spokes(?:man|woman|person))"
_THINGS = r"(?:bill|law|act|tax|policy|plan|proposal|measure|study|report|company|firm|programme|program|deal|ban)"
_TIMES = r"(?:year|month|week|weekend|quarter|night|morning|summer|winter|spring|autumn|fall)"
# What follows a noun and says which one is meant.
_UNQUALIFIED = r"\b(?! (?:of|that|which|who|where|to|for|on|in|by|from|with|named|called|(?-i:[A-Z]))\b|(?-i: [A-Z]))"

_MEDIUM = re.compile(rf"\b(?:this|these) (?:\w+ )?{_MEDIA}\b|^\W*(?:\w+ ){{0,2}}{_MEDIA}(?= shows?\b)", re.I)
_THIRD_PERSON = re.compile(r"\b(?:[Hh]e|[Ss]he|[Hh]im|[Hh]is|[Hh]er)\b")
_FIRST_PERSON = re.compile(
    r"\b(?:I(?![.-]| (?:think|believe|heard|know|guess|suppose|read that)\b)"
    r"|me|[Ww]e|(?:[Mm]y|[Oo]ur)(?! [A-Z]| solar| planet| galaxy| sun\b| bod))\b"
)
_OPENING = r"^\W*(?:[^,]{0,40}, )?"
_AUXILIARY = "|".join(sorted(words.AUXILIARIES))
_VERB = r"(?!series|species|news)[a-z]+(?:(?<![sui])s\b|ed (?:an?|the|that|it|to|in)\b)"
_THING = re.compile(
    rf"{_OPENING}(it|its|they|their|(?:this|these|that)(?= (?:{_AUXILIARY})\b)|this(?= {_VERB}))\b", re.I
)
_EMPTY_IT = re.compile(
    r"it(?: (?:\w+ly |also |often |only |can |may |would |will )?(?:takes?|took|costs?|rains?|rained|snows?|snowed"
    r"|seems|appears|turns out|turned out)\b"
    r"|(?:['’]s| is| was| has been| can be| would be)(?: not)?(?: (?!used|built|made|sold|given|moved|sent)\w+){1,3}"
    r" (?:to|for [^,]{1,60} to|that|whether|if|how|why)\b)",
    re.I,
)
_POINTED = re.compile(
    rf"\b(?:this|these) (?!(?:{_TIMES}|coming|past|days?|way|means)\b)[a-z]+\b|\bour {_PLACES}\b", re.I
)
_UNNAMED = re.compile(rf"\bthe (?:new )?(?:{_PLACES}|{_OFFICES}|{_THINGS}){_UNQUALIFIED}", re.I)
_WHEN = re.compile(
    rf"\b(?:right now|(?<!what is )(?<!what's )now(?! (?:known|called|part))|currently|today|tonight|yesterday|recently"
    rf"|(?<!the )(?<!his )(?<!her )(?<!its )(?<!their )(?:this|last) {_TIMES})\b(?! of\b)",
    re.I,
)
_HUMAN = re.compile(rf"\b(?:man|woman|boy|girl|person|child|someone|anyone|everyone|who|{_OFFICES})\b", re.I)
_AGREEMENT = {"’ve": " has", "'ve": " has", " have": " has", "’m": " is", "'m": " is", " am": " is", " don": " doesn"}


@dataclass(frozen=True)
class Gap:
    category: Category
    words: str
    start: int

    @property
    def is_speaker(self) -> bool:
        return _FIRST_PERSON.fullmatch(self.words) is not None


def gaps(text: str) -> list[Gap]:
    """What a reader of this sentence alone could not know, the most important first."""
    found = [(category, match, match.lastindex or 0) for category, match in _find(text) if match]
    return [Gap(category, match[group], match.start(group)) for category, match, group in found]


def fill(text: str, gap: Gap, meant: str) -> str:
    """The sentence with `meant` for the gap's words. A date or a picture is described after the sentence instead."""
    before, after = text[: gap.start], text[gap.start + len(gap.words) :]
    if gap.category in ("date", "media"):
        return annotate(text, f"as of {meant}" if gap.category == "date" else meant)
    word, following = gap.words.lower(), next(iter(words.WORD.findall(after)), "")
    if word in ("his", "its", "their", "my", "our") or (
        word == "her" and after[:1] == " " and following not in words.FUNCTION_WORDS
    ):
        meant += "'s"
    elif word == "i":
        after = next((new + after[len(old) :] for old, new in _AGREEMENT.items() if after.startswith(old)), after)
    elif word in ("he", "she", "it") and after[:3] in ("'s ", "’s "):
        after = (" has" if after[3:].startswith(("been ", "had ", "got ")) else " is") + after[2:]
    if not words.WORD.search(before):
        return before + meant[0].upper() + meant[1:] + after
    return before + re.sub(r"^(?:The|An?) ", lambda article: article[0].lower(), meant) + after


def annotate(text: str, context: str) -> str:
    body = text.rstrip(".!")
    return f"{body} ({context}){text[len(body) :]}"


def _find(text: str) -> Iterator[tuple[Category, re.Match[str] | None]]:
    yield "media", _MEDIUM.search(text)
    yield "person", _third_person(text)
    yield "person", _speaker(text)
    thing = _THING.match(text)
    yield "subject", thing if thing and not _EMPTY_IT.match(text, thing.start(1)) else None
    for match in _POINTED.finditer(text, thing.end() if thing else 0):
        noun = match[0].split()[1]
        stated = words.stem(noun) in words.stems(text[: match.start()])
        if noun.islower() and not (stated or noun in words.FUNCTION_WORDS or re.fullmatch(_MEDIA, noun)):
            yield _kind(noun), match
    if not words.names(text) and (unnamed := _UNNAMED.search(text)):
        yield _kind(unnamed[0]), unnamed
    if not has_year(text):
        yield "date", _first_ordinary(_WHEN, text)


def _third_person(text: str) -> re.Match[str] | None:
    match = _first_ordinary(_THIRD_PERSON, text)
    if not match or _follows_name(match) or _HUMAN.search(text, 0, match.start()):
        return None
    if match[0].lower() not in ("he", "she") and words.subject(text[: match.end()]):
        # "A wizard lost his wand" has its own person; "They arrested him" has none.
        return None if words.content_words(words.subject(text)) else match
    # "In his youth, Ben Quill…" names its person after the pronoun.
    return None if _only_opening_phrase(text[: match.start()] + ", ") and words.names(words.subject(text)) else match


def _speaker(text: str) -> re.Match[str] | None:
    match = _first_ordinary(_FIRST_PERSON, text)
    if not match or _follows_name(match) or _POINTED.match(text, match.start()) or _is_quoted(text, match.start()):
        return None
    return None if match[0].lower() == "our" and words.WORD.search(text[: match.start()]) else match


def _first_ordinary(pattern: re.Pattern[str], text: str) -> re.Match[str] | None:
    """A capital in mid-sentence makes a word part of a title, as in "USA Today"."""
    for match in pattern.finditer(text):
        if match[0].islower() or match[0] == "I" or not re.search(r"\w $", text[: match.start()]):
            return match
    return None


def _follows_name(match: re.Match[str]) -> bool:
    before = match.string[: match.start()]
    return bool(words.names(before)) and not _only_opening_phrase(before)


def _kind(phrase: str) -> Category:
    if re.search(rf"\b{_PLACES}$", phrase):
        return "location"
    return "person" if _HUMAN.search(phrase) else "subject"


def _only_opening_phrase(before: str) -> bool:
    """Whether this is no more than "In Oslo, ", whose names say where or when and not who."""
    first = before.partition(" ")[0].lower()
    return first in words.PREPOSITIONS and before.endswith(", ") and not words.subject(before)


def _is_quoted(text: str, position: int) -> bool:
    """Whether a speaker is named outside the quotation that holds this position."""
    quoted = re.compile(r"[“\"][^”\"]*[”\"]")
    inside = any(match.start() < position < match.end() for match in quoted.finditer(text))
    return inside and bool(words.WORD.search(quoted.sub("", text)))

"""Words that point outside their sentence, and the sentence with such words filled in."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from askance.claims import Category
from askance.text import words
from askance.text.quantities import quantities

_MEDIA = r"(?:photo(?:graph)?|picture|image|video|clip|footage|screenshot|recording|chart|graph|map|meme)s?"
_PLACES = r"(?:city|town|village|state|country|nation|county|region|province|district|neighbou?rhood|island)"
_OFFICES = r"(?:president|prime minister|governor|mayor|senator|minister|suspect|candidate|spokes(?:man|woman|person))"
_THINGS = r"(?:bill|law|act|tax|policy|plan|proposal|measure|study|report|company|firm|programme|program|deal|ban)"
_TIMES = r"(?:year|month|week|weekend|quarter|night|morning|summer|winter|spring|autumn|fall)"
# What follows a noun and says which one is meant.
_UNQUALIFIED = r"\b(?! (?:of|that|which|who|where|to|for|on|in|by|from|with|named|called|(?-i:[A-Z]))\b|(?-i: [A-Z]))"

_MEDIUM = re.compile(rf"\b(?:this|these) (?:\w+ )?{_MEDIA}\b|^\W*(?:\w+ ){{0,2}}{_MEDIA}(?= shows?\b)", re.I)
_THIRD_PERSON = re.compile(r"\b(?:[Hh]e|[Ss]he|[Hh]im|[Hh]is|[Hh]er)\b")
_FIRST_PERSON = re.compile(r"\b(?:I(?![.-])|[Mm]y|me|[Ww]e|[Oo]ur)\b")
_OPENING = r"^\W*(?:[^,]{0,40}, )?"
_THING = re.compile(rf"{_OPENING}(it|its|they|their|(?:this|these|that)(?= (?:is|was|are|were|has|have|had)\b))\b", re.I)
_EMPTY_IT = re.compile(
    r"it(?: (?:\w+ly |also |often |only |can |may |would |will )?(?:takes?|took|costs?|rains?|rained|snows?|snowed"
    r"|seems|appears|turns out|turned out)\b"
    r"|(?:['’]s| is| was| has been| can be| would be)(?: not)?(?: (?!used|built|made|sold|given|moved|sent)\w+){1,3}"
    r" (?:to|that|whether|if|how|why)\b)",
    re.I,
)
_POINTED = re.compile(rf"\b(?:this|these) (?!{_TIMES}\b)[a-z]+\b|\bour {_PLACES}\b", re.I)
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
    return [Gap(category, match[match.lastindex or 0], match.start(match.lastindex or 0)) for category, match in _find(text)]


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


def _find(text: str) -> Iterator[tuple[Category, re.Match[str]]]:
    def unbound(match: re.Match[str]) -> bool:
        return not words.names(text[: match.start()]) or _only_opening_phrase(text[: match.start()])

    def ordinary(match: re.Match[str]) -> bool:
        """Capitals in mid-sentence make a title or a numeral, as in "World War I"."""
        return match[0].islower() or not re.search(r"\w $", text[: match.start()]) or (match[0] == "I" and unbound(match))

    if match := _MEDIUM.search(text):
        yield "media", match
    match = next(filter(ordinary, _THIRD_PERSON.finditer(text)), None)
    if match and not _HUMAN.search(text, 0, match.start()):
        # "In his youth, Ada's brother…" names its person after the pronoun.
        named_later = _only_opening_phrase(text[: match.start()] + ", ") and words.names(words.subject(text))
        if not words.subject(text[: match.end()]) or match[0].lower() in ("he", "she"):
            if unbound(match) and not named_later:
                yield "person", match
        elif unbound(match) and not words.content_words(words.subject(text)):
            yield "person", match
    match = next(filter(ordinary, _FIRST_PERSON.finditer(text)), None)
    if match and unbound(match) and not _POINTED.match(text, match.start()) and not _is_quoted(text, match.start()):
        if match[0].lower() != "our" or not words.WORD.search(text[: match.start()]):
            yield "person", match
    if (match := _THING.match(text)) and not _EMPTY_IT.match(text, match.start(1)):
        yield "subject", match
    for match in _POINTED.finditer(text):
        noun = match[0].split()[1]
        stated = words.stem(noun) in words.stems(text[: match.start()])
        if noun.islower() and not (stated or noun in words.FUNCTION_WORDS or re.fullmatch(_MEDIA, noun)):
            yield _kind(noun), match
    if not words.names(text) and (match := _UNNAMED.search(text)):
        yield _kind(match[0]), match
    match = next(filter(ordinary, _WHEN.finditer(text)), None)
    if match and not any(quantity.is_year for quantity in quantities(text)):
        yield "date", match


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

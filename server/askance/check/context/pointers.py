"""Words that point outside their sentence: "he", "this city", "the bill", "this photo", "now"."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from askance.claims import Category
from askance.text import words
from askance.text.quantities import has_year

MEDIA = (
    r"(?:photo(?:graph)?|picture|image|video(?! ?games?\b)|clip|footage|screenshot|recording|audio|chart|graph|map"
    r"|meme)s?"
)
PLACES = r"(?:city|town|village|state|country|nation|county|region|province|district|neighbou?rhood|island|area)"
_OFFICES = r"(?:president|prime minister|governor|mayor|senator|minister|suspect|candidate|spokes(?:man|woman|person))"
_PEOPLE = (
    rf"(?:m[ae]n|wom[ae]n|boy|girl|guy|lady|person|child|teen(?:ager)?|someone|anyone|everyone|who|{_OFFICES}"
    r"|doctor|nurse|teacher|student|employee|worker|officer|official|judge|politician|witness|victim|driver|author"
    r"|actor|actress|singer|player|coach|owner|leader|scientist|soldier|reporter|journalist)"
)
_THINGS = r"(?:bill|law|act|tax|policy|plan|proposal|measure|study|report|company|firm|programme|program|deal|ban)"
_TIMES = r"(?:year|month|week|weekend|quarter|night|morning|evening|season|summer|winter|spring|autumn|fall)"
_FEW = r"(?:a few|a|\d\d?|two|three|four|five|six|ten)"
# What follows a noun and says which one is meant.
_UNQUALIFIED = r"\b(?! (?:of|that|which|who|where|to|for|on|in|by|from|with|named|called|(?-i:[A-Z]))\b|(?-i: [A-Z]))"

_MEDIUM = re.compile(
    rf"\b(?:this|these) (?:\w+ )?{MEDIA}\b|\b(?:pictured|seen|shown) (?:here|above|below)\b|^\W*pictured(?=:)"
    rf"|^\W*(?:\w+ ){{0,2}}{MEDIA}(?= (?:show(?:s|ed)?|depicts?|proves?|reveals?|claims? to show)\b)"
    rf"|\bthe {MEDIA} (?:above|below)\b|^\W*(?:this|here) is an? (?:\w+ )?{MEDIA}\b",
    re.I,
)
_THIRD_PERSONS = re.compile(r"\b[Hh](?:e|im|is)\b"), re.compile(r"\b(?:[Ss]he|[Hh]er)\b")
_RIVAL = re.compile(r"\b(?:[Mm]y|[Oo]ur) (?:opponent|predecessor|rival)\b")
_FIRST_PERSON = re.compile(
    r"\b(?:I(?![.-]| [A-Z][a-z]| (?:think|believe|heard|know|guess|suppose|read that)\b)"
    r"|me|[Ww]e|(?:[Mm]y|[Oo]ur)(?! [A-Z]| solar| planet| galaxy| sun\b| bod))\b"
)
# A capital makes these look like names at the start of a sentence.
_REPORTERS = re.compile(
    r"^\W*(?:Says|Police|Officials|Officers|Prosecutors|Witnesses|Doctors|Critics|Neighbou?rs|Reports|Records|Sources"
    r"|Friends|Investigators|Authorities|Experts|Lawyers|Voters|Colleagues|Documents|Supporters|Opponents)\b"
)
_OPENING = r"^\W*(?:[^,]{0,40}, |(?:and|but|so|yet|then|(?:in|by|since) (?:\w+ )?\d{4}) |(?:in|on) (?=it,))?"
_AUXILIARY = "|".join(sorted(words.AUXILIARIES))
_PAST = "|".join(words.IRREGULAR_PAST)
_FUNCTION = "|".join([*sorted(words.FUNCTION_WORDS | words.ADVERBS), _PAST, "today|yesterday|last|next|again|right"])
_VERB = r"(?!series|species|news)[a-z]+(?:(?<![sui])s\b|ed (?:an?|the|that|it|to|in)\b)"
_THING = re.compile(
    rf"{_OPENING}(it(?!(?-i: [A-Z][a-z]+ [A-Z]))|its|they|their|(?:this|these|that|those)(?= (?:{_AUXILIARY})\b)"
    rf"|this(?= {_VERB}))\b",
    re.I,
)
_ONE = re.compile(r"\bthis one\b(?!-)|^\W*that one\b(?!-)", re.I)
_OBJECT = re.compile(r"\b(?:it|them)\b")
_JUDGED = (
    r"(?:(?:im)?possible|(?:il)?legal|(?:un)?(?:lawful|safe|common|usual|wise|healthy|necessary)|eas(?:y|ier)"
    r"|hard(?:er)?|difficult|important|essential|dangerous|safer|cheaper|faster|better|best|good|bad|rare|normal"
    r"|customary|forbidden|compulsory|mandatory|polite|rude|time|a (?:crime|felony|good idea|bad idea|tradition))"
)
# An "it" that stands for nothing, or for a clause that follows.
_EMPTY_IT = re.compile(
    r"it(?: (?:\w+ly|also|often|only|never|now|can|may|would|will|does not|does))*"
    r"(?: (?:rain(?:s|ed)?|snow(?:s|ed)?|turn(?:s|ed) out)\b"
    r"| (?:takes?|took|costs?) (?!place|its|the name|over|part)[^,.;]{1,70} to (?!the\b|an?\b|(?-i:[A-Z]))"
    r"| (?:seems|appears|feels \w+\W*) (?:that|there|as if|like)\b"
    r"|(?:['’]s| is| was| has (?:long )?been| be)(?: (?:not|never|also|often|very|more|less|still|now|\w+ly))*"
    rf" (?:{_JUDGED}(?: (?:in|for|under) [^,.;]{{1,60}})? to\b|(?:cold|hot|warm|dark|wet|dry)(?:t?er)? (?:in|at|on)\b"
    r"|(?:(?!an?\b|the\b|one\b)\w+|an? (?:fact|myth|sign|lie|misconception))"
    r"(?: (?:in|of) \w+)? (?:that|whether|if|how|why)\b"
    r"|(?:in|on|until) (?:\w+,? ){0,2}\d{4} that\b"
    r"|(?-i:[A-Z]\w+(?: [A-Z]\w+){0,3}) who\b))",
    re.I,
)
_POINTED = re.compile(
    rf"\b(?:this|these) (?:{PLACES}|{_PEOPLE}|{_THINGS})\b(?! \w+ (?:{_AUXILIARY})\b)"
    rf"|(?<!like )\b(?:this|these) (?!(?:{_TIMES}|coming|past|days?|way|means|one|time|point|lol|lmao|tho|tbh)\b)"
    r"[a-z]+\b"
    # Further words belong to the phrase only if its end can be seen, as in "this short story has".
    rf"(?:(?: (?!(?:{_FUNCTION}|\w+ed|\w+ly|\w+ing|\w+s)\b)(?-i:[a-z]+)){{1,2}}"
    rf"(?= (?:{_AUXILIARY}|{_PAST}|\w+ed|\w+s)\b|[.,]))?"
    rf"|\b(?:our|my|your|that) {PLACES}\b(?! of\b)|^\W*those (?-i:[a-z]+s|people|men|women){_UNQUALIFIED}",
    re.I,
)
_HERE = re.compile(
    r"(?<=\w )(?<!pictured )(?<!seen )(?<!shown )here\b(?! (?:(?:in|at|on|is|are) (?:an?|the|[A-Z])|we|I|you))"
)
_UNNAMED = re.compile(rf"\bthe (?:new |proposed )?(?:{PLACES}|{_OFFICES}|{_THINGS}){_UNQUALIFIED}", re.I)
_WHEN = re.compile(
    r"\b(?:right now|(?<!what is )(?<!what's )(?<!, )now(?! (?:known|called|part))"
    r"|currently|today|tonight|yesterday|recently"
    rf"|(?<!the )(?<!his )(?<!her )(?<!its )(?<!their )(?:this|last) {_TIMES}|at the moment|at present|these days"
    rf"|(?:in|over) the (?:last|past) (?:{_FEW} )?(?:hour|day|week|month|year)s?|{_FEW} (?:day|week|month|year)s? ago)"
    r"\b(?! of\b)",
    re.I,
)
_RECORD = re.compile(r"\b(?:is|are) (at (?:an?|its|their) (?:record|all-time|historic) (?:high|low))\b")
_HUMAN = re.compile(rf"\b{_PEOPLE}\b", re.I)


@dataclass(frozen=True)
class Pointer:
    category: Category
    words: str
    start: int
    # Whether the sentence surely cannot be judged without it.
    certain: bool = True

    @property
    def noun(self) -> str:
        return self.words.split()[-1].lower()

    @property
    def is_speaker(self) -> bool:
        return self.words.lower() in ("i", "me", "my", "we", "our")


def pointers(text: str) -> list[Pointer]:
    """Return what a reader of this sentence alone could not know, the most important first."""
    found: list[Pointer] = []
    for category, match in _find(text):
        if match:
            start, end = match.span(match.lastindex or 0)
            start += len(text[start:end]) - len(re.sub(r"^\W+", "", text[start:end]))
            if not any(start < other.start + len(other.words) and other.start < end for other in found):
                found.append(Pointer(category, text[start:end], start, _is_certain(match, found)))
    return found


def category_of(phrase: str) -> Category:
    """Return what kind of thing a noun phrase stands for."""
    if re.search(rf"\b{PLACES}$", phrase, re.I):
        return "location"
    return "person" if re.search(rf"\b{_PEOPLE}s?$", phrase, re.I) else "subject"


def _find(text: str) -> Iterator[tuple[Category, re.Match[str] | None]]:
    yield "media", _MEDIUM.search(text)
    thing = _THING.match(text)
    pronouns: list[tuple[Category, re.Match[str] | None]] = [
        *(("person", _third_person(pattern, text)) for pattern in _THIRD_PERSONS),
        ("person", _RIVAL.search(text)),
        ("person", _speaker(text)),
        ("subject", _ONE.search(text)),
        ("subject", (None if _EMPTY_IT.match(text, thing.start(1)) else thing) if thing else _object(text)),
    ]
    yield from sorted(pronouns, key=lambda found: found[1].start(found[1].lastindex or 0) if found[1] else 0)
    for match in _POINTED.finditer(text):
        first, noun = match[0].split()[1], match[0].split()[-1]
        stated = words.stem(noun) in words.stems(text[: match.start()])
        if noun.islower() and not (stated or first in words.FUNCTION_WORDS or (first == noun and _is_verb(noun))):
            yield category_of(noun), match
    if (unnamed := _UNNAMED.search(text)) and (not words.names(text) or unnamed[0] == words.subject(text)):
        yield category_of(unnamed[0]), unnamed
    if not words.names(text)[1:]:
        yield "location", _HERE.search(text)
    if not has_year(text):
        yield "date", _first_ordinary(_WHEN, text) or _RECORD.search(text)


def _is_certain(match: re.Match[str], earlier: Sequence[Pointer]) -> bool:
    if match.re in _THIRD_PERSONS:
        # In "This one sold his mill", whoever comes first may be the owner too.
        bound = any(other.words.lower() in ("he", "she", "it", "this one") for other in earlier)
        return (
            not bound
            or re.match(rf"(?:him|her)(?:\W*$|[,;]| (?:{_FUNCTION})\b)", match.string[match.start() :]) is not None
        )
    # Its names may tell a source which "the bill" is.
    return not (match.re is _UNNAMED and words.names(match.string))


def _third_person(pattern: re.Pattern[str], text: str) -> re.Match[str] | None:
    match = _first_ordinary(pattern, text)
    if not match:
        return None
    if match[0] == "him" and _is_direct_object(match):
        return match
    if _follows_name(match) or _HUMAN.search(text, 0, match.start()):
        return None
    if match[0].lower() not in ("he", "she") and words.subject(text[: match.end()]):
        # "A wizard lost his wand" has its own person; "They sold his wand" has none.
        return None if words.content_words(_REPORTERS.sub("", words.subject(text))) else match
    # "In his youth, Ben Quill…" names its person after the pronoun.
    named_later = match[0].lower() in ("his", "her") or text.startswith(("When ", "After ", "Before ", "Although "))
    return None if named_later and words.names(words.subject(text)) and match.start() else match


def _speaker(text: str) -> re.Match[str] | None:
    match = _first_ordinary(_FIRST_PERSON, text)
    if not match or _POINTED.match(text, match.start()) or _is_quoted(text, match.start()):
        return None
    # "We breathe oxygen" may be said of everyone.
    timeless = re.match(rf"[Ww]e (?:\w+ly |all |now )?(?!(?:{_FUNCTION}|\w+ed|\w+ly)\b)[a-z]", text[match.start() :])
    if _follows_name(match) or timeless:
        return None
    return None if match[0].lower() == "our" and words.WORD.search(text[: match.start()]) else match


def _is_verb(word: str) -> bool:
    return words.is_past_verb(word) and word not in ("cut", "shot", "hit", "set", "cost")


def _object(text: str) -> re.Match[str] | None:
    """Return the "it" of "Norvel sold it", which cannot be Norvel."""
    match = _OBJECT.search(text)
    idiom = match and re.search(r"\b(?:ma[dk]e\w?|making|f(?:ou|i)nds?|calls?|called) $", text[: match.start()])
    return match if match and not idiom and _is_direct_object(match) else None


def _is_direct_object(match: re.Match[str]) -> bool:
    """Say whether only a short subject and its verb come before the pronoun."""
    subject = words.subject(match.string)
    opening, _, between = match.string[: match.start()].partition(subject or "\0")
    simple = not words.content_words(opening) and not words.PREPOSITIONS & set(subject.split())
    takes_clause = re.match(rf" (?:{_AUXILIARY}|{_VERB}|\w+ed)\b", match.string[match.end() :])
    return simple and not takes_clause and len(words.content_words(between)) == 1 and "," not in between


def _first_ordinary(pattern: re.Pattern[str], text: str) -> re.Match[str] | None:
    """A capital in mid-sentence makes a word part of a title, as in "USA Today"."""
    for match in pattern.finditer(text):
        if match[0].islower() or match[0] == "I" or not re.search(r"\w $", text[: match.start()]):
            return match
    return None


def _follows_name(match: re.Match[str]) -> bool:
    before = _REPORTERS.sub("", match.string[: match.start()])
    return bool(words.names(before)) and not _only_opening_phrase(before)


def _only_opening_phrase(before: str) -> bool:
    """Say whether this is no more than "In Oslo, ", whose names say where or when and not who."""
    first = next(iter(words.WORD.findall(before)), "").lower()
    rest = before.partition(", ")[2]
    return first in words.PREPOSITIONS and not words.subject(before) and not words.content_words(rest)


def _is_quoted(text: str, position: int) -> bool:
    """Say whether a speaker is named outside the quotation that holds this position."""
    quoted = re.compile(r"[“\"][^”\"]*[”\"]")
    inside = any(match.start() < position < match.end() for match in quoted.finditer(text))
    outside = quoted.sub("", text)
    return inside and bool(words.names(outside) or re.search(r"\b(?:said|says|told|wrote|added)\b", outside))

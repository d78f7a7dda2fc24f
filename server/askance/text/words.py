"""Rough English grammar by word lists: content words, names, and a sentence's subject."""

import functools
import re
import unicodedata
from itertools import pairwise

WORD = re.compile(r"\d+(?:[.,]\d+)*(?![^\W_])|[^\W_]+")

AUXILIARIES = frozenset(
    "am is are was were be been being has have had do does did can cannot could will would shall should may might "
    "must isn aren wasn weren hasn haven hadn don doesn didn couldn wouldn shouldn".split()
)
PREPOSITIONS = frozenset(
    "about above across after against along among around as at before behind below between beyond by despite down "
    "during for from in inside into like near of off on onto out outside over per since through throughout to "
    "toward towards under until up upon via with within without".split()
)
DETERMINERS = frozenset("a an the this that these those some any each every all both such another other".split())
PRONOUNS = frozenset(
    "i me my mine we us our you your he him his she her it its they them their himself herself itself "
    "themselves".split()
)
FUNCTION_WORDS = frozenset(
    "and or but nor so yet if then than because although though while whereas however also too very just not no "
    "there here who whom whose which what when where why how whether s t d ll m re ve".split()
).union(AUXILIARIES, PREPOSITIONS, DETERMINERS, PRONOUNS)
MONTHS = "january february march april may june july august september october november december".split()
CALENDAR = frozenset([*MONTHS, *"monday tuesday wednesday thursday friday saturday sunday".split()])

# Each past tense, and its verb.
IRREGULAR_PAST = dict(
    pair.split(":")
    for pair in "ate:eat beat:beat became:become began:begin bore:bear bought:buy broke:break brought:bring "
    "built:build came:come caught:catch chose:choose cost:cost cut:cut drew:draw drove:drive fell:fall felt:feel "
    "fled:flee flew:fly fought:fight found:find gave:give got:get grew:grow held:hold hit:hit kept:keep knew:know "
    "lay:lie led:lead left:leave lost:lose made:make meant:mean met:meet paid:pay put:put ran:run read:read rose:rise "
    "said:say sang:sing sank:sink sat:sit saw:see sent:send set:set shot:shoot shut:shut sold:sell spent:spend "
    "spoke:speak stole:steal stood:stand struck:strike swam:swim taught:teach thought:think threw:throw told:tell "
    "took:take went:go withdrew:withdraw woke:wake won:win wore:wear wrote:write".split()
)
# Words that open a sentence with a capital and are no part of a name.
_OPENERS = frozenset(
    "according additionally afterwards already born currently earlier eventually finally following furthermore "
    "initially instead last later many meanwhile moreover most now nowadays once only overall previously recently "
    "several soon still therefore thus today tomorrow unfortunately yes yesterday".split()
)
ADVERBS = frozenset("also always never often once only now later first still then twice".split())
_NAME_WORD = r"(?:(?:[A-Z]\.){1,3}|(?:Dr|Mrs?|Ms|St|Jr|Sr|Prof)\.|[A-ZÀ-ÞĀ-ſ][^\W_]*(?:(?:-|['’](?!s\b))[^\W_]+)*)"
NAME = rf"(?<![\w'’-]){_NAME_WORD}(?: (?:(?:of|de|da|del|van|von|bin|al) )?{_NAME_WORD})*"
_JOINT = re.compile(r"(?<=[a-z])(?=[A-Z\d])|(?<=[A-Z])(?=[A-Z][a-z])|_")
_ENDING = re.compile(r"(?<=...)(?:ie[sd]|ings?|e[sd]|(?<!s)s|[ey])$")


@functools.lru_cache(20_000)
def stem(word: str) -> str:
    """Return a form that a word's common inflections share, without case or accents."""
    plain = "".join(part for part in unicodedata.normalize("NFD", word.lower()) if not unicodedata.combining(part))
    return plain.replace(",", "") if plain[:1].isdigit() else re.sub(r"(.)\1$", r"\1", _ENDING.sub("", plain))


def inflections(word: str) -> set[str]:
    """Return the word and its likely other forms. Some are no words, which a language model will not choose."""
    lower = word.lower()
    root = _ENDING.sub("", lower)
    if not lower.isalpha() or len(lower) < 3:
        return {word, lower}
    bare = {root, f"{root}e", f"{root}y", re.sub(r"(.)\1$", r"\1", root), lower.removesuffix("d")}
    return {word, lower, f"{lower}s", IRREGULAR_PAST.get(lower, lower), *bare}


def content_words(text: str) -> list[str]:
    """Return the words that say what a text is about. Capitals save "US" and "WHO" from being function words."""
    return [
        word for word in WORD.findall(text) if word.lower() not in FUNCTION_WORDS or (len(word) > 1 and word.isupper())
    ]


def unglued(text: str) -> str:
    """Return the text without addresses, and with the words of a #HashTag or @UserName apart."""
    bare = re.sub(r"https?://\S+|\bpic\.twitter\.com/\S+", " ", text)
    return " ".join(re.sub(r"[#@]([^\W\d]\w+)", lambda tag: " " + _JOINT.sub(" ", tag[1]), bare).split())


def stems(text: str) -> set[str]:
    return set(map(stem, content_words(text)))


def names(text: str) -> list[str]:
    """Runs of capitalised words, less the ordinary words that open a sentence or date it."""
    found = []
    for match in re.finditer(NAME, text):
        parts = match[0].split()
        while parts and (parts[0].lower() in _OPENERS or not content_words(parts[0]) or parts[0].islower()):
            del parts[0]
        if parts and not all(part.lower() in CALENDAR for part in parts):
            found.append(" ".join(parts))
    return found


def sure_names(text: str) -> list[str]:
    """Return the names less a lone first word, whose capital proves nothing."""
    return [name for name in names(text) if " " in name or not re.match(rf"\W*{re.escape(name)}\b", text)]


def subject(sentence: str) -> str:
    """Return what stands before the first verb, less opening phrases and asides; empty where no verb is seen."""
    text = re.sub(r" ?\([^()]{0,200}\)", "", sentence)
    for _ in range(2):
        opener, comma, rest = text.partition(", ")
        first = opener.partition(" ")[0].lower()
        if comma and (first in PREPOSITIONS or first in _OPENERS or first in ("however", "although", "when")):
            text = rest
    words = list(WORD.finditer(text))
    verbs = [word for before, word in pairwise(words) if _may_be_verb(text, before, word)]
    # An "s" ends plurals too, so such a word is the verb only when no surer one follows closely.
    sure = next((word for word in verbs if not _ends_like_plural(word[0])), None)
    verb = sure if sure and len(text[verbs[0].start() : sure.start()].split()) < 5 else next(iter(verbs), None)
    if verb is None:
        return ""
    parts = text[: verb.start()].partition(",")[0].split()
    while parts and (parts[-1] in ADVERBS or (parts[-1].islower() and parts[-1].endswith("ly"))):
        del parts[-1]
    return " ".join(parts)


def is_past_verb(word: str) -> bool:
    return word in IRREGULAR_PAST or (word.islower() and len(word) > 3 and word.endswith("ed"))


def _may_be_verb(text: str, before: re.Match[str], word: re.Match[str]) -> bool:
    if text[word.start() - 1] != " " or word[0] in AUXILIARIES:
        return word[0] in AUXILIARIES
    opens_phrase = before[0].lower() in DETERMINERS | PREPOSITIONS or before[0] == "s"
    return not opens_phrase and (is_past_verb(word[0]) or _ends_like_plural(word[0]))


def _ends_like_plural(word: str) -> bool:
    return word.islower() and word not in FUNCTION_WORDS | ADVERBS and re.search(r"[^su]s$", word) is not None

"""One short question that quotes the unclear words, and whether a search should come before it."""

from collections.abc import Sequence

from askance.check.context import rewrite
from askance.check.context.pointers import Pointer
from askance.claims import Question
from askance.text import english, words

# With fewer words than this to search for, any passage could be the one that is meant.
_DISTINCTIVE = 2


def question(pointer: Pointer, text: str, candidates: Sequence[str] = ()) -> Question:
    searchable = _is_searchable(pointer, text)
    return Question(pointer.category, "search" if searchable else "reader", _wording(pointer, text), tuple(candidates))


def shown(unclear: str) -> str:
    """Return the words without the capital that only opened their sentence."""
    first = unclear.partition(" ")[0]
    ordinary = first != "I" and first.lower() in words.FUNCTION_WORDS
    return first.lower() + unclear[len(first) :] if ordinary else unclear


def _is_searchable(pointer: Pointer, text: str) -> bool:
    """Only the reader knows who spoke, when, where, and which picture they saw. A described thing can be looked up."""
    if pointer.category == "media" or not words.content_words(pointer.words) or pointer.noun == "one":
        return False
    if not pointer.certain and words.sure_names(text):
        return True
    described = pointer.category == "subject" or (pointer.category == "person" and shown(pointer.words)[:4] == "the ")
    return described and len(words.stems(text) - words.stems(pointer.words)) >= _DISTINCTIVE


def _wording(pointer: Pointer, text: str) -> str:
    quoted, noun = f"“{shown(pointer.words)}”", pointer.noun
    cut = words.WORD.search(text, pointer.start + len(pointer.words))
    excerpt = f"“{pointer.words}{'…' if cut else ''}”"
    plural = noun == "they" or (noun.endswith("s") and not noun.endswith(("ss", "is", "us")))
    if pointer.words == english.NOBODY:
        return "Whom or what is this about?"
    match pointer.category:
        case "date":
            return f"It says {quoted}: when was it written?" if pointer.certain else f"When was {excerpt} written?"
        case "media":
            named = english.is_medium(noun) and " is " not in pointer.words
            return f"Where did {quoted} come from?" if named else f"Which picture does {quoted} refer to?"
        case "other":
            return f"Which time and place is {excerpt} about?"
        case "person" if noun in ("his", "my", "our"):
            return f"Whom does {quoted} refer to?"
        case "person":
            return f"Who {'are' if plural else 'is'} {quoted}?"
        case "location" if noun == "here" or not rewrite.names_a_place(pointer.words):
            return f"Where is {quoted}?" if noun == "here" else f"Which place is {excerpt} about?"
    if " " not in pointer.words or noun == "one" or plural:
        return f"What does {quoted} refer to?"
    return f"Which {noun} is {quoted}?"

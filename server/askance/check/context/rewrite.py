"""A sentence worded to stand alone, from what its gaps were taken to mean."""

import re
from collections.abc import Sequence
from dataclasses import replace

from askance.claims import Claim, Gap
from askance.notes import Code
from askance.text import english, figures, words

# What opens the id of a gap for the subject that a heading gave. A row's statement may name it several times.
OF_STRUCTURE = "subject:"
# Anything longer is a description, which cannot stand where a name would.
_NAME_WORDS, _PLACE_WORDS = 14, 4
_YEARS_BACK = {"this year": 0, "last year": 1}
_SPEAKER = re.compile(r"\b(?:I(?![.-])|me|[Mm]y)\b")
_CONTRACTED = {"ve": "has", "m": "is", "ll": "will", "d": "would"}
_AGREEING = {"have": "has", "am": "is", "do": "does", "don": "doesn", "haven": "hasn", "go": "goes"}


def rewritten(original: str, gaps: Sequence[Gap]) -> str:
    """A name takes the place of its gap's words. A date or a description follows the sentence in brackets."""
    text = _with_names(original, gaps)
    body = text.rstrip(".!")
    return body + remarks(gaps) + text[len(body) :]


def _with_names(original: str, gaps: Sequence[Gap]) -> str:
    text = original
    for gap in sorted(gaps, key=lambda gap: -gap.offset):
        if gap.meant and not is_remark(gap) and not stays(gap, gaps):
            after = text[gap.offset + len(gap.words) :]
            if gap.id.startswith(OF_STRUCTURE):
                after = after.replace(gap.words, gap.meant)
            if _SPEAKER.fullmatch(gap.words):
                for match in reversed(list(_SPEAKER.finditer(after))):
                    after = filled(after[: match.start()], match[0], after[match.end() :], gap.meant)
            text = filled(text[: gap.offset], gap.words, after, _named_year(gap) or gap.meant + _details(gap, after))
    return text


def _details(gap: Gap, after: str) -> str:
    """A figure or a name in a description, as in "the 34-year-old singer", is part of what is claimed."""
    opening, _, rest = gap.words.partition(" ")
    if opening.lower() not in (english.DEFINITE, *english.NEAR) or gap.id.startswith(OF_STRUCTURE):
        return ""
    details = " ".join([*(each.words for each in figures.figures(rest)), *words.names(rest)])
    is_new = words.stems(details) - words.stems(gap.meant or "")
    return f", {english.DEFINITE} {rest}{',' * after.startswith(' ')}" if is_new else ""


def stays(gap: Gap, gaps: Sequence[Gap]) -> bool:
    """A pronoun is left as it is where its sentence has the name already, or gets it in an earlier place."""
    if gap.words.lower() not in english.FAMILIES:
        return False
    earlier = (other for other in gaps if other.offset < gap.offset and other.meant == gap.meant)
    return Code.FROM_SAME_SENTENCE.matches(gap.origin_code) or any(earlier)


def remarks(gaps: Sequence[Gap], *, dated: bool = True) -> str:
    said = [
        f"as of {gap.meant}" if _year(gap) else gap.meant
        for gap in gaps
        if gap.meant and is_remark(gap) and (dated or not _year(gap))
    ]
    return f" ({'; '.join(said)})" if said else ""


def without_remarks(claim: Claim) -> str:
    """A date alone stays, since it is part of what is claimed."""
    return _with_names(claim.original or claim.text, claim.gaps) if remarks(claim.gaps, dated=False) else claim.text


def names_a_place(unclear: str) -> bool:
    """Say whether the words stand for a place, and are not merely those of a claim that leaves its place unsaid."""
    first, *others = unclear.lower().split()
    opens = first in {english.DEFINITE, *english.NEAR, *english.FAR, *english.POSSESSIVES}
    return first == english.HERE or (opens and len(others) <= _PLACE_WORDS and not words.subject(unclear))


def query_for(claim: Claim) -> str:
    """Word the claim for the sources, with only the year of its "as of". A source seldom has the very day."""
    if claim.verdict or not year_of_writing(claim):
        return claim.text
    gaps = [replace(gap, meant=_year(gap)) if _year(gap) else gap for gap in claim.gaps]
    return rewritten(claim.original or claim.text, gaps)


def year_of_writing(claim: Claim) -> str | None:
    """Return the year of the claim's "as of", if it has one."""
    return next((year for gap in claim.gaps if (year := _year(gap)) and is_remark(gap)), None)


def _year(gap: Gap) -> str | None:
    year = re.search(r"\b\d{4}\b", gap.meant or "") if gap.question.category == "date" else None
    return year[0] if year else None


def _named_year(gap: Gap) -> str | None:
    year, back = _year(gap), _YEARS_BACK.get(gap.words.lower())
    return str(int(year) - back) if year and back is not None else None


def is_remark(gap: Gap) -> bool:
    if _named_year(gap):
        return False
    category, meant = gap.question.category, (gap.meant or "").split()
    if category == "location":
        return len(meant) > _NAME_WORDS or not names_a_place(gap.words)
    placed = not gap.certain and meant[0].lower() in words.PREPOSITIONS
    recalled = gap.origin_code is not None and gap.words.lower() in ("this", "that")
    return category in ("date", "media", "other") or len(meant) > _NAME_WORDS or placed or recalled


def filled(before: str, unclear: str, after: str, meant: str) -> str:
    word, following = unclear.lower(), next(iter(words.WORD.findall(after)), "")
    if word in english.POSSESSIVES or (word == "her" and after[:1] == " " and following not in words.FUNCTION_WORDS):
        meant += "'" if meant.endswith(" others") else "'s"
    elif word == "here" or word in _YEARS_BACK:
        governed = after.startswith(("'s", "’s")) or re.search(
            r"\b(?:since|from|until|by|of|in|for|to|with) $", before, re.I
        )
        meant = meant if governed else f"in {meant}"
    elif word == "i":
        after = _agreeing(after)
    elif word in ("he", "she", "it") and re.match(r"['’]s (?:been|had|got|an?|the|not|\w+ed|\w+ing|in|on)\b", after):
        after = (" has" if after[3:].startswith(("been ", "had ", "got ")) else " is") + after[2:]
    elif word in ("we", "they"):
        after = re.sub(r"^['’](ve|re)\b", lambda short: " have" if short[1] == "ve" else " are", after)
    elif word.startswith(("a ", "an ")):
        meant = f"{meant}, {unclear[0].lower()}{unclear[1:]},"
    if after.startswith("."):
        meant = meant.removesuffix(".")
    if not words.WORD.search(before) and not before.endswith((" ", ",")):
        return before + meant[0].upper() + meant[1:] + after
    return before + re.sub(r"^(?:The|An?) ", lambda article: article[0].lower(), meant) + after


def _agreeing(after: str) -> str:
    """Return what follows "I", with its verb in the third person."""
    if short := re.match(r"['’](ve|m|ll|d)\b", after):
        return f" {_CONTRACTED[short[1]]}{after[short.end() :]}"
    match = re.match(rf"(?: (?:\w+ly|just|{'|'.join(sorted(words.ADVERBS))})\b)* ([a-z]+)", after)
    if not match or words.is_past_verb(verb := match[1]) or verb in words.FUNCTION_WORDS - _AGREEING.keys():
        return after
    regular = re.sub(r"(?<=[^aeiou])y$", "ie", re.sub(r"(s|sh|ch|x)$", r"\1e", verb)) + "s"
    return after[: match.start(1)] + _AGREEING.get(verb, regular) + after[match.end() :]

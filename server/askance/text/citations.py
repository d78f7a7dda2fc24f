"""What a sentence carries that is no part of its claim: citations and Markdown."""

import re
import unicodedata

from askance.text.markup import without_asides
from askance.text.sentences import normalize
from askance.text.words import CALENDAR

_SURNAME = rf"(?!(?i:{'|'.join(sorted(CALENDAR))})\b)(?:(?:van|von|de|der) )*[A-ZÀ-Þ][\w'’.-]{{1,30}}"
_YEAR = r"(?:(?:1[89]|20)\d\d[a-z]?|n\.d\.)(?:[,:] ?(?:pp?\. ?)?\d{1,4}(?:[-–]\d{1,4})?)?"
_WORK = rf"{_SURNAME}(?:(?:,? (?:&|and) |, | ){_SURNAME}){{0,4}}(?: et al\.?)?,? {_YEAR}"
# "(Holt & Amari, 2021)", and the year alone in "Holt et al. (2021) found".
_AUTHOR_DATE = re.compile(
    rf" ?[(\[](?:(?:see|e\.g\.,?|cf\.) )?{_WORK}(?:; {_WORK}){{0,9}}[)\]]|(?<=et al\.) \({_YEAR}\)"
)
_MARKS = re.compile(r" ?(?:\[\^[\w-]{1,20}\]|【[^【】]{1,40}】|\[(?:[Ss]ource|[Rr]ef\.?):? ?\d{1,3}\])")
_ADDRESS = r"\((?:[^\s()]|\([^\s()]{0,80}\)){1,500}(?: \"[^\"]{0,100}\")?\)"
_LINKED_MARK = re.compile(rf" ?(?:\[\[?\d{{1,3}}\]?\]{_ADDRESS}|\(\[[^\[\]]{{1,80}}\]{_ADDRESS}\))")
_LINK = re.compile(rf"!?\[([^\[\]]{{0,200}})\]{_ADDRESS}")
_EMPHASIS = re.compile(r"(?<![\w*])(\*{1,3}|_{1,3}|`)(?=[^\s*_])(.{1,300}?)(?<=[^\s*_])\1(?![\w*])")
# Bold type that runs over a sentence's end leaves one half of its marks in each.
_LONE_EMPHASIS = re.compile(r"^\*\*(?=\w)|(?<=\S)\*\*$")
_REFERENCE = re.compile(
    rf"(?:\[\d+\] )?{_SURNAME}(?:, (?:[A-Z]\.|[A-Z][a-z]+(?: [A-Z])?\. )"
    rf"| [A-Z]{{1,2}}, {_SURNAME} [A-Z]\b).{{0,300}}?\b{_YEAR}"
)
NUMBERED = re.compile(r"\[\d{1,3}(?:[,–-] ?\d{1,3}){0,9}\]")
_MAX_RANGE = 20
# The heading of a list that numbered marks can lead to.
REFERENCES = r"(?i:(?:[\d.]+ )?(?:references|bibliography|works cited|citations|sources|(?:end|foot)?notes))"


def as_claim(sentence: str) -> str:
    """Return the sentence on one line, with its words alone."""
    plain = _LINK.sub(r"\1", _LINKED_MARK.sub("", without_asides(sentence)))
    plain = _MARKS.sub("", _AUTHOR_DATE.sub("", normalize(plain)))
    return _LONE_EMPHASIS.sub("", _EMPHASIS.sub(r"\2", _EMPHASIS.sub(r"\2", plain))).strip()


def is_reference(paragraph: str) -> bool:
    """Say whether it opens as an entry of a bibliography does, and has a year."""
    return bool(_REFERENCE.match(paragraph))


def numbers(mark: str) -> list[str]:
    """Return each number that a mark such as "²" or "[2, 4-6]" stands for."""
    spans = ([int(end) for end in re.findall(r"\d+", part)] for part in unicodedata.normalize("NFKC", mark).split(","))
    return [str(number) for ends in spans for number in range(ends[0], min(ends[-1], ends[0] + _MAX_RANGE) + 1)]


def cites(text: str, start: int, end: int) -> bool:
    """Say whether the sentence at this place has a citation in it, or one just after it."""
    sentence, after = " ".join(text[start:end].split()), text[end : end + 40].lstrip(" ")
    inside = any(pattern.search(sentence) for pattern in (NUMBERED, _MARKS, _AUTHOR_DATE, _LINKED_MARK))
    return inside or any(pattern.match(after) for pattern in (NUMBERED, _MARKS))

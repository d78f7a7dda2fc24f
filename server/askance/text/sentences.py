"""Finding sentences in text as people paste it, and wording each without its clutter."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import pairwise

import sentencex

from askance.text import hyphens
from askance.text.words import DETERMINERS, FUNCTION_WORDS

Span = tuple[int, int]

_FOOTNOTE = re.compile(
    r"\[\d{1,3}\]\(https?://[^\s()]{1,500}\)|\[\^[\w-]{1,20}\]:?"
    r"|\[(?:\d{1,3}(?:[,–-] ?\d{1,3}){0,9}|(?:note|nb|n) \d{1,3}|[a-z ]{1,30} needed|[a-z ]{1,20}\?"
    r"|edit|update|dubious[^\]]{0,20}|failed verification)\]"
    # A lone letter is a note only where no word follows: "[t]he" is a quotation's changed case.
    r"|\[[a-z]\](?!\w)"
    r"|(?<=\S[.,;:!?”\"])[⁰¹²³⁴-⁹]+"
    # After a word it is a power only of a unit, and those are short or measure length.
    r"|(?<=[^\W\d]{4})(?<!metres)(?<!meters)(?<!metre)(?<!meter)(?<!miles)(?<!mile)(?<!feet)(?<!inches)[⁰¹²³⁴-⁹]+"
    # After a number it is a power only of two or ten, or in a sum.
    r"|(?<=\d)(?<!\b2)(?<!\b10)[⁰¹²³⁴-⁹]++(?:(?<=\d{4}.)|(?<=\d{4}..)|(?! ?[=+×*/−]| (?:is|equals|plus|minus|times)\b))"
)
_NOTE = re.compile(r"\n[ \t]*\[\^[\w-]{1,20}\]:")
_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_MARKER = re.compile(r"(?:[•◦▪‣●·\uf0a7\uf0b7]\s*|(?:[-–—*>]|#{1,6}|\(?\d{1,2}[.)])\s+)")
# "a." and "(iv)" are markers only where a clause has ended, since a wrapped line can open with the "v." of a lawsuit.
_LETTERED = re.compile(r"\(?(?:[a-z]|[ivx]{2,4})[.)]\s+(?!\d{3})|\((?:[a-z]|[ivx]{2,4})\)\s+")
_CLAUSE_END = re.compile(r"(?:[:;.]|[,;] (?:and|or))$")
_LINE = re.compile(r"\S(?:[^\n\u2028\u2029]*\S)?")
_LABELLED = re.compile(r"[A-Z][^:.!?]{0,40}:\s+\S")
_ENDED = re.compile(r"[.!?…][\"'”’)\]]{0,3}$")
_INVISIBLE = re.compile(
    "\x1b\\[[0-9;]{0,20}m|[\u00ad\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff\x00-\x08\x0e-\x1b\x7f]"
)
# Ligatures, and the bold and italic letters of social media. Other compatibility forms, such as ², carry meaning.
_STYLED = re.compile("[\ufb00-\ufb06\U0001d400-\U0001d7ff]+")
# A sign that a line's end parted from its number. After any other word, a hyphen there is a dash.
_WRAPPED_MINUS = re.compile(
    r"(?:(?<![\w%] )(?<![\w%])−|(?<=[^\W\d] )−"
    r"|(?:(?<=\b(?:to|of|at|is|by) )|(?<=\bwas )|(?<=\b(?:from|were) )|(?<=\())[-–])"
    r"[ \t\r]*\n\s*(?=\d)"
)
# A line this much shorter than the longest of its paragraph was ended by its writer, not wrapped.
_SHORT_LINE = 0.5
# So was one of a heading's length, if it had room for the next word or "The" or the like follows it.
_HEADING, _ROOM = 50, 0.8
_ABBREVIATION = 7
# The splitter takes these whole words, and acronyms such as "SEC", for abbreviations that end no sentence.
_WHOLE_WORD = re.compile(
    r"\b(?<!\.)(?:[Mm]ay|no|ill|art|me|fed|ore|arc|miss|(?!MRS?\b|DR\b|ST\b)[A-Z]{2,4})"
    r"(?=\. +[“\"‘']?(?:[A-Z][a-z]|[AI] ))"
)
# An end this near to the window's may lie inside a quotation that closes beyond it, and waits for the next window.
_WINDOW, _LOOK_AHEAD = 8000, 3000


def sentence_spans(text: str) -> list[Span]:
    """Return where each sentence starts and ends, in code points.

    List markers and trailing footnote marks are left out.
    """
    masked = _masked(text)
    spans: list[Span] = []
    for _, offset, stop in _runs(masked, text):
        block = re.sub(r"\s", " ", masked[offset:stop])
        first = len(spans)
        for opens, closes in pairwise([0, *_ends(block)]):
            start, end = trim(masked, offset + opens, offset + closes)
            if len(spans) > first and _goes_on(masked[spans[-1][0] : spans[-1][1]], masked[start:end]):
                spans[-1] = (spans[-1][0], end)
            elif any(character.isalpha() for character in masked[start:end]):
                spans.append((start, end))
            elif len(spans) > first and start < end:
                spans[-1] = (spans[-1][0], end)
    return spans


def _goes_on(sentence: str, rest: str) -> bool:
    """A full stop ends no sentence after an abbreviation such as "approx.", if a small letter or a figure follows."""
    last, following = (sentence[-12:].split() or [""])[-1].lstrip("("), rest[:20].partition(" ")[0]
    if not (last.endswith(".") and last[:-1].isalpha() and following):
        return False
    if following.islower() and following[0].isalpha() and sentence[0].isupper():
        return True
    is_open = following.islower() or following[0].isdigit() or following[0] in "$£€"
    return is_open and last.islower() and len(last) <= _ABBREVIATION and not hyphens.is_word(last[:-1])


def line_runs(text: str) -> Iterator[tuple[int, int, int]]:
    """Yield each run of lines that a sentence may cross, as where its list marker starts, its text starts, and it ends.

    A hard-wrapped paragraph is one run, and so is each item of a list.
    """
    return _runs(_masked(text), text)


def is_labelled(line: str) -> bool:
    """Such as "Opened: 1987"."""
    return bool(_LABELLED.match(line))


def has_ended(text: str) -> bool:
    return bool(_ENDED.search(_masked(text[-40:]).rstrip()))


def raised_marks(text: str) -> Iterator[tuple[int, str]]:
    """Yield the place and the number of each raised footnote mark. A power, as in m², is none."""
    for mark in _FOOTNOTE.finditer(text):
        if mark[0].isdigit() and len(mark[0]) <= 3:
            yield mark.start(), unicodedata.normalize("NFKC", mark[0])


def _masked(text: str) -> str:
    return _FOOTNOTE.sub(lambda match: " " * len(match[0]), text)


def trim(text: str, start: int, end: int) -> Span:
    """Return the span without the white space at its ends."""
    piece = text[start:end]
    start += len(piece) - len(piece.lstrip())
    return start, start + len(piece.strip())


def normalize(sentence: str) -> str:
    """Return the sentence on one line, without footnote marks or invisible characters."""
    plain = _STYLED.sub(lambda match: unicodedata.normalize("NFKC", match[0]), _INVISIBLE.sub("", sentence))
    plain = hyphens.rejoined(_WRAPPED_MINUS.sub("−", plain))
    spaced = " ".join(_FOOTNOTE.sub("\0", unicodedata.normalize("NFC", plain)).split())
    return " ".join(re.sub(r" ?\0+(?= ?[.,;:])|\0+(?!\w)", "", spaced).replace("\0", " ").split())


def raised(text: str) -> str:
    """Write its digits as superscripts, so that a footnote's mark does not join the number before it."""
    return text.translate(_RAISED)


def _ends(block: str) -> Iterator[int]:
    """Return where each sentence ends.

    The splitter's time can grow with the square of its input, so it gets a window.
    """
    start, block = 0, _WHOLE_WORD.sub(lambda word: "x" * len(word[0]), block)
    while start < len(block):
        window = block[start : start + _WINDOW]
        sure = len(window) if start + _WINDOW >= len(block) else _WINDOW - _LOOK_AHEAD
        # The splitter pairs no straight quotation marks while their number is odd.
        if window.count('"') % 2 and (last := window.rindex('"')) > sure:
            window = window[:last]
        ends = [end for found in sentencex.get_sentence_boundaries("en", window) if (end := found["end_index"]) <= sure]
        yield from (start + end for end in ends)
        start += max(ends, default=sure) or sure
    yield len(block)


def _runs(text: str, unmasked: str) -> Iterator[tuple[int, int, int]]:
    for lines in _paragraphs(text):
        longest = max(len(line[0]) for line in lines)
        listed = not any(_ENDED.search(line[0][-4:]) for line in lines)
        first = lines[0]
        runs_on = [line[0][-1] in ",-–—" or line[0].rsplit(None, 1)[-1] in FUNCTION_WORDS for line in lines]
        alone = [
            following[0][0].isupper() and not runs_on[at] and (listed or _was_ended(line[0], following[0], longest))
            for at, (line, following) in enumerate(pairwise(lines))
        ] + [False]
        for at, (line, following) in enumerate(pairwise(lines)):
            marker = _MARKER.match(following[0])
            is_item = bool(marker and not (runs_on[at] and marker[0][0].isdigit())) or following[0][0] in "☐☑☒"
            if _LETTERED.match(following[0]) and (_CLAUSE_END.search(line[0][-5:]) or _LETTERED.match(first[0])):
                is_item = True
            # After a sentence's end, a heading or a line such as "Opened: 1987" begins anew.
            is_heading = not _ENDED.search(following[0][-4:]) and (alone[at + 1] or _opens_list(lines, at + 2))
            begins = _ENDED.search(line[0][-4:]) and (
                is_labelled(following[0]) or (is_heading and len(following[0]) < _HEADING)
            )
            is_note = _NOTE.search(unmasked, line.end(), following.start())
            if is_item or is_note or alone[at] or begins or (is_labelled(following[0]) and is_labelled(first[0])):
                yield first.start(), _after_marker(first), line.end()
                first = following
        yield first.start(), _after_marker(first), lines[-1].end()


def _opens_list(lines: list[re.Match[str]], at: int) -> bool:
    return at == len(lines) or bool(_MARKER.match(lines[at][0]))


def _was_ended(line: str, following: str, longest: int) -> bool:
    """Say whether its writer ended the line, where a wrap would have taken in the next word."""
    word = following.split(None, 1)[0]
    has_room = len(line) + len(word) < _ROOM * longest or word.lower() in DETERMINERS or is_labelled(following)
    return len(line) < _SHORT_LINE * longest or (len(line) < _HEADING and has_room and not _ENDED.search(line[-4:]))


def _paragraphs(text: str) -> Iterator[list[re.Match[str]]]:
    lines: list[re.Match[str]] = []
    for line in _LINE.finditer(text):
        if lines and text[lines[-1].end() : line.start()].strip(" \t\r") not in ("\n", "\u2028"):
            yield lines
            lines = []
        lines.append(line)
    if lines:
        yield lines


def _after_marker(line: re.Match[str]) -> int:
    marker = _MARKER.match(line[0]) or _LETTERED.match(line[0])
    return line.start() + (marker.end() if marker else 0)

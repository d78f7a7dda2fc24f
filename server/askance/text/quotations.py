"""Holding a quotation, and its speaker, to a source word for word."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import Literal

from askance.text import words

_QUOTED = re.compile(r"[“„«\"]([^“”«»\"]+)[”“»\"]|(?<!\w)[‘']((?:[^‘’']|(?<=\w)['’](?=\w))+)['’](?!\w)")
_SOURCE_TOKEN = re.compile(r"\[\w\]\w+|\d+(?:[.,]\d+)+|[^\W_]+(?:['’][^\W_]+)*")
_TOKEN = re.compile(rf"(?P<gap>\w*\[[^\[\]]*\](?!\w)|\.\s?\.\s?\.|…)|{_SOURCE_TOKEN.pattern}")
_SAYS = (
    r"(?:sa(?:id|ys)|told|tells|wr(?:ote|ites)|add(?:ed|s)|call(?:ed|s)|describe[sd]|state[sd]|remark(?:ed|s)|note[sd]"
    r"|declare[sd]|explain(?:ed|s)|recall(?:ed|s)|repl(?:ied|ies)|comment(?:ed|s)|warn(?:ed|s)|argue[sd]|tweeted"
    r"|insist(?:ed|s)|admit(?:ted|s)|claim(?:ed|s)|observe[sd]|put it|according to)"
)
_SPEAKER = re.compile(
    rf"(?P<before>{words.NAME})(?:, [^,]{{1,80}},)?(?: (?:has|had|once|later|also|\w+ly))? {_SAYS}\b"
    rf"|\b(?:said|says|wrote|added|[Aa]ccording to) (?:[a-z]+ ){{0,3}}(?P<after>{words.NAME})"
)
# With fewer of its words in place than this, a stretch of the source is not the same quotation.
_ALIKE = 0.55
_MIN_WORDS = 2
# Stands for an ellipsis or a bracketed change, where the source may have any words.
_GAP = ""
_MAX_GAP = 120
_NEGATIONS = frozenset(
    "not never no cannot cant wont dont doesnt didnt isnt arent wasnt werent hasnt havent wouldnt".split()
)
# A negation reaches this many words ahead.
_NEGATED = 2


@dataclass(frozen=True)
class Token:
    word: str
    start: int
    end: int
    # The number of its passage.
    passage: int = 0


@dataclass(frozen=True)
class Difference:
    """A stretch of the claim, and the source's words for it."""

    start: int
    end: int
    correction: str | None = None


@dataclass(frozen=True)
class Comparison:
    kind: Literal["exact", "altered", "missing"]
    # The numbers of the passages that hold it.
    passages: tuple[int, ...] = ()
    differences: tuple[Difference, ...] = ()


def compare(claim: str, passages: Sequence[str], title: str = "") -> list[Comparison]:
    """Compare each quotation of the claim with a document's passages, which are in order. Its title is only a name."""
    titled = [_word(each) for each in _SOURCE_TOKEN.findall(title)]
    quotations = [ours for ours in _quotations(claim) if [token.word for token in ours] != titled]
    if not quotations:
        return []
    theirs = [
        Token(_word(match[0]), *match.span(), at)
        for at, text in enumerate(passages)
        for match in _SOURCE_TOKEN.finditer(text)
    ]
    return [_attributed(_compared(ours, theirs, passages), claim, passages) for ours in quotations]


def outside(claim: str) -> str:
    """Return what the claim says beside its quotations and its verb of speech."""
    return re.sub(rf"(?i)\b{_SAYS}\b", " ", without_quoted(claim))


def attributed(claim: str) -> list[range]:
    """Return where its quotations are, if it says that somebody said them. That is a fact, whatever they say."""
    spoken = re.search(rf"(?i)\b{_SAYS}\b", without_quoted(claim))
    return [range(tokens[0].start, tokens[-1].end) for tokens in _quotations(claim)] if spoken else []


def _quotations(claim: str) -> list[list[Token]]:
    """A title, which has capitals throughout, is a name and no quotation."""
    found = []
    for match in _QUOTED.finditer(claim):
        group = match.lastindex or 1
        tokens, content = _tokens(claim, *match.span(group)), words.content_words(match[group])
        is_title = content and not any(word[0].islower() for word in content)
        if sum(bool(token.word) for token in tokens) >= _MIN_WORDS and not is_title:
            found.append(tokens)
    return found


def _tokens(claim: str, start: int, end: int) -> list[Token]:
    found = _TOKEN.finditer(claim, start, end)
    return [Token(_GAP if match["gap"] else _word(match[0]), *match.span()) for match in found]


def _word(written: str) -> str:
    return re.sub(r"[\[\]'’]", "", written).casefold()


def _compared(ours: Sequence[Token], theirs: Sequence[Token], passages: Sequence[str]) -> Comparison:
    pattern = f"((?: \\S+){{0,{_MAX_GAP}}}?)".join(
        "".join(f" {re.escape(word)}" for word in piece.split())
        for piece in " ".join(token.word or "\n" for token in ours).split("\n")
        if piece.strip()
    )
    # A source may break a quotation to say who spoke.
    spoken = _spoken(theirs, passages)
    for tokens in (spoken, theirs):
        joined = "".join(f" {token.word}" for token in tokens) + " "
        if found := re.search(f"{pattern}(?= )", joined):
            first = joined.count(" ", 0, found.start())
            held = tokens[first : first + found[0].count(" ")]
            dropped = tuple(_dropped_negations(ours, found.groups()))
            places = tuple(dict.fromkeys(token.passage for token in held))
            return Comparison("altered" if dropped else "exact", places, dropped)
    nearest = _nearest(ours, spoken, passages) or _nearest(ours, theirs, passages)
    return nearest or Comparison("missing", (), (Difference(ours[0].start, ours[-1].end),))


def _dropped_negations(ours: Sequence[Token], left_out: Sequence[str]) -> Iterator[Difference]:
    """An ellipsis may not stand for the "not" of the words that follow it."""
    gaps = [
        gap
        for at, gap in enumerate(ours)
        if not gap.word and at and ours[at - 1].word and any(x.word for x in ours[at:])
    ]
    for gap, skipped in zip(gaps, left_out, strict=True):
        if _NEGATIONS.intersection(skipped.split()[-_NEGATED:]):
            yield Difference(gap.start, gap.end)


def _spoken(tokens: Sequence[Token], passages: Sequence[str]) -> list[Token]:
    blanked = list(map(without_quoted, passages))
    return [token for token in tokens if blanked[token.passage][token.start] == " "]


def without_quoted(text: str) -> str:
    """Put spaces in the place of all that stands in quotation marks."""
    return _QUOTED.sub(lambda match: " " * len(match[0]), text)


def _nearest(ours: Sequence[Token], theirs: Sequence[Token], passages: Sequence[str]) -> Comparison | None:
    """Align the quotation with the stretch of the source around their longest shared run of words."""
    said, source = [token.word for token in ours], [token.word for token in theirs]
    anchor = SequenceMatcher(None, said, source, autojunk=False).find_longest_match()
    slack = 3 + len(said) // 4
    near = theirs[max(anchor.b - anchor.a - slack, 0) : anchor.b - anchor.a + len(said) + slack]
    steps = SequenceMatcher(None, said, [token.word for token in near], autojunk=False).get_opcodes()
    same = [token for kind, _, _, first, last in steps if kind == "equal" for token in near[first:last]]
    if len(same) < max(_ALIKE * sum(map(bool, said)), _MIN_WORDS):
        return None
    differences = []
    for kind, start, end, first, last in steps:
        opens, closes = start == 0, end == len(said)
        if kind == "equal" or (kind == "insert" and (opens or closes)) or set(said[start:end]) == {_GAP}:
            continue
        if kind == "insert":
            # Words were left out, so the two on either side are marked.
            start, end, first, last = start - 1, end + 1, first - 1, last + 1
        elif opens:
            first = max(first, last - (end - start))
        elif closes:
            last = min(last, first + end - start)
        beside = near[max(first - 1, 0) if closes else min(last, len(near) - 1)].passage
        instead = [token for token in near[first:last] if token.passage == beside]
        correction = passages[beside][instead[0].start : instead[-1].end] if instead else None
        differences.append(Difference(ours[start].start, ours[end - 1].end, correction))
    held = tuple(dict.fromkeys(token.passage for token in same))
    return Comparison("altered", held, tuple(differences)) if differences else None


def _attributed(found: Comparison, claim: str, passages: Sequence[str]) -> Comparison:
    """Where both name a speaker, and the source's passage does not have the claim's at all, they differ."""
    holding = without_quoted(" ".join(passages[at] for at in found.passages))
    ours, theirs = _speaker(without_quoted(claim)), _speaker(holding)
    if not ours or not theirs or words.stems(claim[slice(*ours)]) & words.stems(holding):
        return found
    if words.stems(holding[slice(*theirs)]) & words.stems(without_quoted(claim)):
        return found
    return Comparison("altered", found.passages, (*found.differences, Difference(*ours, holding[slice(*theirs)])))


def _speaker(text: str) -> tuple[int, int] | None:
    for match in _SPEAKER.finditer(text):
        group = "before" if match["before"] else "after"
        if names := words.names(match[group]):
            return match.end(group) - len(names[-1]), match.end(group)
    return None

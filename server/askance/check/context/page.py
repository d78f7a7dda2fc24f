"""What the page around a text says: the sentences before it, its title, byline and date, and who is quoted."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass

from askance.check.context.replies import date_in
from askance.claims import LINES, Claim, Gap, Note, Request, Segment
from askance.documents import sentences
from askance.documents.document import Block
from askance.notes import Code
from askance.text import words
from askance.text.citations import as_claim
from askance.text.dates import with_year
from askance.text.sentences import is_labelled, normalize, sentence_spans

_BEFORE, _AFTER, _DETAIL, _LINE = sentences.BEFORE, 600, 200, 600
_SITE = re.compile(r" (?:[-–—|·•]|::) [^-–—|·•]{1,40}$")
_BYLINE = re.compile(rf"^(?:By|Written by) ({words.NAME})[ \t]*(?:$|[,|·•])", re.M)
_DATELINE = re.compile(r"^(?:(?:Published|Posted|Updated|By)\b.{0,80}|(?:\w+day, )?\w+ \w+,? \d{4})[ \t\r]*$", re.M)
_DATED_ADDRESS = re.compile(r"/((?:19|20)\d\d)[/-](0\d|1[0-2])[/-]([0-3]\d)\b")

_CREDIT = re.compile(r"(?:\b(?:Photo(?:graph)?|Image|Picture|Credit|Source)s?(?: credit| by)?(?::|(?<=by))|©).*", re.I)

_SPOKEN = re.compile(r"\b(?:interview|transcript|speech|remarks|Q&A|in conversation)\b", re.I)
_LABEL = re.compile(rf"^({words.NAME}):(?=\s|[A-Z])", re.M)
_NO_SPEAKER = (
    "photo",
    "image",
    "credit",
    "source",
    "update",
    "updated",
    "note",
    "related",
    "breaking",
    "watch",
    "edit",
)
_HEADING = re.compile(r"^(?:Other|More|Some|All|Further|Our|Your|Why|How|What|Step|Example)\b|[A-Z]{2}s\b")
_ROLES = ("question", "answer", "interviewer", "host", "moderator", "reporter")
_OPENS = re.compile(r"[“‘]|(?<!\S)[\"'](?=\w)")
_CLOSES = re.compile(r"”|(?<=\S)\"|(?<=[.,!?])['’]")
# What follows a closing mark is its credit, unless the sentence ended before that.
_AFTERWARDS = re.compile(r"(?:[,!?][”\"’'] |.[”\"’'], |.[”\"’']\s*[-–—]+ ?)([^.“”\"\n]{2,120})")
# What leads into an opening mark, or the credit of the quotation just before it.
_BEFOREHAND = re.compile(r"([^.!?“”\"\n]{3,160})\s*\Z|[”\"’'],? ([^.“”\"\n]{3,120})\. *\Z")


@dataclass(frozen=True)
class Meaning:
    """Something that the page says, and where."""

    meant: str
    origin: Note


@dataclass(frozen=True)
class PageSentence:
    """An earlier sentence. Only those of the text that is checked have had their gaps found."""

    text: str
    origin: Note
    gaps: tuple[Gap, ...] | None = None


@dataclass(frozen=True)
class Quotation:
    # Where its opening mark is, which tells it from other quotations.
    start: int
    # The name that the page or a transcript's label gives.
    speaker: str | None
    # The clauses beside it that may say who spoke, the likeliest first.
    credits: tuple[str, ...] = ()


class Page:
    def __init__(self, request: Request, segment: Segment | None = None) -> None:
        self._request, self._segment = request, segment
        self._about = segment or request
        self.prompt = self._about.prompt
        self._before = (request.before or "")[-_BEFORE:]
        after = (request.after or "")[:_AFTER]
        self._whole = self._before + request.text + after
        spans = sentence_spans(self._before)[-LINES:]
        self._above = [(end, as_claim(self._before[start:end]), None) for start, end in spans]
        head = request.text[segment.start : segment.end] if segment else self._whole
        self._head = head[: _BEFORE + _AFTER].replace("\r", "")
        # A chatbot's prompt and the page's title.
        self.title: list[PageSentence] = []
        if self.prompt:
            self.title.append(PageSentence(_detail(self.prompt), Code.FROM_PROMPT()))
        if (title := _detail(request.title)) and (not segment or segment.continues):
            self.title.append(PageSentence(_SITE.sub("", title), Code.FROM_TITLE()))
        self._blocks = sentences.blocks(request)

    def block(self, sentence: Claim) -> Block | None:
        return sentences.block_at(self._request, sentence.start)

    def opens(self, sentence: Claim) -> bool:
        """Say whether it is the first of its paragraph or item."""
        at = bisect_right(self._blocks, sentence.start, key=lambda each: each[0])
        return bool(at) and self._blocks[at - 1][0] == sentence.start

    def is_first(self, sentence: Claim) -> bool:
        """Say whether it opens the text, or its own turn."""
        if not self._segment:
            return sentence.sentence == 1
        return not any(map(str.isalnum, self._request.text[self._segment.start : sentence.start]))

    def has_field_beside(self, sentence: Claim) -> bool:
        """Say whether the line before or after it is one such as "Born: Leeds"."""
        at = bisect_right(self._blocks, sentence.start, key=lambda each: each[0])
        return sum(is_labelled(block.text) for _, block in self._blocks[max(at - 2, 0) : at + 1]) > 1

    def above(self, sentence: Claim) -> list[PageSentence]:
        """Return the items and headings that it stands under, nearest first, and then the prompt and the title."""
        block = self.block(sentence)
        path = reversed((*block.headings, *block.parents)) if block else ()
        return [*(PageSentence(as_claim(line), Code.FROM_HEADING()) for line in path if as_claim(line)), *self.title]

    def question(self) -> str | None:
        """Return the question that a chatbot's prompt ends on."""
        prompt = normalize((self.prompt or "")[-_DETAIL:])
        return next((prompt[start:end] for start, end in sentence_spans(prompt)[-1:] if prompt.endswith("?")), None)

    def lines(self, sentence: Claim, earlier: Sequence[Claim]) -> list[PageSentence]:
        """Return the sentences before this one, nearest first."""
        shift = len(self._before)
        near = [claim for claim in earlier[-LINES:] if self._is_in_reach(claim)]
        read = [(shift + claim.end, claim.original or claim.text, claim.gaps) for claim in near]
        return [
            PageSentence(text[:_LINE], self._where(end, shift + sentence.start, nearest=not back), gaps)
            for back, (end, text, gaps) in enumerate(reversed([*self._above, *read][-LINES:]))
        ]

    def _is_in_reach(self, earlier: Claim) -> bool:
        """A post stands alone, and lends nothing to the text around it."""
        theirs = self._request.segment_at(earlier.start)
        return theirs == self._segment or all(each and each.continues for each in (theirs, self._segment))

    def date(self) -> Meaning | None:
        if date_in(re.sub(r"(?<=\d)T", " ", given := with_year(_detail(self._about.date)))):
            return Meaning(re.sub(r"(?<=\d)T\d\d:.*", "", given), Code.FROM_PAGE_DATE())
        if address := _DATED_ADDRESS.search("" if self._segment else self._request.url or ""):
            return Meaning("-".join(address.groups()), Code.FROM_ADDRESS())
        dates = {date_in(line) for line in _DATELINE.findall(self._head)} - {None}
        return Meaning(dates.pop() or "", Code.FROM_DATE_LINE()) if len(dates) == 1 else None

    def author(self) -> Meaning | None:
        given = re.sub(r"^[Bb]y ", "", _detail(self._about.author))
        names = {given} if given and "://" not in given else set(_BYLINE.findall(self._head))
        return Meaning(names.pop(), Code.FROM_BYLINE()) if len(names) == 1 else None

    def caption(self) -> Meaning | None:
        given = _CREDIT.sub("", _detail(self._request.caption)).rstrip(". (")
        return Meaning(given, Code.FROM_CAPTION()) if given else None

    def quotation(self, sentence: Claim, word: str) -> Quotation | None:
        """Return the quotation that holds this word of the sentence, if one does."""
        start = len(self._before) + sentence.start
        found = re.compile(rf"\b{re.escape(word)}\b").search(self._whole, start, len(self._before) + sentence.end)
        at = found.start() if found else start
        reach = max(at - _BEFORE, len(self._before) + self._segment.start if self._segment else 0)
        paragraph = max(self._whole.rfind("\n\n", reach, at), self._whole.rfind("\n\r\n", reach, at), reach)
        opened = max((mark.start() for mark in _OPENS.finditer(self._whole, paragraph, at + 1)), default=-1)
        credited = _detail(self._request.speaker) or None
        if opened < 0 or _CLOSES.search(self._whole, opened + 1, at):
            above = self._whole[max(paragraph - _DETAIL, 0) : paragraph].rstrip()
            if credited or (above.endswith(":") and not _LABEL.search(above)):
                return Quotation(paragraph, credited, () if credited else _credits(_BEFOREHAND.search(above)))
            return self._turn(reach, paragraph, at)
        closed = _CLOSES.search(self._whole, at, at + _BEFORE)
        after = _AFTERWARDS.match(self._whole, closed.start() - 1) if closed else None
        before = _BEFOREHAND.search(self._whole[max(opened - _DETAIL, 0) : opened])
        return Quotation(opened, credited, _credits(after, before))

    def _turn(self, reach: int, paragraph: int, at: int) -> Quotation | None:
        """Return a speaker's turn in a transcript or an interview, which is a quotation without marks."""
        labels = [label for label in _LABEL.finditer(self._whole, reach, at) if _may_speak(label[1])]
        if not labels:
            return Quotation(0, None) if any(_SPOKEN.search(line.text) for line in self.title) else None
        label = labels[-1][1]
        named = len(label) > 1 and label.lower() not in _ROLES and (label.isupper() or labels[-1].start() >= paragraph)
        return Quotation(labels[-1].start(), (label.title() if label.isupper() else label) if named else None)

    def _where(self, end: int, start: int, *, nearest: bool) -> Note:
        breaks = len(re.findall(r"\n\s*\n", self._whole[end:start]))
        if breaks:
            return Code.FROM_PARAGRAPH_ABOVE() if breaks == 1 else Code.FROM_EARLIER_PARAGRAPH()
        return Code.FROM_SENTENCE_BEFORE() if nearest else Code.FROM_EARLIER_SENTENCE()


def _may_speak(label: str) -> bool:
    """A speaker is not a credit, nor the heading of a list's item, such as "Other APIs"."""
    return label.lower() not in _NO_SPEAKER and not _HEADING.search(label)


def _credits(*found: re.Match[str] | None) -> tuple[str, ...]:
    return tuple(
        normalize(clause) for match in found if match for clause in match.groups() if clause and clause.strip()
    )


def _detail(text: str | None) -> str:
    return normalize((text or "")[:_DETAIL])

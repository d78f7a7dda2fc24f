"""Which links and footnotes belong to which sentence of a text."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property

from askance.claims import Claim, Link, Request
from askance.documents import sentences
from askance.evidence import addresses
from askance.text import citations
from askance.text.sentences import normalize
from askance.text.squeezed import squeeze

_ADDRESS = re.compile(r"https?://[^\s<>\"“”]+")
# A footnote's mark follows the sentence that it belongs to.
_FOOTNOTES = re.compile(r"(?:\s?\[[^\[\]]{1,21}\](?:\(https?://\S+\))?|[⁰¹²³⁴-⁹]+|\s\(?https?://\S+)*")
# A typed mark such as "[2]", "[^dam]" or a raised number after a stop. One that opens a line opens the note itself.
_MARK = re.compile(
    rf"(?P<heading>^[#* ]{{0,8}}{citations.REFERENCES}[*: \r]{{0,5}}$)|(?P<opens>^[ \t]*)?"
    rf"(?P<name>(?:{citations.NUMBERED.pattern}|\[\^[\w-]{{1,20}}\])(?!\()|(?<![^\n.,;:!?”\"])[⁰¹²³⁴-⁹]{{1,3}})"
    r"(?(opens)(?![.,;)\[]):?(?P<note>.*))",
    re.M,
)
_ITEM = re.compile(
    r"\s*(?:(?P<number>\d{1,3})[.)]|[•*-]) +(?P<note>.+(?:\n(?!\s*(?:\d{1,3}[.)]|[•*-]) |\s*$).+)*)", re.M
)
_SAME = re.compile(r"(?:ibid(?:em)?|idem|id(?=\.))\b", re.IGNORECASE)
_SHORT = re.compile(
    r"(?P<first>[^\W\d][\w'’-]+)(?: et al\.?| (?:and|&) (?P<second>[\w'’-]+))?,? "
    r"(?:\(?(?P<year>\d{4})\)?|op\. cit)[.,:]*(?: pp?\. ?[\d–-]+| [\d–-]+)?(?:\.|$)(?! ?[“\"])"
)
_RECALLED = 500
# A link keeps only the start of a long note.
_OPENING = 50
_MAX_LABEL = 80


class Citing:
    def __init__(self, request: Request) -> None:
        self._request = request

    def of(self, claim: Claim) -> tuple[Link, ...]:
        """Return the links that count for the claim in this kind of check."""
        return self.covering(claim) if self._request.citations else self.own(claim)

    def own(self, claim: Claim) -> tuple[Link, ...]:
        """Return the links that the claim's own words, or the footnotes after them, carry."""
        text = self._request.text
        notes = _FOOTNOTES.match(text, claim.end)
        end = notes.end() if notes else claim.end
        flowed = " ".join(text[claim.start : end].split())
        by_words = [link for link in self._unplaced if " ".join(link.text.split()) in flowed]
        return _distinct([*by_words, *self._between(claim.start, end)])

    def covering(self, claim: Claim) -> tuple[Link, ...]:
        """A footnote also stands for the sentences before it in its paragraph that have none."""
        if own := self.own(claim):
            return own
        blocks = sentences.blocks(self._request)
        start, block = blocks[max(bisect_right(blocks, claim.start, key=lambda each: each[0]) - 1, 0)]
        later = [link for link in self._between(claim.end, start + len(block.text)) if link.note is not None]
        if not later:
            return ()
        notes = _FOOTNOTES.match(self._request.text, (first := later[0].at or 0) + 1)
        return _distinct([link for link in later if (link.at or 0) <= (notes.end() if notes else first)])

    def is_note(self, paragraph: str) -> bool:
        """Say whether a footnote's mark leads to this paragraph of the text."""
        return _opening(paragraph) in self._notes

    @cached_property
    def all(self) -> tuple[Link, ...]:
        return _distinct([*self._unplaced, *self._placed])

    def _between(self, start: int, end: int) -> list[Link]:
        first, last = (bisect_left(self._placed, at, key=lambda link: link.at or 0) for at in (start, end))
        return self._placed[first:last]

    @cached_property
    def _unplaced(self) -> list[Link]:
        return [link for link in self._request.links if link.at is None]

    @cached_property
    def _written(self) -> list[Link]:
        found = [link for link in self._request.links if link.at is not None]
        found += [Link(_trimmed(each[0]), each[0], each.start()) for each in _ADDRESS.finditer(self._request.text)]
        found.sort(key=lambda link: link.at or 0)
        return sorted([*found, *self._typed(found)], key=lambda link: link.at or 0)

    @cached_property
    def _placed(self) -> list[Link]:
        """A note with no link cites the address that it writes out, or the earlier note that it stands for."""
        found, notes = list[Link](), list[Link]()
        for link in self._written:
            if not link.url and (written := _ADDRESS.search(link.note or "")):
                link = replace(link, url=_trimmed(written[0]))
            elif not link.url and link.note and (full := _in_full(link.note, notes)):
                link = replace(link, url=full.url, note=full.note)
            notes += [link] * bool(link.note)
            found.append(link)
        return found

    @cached_property
    def _notes(self) -> set[str]:
        return {_opening(link.note) for link in (*self._unplaced, *self._written) if link.note}

    def _typed(self, placed: list[Link]) -> list[Link]:
        """Each typed mark leads to the next note of its name, since every turn of a chat counts from 1 again."""
        waiting, found = dict[str, list[re.Match[str]]](), list[Link]()
        for mark in _MARK.finditer(self._request.text):
            if mark["name"] and mark["opens"] is None:
                for name in _names(mark["name"]):
                    waiting.setdefault(name, []).append(mark)
                continue
            for name, note in _listed(mark) if mark["heading"] else [(each, mark) for each in _names(mark["name"])]:
                first = bisect_left(placed, note.start(), key=lambda link: link.at or 0)
                url = next((link.url for link in placed[first : first + 1] if (link.at or 0) < note.end()), "")
                words = " ".join(note["note"].split())
                found += [Link(url, each[0], each.start(), words) for each in waiting.pop(name, ())]
        return found


def _names(mark: str) -> list[str]:
    return [mark] if mark.startswith("[^") else citations.numbers(mark)


def _listed(heading: re.Match[str]) -> Iterator[tuple[str, re.Match[str]]]:
    """Yield the items under a heading, each after its number. Bullets are counted."""
    end, place = heading.end(), 0
    while item := _ITEM.match(heading.string, end):
        end, place = item.end(), max(int(item["number"] or 0), place + 1)
        yield str(place), item


def label(link: Link) -> str:
    """Name it for the reader. A source that is supplied for a note with no address has this as its alias."""
    if addresses.is_web(link.url):
        return addresses.shown(link.url)
    note = " ".join((link.note or link.text).split())
    return f"“{note[:_MAX_LABEL]}{'…' * (len(note) > _MAX_LABEL)}”"


def _in_full(note: str, earlier: Sequence[Link]) -> Link | None:
    """Return the last note for "Ibid.", and for "Holt et al. (2021)" the only one with that author and year."""
    if _SAME.match(note):
        return earlier[-1] if earlier else None
    if not (short := _SHORT.match(note)):
        return None
    parts = [each for each in short.group("first", "second", "year") if each]
    notes = {link.note: link for link in earlier[-_RECALLED:] if link.note and not _SHORT.match(link.note)}
    fitting = [link for text, link in notes.items() if parts[0] in text[:_OPENING] and all(x in text for x in parts)]
    return fitting[0] if len(fitting) == 1 else None


def _opening(note: str) -> str:
    return squeeze(normalize(note[: 4 * _OPENING]))[:_OPENING]


def _distinct(links: list[Link]) -> tuple[Link, ...]:
    return tuple({link.url or link.note: link for link in links}.values())


def _trimmed(address: str) -> str:
    """Drop the punctuation of the sentence around it."""
    address = address.rstrip(".,;:!?'’]")
    return address[:-1].rstrip(".") if address.count(")") > address.count("(") and address.endswith(")") else address

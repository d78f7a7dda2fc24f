"""A sentence's gaps: finding them, settling them from the page, and choosing the one to ask the reader about."""

import threading
from collections.abc import Sequence
from dataclasses import replace

from askance.check.context import hints, names, questions, referents, replies, rewrite
from askance.check.context.page import Meaning, Page, PageSentence
from askance.check.context.pointers import Pointer, pointers
from askance.check.context.referents import Referent
from askance.claims import Claim, Gap, Note, Request
from askance.models.protocols import Models
from askance.notes import Code
from askance.text import quotations, words

# The first question, and one follow-up.
_MAX_QUESTIONS = 2
# The head was fitted on statements that stand alone. In running text, earlier sentences supply much of the rest.
_IN_RUNNING_TEXT = 0.25


class Clarifier:
    """Reads the sentences of one text in order."""

    def __init__(self, request: Request, models: Models, cancel: threading.Event | None) -> None:
        self._request, self._page, self._names = request, Page(request), names.Names(models, cancel)
        self._means = {referents.family(key): meant for key, meant in request.means.items() if key.strip()}
        # The gap that the request's answer went to.
        self._answered: str | None = None

    def read(self, sentence: Claim, earlier: Sequence[Claim], lacking: float) -> Claim:
        """Return the sentence with its gaps.

        Above 0, `lacking` says that it has one even if no word points outside it.
        """
        lines = self._page.lines(sentence, earlier)
        # What somebody is quoted as saying is checked as it stands.
        quoted = quotations.attributed(sentence.text)
        found = [each for each in pointers(sentence.text) if not any(each.start in place for place in quoted)]
        if not found and not quoted and (suspected := self._suspected(sentence.text, lines, lacking)):
            found = [suspected]
        gaps = [self._as_told(self._gap(pointer, sentence, lines, earlier), sentence.text) for pointer in found]
        if self._request.answer is not None:
            gaps = self._with_answer(gaps, self._request.answer, sentence.text)
        return replace(sentence, gaps=tuple(gaps), original=sentence.text if gaps else None)

    def _suspected(self, text: str, lines: Sequence[PageSentence], lacking: float) -> Pointer | None:
        if (subject := hints.described(text)) and (
            hints.is_particular(subject, text)
            or subject.noun in self._means
            or referents.named(subject, [*lines, *self._page.title])
        ):
            return subject
        if lines and not (lacking > _IN_RUNNING_TEXT and words.subject(text)):
            return None
        return hints.likeliest(text) if lacking > 0 else None

    def _gap(self, pointer: Pointer, sentence: Claim, lines: Sequence[PageSentence], earlier: Sequence[Claim]) -> Gap:
        gap_id, referent = self._look_up(pointer, sentence, lines)
        if gap_id and not isinstance(referent, Gap):
            referent = next((gap for claim in reversed(earlier) for gap in claim.gaps if gap.id == gap_id), referent)
        gap_id = gap_id or f"{sentence.key}:{pointer.start}"
        if isinstance(referent, Gap):
            question = questions.question(pointer, sentence.text, referent.question.candidates)
            gap = replace(
                referent, words=pointer.words, offset=pointer.start, question=question, certain=pointer.certain
            )
            return answered(gap, gap.answer, sentence.text) if gap.answer is not None and gap.meant else gap
        question = questions.question(pointer, sentence.text, self._candidates(pointer, lines))
        gap = Gap(gap_id, pointer.words, pointer.start, question, pointer.certain)
        return replace(gap, meant=referent.meant, origin_code=referent.origin) if referent else gap

    def _look_up(self, pointer: Pointer, sentence: Claim, lines: Sequence[PageSentence]) -> tuple[str | None, Referent]:
        """Return what the page says, and an id where the gap is the same throughout the text or a quotation."""
        page, kind = self._page, referents.family(pointer.words)
        if pointer.category == "date":
            return "date", page.date()
        if pointer.category == "media":
            return f"media:{kind}" if pointer.certain else None, page.caption()
        if pointer.category == "other":
            return None, None
        if pointer.category == "location" and not rewrite.names_a_place(pointer.words):
            return "place", None
        if not pointer.is_speaker:
            return None, referents.find(pointer, lines, page.title, self._names)
        quotation = page.quotation(sentence, pointer.words)
        if not quotation:
            return kind, page.author() if kind == "speaker" else None
        speaker = quotation.speaker
        if speaker in ("he", "she"):
            found = referents.find(Pointer("person", speaker, 0), lines, page.title, self._names)
            speaker = found.meant if found else None
        if not speaker:
            return f"{kind}:{quotation.start}", None
        [name] = names.in_full([speaker], [*lines, *page.title])
        meant = name if kind == "speaker" else f"{name} and others"
        return f"{kind}:{name}", Meaning(meant, Code.FROM_QUOTATION())

    def _candidates(self, pointer: Pointer, lines: Sequence[PageSentence]) -> list[str]:
        if not self._request.ask or self._request.answer is not None or pointer.category == "media":
            return []
        if pointer.category == "date":
            return [replies.TODAY]
        author = self._page.author()
        others = [*self._page.title, *self._page.below]
        found = referents.candidates(pointer, lines, others, self._names)
        return list(dict.fromkeys([author.meant, *found])) if author and pointer.is_speaker else found

    def _as_told(self, gap: Gap, text: str) -> Gap:
        told = self._means.get(referents.family(gap.words), self._means.get(gap.question.category))
        return gap if told is None else answered(gap, told, text)

    def _with_answer(self, gaps: list[Gap], answer: str, text: str) -> list[Gap]:
        """An answer given in advance fills the first gap that it suits. Who "he" is cannot also be "this city"."""
        waiting = [gap for gap in gaps if gap.is_open]
        suited = [gap for gap in waiting if replies.meaning(answer, gap, text)]
        if not replies.labelled(answer):
            suited = [gap for gap in suited if self._answered in (None, gap.id)][:1]
            self._answered = suited[0].id if suited else self._answered
        if not suited and not any(gap.answer is not None for gap in gaps):
            return [replace(gap, answer=answer) if gap in waiting[:1] else gap for gap in gaps]
        return [answered(gap, answer, text) if gap in suited else gap for gap in gaps]


def answered(gap: Gap, answer: str, text: str) -> Gap:
    """Return the gap as the reader's answer leaves it, whatever was assumed before."""
    return replace(gap, answer=answer, meant=replies.meaning(answer, gap, text), origin_code=None)


def to_ask(gaps: Sequence[Gap], request: Request) -> Gap | None:
    """Return the most important open gap. Nothing more is asked after a skip or a follow-up."""
    if not request.ask or request.answer is not None or sum(gap.answer is not None for gap in gaps) >= _MAX_QUESTIONS:
        return None
    gap = next((gap for gap in gaps if gap.meant is None), None)
    return gap if gap and gap.is_open else None


def restated(sentence: Claim, asking: Gap | None = None) -> Claim:
    """Restate the sentence to stand alone if it can, with notes on its gaps, and waiting if `asking` is given."""
    original = sentence.original or sentence.text
    gaps = tuple(replace(gap, note_code=_note(gap, waiting=asking is not None)) for gap in sentence.gaps)
    notes = [gap.note_code for gap in gaps if gap.note_code]
    if hints.picture(original) or any(gap.question.category == "media" for gap in gaps):
        notes.append(Code.MEDIA_NOT_EXAMINED())
    last = asking or next((gap for gap in reversed(gaps) if gap.answer is not None), None)
    return replace(
        sentence,
        text=rewrite.rewritten(original, gaps),
        verdict="needs_context" if asking else None,
        question=last.question if last else None,
        answer=last.answer if last else None,
        note_codes=tuple(notes),
        gaps=gaps,
    )


def _note(gap: Gap, *, waiting: bool) -> Note | None:
    category = gap.question.category
    if gap.meant and gap.origin_code:
        if category == "date":
            return Code.ASSUMED_DATE(gap.meant, gap.origin_code)
        return Code.ASSUMED(questions.shown(gap.words), gap.meant, gap.origin_code)
    if gap.meant or (waiting and gap.is_open):
        return None
    missing = Code.UNKNOWN_REFERENT(gap.words)
    if category == "date":
        missing = Code.UNKNOWN_DATE()
    elif category == "other" or (category == "location" and not rewrite.names_a_place(gap.words)):
        missing = Code.UNKNOWN_SETTING()
    return missing if replies.is_skip(gap.answer or "") else Code.ANSWER_UNUSED(missing)

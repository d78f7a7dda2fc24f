"""A sentence's gaps: finding them, settling them from the page, and choosing the one to ask the reader about."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from askance.check.context import pointers, questions, referents, replies, rewrite, speakers
from askance.check.context.page import Meaning
from askance.check.context.pointers import Pointer, family
from askance.check.context.referents import Referent, Setting
from askance.check.run import Run
from askance.claims import Claim, Gap, Note, Request
from askance.notes import Code
from askance.text import english, quotations

# The first question, and one follow-up.
_MAX_QUESTIONS = 2
_MAX_POINTERS, _OFFERED = 8, 4
# By a sentence as it was written and the unclear words in it, what the reader answered before on this page.
Remembered = Mapping[tuple[str, str], str]


class Clarifier:
    """Reads the sentences of one text, or of one post or turn in it."""

    def __init__(self, run: Run, remembered: Remembered) -> None:
        self._run, self._request, self._remembered = run, run.request, remembered
        self._means = {family(key): meant for key, meant in run.request.means.items() if key.strip()}
        # The gap that the request's answer went to.
        self._answered: str | None = None
        # By its id, each gap as it last came.
        self.latest: dict[str, Gap] = {}

    def read(self, sentence: Claim, earlier: Sequence[Claim], subject: Meaning | None) -> Claim:
        """Return the sentence with its gaps. `subject` is one that the text's structure gave it."""
        text, page = sentence.text, self._run.page
        setting = Setting(self._run.analysis(text), page.lines(sentence, earlier), page.above(sentence))
        # What somebody is quoted as saying is checked as it stands.
        quoted = quotations.attributed(text)
        found = [each for each in pointers.pointers(setting.own) if not any(each.start in place for place in quoted)]
        gaps = [_of_structure(sentence, subject, self.latest)] if subject else []
        found = [each for each in found if not any(0 <= each.start - gap.offset < len(gap.words) for gap in gaps)]
        if not quoted and not subject:
            found += self._suspected(setting, found)
        for pointer in found[:_MAX_POINTERS]:
            gap = self._gap(pointer, sentence, replace(setting, gaps=gaps))
            gaps += [gap] if gap else []
        gaps = [self._as_told(gap, text) for gap in gaps]
        if self._request.answer is not None:
            gaps = self._with_answer(gaps, self._request.answer, text)
        self.latest |= {gap.id: gap for gap in reversed(gaps)}
        claim = replace(sentence, gaps=tuple(gaps), original=text if gaps else None)
        return claim.noted(Code.MEDIA_NOT_EXAMINED()) if pointers.picture(setting.own) else claim

    def _suspected(self, setting: Setting, found: Sequence[Pointer]) -> list[Pointer]:
        """The head was fitted on statements that stand alone. In running text, earlier sentences supply the rest."""
        is_pointing = any(each.certain for each in found)
        if (subject := pointers.described(setting.own)) and not any(each.start < subject.end for each in found):
            return [subject] if not is_pointing or setting.lines or setting.above else []
        if is_pointing or setting.lines or setting.own.lacking <= 0:
            return []
        likeliest = pointers.likeliest(setting.own)
        return [likeliest] * (likeliest.mention is None or not any(likeliest.start == each.start for each in found))

    def _gap(self, pointer: Pointer, sentence: Claim, setting: Setting) -> Gap | None:
        gap_id, choice = self._look_up(pointer, sentence, setting)
        shared = choice.gap or (self.latest.get(gap_id) if gap_id else None)
        offered = shared.question.candidates if shared and not choice.meant else self._offered(pointer, choice, setting)
        question = questions.question(pointer, sentence.text, offered)
        gap = Gap(
            shared.id if shared else gap_id or f"{sentence.key}:{pointer.start}",
            pointer.words,
            pointer.start,
            question,
            pointer.certain,
        )
        if shared and shared.answer is not None:
            return answered(gap, shared.answer, sentence.text) if shared.meant else replace(gap, answer=shared.answer)
        if choice.meant:
            return replace(gap, meant=choice.meant.meant, origin_code=choice.meant.origin, sure=choice.is_sure)
        if shared:
            return replace(gap, meant=shared.meant, origin_code=shared.origin_code, asks=shared.asks, sure=shared.sure)
        return self._unsettled(gap, pointer, choice, setting)

    def _unsettled(self, gap: Gap, pointer: Pointer, choice: Referent, setting: Setting) -> Gap | None:
        """Ask only where the page leaves a real choice, or says nothing at all."""
        is_subject = (head := setting.own.subject_word) is not None and pointer.start <= head.start < pointer.end
        if pointer.family in ("man", "woman"):
            is_bound = not pointer.certain and (choice.is_bound or not choice.offered)
            return replace(gap, certain=not is_bound, asks=not is_bound)
        if pointer.category in ("date", "media", "other") or pointer.family in self._means:
            return gap
        if pointer.family == "speaker" and is_subject:
            return gap
        if not setting.lines:
            return gap if pointer.certain or setting.own.lacking > 0 or choice.offered else None
        is_description = pointer.mention is not None and not pointer.certain
        is_somebody = pointer.category == "person" and pointer.mention and not pointer.mention.is_plural
        if is_description and not (is_somebody or choice.offered):
            return None
        asks = not is_description and (pointer.category == "location" or (is_subject and len(choice.offered) > 1))
        return replace(gap, certain=is_subject or asks, asks=asks)

    def _look_up(self, pointer: Pointer, sentence: Claim, setting: Setting) -> tuple[str | None, Referent]:
        """Return what the page says, and an id where the gap is the same throughout the text or a quotation."""
        page, kind = self._run.page, pointer.family
        if pointer.category == "date":
            return "date", Referent(page.date())
        if pointer.category == "media":
            return f"media:{kind}" if pointer.certain else None, Referent(page.caption())
        if pointer.category == "location" and not pointer.mention:
            return "place", Referent()
        if pointer.category == "other" or (pointer.mention and pointer.mention.opening in ("a", "an")):
            return None, Referent()
        if not pointer.is_speaker:
            return None, referents.choose(pointer, setting, self._run)
        quotation = page.quotation(sentence, pointer.words)
        if not quotation:
            return kind, Referent(page.author() if kind == "speaker" else None)
        name = speakers.speaker(quotation, setting, self._run)
        if not name:
            return f"{kind}:{quotation.start}", Referent()
        return f"{kind}:{name}", Referent(
            Meaning(name if kind == "speaker" else f"{name} and others", Code.FROM_QUOTATION())
        )

    def _offered(self, pointer: Pointer, choice: Referent, setting: Setting) -> list[str]:
        if pointer.category == "date":
            return [replies.TODAY]
        if choice.offered or pointer.category not in ("person", "location", "other") or not self._request.ask:
            return list(choice.offered)
        if pointer.family in ("man", "woman") or choice.meant:
            return []
        kind, author = "person" if pointer.category == "person" else "place", self._run.page.author()
        near = (self._run.analysis(line.text) for line in (*setting.lines[:2], *setting.above))
        names = [name.text for line in near for name in line.names if name.kind == kind]
        return list(dict.fromkeys([author.meant, *names] if author and pointer.is_speaker else names))[:_OFFERED]

    def _as_told(self, gap: Gap, text: str) -> Gap:
        if rewrite.stays(gap, ()) or not (gap.asks or gap.certain):
            return gap
        told = self._means.get(family(gap.words), self._means.get(gap.question.category))
        told = self._remembered.get((text, gap.words), self._remembered.get(("", gap.id))) if told is None else told
        return gap if told is None else answered(gap, told, text)

    def _with_answer(self, gaps: list[Gap], answer: str, text: str) -> list[Gap]:
        """An answer given in advance fills the first gap that it suits. Who "he" is cannot also be "this city"."""
        waiting = [gap for gap in gaps if gap.is_open and (gap.asks or gap.certain)]
        suited = [gap for gap in waiting if replies.meaning(answer, gap, text)]
        if not replies.labelled(answer):
            suited = [gap for gap in suited if self._answered in (None, gap.id)][:1]
            self._answered = suited[0].id if suited else self._answered
        if not suited and not any(gap.answer is not None for gap in gaps):
            return [replace(gap, answer=answer) if gap in waiting[:1] else gap for gap in gaps]
        return [answered(gap, answer, text) if gap in suited else gap for gap in gaps]


def _of_structure(sentence: Claim, subject: Meaning, latest: Mapping[str, Gap]) -> Gap:
    """The items under one heading share their gap, so that one answer or correction serves them all."""
    # It gains a capital where it opens the statement.
    start = max(sentence.text.find(subject.meant), 0)
    written = sentence.text[start : start + len(subject.meant)]
    question = questions.question(Pointer("subject", english.NOBODY, start), sentence.text)
    gap = Gap(rewrite.OF_STRUCTURE + subject.meant, written, start, question)
    if (told := latest.get(gap.id)) and told.answer is not None:
        return answered(gap, told.answer, sentence.text)
    return gap if written == english.NOBODY else replace(gap, meant=subject.meant, origin_code=subject.origin)


def answered(gap: Gap, answer: str, text: str) -> Gap:
    """Return the gap as the reader's answer leaves it, whatever was assumed before."""
    return replace(gap, answer=answer, meant=replies.meaning(answer, gap, text), origin_code=None, sure=True)


def to_ask(gaps: Sequence[Gap], request: Request) -> Gap | None:
    """Return the most important open gap. Nothing more is asked after a skip or a follow-up."""
    if (
        not request.ask
        or request.answer is not None
        or len({gap.id for gap in gaps if gap.answer is not None}) >= _MAX_QUESTIONS
    ):
        return None
    gap = next((gap for gap in gaps if gap.meant is None and gap.asks), None)
    return gap if gap and gap.is_open else None


def restated(sentence: Claim, asking: Gap | None = None) -> Claim:
    """Restate the sentence to stand alone if it can, with notes on its gaps, and waiting if `asking` is given."""
    original = sentence.original or sentence.text
    # A gap has a note where it first comes, unless the sentence is clear without one.
    noted = {gap.id: gap for gap in reversed(sentence.gaps) if (gap.asks or gap.certain) and not rewrite.stays(gap, ())}
    gaps = tuple(
        replace(gap, note_code=_note(gap, waiting=asking is not None) if noted.get(gap.id) is gap else None)
        for gap in sentence.gaps
    )
    notes = [gap.note_code for gap in gaps if gap.note_code]
    if Code.MEDIA_NOT_EXAMINED() in sentence.note_codes or any(gap.question.category == "media" for gap in gaps):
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
        if gap.id.startswith(rewrite.OF_STRUCTURE):
            return Code.ASSUMED_SUBJECT(gap.meant, gap.origin_code)
        return Code.ASSUMED(questions.shown(gap.words), gap.meant, gap.origin_code)
    if gap.meant or (waiting and gap.is_open and gap.asks):
        return None
    missing = Code.UNKNOWN_SUBJECT() if gap.words == english.NOBODY else Code.UNKNOWN_REFERENT(gap.words)
    if category == "date":
        missing = Code.UNKNOWN_DATE()
    elif category == "other" or (category == "location" and not rewrite.names_a_place(gap.words)):
        missing = Code.UNKNOWN_SETTING()
    return missing if replies.is_skip(gap.answer or "") else Code.ANSWER_UNUSED(missing)

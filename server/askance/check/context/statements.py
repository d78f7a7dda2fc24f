"""Making a whole statement of a bullet point, a field, a table's row, or a chatbot's short answer."""

from collections.abc import Sequence
from dataclasses import dataclass

from askance.check.analysis import FINITE, VERBS, Analysis
from askance.check.context.page import Meaning
from askance.check.run import Run
from askance.claims import Claim
from askance.notes import Code
from askance.text import dates, english, figures
from askance.text.citations import as_claim
from askance.text.hyphens import is_word
from askance.text.sentences import has_ended, is_labelled

_ANSWER_WORDS = 12


@dataclass(frozen=True)
class Statement:
    text: str
    # Where the subject came from, if it was not in the text itself. One that is `english.NOBODY` was found nowhere.
    subject: Meaning | None = None


def as_statement(sentence: Claim, run: Run) -> Statement | None:
    """Return None for a sentence that needs no such help, or that nothing can make a statement of."""
    block, text = run.page.block(sentence), sentence.text
    if block and block.cells:
        return _row(block.cells, sentence, run)
    told = english.without_disclaimer(text) if run.page.prompt else text
    if run.page.is_first(sentence) and (answer := _answer(told, run)):
        return Statement(_ended(answer))
    if told != text and run.analysis(told).is_clause:
        return Statement(_ended(told))
    if not block or not run.page.opens(sentence) or not (block.kind == "item" or is_labelled(text)):
        return None
    if is_labelled(text):
        return _labelled(sentence, block.kind == "item", run)
    own, above = run.analysis(text), as_claim(("", *block.headings, *block.parents)[-1])
    if not own.is_clause and (whole := english.duty(above, text) or english.continued(above, text)):
        return Statement(_ended(whole))
    if _is_predicate(own):
        subject = _subject(sentence, run)
        return Statement(_ended(_with_subject(subject.meant, own)), subject)
    if own.is_clause:
        return None
    if (lead := as_claim(block.parents[-1]) if block.parents else "").endswith(":") and run.analysis(lead).is_clause:
        return Statement(_ended(f"{lead} {text}"))
    if own.has_verb or not figures.figures(text):
        return None
    subject = _subject(sentence, run)
    return Statement(_ended(f"{subject.meant}: {text}"), subject) if subject.meant != english.NOBODY else None


def _labelled(sentence: Claim, is_item: bool, run: Run) -> Statement | None:
    label, _, value = (part.strip() for part in sentence.text.partition(":"))
    if not value:
        return None
    if _is_predicate(told := run.analysis(value)):
        # The label is either who did it, or only says what kind of thing was done.
        if run.analysis(own := _with_subject(label, told)).subject_names:
            return Statement(_ended(own))
        subject = _subject(sentence, run)
        return Statement(_ended(_with_subject(subject.meant, told)), subject)
    # A headline or an appeal can have a colon too.
    is_field = is_item or figures.figures(value) or run.page.has_field_beside(sentence)
    is_phrase = any(word.part == "determiner" for word in run.analysis(label).words) or run.analysis(label).is_clause
    if not is_field or told.is_clause or is_phrase or _is_name(label, run):
        return None
    subject = _subject(sentence, run)
    return Statement(_ended(_field(subject.meant, label, value.rstrip("."), run)), subject)


def _is_predicate(sentence: Analysis) -> bool:
    first = next((word for word in sentence.words if word.part != "adverb" and word.text[0].isalnum()), None)
    is_opening_phrase = (
        sentence.is_clause and "," in sentence.text[: sentence.subject_word.start if sentence.subject_word else 0]
    )
    return first is not None and first.part in (*FINITE, "participle") and not is_opening_phrase


def _with_subject(subject: str, predicate: Analysis) -> str:
    verb = next(word for word in predicate.words if word.part in VERBS)
    return english.with_subject(subject, predicate.text, is_passive=verb.part == "participle")


def _is_name(label: str, run: Run) -> bool:
    """A lone word in a label's place has its capital anyway."""
    own = run.analysis(label)
    return any(name.text == label and name.kind in ("person", "place", "organisation") for name in own.names) and (
        " " in label or label.isupper() or own.names[0].kind == "place"
    )


def _subject(sentence: Claim, run: Run) -> Meaning:
    """The nearest parent, heading or title that names somebody or something."""
    for line in run.page.above(sentence):
        own = run.analysis(line.text)
        if line.text.startswith(english.BY):
            continue
        named = [each for each in own.mentions if each.is_named and each.kind != "time" and each.role != "other"]
        named = named or [each for each in own.mentions if each.is_named and each.kind != "time"]
        if own.subject and own.subject.is_named and own.is_clause:
            return Meaning(own.subject.text, line.origin)
        # A heading of one word, such as "Career", has a capital that says nothing.
        if named and (" " in line.text or named[0].kind != "thing"):
            is_bare = not own.has_verb and all(word.part != "preposition" or word.name != "none" for word in own.words)
            is_person = named[0].kind == "person"
            return Meaning(
                line.text.rstrip(":") if is_bare and not is_person and ":" not in line.text[:-1] else named[0].text,
                line.origin,
            )
    return Meaning(english.NOBODY, Code.FROM_HEADING())


def _field(subject: str, label: str, value: str, run: Run) -> str:
    if not label:
        return f"{subject}: {value}"
    if [each.words for each in dates.periods(label)] == [label]:
        return english.at_time(subject, label, value)
    told = run.analysis(value)
    is_time = bool(dates.periods(value)) and not any(name.kind == "place" for name in told.names)
    kind = "time" if is_time else next((name.kind for name in told.names), "thing")
    # The tagger knows such a verb best in a phrase.
    phrase = run.analysis(english.event("", label, value, kind, is_passive=False).strip().capitalize())
    named = [word for word in phrase.words if word.end <= len(label)]
    if (
        named
        and named[0].part in (*FINITE, "participle")
        and all(word.part not in ("noun", "plural") for word in named)
    ):
        is_passive = named[0].part == "participle" or (
            kind in ("person", "organisation") and len(named) == 1 and named[0].part == "past"
        )
        return english.event(subject, label, value, kind, is_passive=is_passive)
    return english.attribute(subject, label, value, is_plural=bool(named) and named[-1].part == "plural")


def _row(cells: Sequence[tuple[str, str]], sentence: Claim, run: Run) -> Statement | None:
    (_, key), *others = ((as_claim(label), as_claim(value)) for label, value in cells)
    if not others:
        return None
    if all(value == key for _, value in others):
        # One cell is merged across the row.
        return Statement(_ended(key))
    is_headed = any(label for label, _ in others)
    is_time = [each.words for each in dates.periods(key)] == [key]
    is_series = all(dates.periods(label) for label, _ in others)
    is_named = _is_name(key, run) or any(word.istitle() for word in key.split()[1:])
    if is_headed and not is_series and not is_named and all(_heads_things(label, run) for label, _ in others):
        return Statement(_ended("; ".join(_field(label, key, value, run) for label, value in others)))
    if is_headed and not is_time and not (is_series and not _is_name(key, run)):
        return Statement(_ended("; ".join(_field(key, label, value, run) for label, value in others)))
    subject = _subject(sentence, run)
    if not is_headed:
        told = _field(subject.meant, key, ", ".join(value for _, value in others), run)
        # A lone word that no dictionary has is a name, whatever the tagger makes of it.
        is_name = _is_name(key, run) or (key.isalpha() and key.istitle() and not is_word(key.lower()))
        return None if is_name else Statement(_ended(told), subject)
    pairs = ((label, key, value) if is_time else (key, label, value) for label, value in others)
    dated = (english.at_time(english.attribute_of(subject.meant, noun), time, value) for noun, time, value in pairs)
    return Statement(_ended("; ".join(dated)), subject)


def _heads_things(label: str, run: Run) -> bool:
    """Say whether a column is headed by a name, as in a table that compares things."""
    names = run.analysis(english.COMPARED.format(label)).names if label else []
    return any(name.text == label and not (name.kind == "thing" and is_word(label.lower())) for name in names)


def _answer(text: str, run: Run) -> str | None:
    question = run.page.question()
    if not question or len(text.split()) > _ANSWER_WORDS:
        return None
    answer, own = text.rstrip(".!"), run.analysis(text)
    # "No, in 1990" puts its date or amount in the place of the question's.
    opening, _, rest = answer.partition(", ")
    swapped = [(ours, theirs) for ours in figures.figures(rest) for theirs in figures.rivals(ours, question)]
    if opening.lower() in english.YES | english.NO and len(swapped) == 1 and not run.analysis(rest).is_clause:
        return _with_answer(question.replace(swapped[0][1].words, swapped[0][0].words), next(iter(english.YES)), run)
    is_exclaimed = text.endswith("!") or all(word.part in ("interjection", "other") for word in own.words)
    if own.is_clause or (
        is_exclaimed and answer.lower() not in english.YES | english.NO and not any(map(str.isdigit, answer))
    ):
        return None
    return _with_answer(question, answer, run)


def _with_answer(question: str, answer: str, run: Run) -> str | None:
    asked = run.analysis(question := english.plainly_asked(question))
    written = question.rstrip("?").split()
    starts = [question.index(word, sum(map(len, written[:at])) + at) for at, word in enumerate(written)]
    parts = {word.start: word.part for word in asked.words}
    verbs, nouns = (
        [at for at, start in enumerate(starts) if parts.get(start) in kind] for kind in (VERBS, ("noun", "plural"))
    )
    return english.answered(written, verbs, nouns, answer)


def _ended(text: str) -> str:
    return text[0].upper() + text[1:] + "." * (not has_ended(text))

"""A card laid out as lines of plain text, for the terminal, the app and reports."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from askance.presentation.card import Card, Citation, Form, Reminder, ShownRuling


@dataclass(frozen=True)
class Line:
    text: str
    # An "answer" belongs under the line before it.
    kind: Literal["note", "quote", "answer"] = "note"
    link: str | None = None
    # What a front end that can follow the link calls it.
    action: str = "Open at the quote"


def body(card: Card) -> Iterator[Line]:
    """Yield all that stands below the card's rating and ruling."""
    texts = [
        *card.lapsed,
        *card.corrections,
        card.caution,
        reminder(card.earlier) if card.earlier else None,
        card.as_written,
    ]
    texts += [text for gap in card.gaps for text in (gap.exchange and f"Question: {gap.exchange}", gap.note)]
    texts += [_question(card.question) if card.question else None, *card.notes]
    yield from (Line(text) for text in texts if text)
    yield from evidence(card)
    yield from method(card)


def chance(card: Card) -> str:
    """This follows the headline."""
    return f" ({card.rating.chance}, {card.rating.basis})" if card.rating else ""


def ruling(shown: ShownRuling) -> str:
    return f"{shown.headline} ({shown.when}){f': {shown.note}' if shown.note else '.'}"


def reminder(earlier: Reminder) -> str:
    then = f"{earlier.lead} ({earlier.check_id}){earlier.detail} {earlier.then}"
    return f"{then} {ruling(earlier.ruling)}" if earlier.ruling else then


def exchanges(card: Card) -> list[str]:
    """List the sentence as it was written, each question that was answered, and the one that is still open."""
    answered = (f"Question: {gap.exchange}" for gap in card.gaps if gap.exchange)
    return [text for text in (card.as_written, *answered, _question(card.question) if card.question else None) if text]


def evidence(card: Card) -> Iterator[Line]:
    for citation in card.citations:
        yield Line(_cited(citation), "quote", citation.link)
        yield from (Line(quote.labelled) for quote in citation.quotes if quote.labelled)
    yield from (Line(f"{outage.state}, {outage.detail}") for outage in card.outages)
    if card.lookup:
        yield Line(f"A source that might know: {card.lookup.link}", link=card.lookup.link, action=card.lookup.text)


def method(card: Card) -> Iterator[Line]:
    """Yield which sources were searched, and how the model was questioned."""
    yield from (Line(text) for text in (card.searched, card.unsourced) if text)
    if card.questioning:
        for probe in card.questioning.probes:
            yield Line(f"The model was asked: {probe.text}")
            yield from (Line(f"{answer.text} [{answer.tag}]", "answer") for answer in probe.answers)
        yield from map(Line, card.questioning.scores)


def indented(line: Line) -> str:
    return f"- {line.text}" if line.kind == "answer" else line.text


def _question(form: Form) -> str:
    return f"Question: {form.text}" + "".join(f" [{candidate}]" for candidate in form.candidates)


def _cited(citation: Citation) -> str:
    quoted = " and ".join(f"“{quote.text}”" for quote in citation.quotes)
    return f"{citation.lead}: {quoted} ({', '.join(filter(None, (citation.title, *citation.details, citation.url)))})"

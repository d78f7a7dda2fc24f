"""A claim's card, drawn with Qt."""

from collections.abc import Callable, Iterator
from functools import partial
from html import escape

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QFrame, QLayout, QLineEdit, QWidget

from askance.claims import MAX_ANSWER
from askance.desktop.browser import open_page
from askance.desktop.widgets import button, colour, column, label, row
from askance.presentation import lines
from askance.presentation.card import Card, Form

# A source's verdict has a sign and a solid edge. The model's lean has neither.
_SOURCED = {
    "supported": ("✓", "green"),
    "contradicted": ("✕", "red"),
    "disputed": ("≠", "purple"),
    "partly": ("◐", "amber"),
}
_TINTS = {"doubted": "amber", "needs_context": "blue"}
_MARKED = '<b style="background: rgba(240, 140, 0, 0.3)">{}</b>'
_CANDIDATES, _BUTTON_LETTERS = 4, 50


class CardWidget(QFrame):
    def __init__(self, card: Card, answer: Callable[[str, str | None], None]) -> None:
        """`answer` gets a reply, and the gap's id if it corrects one."""
        super().__init__()
        self.card, self._answer = card, answer
        self.field: QLineEdit | None = None
        sign, tint = _SOURCED.get(card.mark, ("", _TINTS.get(card.mark, "grey")))
        self.setObjectName("card")
        edge = f"{'4px solid' if sign else '2px dotted'} {colour(tint)}"
        self.setStyleSheet(f"#card {{ background: palette(base); border-left: {edge} }}")
        self.setAccessibleName(f"{card.headline}: {card.text}")
        heading = label(f"{sign} {card.headline}{lines.chance(card)}".strip(), bold=True, tint=tint)
        self.setLayout(column(heading, _wording(card), *self._parts(card)))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        # Enter in a field sends its answer, and must not also press the button of a dialog around it.
        event.setAccepted(event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter))

    def _parts(self, card: Card) -> Iterator[QWidget | QLayout]:
        yield from map(label, card.corrections)
        yield from _remarks(lines.ruling(card.ruling) if card.ruling else None, *card.lapsed, card.caution)
        yield from _remarks(lines.reminder(card.earlier) if card.earlier else None, card.as_written)
        for gap in card.gaps:
            yield from _remarks(gap.exchange, gap.note)
            yield from _folded(
                f"{gap.action}: {gap.form.text[:40].replace('&', '&&')}", self._asking(gap.form, gap.form.gap)
            )
        if card.question:
            yield self._asking(card.question, None)
        yield from _remarks(*card.notes)
        for line in lines.evidence(card):
            yield label(line.text)
            if line.link:
                yield row(button(line.action, partial(open_page, line.link)), None)
        if method := "\n".join(map(lines.indented, lines.method(card))):
            yield from _folded("How it was checked", label(method, tint="grey"))

    def _asking(self, question: Form, gap_id: str | None) -> QWidget:
        field = QLineEdit(maxLength=MAX_ANSWER, placeholderText="Your answer")
        field.setAccessibleName(question.text)
        self.field = self.field or (None if gap_id else field)

        def send() -> None:
            if field.text().strip():
                self._answer(field.text(), gap_id)

        field.returnPressed.connect(send)
        names = [
            row(button(name[:_BUTTON_LETTERS].replace("&", "&&"), partial(self._answer, name, gap_id)), None)
            for name in question.candidates[:_CANDIDATES]
        ]
        reply = row(field, button("Answer", send), button("I don’t know", partial(self._answer, "", gap_id)))
        form, layout = QWidget(), column(label(question.text, bold=True), *names, reply)
        layout.setContentsMargins(0, 0, 0, 0)
        form.setLayout(layout)
        return form


def _wording(card: Card) -> QWidget:
    shown = label(card.text, scale=1.1)
    if any(piece.kind for piece in card.pieces):
        shown.setTextFormat(Qt.TextFormat.RichText)
        shown.setText("".join((_MARKED if piece.kind else "{}").format(escape(piece.text)) for piece in card.pieces))
    return shown


def _remarks(*texts: str | None) -> Iterator[QWidget]:
    return (label(text, tint="grey") for text in texts if text)


def _folded(title: str, content: QWidget) -> Iterator[QWidget | QLayout]:
    def turn() -> None:
        content.setVisible(content.isHidden())
        opener.setText(f"{'▸' if content.isHidden() else '▾'} {title}")

    opener = button(f"▸ {title}", turn)
    opener.setFlat(True)
    content.hide()
    yield from (row(opener, None), content)

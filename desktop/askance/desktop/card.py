"""One claim in a window: its verdict, its quotes, and its question."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import msgspec
from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QFrame, QLayout, QLineEdit, QWidget

from askance import account
from askance.claims import MAX_ANSWER, Claim, Question
from askance.desktop.browser import open_page
from askance.desktop.widgets import button, colour, column, label, row
from askance.evidence import addresses

# A source's verdict has a sign and a solid edge. The model's lean has neither.
_SOURCED = {"supported": ("✓", "green"), "contradicted": ("✕", "red"), "disputed": ("≠", "purple")}
_TINTS = {"doubted": "amber", "needs_context": "blue"}
_CANDIDATES, _BUTTON_LETTERS = 4, 50


class Card(QFrame):
    def __init__(self, shown: dict[str, Any], answer: Callable[[str, str | None], None]) -> None:
        """`shown` is a claim as the socket sends it. `answer` gets a reply, and the gap's id if it corrects one."""
        super().__init__()
        self.shown, self._answer = shown, answer
        self.field: QLineEdit | None = None
        claim, mark = msgspec.convert(shown, Claim), shown["mark"]
        sign, tint = _SOURCED.get(mark, ("", _TINTS.get(mark, "grey")))
        self.setObjectName("card")
        edge = f"{'4px solid' if sign else '2px dotted'} {colour(tint)}"
        self.setStyleSheet(f"#card {{ background: palette(base); border-left: {edge} }}")
        self.setAccessibleName(f"{shown['headline']}: {claim.text}")
        heading = label(f"{sign} {account.rating(claim)}".strip(), bold=True, tint=tint)
        self.setLayout(column(heading, label(claim.text, scale=1.1), *self._parts(claim)))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        # Enter in a field sends its answer, and must not also press the button of a dialog around it.
        event.setAccepted(event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter))

    def _parts(self, claim: Claim) -> Iterator[QWidget | QLayout]:
        if earlier := self.shown.get("earlier"):
            ruling = earlier["ruling"] and f" {earlier['ruling']['headline']}. {earlier['ruling']['note']}"
            yield label(f"You checked this before. Then: {earlier['headline']}.{ruling or ''}", tint="grey")
        if claim.verdict == "needs_context" and claim.question:
            yield self._asking(claim.question, None)
        yield from (label(note, tint="grey") for note in claim.notes)
        for gap in claim.gaps if claim.verdict not in (None, "needs_context") else ():
            if gap.meant or gap.answer is not None:
                yield from _folded(f"Change “{gap.words[:30].replace('&', '&&')}”", self._asking(gap.question, gap.id))
        quotes = list(account.quotes(claim))
        for line in quotes:
            yield label(line.text)
            if link := line.quoting and addresses.at_quote(line.quoting):
                yield row(button("Open at the quote", partial(open_page, link)), None)
        if rest := [line.text for line in account.lines(claim) if line not in quotes and line.text not in claim.notes]:
            yield from _folded("How it was checked", label("\n".join(rest), tint="grey"))

    def _asking(self, question: Question, gap_id: str | None) -> QWidget:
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


def _folded(title: str, content: QWidget) -> Iterator[QWidget | QLayout]:
    def turn() -> None:
        content.setVisible(content.isHidden())
        opener.setText(f"{'▸' if content.isHidden() else '▾'} {title}")

    opener = button(f"▸ {title}", turn)
    opener.setFlat(True)
    content.hide()
    yield from (row(opener, None), content)

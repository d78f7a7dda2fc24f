"""A check as it runs in the app: its progress, and a card for each claim."""

import secrets
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import msgspec
from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QApplication, QFrame, QLineEdit, QScrollArea, QWidget

from askance.claims import Request
from askance.desktop.card import CardWidget
from askance.desktop.hosting import Hosting
from askance.desktop.widgets import button, column, label, row, say
from askance.errors import AskanceError
from askance.evidence.sources.protocol import Source
from askance.presentation.card import Card
from askance.web.jobs import Jobs
from askance.web.worker import Paused

# A widget for each claim of a book's chapter would freeze the window.
_MAX_CARDS = 200
_UNSOURCED = " No source was searched: in Askance's menu, choose Settings, then Sources."


class ResultsView(QWidget):
    # Whenever a check, or the work on an answer, ends.
    settled = Signal()
    _heard = Signal(object)

    def __init__(self, hosting: Hosting) -> None:
        super().__init__()
        self._hosting, self.check_id = hosting, ""
        self._claims: dict[str, Card] = {}
        self.cards: dict[str, CardWidget] = {}
        self._listener = lambda message: self._heard.emit(message)
        self._heard.connect(self._hear, Qt.ConnectionType.QueuedConnection)
        self.status, self._stop = label(tint="grey"), button("&Stop", self.cancel)
        self._go_on = button("&Go on", lambda: self._order(lambda jobs: jobs.go_on(self.check_id, self._listener)))
        self._list, holder, self._scroller = column(None), QWidget(), QScrollArea(widgetResizable=True)
        self._list.setContentsMargins(0, 0, 0, 0)
        holder.setLayout(self._list)
        self._scroller.setWidget(holder)
        self._scroller.setFrameShape(QFrame.Shape.NoFrame)
        self._scroller.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAsNeeded)
        heading = row(self.status, self._stop, self._go_on)
        heading.setStretch(0, 1)
        layout = column(heading, self._scroller)
        layout.setContentsMargins(0, 0, 0, 0)
        self.setLayout(layout)
        self._stop.hide()
        self._go_on.hide()
        self._is_unfinished = self._refused_as_paused = False
        hosting.changed.connect(self._follow)

    def start(self, request: Callable[[], Request], sources: Sequence[Source] | None = None) -> None:
        """With `sources`, it is a sample: no other is searched, and nothing is saved."""
        self.clear()
        self.check_id = secrets.token_hex(6)
        self._order(
            lambda jobs: jobs.check(self.check_id, request(), self._listener, private=bool(sources), sources=sources)
        )

    def cancel(self) -> None:
        if self._hosting.server:
            self._hosting.server.jobs.cancel(self.check_id)

    def clear(self, reason: str = "") -> None:
        """An earlier check goes on, and ends in the history."""
        if self._hosting.server:
            self._hosting.server.jobs.leave(self._listener)
        self.check_id, self._claims = "", {}
        self._draw()
        self._rest(reason)

    def _order(self, give: Callable[[Jobs], None]) -> None:
        try:
            if not self._hosting.server:
                raise AskanceError(self._hosting.activity().text)
            give(self._hosting.server.jobs)
        except AskanceError as error:
            self._rest(str(error))
            self._refused_as_paused = isinstance(error, Paused)
        else:
            self._rest("Checking…")
            self._stop.show()

    def _follow(self) -> None:
        if self._refused_as_paused and self._hosting.activity().state != "paused":
            self._rest("Askance is no longer paused: try again.")

    def _answer(self, key: str, reply: str, gap_id: str | None) -> None:
        self._order(lambda jobs: jobs.answer(self.check_id, key, reply, self._listener, gap_id))

    def _hear(self, message: dict[str, Any]) -> None:
        if message["id"] != self.check_id:
            return
        match message["type"]:
            case "status":
                say(self.status, message["text"])
            case "claims":
                self._claims = dict(map(_keyed_card, message["claims"]))
                self._is_unfinished = any(claim.get("unreached") for claim in message["claims"])
            case "finding" | "question":
                self._claims.update([_keyed_card(message["claim"])])
            case _:
                self._rest(message.get("text") or message["notice"] or self._summary(message.get("saved", True)))
                self._go_on.setVisible(self._is_unfinished)
                self.settled.emit()
        self._draw()

    def _rest(self, text: str) -> None:
        say(self.status, text)
        self._refused_as_paused = False
        self._stop.hide()
        self._go_on.hide()

    def _summary(self, saved: bool) -> str:
        count, asking = len(self._claims), sum(claim.mark == "needs_context" for claim in self._claims.values())
        text = f"{count} claim{'s' * (count != 1)}" + f"; {asking} waiting for your answer" * bool(asking)
        cut = f" The first {_MAX_CARDS} are shown here." * (count > _MAX_CARDS)
        unsourced = any(claim.unsourced for claim in self._claims.values())
        return f"{text}.{cut}{' Saved in your history.' * saved}{_UNSOURCED * unsourced}"

    def _draw(self) -> None:
        """A card that has not changed stays, with whatever is typed in it."""
        old, self.cards = self.cards, {}
        for place, (key, claim) in enumerate(list(self._claims.items())[:_MAX_CARDS]):
            if key in old and old[key].card == claim:
                self.cards[key] = old.pop(key)
            else:
                card = self.cards[key] = CardWidget(claim, partial(self._answer, key))
                if card.field and (before := old.get(key)) and before.field:
                    card.field.setText(before.field.text())
            if self._list.indexOf(self.cards[key]) != place:
                self._list.insertWidget(place, self.cards[key])
                self.cards[key].show()
        for card in old.values():
            self._list.removeWidget(card)
            card.hide()
            card.deleteLater()
        fresh = (card.field for card in self.cards.values() if card.field and not card.property("offered"))
        if (field := next(fresh, None)) and not _is_typing():
            field.setFocus()
        for card in self.cards.values():
            card.setProperty("offered", True)


def _keyed_card(claim: dict[str, Any]) -> tuple[str, Card]:
    return claim["key"], msgspec.convert(claim["card"], Card)


def _is_typing() -> bool:
    focused = QApplication.focusWidget()
    return isinstance(focused, QLineEdit) or bool(focused and focused.inherits("QPlainTextEdit"))

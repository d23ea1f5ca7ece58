"""What opens over the table: a menu, a pad of numbers, or the text of some rules."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QPoint, QRect, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QMenu, QWidget, QWidgetAction

from companion.rules.words import tr
from companion.ui import theme
from companion.ui.forms import no_mnemonic
from companion.ui.kit.base import Action, Stage, do
from companion.ui.kit.boxes import Box, Scroll, column, flow, row
from companion.ui.kit.chips import Chip
from companion.ui.kit.text import Run, Text, isolated, text
from companion.ui.table.controls import Menu, Number, Reading
from companion.ui.table.parts import tag_tip
from companion.ui.theme import px

_MOST_NUMBERS = 100
_STEERING = (Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_Home, Qt.Key.Key_End)
_ENTER = (Qt.Key.Key_Return, Qt.Key.Key_Enter)


class Popup(QMenu):
    """It shows what `Controls.popup` holds. The table still gets the keys."""

    def __init__(self, table: QWidget, press: Callable[[Action], None], dismissed: Action) -> None:
        super().__init__(table)
        self._table, self._press, self._dismissed = table, press, dismissed
        self._shown: Number | Menu | Reading | None = None
        self._host = QWidget(self)
        self.stage = Stage(self._host, press)
        self._panel = QWidgetAction(self)
        self._panel.setDefaultWidget(self._host)
        self._styled: theme.Appearance | None = None
        self.aboutToHide.connect(self._hidden)

    def put_away(self) -> None:
        self._shown = None
        self.hide()

    def _hidden(self) -> None:
        if self._shown:
            self._shown = None
            self._dismissed()

    def present(self, what: Number | Menu | Reading, anchor: QRect) -> None:
        """`anchor` is on the screen."""
        if what is self._shown:
            if isinstance(what, Number):
                self._fill(*_pad(what))
            return
        self.put_away()
        if self._styled is not theme.appearance():
            self._styled = theme.appearance()
            self.setStyleSheet(theme.menu_style())
        for action in self.actions():
            self.removeAction(action)
            if action is not self._panel:
                action.deleteLater()
        if isinstance(what, Menu):
            self._list(what)
        else:
            self._fill(*(_pad(what) if isinstance(what, Number) else _reading(what)))
            self.addAction(self._panel)
        self.setAccessibleName(what.title)
        size, window = self.sizeHint(), self._table.window().geometry()
        x = max(window.left(), min(window.right() - size.width(), anchor.center().x() - size.width() // 2))
        below = anchor.bottom() + 4
        fits = below + size.height() <= window.bottom()
        self._shown = what
        self.popup(QPoint(x, below if fits else max(window.top(), anchor.top() - size.height() - 4)))
        self.stage.unsettled = True
        self.stage.settle()

    def _list(self, menu: Menu) -> None:
        for n, option in enumerate(menu.options, 1):
            words = " · ".join(filter(None, (option.label, option.why_not or option.detail)))
            letter = menu.letters.get(option.id, "")[:1]
            key = letter if letter.isalpha() else str(n) if n < 10 else ""
            action = self.addAction(no_mnemonic(isolated(" ".join(words[:160].split()))) + f"\t{key}")
            action.setObjectName(f"item:{option.id}")
            action.setCheckable(option.id in menu.ticked)
            action.setChecked(option.id in menu.ticked)
            action.triggered.connect(partial(self._chosen, do(menu.chosen, option.id)))

    def _chosen(self, action: Action, *_: object) -> None:
        self._press(action)

    def _fill(self, inside: Box, width: int) -> None:
        width, view = px(width), Scroll("popup", inside, shows="top")
        self.stage.show(view, QRect(0, 0, width, self._host.height()))
        assert self.stage.root
        height = min(self._table.height() - px(20), self.stage.root.parts()[0].heightForWidth(width))
        self._host.setFixedSize(width, height)
        self.stage.show(view, self._host.rect())
        self.stage.settle()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        listing = isinstance(self._shown, Menu)
        if listing and (event.key() in _STEERING or (event.key() in _ENTER and self.activeAction())):
            super().keyPressEvent(event)
        elif isinstance(self._shown, Reading) and event.key() in _STEERING[:2] and self.stage.scrolls:
            self.stage.scrolls[0].page(1 if event.key() == Qt.Key.Key_Down else -1)
        else:
            self._table.keyPressEvent(event)


def _pad(number: Number) -> tuple[Box, int]:
    c, now = theme.colours(), number.value or 0
    # A figure's limit is often far above anything likely; typing reaches the rest.
    last = number.most if number.most < 99 else min(number.most, max(19, now + 10))
    values = range(max(number.least, last - _MOST_NUMBERS + 1), last + 1)
    across, cell = (5, 48) if len(values) <= 15 else (10, 46)
    keys = [
        Chip(
            f"number:{n}",
            do(number.chosen, n),
            (Run(str(n), 21 if n < 100 else 15),),
            on=n == number.value,
            height=38,
            width=cell,
        )
        for n in values
    ]
    heading = row(
        "heading",
        text("title", number.title, 16, bold=True, grow=1),
        text("typed", f"{number.typed}_", 22, c.accent_text, True, 1, width=50),
    )
    return column("pad", heading, flow("numbers", keys, gap=4, leading=4), pad=(10, 8)), across * (
        cell + 4
    ) + 20


def _reading(reading: Reading) -> tuple[Box, int]:
    tags, one = reading.tags, len(reading.tags) == 1
    rules = [
        Text("rule", (Run(tag.name, 20, "", True), Run(f"\n{tag_tip(tag)}" * bool(tag_tip(tag)), 17)))
        if one
        else Text("rule", (Run(tag.name, 17, "", True), Run(f"  {tag.text or tag.left}", 16)))
        for tag in tags
    ]
    heading = (
        None
        if one
        else text("heading", tr("The app does not apply these rules."), 16, theme.colours().warning)
    )
    return column("reading", heading, *rules, pad=(12, 10)), 420 if one else 560

"""Buttons. Qt's own cannot wrap, or show a detail and a key beside the label, so these draw their face."""

from functools import cache, lru_cache
from math import ceil
from typing import Any, Literal, TypeVar

from PySide6.QtCore import QObject, QRectF, QSize, Qt
from PySide6.QtGui import (
    QAccessible,
    QAccessibleInterface,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
)
from PySide6.QtWidgets import QAbstractButton, QAccessibleWidget, QWidget

from companion.ui import theme
from companion.ui.forms import tooltip
from companion.ui.kit.base import FINGER, Action, Part, Stage, View
from companion.ui.kit.text import Laid, Run, Runs, colour, elided, laid, plain, wrapping
from companion.ui.theme import px

_PRESSING = (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space)


@lru_cache(maxsize=64)
def _pen(edge: str, weight: float, dashed: bool) -> QPen:
    style = Qt.PenStyle.DashLine if dashed else Qt.PenStyle.SolidLine
    return QPen(colour(edge), weight, style) if edge else QPen(Qt.PenStyle.NoPen)


def rounded(
    painter: QPainter,
    box: QRectF,
    fill: str,
    edge: str = "",
    radius: float = 7,
    weight: float = 1,
    dashed: bool = False,
) -> None:
    inset = px(weight) / 2 if edge else 0
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(_pen(edge, px(weight), dashed))
    painter.setBrush(colour(fill) if fill else Qt.BrushStyle.NoBrush)
    painter.drawRoundedRect(box.adjusted(inset, inset, -inset, -inset), px(radius), px(radius))


def draw_icon(painter: QPainter, name: str, x: float, middle: float, size: int, ink: str) -> None:
    picture = theme.pixmap(name, size, ink, painter.device().devicePixelRatioF())
    painter.drawPixmap(round(x), round(middle - size / 2), picture)


class _Pressed(View, frozen=True, kw_only=True):
    name: str = ""  # for a screen reader, where what it shows is not enough
    value: str = ""  # for a screen reader: the number or the choice that it sets
    tip: str = ""
    checked: bool | None = None  # none for one that is not a switch


class Control(_Pressed, frozen=True):
    pressed: Action | None  # none while there is nothing to do

    @property
    def spoken(self) -> str:
        return self.name

    @property
    def described(self) -> str:
        return self.tip


C = TypeVar("C", bound=Control)


class Pressable(Part[C], QAbstractButton):
    """Focus, keys and accessibility for any control. Its state comes from its view alone."""

    def __init__(self, parent: QWidget, stage: Stage) -> None:
        QAbstractButton.__init__(self, parent)
        self.stage = stage
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.clicked.connect(self._press)
        _tell_values()

    def change(self, old: C | None) -> bool:
        view = self.view
        self.setAccessibleName(view.spoken)
        if not old or old.described != view.described:
            self.setAccessibleDescription(view.described)
            self.setToolTip(tooltip(view.tip))
        if not old or old.checked != view.checked:
            self.setCheckable(view.checked is not None)
            self.setChecked(bool(view.checked))
        if view.pressed is None and self.hasFocus():
            self.stage.host.setFocus()
        self.setEnabled(view.pressed is not None)
        self.update()
        return False

    def _press(self) -> None:
        if self.view.pressed:
            self.stage.last_pressed = self
            self.stage.through(self.view.pressed)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        """The first click may have put another button under the pointer, even the other player's."""
        if self.stage.last_pressed is self:
            super().mouseDoubleClickEvent(event)

    def nextCheckState(self) -> None:
        pass

    def checkStateSet(self) -> None:
        """A screen reader's Toggle sets the state without a click."""
        if self.isChecked() != bool(self.view.checked):
            self.setChecked(bool(self.view.checked))
            self._press()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in _PRESSING and not event.isAutoRepeat():
            self.click()
        else:
            event.ignore()

    def paintEvent(self, event: QPaintEvent) -> None:
        painter, box = QPainter(self), QRectF(self.rect())
        self.paint(painter, box)
        if self.hasFocus():
            # Two rings, so that one of them shows on any colour.
            rounded(painter, box, "", theme.colours().ground, weight=5)
            rounded(painter, box, "", theme.colours().text, weight=3)
        elif self.underMouse() and self.view.pressed:
            rounded(painter, box, "", theme.colours().quiet)
        painter.end()

    def paint(self, painter: QPainter, box: QRectF) -> None:
        raise NotImplementedError


class _Valued(QAccessibleWidget):
    """To Qt a button has no value."""

    def __init__(self, button: Pressable[Any]) -> None:
        super().__init__(button, QAccessible.Role.Button)

    def text(self, kind: QAccessible.Text) -> str:
        button = self.object()
        if kind == QAccessible.Text.Value and isinstance(button, Pressable):
            return str(button.view.value)
        return super().text(kind)


@cache
def _tell_values() -> None:
    def interface(_: str, asked: QObject) -> QAccessibleInterface | None:
        return _Valued(asked) if isinstance(asked, Pressable) and asked.view.value else None

    QAccessible.installFactory(interface)


class Chip(Control, frozen=True):
    label: str | Runs = ""
    hotkey: str = ""
    detail: str = ""
    icon: str = ""
    on: bool = False  # lit: a state that is set, or the obvious next step
    dim: bool = False
    colour: str = ""
    size: int = 17
    height: int = FINGER
    shape: Literal["button", "switch", "flat", "strip", "card"] = "button"
    elides: bool = False  # short of room it is cut, where any other would wrap

    @property
    def spoken(self) -> str:
        label = self.label if isinstance(self.label, str) else plain(self.label)
        return self.name or ", ".join(filter(None, (label, self.detail)))

    @property
    def described(self) -> str:
        return "\n".join(filter(None, (self.tip, self.hotkey)))

    @property
    def runs(self) -> Runs:
        if not isinstance(self.label, str):
            return self.label
        card = self.shape == "card"
        label = (Run(self.label, self.size, "", self.on or card),) if self.label else ()
        if not self.detail:
            return label
        soft = "" if self.on else theme.colours().quiet
        return *label, Run(("\n" if card else "  ") + self.detail, 16 if card else self.size - 2, soft)

    @property
    def margins(self) -> tuple[int, int, int]:
        """In real pixels: the padding, and what the icon and the key take."""
        card = self.shape == "card"
        pad = 20 if card else 16 if self.shape == "strip" else 10 if self.shape == "button" else 4
        icon = self.icon_size + px(16 if card else 5) * bool(self.label) if self.icon else 0
        cap = laid((Run(self.hotkey, 13),)).width + px(18) if self.hotkey else 0
        return px(pad if self.label else 4), icon, cap

    @property
    def icon_size(self) -> int:
        return px(36 if self.shape == "card" else self.size + 1)

    @property
    def natural(self) -> int:
        """Its width on one line, in real pixels."""
        pad, icon, cap = self.margins
        return max(px(FINGER), 2 * pad + icon + cap + laid(self.runs).width)

    @property
    def needs(self) -> int:
        """The same before zoom."""
        return self.width or ceil(self.natural * 100 / theme.appearance().zoom)

    def widget(self, parent: QWidget, stage: Stage) -> "ChipButton":
        return ChipButton(parent, stage)


class ChipButton(Pressable[Chip]):
    def __init__(self, parent: QWidget, stage: Stage) -> None:
        super().__init__(parent, stage)
        self.setSizePolicy(wrapping())
        self._hint = QSize()

    def change(self, old: Chip | None) -> bool:
        super().change(old)
        view, before = self.view, self._hint
        self._runs, self._margins = view.runs, view.margins
        width = px(view.width) or view.natural
        self._hint = QSize(width, self.heightForWidth(width))
        return self._hint != before

    def _words(self, width: int) -> Laid:
        pad, icon, cap = self._margins
        room = width - 2 * pad - icon - cap
        return laid((elided(self._runs[0], room),) if self.view.elides and self._runs else self._runs, room)

    def words(self) -> list[str]:
        return [*(run.text for run in self._runs), self.view.hotkey]

    def is_cut(self) -> bool:
        return self._words(self.width()).height > self.height()

    def sizeHint(self) -> QSize:
        return self._hint

    def minimumSizeHint(self) -> QSize:
        pad, icon, cap = self._margins
        return QSize(min(self._hint.width(), 2 * pad + icon + cap + px(60)), self._hint.height())

    def heightForWidth(self, width: int) -> int:
        return max(px(self.view.height), self._words(width).height + px(4) if self._runs else 0)

    def paint(self, painter: QPainter, box: QRectF) -> None:
        view, c = self.view, theme.colours()
        ink = c.on_accent if view.on else c.quiet if view.dim else view.colour or c.text
        if view.on:
            rounded(painter, box, c.accent, radius=12 if view.shape == "card" else 7)
        elif view.shape == "card":
            rounded(painter, box, c.panel, c.line, 12)
        elif view.shape == "strip":
            rounded(painter, box, c.panel)
        elif view.shape == "switch":
            rounded(painter, box.adjusted(px(2), px(3), -px(2), -px(3)), c.raised, radius=6)
        elif view.shape == "button":
            rounded(painter, box, "" if view.dim else c.raised, c.line, dashed=view.dim)
        (pad, icon, cap), words, middle = self._margins, self._words(self.width()), box.height() / 2
        spare = box.width() - 2 * pad - icon - cap - words.width
        x = pad + (0 if view.shape in ("card", "strip") else spare / 2)
        if icon:
            draw_icon(painter, view.icon, x, middle, view.icon_size, ink)
        words.draw(painter, x + icon, middle - words.height / 2, ink)
        if cap:
            soft, key = c.on_accent if view.on else c.quiet, laid((Run(view.hotkey, 13),))
            left = round(box.width() - x - cap + px(7))
            rounded(painter, QRectF(left, round(middle - px(9)), cap - px(7), px(19)), "", soft, 4)
            key.draw(painter, left + (cap - px(7) - key.width) / 2, middle - key.height / 2, soft)


def fitting(chips: list[Chip], room: int, rows: int, kept: int = 0, gap: int = 6) -> int:
    """How many of them a `Flow` shows in so many rows. If not all, `kept` is left for the way to the rest."""
    x, row, before_fold = 0, 1, 0
    for n, chip in enumerate(chips):
        width = min(room, chip.needs + 1)
        if x and x + width > room:
            x, row = 0, row + 1
        if row > rows:
            return before_fold
        x += width + gap
        if row < rows or x + kept <= room:
            before_fold = n + 1
    return len(chips)

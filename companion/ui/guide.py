"""The strip under a demo that leads through a first secret and first attacks, and rings what to press."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QObject, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget
from shiboken6 import isValid

from companion.battle.battle import Battle
from companion.rules.words import tr
from companion.ui import guide_steps, keys, theme
from companion.ui.guide_steps import LESSONS, SECRET, Step
from companion.ui.kit.base import View, do
from companion.ui.kit.boxes import row
from companion.ui.kit.chips import Chip
from companion.ui.kit.text import Run, Text, text
from companion.ui.page import Page

if TYPE_CHECKING:
    from companion.ui.secrets.hand_over import HandOver
    from companion.ui.window import MainWindow

_HEIGHT = 48  # two lines. It never changes, or the table would move under the pointer.


class _Ring(QWidget):
    """Lies on a control, and lets every click through."""

    def __init__(self, on: QWidget) -> None:
        super().__init__(on)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.resize(on.size())
        on.installEventFilter(self)
        self.show()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize and isinstance(watched, QWidget):
            self.resize(watched.size())
        return False

    def paintEvent(self, event: QPaintEvent) -> None:
        painter, width = QPainter(self), theme.px(3)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QPen(QColor(theme.colours().good), width))
        edge = width / 2
        painter.drawRoundedRect(QRectF(self.rect()).adjusted(edge, edge, -edge, -edge), 2 * width, 2 * width)


class Guide(Page):
    def __init__(self, window: "MainWindow", battle: Battle, close: Callable[[bool], None]) -> None:
        """`close` is told whether that is for every demo."""
        super().__init__()
        self.setAccessibleName(tr("Guide"))
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._window, self._battle, self._close = window, battle, close
        self._skipped: set[str] = set()
        self._ring: _Ring | None = None
        self.setFixedHeight(theme.px(_HEIGHT))

    @property
    def ringed(self) -> QWidget | None:
        return self._ring.parentWidget() if self._ring and isValid(self._ring) else None

    def follow(self) -> None:
        self.setFixedHeight(theme.px(_HEIGHT))
        self.setVisible(self._window.page in (self._window.table, self._window.private))
        self.redraw()

    def stop(self) -> None:
        self._point_at(None)

    def describe(self) -> View:
        c, private, table = theme.colours(), self._window.private, self._window.table
        lesson, target = self._lesson(), None
        skip = Chip("skip", do(self._skipped.add, lesson), tr("Skip"), size=14, name=tr("Skip this lesson"))
        chips = [skip, Chip("dismiss", do(self._close, True), tr("Never show this"), size=14)]
        if private:
            lesson, chips = SECRET, []  # the keys must stay with the private view, where Esc hides it
            step, target = _handing_over(private)
        elif lesson and table:
            step = guide_steps.at_table(
                self._battle, lesson, table.controls.selected, table.controls.seat_shown
            )
            target = table.stage.find(step.target)
        else:
            told = tr(
                "That is the whole game: a model, an action, the dice. {keys} or Help > Find finds the rest.",
                keys=keys.hint("Ctrl+K"),
            )
            step, chips[0] = (
                Step(told),
                Chip("done", do(self._close, False), tr("Close the guide"), on=True, size=14),
            )
        self._point_at(target)
        self.announce(step.text)
        count = (
            tr("Guide, {n} of {all}", n=[*LESSONS].index(lesson) + 1, all=len(LESSONS))
            if lesson
            else tr("Guide")
        )
        name = tr(LESSONS[lesson]) if lesson else tr("Done")
        heading = Text("lesson", (Run(count, 12, c.quiet), Run(f"\n{name}", 16, c.good, True)))
        says = text("says", step.text, 17 if self.room[0] > 1200 else 14, grow=1)
        parts = heading, says, row("buttons", *chips)
        return row("guide", *parts, gap=10, pad=(12, 2), fill=c.panel, edge=c.good, centred=False)

    def _lesson(self) -> str:
        """The attack under way, or else the first that is left."""
        left = [
            each
            for each in LESSONS
            if each not in self._skipped and not guide_steps.learnt(self._battle, each)
        ]
        action = self._battle.draft.call.action if self._battle.draft else ""
        return action if action in left else next(iter(left), "")

    def _point_at(self, target: QWidget | None) -> None:
        if target is not self.ringed:
            if self._ring and isValid(self._ring):
                self._ring.hide()
                self._ring.deleteLater()
            self._ring = _Ring(target) if target else None


def _handing_over(private: "HandOver") -> tuple[Step, QWidget | None]:
    """It names no secret: the strip outlives the private view."""
    from companion.ui.secrets.cover import Cover
    from companion.ui.secrets.outcome import OutcomeView
    from companion.ui.secrets.private_view import PrivateView

    page = private.page
    if isinstance(page, Cover):
        told = tr(
            "In a real game the other player looks away now, and you may set a PIN. Press “{button}”.",
            button=page.open.accessibleName(),
        )
        return Step(told), page.open
    if isinstance(page, OutcomeView):
        told = tr(
            "Both may look again. Any reveal is checked against this seal. Press “{button}”.",
            button=page.onward.accessibleName(),
        )
        return Step(told), page.onward
    if isinstance(page, PrivateView) and (field := page.unanswered()):
        field.setContentsMargins(*[theme.px(7)] * 4)  # room for the ring
        return Step(tr("Only you see this screen. Click your choice inside the ring.")), field
    if isinstance(page, PrivateView) and page.primary:
        told = tr(
            "More can be added on the left, and an empty envelope looks like a full one. Press “{button}”.",
            button=page.primary.accessibleName(),
        )
        return Step(told), page.primary
    return Step(""), None

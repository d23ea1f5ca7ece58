"""The latest of the log, in whatever room is left."""

from PySide6.QtCore import QPointF, QSize
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QLabel, QWidget

from companion.battle.battle import Battle
from companion.rules.words import tr
from companion.ui import theme
from companion.ui.kit.base import Part, Stage, View
from companion.ui.kit.shapes import draw_panel
from companion.ui.kit.text import Laid, Run, colour, laid
from companion.ui.theme import px

_MOST_LINES = 14


class Latest(View, frozen=True):
    lines: tuple[Run, ...]
    least: int  # its height

    def widget(self, parent: QWidget, stage: Stage) -> "LatestLabel":
        return LatestLabel(parent)


def latest(battle: Battle, least: int = 0) -> Latest:
    c, events = theme.colours(), battle.log[-_MOST_LINES:]
    lines = [
        Run(line, 15, "" if event is events[-1] else c.quiet) for event in events for line in event.lines
    ]
    lines = lines[-3 if battle.play else -_MOST_LINES :]  # in an action, the dice have the players' attention
    return Latest(
        "latest", tuple(lines or [Run(tr("The log will tell the battle here."), 15, c.quiet)]), least, grow=1
    )


class LatestLabel(Part[Latest], QLabel):
    def __init__(self, parent: QWidget) -> None:
        QLabel.__init__(self, parent)

    def change(self, old: Latest | None) -> bool:
        self.setAccessibleName("\n".join(self.words()))
        self.update()
        return not old or old.least != self.view.least

    def words(self) -> list[str]:
        return [line.text for line in self.view.lines]

    def sizeHint(self) -> QSize:
        return QSize(0, px(self.view.least))

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def paintEvent(self, event: QPaintEvent) -> None:
        """As many whole lines as fit, the newest last."""
        room, step = self.height() - px(10), px(20)
        shown: list[tuple[Laid, int]] = []
        for run in reversed(self.view.lines):
            if len(shown) >= room // step:
                break
            words = laid((run,), self.width() - px(32))
            shown += [(words, n) for n in reversed(range(words.layout.lineCount()))]
        if not (shown := shown[: max(0, room // step)]):
            return
        painter = QPainter(self)
        draw_panel(painter, self.width(), self.height(), theme.colours().panel)
        painter.setPen(colour(theme.colours().text))
        for at, (words, n) in enumerate(reversed(shown)):
            line = words.layout.lineAt(n)
            line.draw(painter, QPointF(px(16), px(6) + at * step - line.y()))
        painter.end()

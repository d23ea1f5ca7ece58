"""A die, or a count of dice."""

from collections.abc import Hashable

from PySide6.QtCore import QRectF, QSize
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QWidget

from companion.ui import theme
from companion.ui.kit.base import Stage
from companion.ui.kit.chips import Control, Pressable
from companion.ui.kit.shapes import draw_icon, rounded
from companion.ui.kit.text import Laid, Run, colour, laid
from companion.ui.theme import px

RING = 3  # the room around a face for a critical's ring


class Face(Control, frozen=True):
    look: str
    text: str
    size: int
    pitch: int  # its width with its caption
    icon: str = ""
    caption: str | None = None  # none where no die of the roll can have one
    waiting: bool = False
    picked: bool = False
    wider: int = 0

    def widget(self, parent: QWidget, stage: Stage) -> "FaceButton":
        return FaceButton(parent, stage)


class FaceButton(Pressable[Face]):
    _hint = QSize()

    def measure(self, old: Face | None) -> bool:
        view, before = self.view, self._hint
        below = 0 if view.caption is None else max(px(16), self._caption().height)
        self._hint = QSize(px(view.pitch), px(view.size + 2 * RING) + below)
        return self._hint != before

    def _caption(self) -> Laid:
        return laid((Run(self.view.caption or "", 13),), px(self.view.pitch), 0.5)

    def words(self) -> list[str]:
        return [self.view.text, self.view.caption or ""]

    def sizeHint(self) -> QSize:
        return self._hint

    def looks(self) -> Hashable:
        view = self.view
        return view.look, view.text, view.size, view.wider, view.icon, view.caption, view.waiting, view.picked

    def paint(self, painter: QPainter, box: QRectF) -> None:
        """Criticals have a ring and misses a broken edge, so that colour is never the only sign."""
        view, c, ring = self.view, theme.colours(), px(RING)
        width, radius = px(view.size + view.wider), view.size / 6
        at = QRectF((box.width() - width) // 2, ring, width, px(view.size))
        around = at.adjusted(-ring, -ring, ring, ring)
        if view.look in ("miss", "empty", "spent"):
            ink, edge = (c.accent_text, c.accent_text) if view.waiting else (c.quiet, c.line)
            rounded(
                painter, at, c.ground if view.look == "spent" else "", edge, radius, 2, view.look == "miss"
            )
        elif view.look == "critical":
            ink = c.on_accent
            rounded(painter, around, "", c.accent_text, radius + RING)
            rounded(painter, at, c.accent, radius=radius)
        else:
            ink = c.on_die
            rounded(painter, at, c.die, radius=radius)
        middle = at.center()
        if view.icon:
            size = round(at.height() * 0.52)
            draw_icon(painter, view.icon, middle.x() - size / 2, middle.y(), size, ink)
        elif view.text:
            figure = laid(
                (Run(view.text, round(view.size * (0.66 if len(view.text) < 3 else 0.5)), "", True),)
            )
            figure.draw(painter, middle.x() - figure.width / 2, middle.y() - figure.height / 2 - 1, ink)
        if view.look == "spent":
            painter.fillRect(
                QRectF(at.x() + px(5), round(middle.y()), width - px(10), px(2)), colour(c.quiet)
            )
        if view.picked:
            rounded(painter, around, "", c.ground, radius + RING, 5)
            rounded(painter, around, "", c.text, radius + RING, 3)
        if view.caption:
            words, ink = self._caption(), c.quiet if view.look in ("miss", "spent") else c.text
            words.draw(painter, (box.width() - words.width) / 2, around.bottom(), ink)

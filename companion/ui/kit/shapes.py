"""The few shapes that the kit paints."""

from functools import lru_cache
from math import ceil

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import (
    QPainter,
    QPen,
    QPixmap,
)

from companion.ui import theme
from companion.ui.kit.text import colour
from companion.ui.theme import px


@lru_cache(maxsize=64)
def _pen(edge: str, weight: float, dashed: bool) -> QPen:
    style = Qt.PenStyle.DashLine if dashed else Qt.PenStyle.SolidLine
    return QPen(colour(edge), weight, style) if edge else QPen(Qt.PenStyle.NoPen)


@lru_cache(maxsize=32)
def _corners(fill: str, edge: str, density: float, _: theme.Appearance) -> QPixmap:
    side = 2 * px(12)
    picture = QPixmap(ceil(side * density), ceil(side * density))
    picture.setDevicePixelRatio(density)
    picture.fill(Qt.GlobalColor.transparent)
    with QPainter(picture) as painter:
        rounded(painter, QRectF(0, 0, side, side), fill, edge, 10, 2)
    return picture


def draw_panel(painter: QPainter, width: int, height: int, fill: str, edge: str = "") -> None:
    """Smoothing a large shape is slow, so its corners are stamped and the rest is filled."""
    r, density, line = px(12), painter.device().devicePixelRatioF(), px(2) if edge else 0
    if min(width, height) < 2 * r or not density.is_integer():
        rounded(painter, QRectF(0, 0, width, height), fill, edge, 10, 2)
        return
    for ink, by in ((edge, 0), (fill, line)):
        if ink:
            painter.fillRect(r, by, width - 2 * r, r - by, colour(ink))
            painter.fillRect(by, r, width - 2 * by, height - 2 * r, colour(ink))
            painter.fillRect(r, height - r, width - 2 * r, r - by, colour(ink))
    corners, cut = _corners(fill, edge, density, theme.appearance()), r * int(density)
    for across, down in ((0, 0), (1, 0), (0, 1), (1, 1)):
        painter.drawPixmap(
            across * (width - r), down * (height - r), corners, across * cut, down * cut, cut, cut
        )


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

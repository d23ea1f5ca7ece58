"""Paints one shape of a `Sheet`. Small ones are stamped from a cache, which is several times quicker."""

from functools import lru_cache
from math import ceil

from msgspec.structs import replace
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QPixmap, QStaticText

from companion.cards.fonts import font
from companion.ui import theme
from companion.ui.sheet import Box, Icon, Pips, Rect, Shape, Text

_LARGEST_STAMP = 8000  # square pixels


class Brush:
    """Wraps a painter, and changes its font and pen only when they differ."""

    def __init__(self, painter: QPainter, density: float) -> None:
        self._painter, self._density = painter, density
        self._font: tuple[int, bool] | None = None
        self._ink = ""

    def paint(self, shape: Shape) -> None:
        at, painter = shape.at, self._painter
        if isinstance(shape, Text):
            self._write(shape)
        elif isinstance(shape, Icon):
            icon = theme.pixmap(shape.name, round(at.w), shape.colour, self._density)
            painter.drawPixmap(round(at.x), round(at.y), icon)
        elif at.w * at.h <= _LARGEST_STAMP:
            stamp = _stamp(replace(shape, at=Rect(0, 0, at.w, at.h)), self._density)
            painter.drawPixmap(round(at.x), round(at.y), stamp)
        else:
            self._ink = ""
            _draw(painter, shape)

    def _write(self, text: Text) -> None:
        at, painter = text.at, self._painter
        if self._font != (text.size, text.bold):
            self._font = (text.size, text.bold)
            painter.setFont(font(text.size, text.bold))
        if self._ink != text.colour:
            self._ink = text.colour
            painter.setPen(_colour(text.colour))
        top = round(at.y + (at.h - text.size * 1.26) / 2)
        painter.drawStaticText(QPointF(at.x, top), _laid_out(text.text, text.size, text.bold))
        if text.underline:
            painter.fillRect(QRectF(at.x, at.bottom - 2, at.w, 1), _colour(text.colour))


@lru_cache(maxsize=64)
def _colour(name: str) -> QColor:
    return QColor(name)


@lru_cache(maxsize=1024)
def _laid_out(text: str, size: int, bold: bool) -> QStaticText:
    made = QStaticText(text)
    made.setTextFormat(Qt.TextFormat.PlainText)
    made.prepare(font=font(size, bold))
    return made


@lru_cache(maxsize=300)
def _stamp(shape: Box | Pips, density: float) -> QPixmap:
    # A loose block's odd ranks stick out by half a cell.
    stamp = QPixmap(ceil(max(1, shape.at.w + 4) * density), ceil(max(1, shape.at.h) * density))
    stamp.setDevicePixelRatio(density)
    stamp.fill(Qt.GlobalColor.transparent)
    with QPainter(stamp) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        _draw(painter, shape)
    return stamp


def _draw(painter: QPainter, shape: Box | Pips) -> None:
    if isinstance(shape, Pips):
        _draw_pips(painter, shape)
        return
    at, inset = shape.at, shape.weight / 2 if shape.edge else 0
    style = Qt.PenStyle.DashLine if shape.dashed else Qt.PenStyle.SolidLine
    painter.setPen(QPen(_colour(shape.edge), shape.weight, style) if shape.edge else Qt.PenStyle.NoPen)
    painter.setBrush(_colour(shape.fill) if shape.fill else Qt.BrushStyle.NoBrush)
    box = QRectF(at.x + inset, at.y + inset, at.w - 2 * inset, at.h - 2 * inset)
    painter.drawRoundedRect(box, shape.radius, shape.radius)


def _draw_pips(painter: QPainter, pips: Pips) -> None:
    at = pips.at
    step_x, step_y = at.w / pips.across, at.h / -(-pips.cells // pips.across)
    gap = 3 if step_x >= 10 else 1 if step_x >= 3 else 0
    height = step_y - gap if pips.cells > pips.across and step_y >= 3 else step_y
    painter.setPen(Qt.PenStyle.NoPen)
    for colour, cells in ((pips.colour, range(pips.filled)), (pips.unlit, range(pips.filled, pips.cells))):
        painter.setBrush(_colour(colour))
        for cell in cells:
            row, column = divmod(cell, pips.across)
            shift = step_x / 2 if pips.loose and row % 2 else 0
            box = QRectF(at.x + column * step_x + shift, at.y + row * step_y, step_x - gap, height)
            if gap > 1 or pips.loose:
                painter.drawRoundedRect(box, 2, 2)
            else:
                painter.fillRect(box, _colour(colour))

"""Paints one shape of a `Sheet`. Small ones are stamped from a cache, which is several times quicker."""

from functools import lru_cache
from math import ceil

from msgspec.structs import replace
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QPixmap

from companion.cards.fonts import font, laid_out
from companion.ui import theme
from companion.ui.sheet import Box, Drawing, Icon, Pips, Rect, Shape, Stamp, Text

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
        elif isinstance(shape, Stamp):
            painter.drawPixmap(round(at.x), round(at.y), self._picture(shape.drawing))
        elif isinstance(shape, Icon):
            icon = theme.pixmap(shape.name, round(at.w), shape.colour, self._density)
            painter.drawPixmap(round(at.x), round(at.y), icon)
        elif at.w * at.h <= _LARGEST_STAMP:
            stamp = _stamp(replace(shape, at=Rect(0, 0, at.w, at.h)), self._density)
            painter.drawPixmap(round(at.x), round(at.y), stamp)
        elif isinstance(shape, Box) and shape.fill and not shape.dashed and self._density.is_integer():
            self._panel(shape)
        else:
            self._ink = ""
            _draw(painter, shape)

    def _panel(self, box: Box) -> None:
        """Only its corners need smoothing, so they are stamped and the rest is filled."""
        painter, r = self._painter, ceil(max(box.radius, box.weight)) + 2
        x, y, w, h = round(box.at.x), round(box.at.y), round(box.at.w), round(box.at.h)
        edge = round(box.weight) if box.edge else 0
        if edge:
            for side in ((x + r, y, w - 2 * r, edge), (x + r, y + h - edge, w - 2 * r, edge)):
                painter.fillRect(*side, _colour(box.edge))
            for side in ((x, y + r, edge, h - 2 * r), (x + w - edge, y + r, edge, h - 2 * r)):
                painter.fillRect(*side, _colour(box.edge))
        fill = _colour(box.fill)
        painter.fillRect(x + r, y + edge, w - 2 * r, r - edge, fill)
        painter.fillRect(x + edge, y + r, w - 2 * edge, h - 2 * r, fill)
        painter.fillRect(x + r, y + h - r, w - 2 * r, r - edge, fill)
        stamp, cut = _stamp(replace(box, at=Rect(0, 0, 2 * r, 2 * r)), self._density), r * int(self._density)
        for across, down in ((0, 0), (1, 0), (0, 1), (1, 1)):
            painter.drawPixmap(
                x + across * (w - r), y + down * (h - r), stamp, across * cut, down * cut, cut, cut
            )

    def _picture(self, drawing: Drawing) -> QPixmap:
        if self._density not in drawing.pictures:
            at = drawing.at
            drawing.pictures[self._density] = picture = blank(at.w, at.h, self._density)
            with QPainter(picture) as painter:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                brush = Brush(painter, self._density)
                for shape in drawing.shapes:
                    brush.paint(shape)
        return drawing.pictures[self._density]

    def _write(self, text: Text) -> None:
        at, painter = text.at, self._painter
        if self._font != (text.size, text.bold):
            self._font = (text.size, text.bold)
            painter.setFont(font(text.size, text.bold))
        if self._ink != text.colour:
            self._ink = text.colour
            painter.setPen(_colour(text.colour))
        top = round(at.y + (at.h - text.size * 1.26) / 2)
        painter.drawStaticText(QPointF(at.x, top), laid_out(text.text, text.size, text.bold))
        if text.underline:
            painter.fillRect(QRectF(at.x, at.bottom - 2, at.w, 1), _colour(text.colour))


def blank(width: float, height: float, density: float) -> QPixmap:
    picture = QPixmap(ceil(max(1, width) * density), ceil(max(1, height) * density))
    picture.setDevicePixelRatio(density)
    picture.fill(Qt.GlobalColor.transparent)
    return picture


@lru_cache(maxsize=64)
def _colour(name: str) -> QColor:
    return QColor(name)


@lru_cache(maxsize=150)
def _stamp(shape: Box | Pips, density: float) -> QPixmap:
    # A loose block's odd ranks stick out by half a cell.
    stamp = blank(shape.at.w + 4, shape.at.h, density)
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

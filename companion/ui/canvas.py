"""Draws a `Sheet`, repainting only what changed. Each spot is a real button, for keys and screen readers."""

from collections.abc import Callable
from functools import lru_cache

from PySide6.QtCore import QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QColor, QKeyEvent, QPainter, QPaintEvent, QPen, QRegion, QStaticText
from PySide6.QtWidgets import QAbstractButton, QFrame, QScrollArea, QWidget

from companion.cards.fonts import font
from companion.ui import theme
from companion.ui.forms import tooltip
from companion.ui.sheet import Box, Icon, Pips, Rect, Shape, Sheet, Spot, Text

_PRESSING = (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space)


def zoom() -> float:
    return theme.appearance().zoom / 100


def pixels(at: Rect) -> QRect:
    z = zoom()
    return QRect(round(at.x * z), round(at.y * z), round(at.w * z), round(at.h * z))


class Hotspot(QAbstractButton):
    def __init__(self, canvas: "Canvas") -> None:
        super().__init__(canvas)
        self.spot: Spot | None = None
        self.place = QRect()
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.clicked.connect(canvas.press)

    def become(self, spot: Spot) -> None:
        old, self.spot = self.spot, spot
        if (place := pixels(spot.at)) != self.place:
            self.place = place
            self.setGeometry(place)
        if old is None or (old.name, old.tip) != (spot.name, spot.tip):
            self.setAccessibleName(spot.name)
            self.setToolTip(tooltip(spot.tip))
        if old is None:
            self.setObjectName(spot.key)
            self.raise_()
            self.show()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in _PRESSING and not event.isAutoRepeat():
            self.click()
        else:
            event.ignore()

    def paintEvent(self, event: QPaintEvent) -> None:
        if focused := self.hasFocus():
            colour = theme.colours().text
        elif self.underMouse():
            colour = theme.colours().quiet
        else:
            return
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(QColor(colour), 3 if focused else 1))
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(1.5, 1.5, -1.5, -1.5), 7, 7)


class Canvas(QWidget):
    def __init__(self, parent: QWidget, through: Callable[[Callable[[], object]], None]) -> None:
        """Every press goes `through` the screen, which reports errors and redraws."""
        super().__init__(parent)
        self.sheet = Sheet()
        self.hotspots: dict[str, Hotspot] = {}
        self._through = through
        self._spare: list[Hotspot] = []
        self._zoom = zoom()

    def press(self) -> None:
        sender = self.sender()
        if isinstance(sender, Hotspot) and sender.spot:
            self._through(sender.spot.pressed)

    def draw(self, sheet: Sheet) -> None:
        old, self.sheet = self.sheet, sheet
        changed = set(old.shapes).symmetric_difference(sheet.shapes) if old.shapes != sheet.shapes else ()
        if len(changed) > 150 or self._zoom != zoom():
            self.update()
        elif changed:
            region = QRegion()
            for shape in changed:
                region += pixels(shape.at.grown(3))
            self.update(region)
        self._zoom = zoom()
        self._place_hotspots(sheet.spots)
        shown = [widget for widget, _ in sheet.widgets]
        for widget, _ in old.widgets:
            if widget not in shown:
                self._hide(widget)
        for widget, at in sheet.widgets:
            if widget.parent() is not self:
                widget.setParent(self)
            widget.setGeometry(pixels(at))
            widget.show()
        if changed:
            self.setAccessibleDescription(" ".join(s.text for s in sheet.shapes if isinstance(s, Text)))

    def _hide(self, widget: QWidget) -> None:
        """Qt would pass its focus to the next button, which Enter would then press."""
        focused = self.window().focusWidget()
        if focused and (focused is widget or widget.isAncestorOf(focused)):
            page = self.parentWidget()
            while page and page.focusPolicy() != Qt.FocusPolicy.StrongFocus:
                page = page.parentWidget()
            (page or self).setFocus()
        widget.hide()

    def _place_hotspots(self, spots: list[Spot]) -> None:
        wanted = {spot.key: spot for spot in spots}
        for key in self.hotspots.keys() - wanted.keys():
            unused = self.hotspots[key]
            self._hide(unused)
            unused.spot = None
            unused.setObjectName("")
            unused.setAccessibleName("")
            unused.setToolTip("")
            self._spare.append(unused)
        placed = {}
        for key, spot in wanted.items():
            placed[key] = self.hotspots.get(key) or (self._spare.pop() if self._spare else Hotspot(self))
            placed[key].become(spot)
        self.hotspots = placed

    def paintEvent(self, event: QPaintEvent) -> None:
        z, dirty = zoom(), event.rect()
        top, bottom = dirty.top() / z - 3, dirty.bottom() / z + 3
        left, right = dirty.left() / z - 3, dirty.right() / z + 3
        with QPainter(self) as painter:
            painter.setRenderHints(
                QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform
            )
            painter.scale(z, z)
            density = z * self.devicePixelRatioF()
            for shape in self.sheet.shapes:
                at = shape.at
                if at.y < bottom and at.y + at.h > top and at.x < right and at.x + at.w > left:
                    _paint(painter, shape, density)


class Scroller(QScrollArea):
    """A canvas that may be taller than its room."""

    def __init__(self, parent: QWidget, through: Callable[[Callable[[], object]], None]) -> None:
        super().__init__(parent)
        self.canvas = Canvas(self, through)
        self.setWidget(self.canvas)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._thumb = QWidget(self)
        self._thumb.setAutoFillBackground(True)
        self._thumb.setBackgroundRole(self.palette().ColorRole.PlaceholderText)
        self._thumb.hide()
        self.verticalScrollBar().valueChanged.connect(self._place_thumb)

    def draw(self, sheet: Sheet, at: Rect) -> None:
        place = pixels(at)
        self.setGeometry(place)
        self.canvas.resize(place.width(), max(place.height(), round(sheet.height * zoom())))
        self.canvas.draw(sheet)
        self._place_thumb()

    def scroll_to(self, y: float) -> None:
        """Bring the line at `y` to the bottom."""
        bar = self.verticalScrollBar()
        bar.setRange(0, max(0, self.canvas.height() - self.height()))
        bar.setValue(round(y * zoom()) - self.height())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        event.ignore()

    def _place_thumb(self) -> None:
        # A thin thumb over the content, since a real bar would change the width that it was laid out for.
        share = self.height() / max(1, self.canvas.height())
        self._thumb.setVisible(0 < share < 1)
        if share < 1:
            top = round(self.verticalScrollBar().value() * share)
            self._thumb.setGeometry(self.width() - 4, top, 4, round(self.height() * share))


@lru_cache(maxsize=64)
def _colour(name: str) -> QColor:
    return QColor(name)


@lru_cache(maxsize=1024)
def _laid_out(text: str, size: int, bold: bool) -> QStaticText:
    made = QStaticText(text)
    made.setTextFormat(Qt.TextFormat.PlainText)
    made.prepare(font=font(size, bold))
    return made


def _paint(painter: QPainter, shape: Shape, density: float) -> None:
    at = shape.at
    if isinstance(shape, Text):
        painter.setFont(font(shape.size, shape.bold))
        painter.setPen(_colour(shape.colour))
        top = at.y + (at.h - shape.size * 1.26) / 2
        painter.drawStaticText(QPointF(at.x, round(top)), _laid_out(shape.text, shape.size, shape.bold))
        if shape.underline:
            painter.fillRect(QRectF(at.x, at.bottom - 2, at.w, 1), _colour(shape.colour))
    elif isinstance(shape, Box):
        inset = shape.weight / 2 if shape.edge else 0
        style = Qt.PenStyle.DashLine if shape.dashed else Qt.PenStyle.SolidLine
        painter.setPen(QPen(_colour(shape.edge), shape.weight, style) if shape.edge else Qt.PenStyle.NoPen)
        painter.setBrush(_colour(shape.fill) if shape.fill else Qt.BrushStyle.NoBrush)
        box = QRectF(at.x + inset, at.y + inset, at.w - 2 * inset, at.h - 2 * inset)
        painter.drawRoundedRect(box, shape.radius, shape.radius)
    elif isinstance(shape, Icon):
        painter.drawPixmap(QPointF(at.x, at.y), theme.pixmap(shape.name, round(at.w), shape.colour, density))
    else:
        _paint_pips(painter, shape)


def _paint_pips(painter: QPainter, pips: Pips) -> None:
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

"""Draws a `Sheet`, repainting only what changed. Each spot is a real button, for keys and screen readers."""

from collections.abc import Callable, Iterable
from itertools import pairwise
from typing import cast

from PySide6.QtCore import QEvent, QRect, QRectF, Qt
from PySide6.QtGui import (
    QColor,
    QEnterEvent,
    QFocusEvent,
    QKeyEvent,
    QPainter,
    QPaintEvent,
    QPen,
)
from PySide6.QtWidgets import QAbstractButton, QFrame, QScrollArea, QWidget

from companion.ui import theme
from companion.ui.forms import tooltip
from companion.ui.painting import Brush
from companion.ui.sheet import Rect, Sheet, Spot

_PRESSING = (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space)


def zoom() -> float:
    return theme.appearance().zoom / 100


def pixels(at: Rect) -> QRect:
    z = zoom()
    return QRect(round(at.x * z), round(at.y * z), round(at.w * z), round(at.h * z))


def _bands(places: Iterable[Rect]) -> list[Rect]:
    """A few rectangles that cover them all: painting through many small ones is slower."""
    bands: list[Rect] = []
    for at in sorted(places, key=lambda at: at.y):
        if bands and at.y <= bands[-1].bottom + 12:
            last = bands.pop()
            left, right = min(at.x, last.x), max(at.right, last.right)
            bands.append(Rect(left, last.y, right - left, max(at.bottom, last.bottom) - last.y))
        else:
            bands.append(at)
    return bands


class Hotspot(QAbstractButton):
    def __init__(self, canvas: "Canvas") -> None:
        super().__init__(canvas)
        self.spot: Spot | None = None
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        # It has nothing to paint until it is pointed at or has the focus, so Qt need not ask.
        self.setUpdatesEnabled(False)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.clicked.connect(canvas.press)

    def become(self, spot: Spot, rezoomed: bool) -> None:
        old, self.spot = self.spot, spot
        if old is None or old.at != spot.at or rezoomed:
            self.setGeometry(pixels(spot.at))
        if old is None or (old.name, old.tip) != (spot.name, spot.tip):
            self.setAccessibleName(spot.name)
            self.setToolTip(tooltip(spot.tip))
        if old is None or old.key != spot.key:
            self.setObjectName(spot.key)

    def retire(self) -> None:
        self.hide()
        self.spot = None

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in _PRESSING and not event.isAutoRepeat():
            self.click()
        else:
            event.ignore()

    def _outline(self, shown: bool) -> None:
        self.setUpdatesEnabled(shown)
        if canvas := self.parentWidget():
            canvas.update(self.geometry())

    def enterEvent(self, event: QEnterEvent) -> None:
        self._outline(True)

    def leaveEvent(self, event: QEvent) -> None:
        self._outline(self.hasFocus())

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        self._outline(True)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        self._outline(self.underMouse())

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
        self._buttons: list[Hotspot] = []
        self._zoom = zoom()

    def press(self) -> None:
        sender = self.sender()
        if isinstance(sender, Hotspot) and sender.spot:
            self._through(sender.spot.pressed)

    def draw(self, sheet: Sheet) -> None:
        old, self.sheet = self.sheet, sheet
        if sheet is old:
            return
        changed = set(old.shapes).symmetric_difference(sheet.shapes) if old.shapes != sheet.shapes else ()
        if len(changed) > 60 or self._zoom != zoom():
            self.update()
        else:
            for band in _bands(shape.at for shape in changed):
                self.update(pixels(band.grown(3)))
        self._place_hotspots(sheet.spots, self._zoom != zoom())
        self._zoom = zoom()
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
            self.setAccessibleDescription(" ".join(shape.text for shape in sheet.texts()))

    def _page(self) -> QWidget:
        page = self.parentWidget()
        while page and page.focusPolicy() != Qt.FocusPolicy.StrongFocus:
            page = page.parentWidget()
        return page or self

    def _hide(self, widget: QWidget) -> None:
        """Qt would pass its focus to the next button, which Enter would then press."""
        focused = self.window().focusWidget()
        if focused and (focused is widget or widget.isAncestorOf(focused)):
            self._page().setFocus()
        widget.hide()

    def _place_hotspots(self, spots: list[Spot], rezoomed: bool) -> None:
        """The nth spot is always the nth button: later ones lie on top, and few are shown or hidden."""
        wanted = {spot.key: spot for spot in spots}
        focused = self.window().focusWidget()
        focus_key = next((key for key, hotspot in self.hotspots.items() if hotspot is focused), None)
        self._buttons += [Hotspot(self) for _ in range(len(wanted) - len(self._buttons))]
        for hotspot in self._buttons[len(self.hotspots) : len(wanted)]:
            hotspot.show()
        placed = dict(zip(wanted, self._buttons, strict=False))
        for key, hotspot in placed.items():
            if rezoomed or hotspot.spot is not wanted[key]:
                hotspot.become(wanted[key], rezoomed)
        if focus_key is not None:
            (placed.get(focus_key) or self._page()).setFocus()
        for hotspot in self._buttons[len(wanted) : len(self.hotspots)]:
            hotspot.retire()
        self.hotspots = placed

    def paintEvent(self, event: QPaintEvent) -> None:
        z, dirty = zoom(), event.rect()
        top, bottom = dirty.top() / z - 3, dirty.bottom() / z + 3
        left, right = dirty.left() / z - 3, dirty.right() / z + 3
        # What lies between two changed tiles need not be drawn.
        parts = cast("Iterable[QRect]", event.region())
        bands = sorted({(part.top() / z - 3, part.bottom() / z + 3) for part in parts})
        gaps = [(above[1], below[0]) for above, below in pairwise(bands) if below[0] - above[1] > 30]
        with QPainter(self) as painter:
            painter.setRenderHints(
                QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform
            )
            painter.scale(z, z)
            brush = Brush(painter, z * self.devicePixelRatioF())
            for shape in self.sheet.shapes:
                at = shape.at
                end = at.y + at.h
                if at.y >= bottom or end <= top or at.x >= right or at.x + at.w <= left:
                    continue
                if not gaps or not any(start < at.y and end < stop for start, stop in gaps):
                    brush.paint(shape)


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

"""Draws a `Sheet`, repainting only what changed. Each spot is a real button, for keys and screen readers."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QRect, QRectF, Qt
from PySide6.QtGui import (
    QColor,
    QEnterEvent,
    QFocusEvent,
    QKeyEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QRegion,
)
from PySide6.QtWidgets import QAbstractButton, QFrame, QScrollArea, QWidget

from companion.ui import theme
from companion.ui.forms import tooltip
from companion.ui.painting import Brush
from companion.ui.sheet import Rect, Sheet, Spot, Text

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
        self.place: tuple[Rect, float] | None = None
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        # It has nothing to paint until it is pointed at or has the focus, so Qt need not ask.
        self.setUpdatesEnabled(False)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.clicked.connect(canvas.press)

    def become(self, spot: Spot) -> None:
        old, self.spot = self.spot, spot
        if (place := (spot.at, zoom())) != self.place:
            self.place = place
            self.setGeometry(pixels(spot.at))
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
        self._spare: list[Hotspot] = []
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
            brush = Brush(painter, z * self.devicePixelRatioF())
            for shape in self.sheet.shapes:
                at = shape.at
                if at.y < bottom and at.y + at.h > top and at.x < right and at.x + at.w > left:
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

"""The real pages, drawn by the painter that prints them."""

from collections.abc import Iterator
from time import perf_counter

from PySide6.QtCore import QRectF, Qt, QTimer, Signal
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QAbstractScrollArea

from companion.cards.output import paint_page
from companion.cards.pages import Page
from companion.rules.words import tr
from companion.ui import theme

_SLICE = 0.015  # seconds of layout between two looks at the keyboard
_LARGEST = 0.45  # pixels to 0.1 mm: a little over life size
_CLOSER = 2


class Preview(QAbstractScrollArea):
    """Shows the first page at once, and lays out the others while the player looks at it."""

    finished = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._pages: list[Page] = []
        self._coming: Iterator[Page] | None = None
        self._boxes: list[QRectF] = []
        self._low_ink = self._close = False
        self._sought = ""
        self._timer = QTimer(self, interval=0)
        self._timer.timeout.connect(self._lay_out_more)
        self.setAccessibleName(tr("Preview"))
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        for bar in (self.horizontalScrollBar(), self.verticalScrollBar()):
            bar.setSingleStep(theme.px(40))

    def show_pages(self, pages: Iterator[Page], low_ink: bool) -> None:
        """The card that the player was looking at stays in view, wherever it now falls."""
        self._sought = (self._coming and self._sought) or self._looked_at()
        self._pages, self._coming, self._low_ink = [], pages, low_ink
        self._timer.start()
        self.viewport().update()
        self._lay_out_more()

    def pages(self) -> list[Page]:
        """All of them, waiting for any that are not laid out yet."""
        while self._coming:
            self._lay_out_more()
        return self._pages

    def turn_to(self, key: str) -> None:
        """Brings an item into view, as soon as it is laid out."""
        self._sought = key
        down = self.verticalScrollBar()
        for each, top, foot in self._places():
            if each == key:
                if top < down.value() or foot > down.value() + down.pageStep():
                    down.setValue(round(top) - theme.px(40))
                self._sought = ""
                return

    def _places(self) -> Iterator[tuple[str, float, float]]:
        """Each face's item, with its top and its foot in the scrolled view."""
        for page, box in zip(self._pages, self._boxes, strict=True):
            scale = box.height() / page.height
            for spot in page.spots:
                top = box.top() + spot.y * scale
                yield from ((key, top, top + spot.face.height * scale) for key in spot.keys)

    def _looked_at(self) -> str:
        """The first item that is mostly in view, once the player has scrolled."""
        edge = self.verticalScrollBar().value()
        return next((key for key, top, foot in self._places() if edge and (top + foot) / 2 > edge), "")

    def look_closer(self, close: bool) -> None:
        bar = self.verticalScrollBar()
        place = bar.value() / (bar.maximum() + bar.pageStep())
        self._close = close
        self._arrange()
        bar.setValue(round(place * (bar.maximum() + bar.pageStep())))

    def _lay_out_more(self) -> None:
        until = perf_counter() + _SLICE
        for page in self._coming or ():
            self._pages.append(page)
            if perf_counter() > until:
                break
        else:
            self._coming = None
            self._timer.stop()
        self._arrange()
        if self._sought:
            self.turn_to(self._sought)
        if not self._coming:
            self.finished.emit()

    def _arrange(self) -> None:
        gap, view = theme.px(16), self.viewport().size()
        widest = max((page.width for page in self._pages), default=1)
        scale = min((view.width() - 2 * gap) / widest, _LARGEST) * (_CLOSER if self._close else 1)
        width = max(view.width(), round(widest * scale) + 2 * gap)
        before, self._boxes, y = self._in_view(), [], float(gap)
        for page in self._pages:
            self._boxes.append(
                QRectF((width - page.width * scale) // 2, y, page.width * scale, page.height * scale)
            )
            y += round(page.height * scale) + gap
        down = self.verticalScrollBar()
        # While pages are still coming, the player keeps their place.
        down.setRange(0, max(round(y) - view.height(), down.value() if self._coming else 0))
        down.setPageStep(view.height())
        self.horizontalScrollBar().setRange(0, width - view.width())
        self.horizontalScrollBar().setPageStep(view.width())
        if self._in_view() != before:
            self.viewport().update()

    def _in_view(self) -> list[QRectF]:
        foot = self.verticalScrollBar().value() + self.viewport().height()
        return [box for box in self._boxes if box.top() < foot]

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def paintEvent(self, event: QPaintEvent) -> None:
        painter = QPainter(self.viewport())
        colours = theme.colours()
        painter.fillRect(event.rect(), QColor(colours.line))
        if not self._pages:
            painter.setPen(QColor(colours.text))
            words = tr("Tick a card or a sheet to see it here.")
            painter.drawText(self.viewport().rect(), Qt.AlignmentFlag.AlignCenter, words)
        for page, whole in zip(self._pages, self._boxes, strict=True):
            box = whole.translated(-self.horizontalScrollBar().value(), -self.verticalScrollBar().value())
            if box.intersects(QRectF(event.rect())):
                painter.fillRect(box, Qt.GlobalColor.white)
                painter.save()
                painter.translate(box.topLeft())
                painter.scale(box.width() / page.width, box.width() / page.width)
                paint_page(painter, page, self._low_ink)
                painter.restore()
        painter.end()

"""The base of the screens that draw themselves: keys, focus, errors and redrawing."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QApplication, QScrollArea, QWidget

from companion.rules.errors import CompanionError
from companion.ui import keys
from companion.ui.canvas import Canvas, Hotspot, zoom
from companion.ui.forms import tell


class Page(QWidget):
    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.hotkeys: dict[str, Callable[[], object]] = {}

    @property
    def room(self) -> tuple[float, float]:
        return self.width() / zoom(), self.height() / zoom()

    def redraw(self) -> None:
        raise NotImplementedError

    def canvases(self) -> list[Canvas]:
        """In the order that Tab visits them."""
        return self.findChildren(Canvas)

    def key(self, name: str) -> None:
        if name in self.hotkeys:
            self.hotkeys[name]()

    def do(self, action: Callable[[], object]) -> None:
        """One input: carry it out, say what went wrong if anything did, and redraw."""
        try:
            action()
        except CompanionError as error:
            tell(self.window(), str(error))
        finally:
            if not self.isHidden():
                self.redraw()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        name = keys.pressed(event)
        if not name:
            event.ignore()
        # A held key must not type a row of dice or apply an attack unseen.
        elif not event.isAutoRepeat() or name in ("Up", "Down", "PageUp", "PageDown"):
            self.setFocus()
            self.do(lambda: self.key(name))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.redraw()

    def focusNextPrevChild(self, forwards: bool) -> bool:
        stops: list[QWidget] = [self]
        for canvas in self.canvases():
            if canvas.isVisible():
                stops += canvas.hotspots.values()
                for widget, _ in canvas.sheet.widgets:
                    inside = [widget, *widget.findChildren(QWidget)]
                    stops += [
                        w for w in inside if w.focusPolicy() & Qt.FocusPolicy.TabFocus and w.isVisible()
                    ]
        stops = [stop for stop in stops if stop.isEnabled() and not stop.focusProxy()]
        now = QApplication.focusWidget()
        stop = stops[((stops.index(now) if now in stops else 0) + (1 if forwards else -1)) % len(stops)]
        stop.setFocus(Qt.FocusReason.TabFocusReason)
        if isinstance(stop, Hotspot):
            for area in self.findChildren(QScrollArea):
                if area.isAncestorOf(stop):
                    area.ensureWidgetVisible(stop, 0, 20)
        return True

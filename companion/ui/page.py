"""The base of the screens that are made of the kit: keys, focus, errors and redrawing."""

from itertools import pairwise

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QAccessible, QAccessibleAnnouncementEvent, QKeyEvent, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from companion.rules.errors import CompanionError
from companion.ui import keys, theme
from companion.ui.forms import tell
from companion.ui.kit.base import Action, Stage, View
from companion.ui.kit.boxes import InsertWidget


class Page(QWidget):
    announced = Signal(str)

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.hotkeys: dict[str, Action] = {}
        self.stage = Stage(self, self.press)
        self._announced = ""

    @property
    def room(self) -> tuple[int, int]:
        """Its size before zoom."""
        zoom = theme.appearance().zoom
        return self.width() * 100 // zoom, self.height() * 100 // zoom

    def describe(self) -> View:
        raise NotImplementedError

    def arrange(self) -> None:
        """For sizes that depend on the widgets just described."""

    def redraw(self) -> None:
        if self.isVisible():
            self.stage.show(self.describe(), self.rect())
            self.arrange()
            self.stage.settle()

    def refit(self) -> None:
        """After an inserted widget has changed its size."""
        self.stage.unsettled = True
        self.redraw()

    def announce(self, words: str) -> None:
        """For a screen reader, which hears nothing twice in a row."""
        if words != self._announced:
            self._announced = words
            if words:
                QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(self, words))
                self.announced.emit(words)

    def key(self, name: str) -> None:
        if name in self.hotkeys:
            self.hotkeys[name]()

    def turn_page(self, step: int, *names: str) -> None:
        """Scrolls the first of these areas that can go that way."""
        for name in names:
            for area in self.stage.scrolls:
                if area.view.key == name and area.isVisible():
                    before = area.verticalScrollBar().value()
                    area.page(step)
                    if area.verticalScrollBar().value() != before:
                        return

    def press(self, action: Action) -> None:
        self.do(action)

    def do(self, action: Action) -> None:
        """One input: carry it out, say what went wrong if anything did, and redraw."""
        try:
            action()
        except CompanionError as error:
            tell(self.window(), str(error))
        finally:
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

    def showEvent(self, event: QShowEvent) -> None:
        self.refit()

    def focusNextPrevChild(self, forwards: bool) -> bool:
        """Widgets are made in any order, so the focus chain is put right when it is needed."""
        stops: list[QWidget] = [self]
        for part in self.stage.walk():
            stops += part.findChildren(QWidget) if isinstance(part, InsertWidget) else [part]
        stops = [stop for stop in stops if stop.focusPolicy() & Qt.FocusPolicy.TabFocus]
        for first, second in pairwise(stop for stop in stops if not stop.focusProxy()):
            self.setTabOrder(first, second)
        moved = super().focusNextPrevChild(forwards)
        for area in reversed(self.stage.scrolls):
            if (stop := self.window().focusWidget()) and area.isAncestorOf(stop):
                area.ensureWidgetVisible(stop, 0, 8)
        return moved

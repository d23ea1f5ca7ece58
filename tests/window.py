"""Playing in the real window with keys and clicks, counting the inputs."""

from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QMessageBox, QScrollArea

from companion.ui.canvas import Canvas, Hotspot
from companion.ui.window import MainWindow
from tests.scenes import Onlooker


class Player(Onlooker):
    """player.tile("0.2").keys("s").tile("1.5").keys("6431 52").press("Enter"); player.inputs == 10"""

    def __init__(self, home, battle=None, window=None):
        self.window = window or MainWindow(home)
        self.inputs = 0
        if battle:
            self.window.play(getattr(battle, "battle", battle))
        elif not window:
            self.window.go_home()
        self.window.show()
        self.activate()

    def activate(self):
        self.front.activateWindow()
        assert QTest.qWaitForWindowActive(self.front)
        self.settle()

    @property
    def battle(self):
        return self.window.battle

    @property
    def front(self):
        """The dialog on top, or else the main window."""
        return QApplication.activeModalWidget() or self.window

    def settle(self):
        QApplication.processEvents()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        if QApplication.activeWindow() is not self.front and self.front.isVisible():
            self.front.activateWindow()
            QApplication.processEvents()
        return self

    def _count(self):
        self.inputs += 1
        return self.settle()

    def keys(self, text):
        """One press for each character. Spaces are only for the reader: use press("Space") to roll."""
        for character in text.replace(" ", ""):
            QTest.keyClick(self.front.focusWidget() or self.front, character)
            self._count()
        return self

    def press(self, *names):
        """press("Enter"), press("Ctrl+Z")"""
        for name in names:
            keys = QKeySequence({"Enter": "Return"}.get(name, name))[0]
            QTest.keyClick(self.front.focusWidget() or self.front, keys.key(), keys.keyboardModifiers())
            self._count()
        return self

    def buttons(self):
        return [button for button in self.front.findChildren(QAbstractButton) if button.isVisible()]

    def find(self, name):
        """A spot by its key ("gauge:0.1", "die:attack:0"), or any button by the start of its name."""
        buttons = self.buttons()
        for matches in (
            lambda b: b.objectName() == name,
            lambda b: name in (b.accessibleName(), b.text()),
            lambda b: b.accessibleName().startswith(name) or b.text().startswith(name),
        ):
            if found := [button for button in buttons if matches(button)]:
                return found[0]
        raise AssertionError(f"no {name!r} among {[b.accessibleName() or b.text() for b in buttons]}")

    def click(self, name, at=None):
        """Clicks whatever is really on top at that place."""
        button = self.find(name) if isinstance(name, str) else name
        for area in self.front.findChildren(QScrollArea):
            if area.isAncestorOf(button):
                area.ensureWidgetVisible(button, 0, 0)
        if at is None:
            at = (
                button.rect().center()
                if not button.inherits("QCheckBox")
                else QPoint(8, button.height() // 2)
            )
        top = button.window().childAt(button.mapTo(button.window(), at))
        assert top is button or button.isAncestorOf(top), f"{name!r} lies under {top}"
        QTest.mouseClick(button, Qt.MouseButton.LeftButton, pos=at)
        return self._count()

    def tile(self, piece_id):
        tile = self.find(f"tile:{piece_id}")
        assert isinstance(tile, Hotspot)
        return self.click(tile, QPoint(20, tile.height() // 2))

    def defaults(self):
        """Enter for each choice that has a default."""
        while self.play and self.play.prompt and self.play.prompt.default is not None:
            self.press("Enter")
        return self

    @property
    def texts(self):
        canvases = [canvas for canvas in self.window.findChildren(Canvas) if canvas.isVisible()]
        return [shape for canvas in canvases for shape in canvas.sheet.texts()]

    @property
    def text(self):
        """All that the window's own drawing shows, but for the datacard."""
        return " ".join(shape.text.strip() for shape in self.texts)

    @property
    def message(self):
        return self.front.text() if isinstance(self.front, QMessageBox) else ""

    def screenshot(self, path):
        self.settle().front.grab().save(str(path))
        return self

    def close(self):
        while QApplication.activeModalWidget():
            QApplication.activeModalWidget().close()
        self.window.close()
        self.window.deleteLater()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)

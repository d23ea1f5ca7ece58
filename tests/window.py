"""Playing in the real window with keys and clicks, counting the inputs."""

from PySide6.QtCore import QEvent, QPoint, QRect, Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QMessageBox, QScrollArea

from companion.ui.kit.text import Run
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

    @property
    def popup(self):
        """The table's menu, pad of numbers or rule's text, while it is open."""
        popup = self.window.table and self.window.table.popup
        return popup if popup and popup.isVisible() else None

    @property
    def _keyboard(self):
        return self.popup or self.front.focusWidget() or self.front

    def settle(self):
        QApplication.processEvents()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        if QApplication.activeWindow() is not self.front and self.front.isVisible() and not self.popup:
            self.front.activateWindow()
            QApplication.processEvents()
        return self

    def _count(self):
        self.inputs += 1
        return self.settle()

    def keys(self, text):
        """One press for each character. Spaces are only for the reader: use press("Space") to roll."""
        for character in text.replace(" ", ""):
            QTest.keyClick(self._keyboard, character)
            self._count()
        return self

    def press(self, *names):
        """press("Enter"), press("Ctrl+Z")"""
        for name in names:
            keys = QKeySequence({"Enter": "Return"}.get(name, name))[0]
            QTest.keyClick(self._keyboard, keys.key(), keys.keyboardModifiers())
            self._count()
        return self

    def buttons(self):
        order = {part: n for n, part in enumerate(self.parts)}
        shown = [button for button in self.front.findChildren(QAbstractButton) if button.isVisible()]
        return sorted(shown, key=lambda button: order.get(button, 0))

    def find(self, name):
        """A control by its key ("gauge:0.1", "die:attack:0"), or any button by the start of its name."""
        found = self._matching(name)
        assert found, f"no {name!r} among {[b.objectName() or b.text() for b in self.buttons()]}"
        return found

    def _matching(self, name):
        buttons = self.buttons()
        for matches in (
            lambda b: b.objectName() == name,
            lambda b: name in (b.accessibleName(), b.text()),
            lambda b: b.accessibleName().startswith(name) or b.text().startswith(name),
        ):
            if found := [button for button in buttons if matches(button)]:
                return found[0]

    def click(self, name, at=None):
        """Clicks whatever is really on top at that place. What is folded away takes a click more."""
        if isinstance(name, str) and (item := self._item(name)):
            QTest.mouseClick(
                self.popup, Qt.MouseButton.LeftButton, pos=self.popup.actionGeometry(item).center()
            )
            return self._count()
        if isinstance(name, str) and (more := self._fold(name)):
            return self.click(more).click(name)
        button = self.find(name) if isinstance(name, str) else name
        if self.popup and button.window() is not self.popup:
            self.popup.close()  # as Qt does, before it passes the click on
        for area in reversed(self.front.findChildren(QScrollArea)):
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

    def _item(self, name):
        for item in self.popup.actions() if self.popup else ():
            if item.objectName() in (name, f"item:{name}") or item.text().startswith(name):
                return item

    def _fold(self, name):
        """The "3 more" that holds a control which does not show."""
        if self._matching(name):
            return None
        for button in self.buttons():
            if "more" in button.objectName() and hasattr(button, "view"):
                arguments = button.view.pressed.arguments
                menu = arguments[0] if len(arguments) == 1 else arguments[-1].arguments[0]
                if any(option.id == name or option.label.startswith(name) for option in menu.options):
                    return button

    def tile(self, piece_id):
        return self.click(f"tile:{piece_id}")

    def defaults(self):
        """Enter for each choice that has a default."""
        while (
            self.play
            and (prompt := self.play.prompt)
            and (
                prompt.default is not None
                or (
                    prompt.kind == "faces"
                    and prompt.seat is self.battle.game.app_seat(self.table) is not None
                )
            )
        ):
            self.press("Enter")
        return self

    @property
    def parts(self):
        """Every widget of the kit that shows, in reading order."""
        shown = [each for each in (self.window.page, self.popup) if hasattr(each, "stage")]
        return [part for each in shown for part in each.stage.walk() if part.isVisible()]

    @property
    def texts(self):
        words = [word for part in self.parts for word in part.words()]
        words += [action.text().split("\t")[0] for action in self.popup.actions()] if self.popup else []
        return [Run(word.strip()) for word in words if word.strip()]

    @property
    def text(self):
        """All that the table, home or closing screen says, but for the datacard."""
        return " ".join(run.text for run in self.texts)

    def hidden_text(self, *keys):
        """Words that have no room, and those inside the views with these keys that are scrolled away."""

        def spills(part):
            return part.parentWidget() and not part.parentWidget().rect().contains(part.geometry())

        worded = [part for part in self.parts if any(part.words())]
        hidden = [part for part in worded if part.is_cut() or spills(part)]
        hidden += [part for part in self.parts if part.parts() and spills(part) and not scrolled(part)]
        for kept in (part for part in self.parts if part.view.key in keys):
            hidden += [part for part in kept.walk() if any(part.words()) and not in_sight(part)]
        return [(part.view.key, *part.words()) for part in hidden]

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


def scrolled(widget):
    return isinstance(widget.parentWidget().parentWidget(), QScrollArea)


def in_sight(widget):
    """Whether all of it lies within each of its ancestors."""
    above = widget
    while not above.isWindow():
        above = above.parentWidget()
        if not above.rect().contains(QRect(widget.mapTo(above, QPoint()), widget.size())):
            return False
    return True

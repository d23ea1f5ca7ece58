"""The library's lists, fields and menus, worked with real keys and clicks."""

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QComboBox,
    QFileDialog,
    QLabel,
    QLineEdit,
    QScrollArea,
    QTabBar,
    QTreeWidget,
    QWidget,
)

from companion.ui.datacard import DatacardView, describe
from tests.window import Player

LEFT = Qt.MouseButton.LeftButton


class Hands(Player):
    @property
    def library(self):
        return self.window.library

    def shown(self, kind):
        return [widget for widget in self.front.findChildren(kind) if widget.isVisible()]

    def named(self, name, kind=QWidget):
        found = [widget for widget in self.shown(kind) if widget.accessibleName() == name]
        assert found, f"no {name!r} among {[widget.accessibleName() for widget in self.shown(kind)]}"
        for area in self.shown(QScrollArea):
            if area.isAncestorOf(found[0]):
                area.ensureWidgetVisible(found[0], 0, 0)
        return found[0]

    def rows(self, name):
        rows = self.named(name, QTreeWidget)
        items = map(rows.topLevelItem, range(rows.topLevelItemCount()))
        return [tuple(item.text(n) for n in range(rows.columnCount())) for item in items]

    def row(self, name, text):
        rows = self.named(name, QTreeWidget)
        item = rows.topLevelItem([cells[0] for cells in self.rows(name)].index(text))
        rows.scrollToItem(item)
        QTest.mouseClick(rows.viewport(), LEFT, pos=rows.visualItemRect(item).center())
        return self._count()

    def write(self, text):
        """Into whatever has the focus. Unlike `keys`, with spaces and any alphabet."""
        for character in text:
            key = Qt.Key(ord(character.upper())) if character.isascii() else Qt.Key.Key_unknown
            QTest.sendKeyEvent(QTest.KeyAction.Click, self.front.focusWidget(), key, character, Qt.NoModifier)
        return self.settle()

    def fill(self, name, text):
        field = self.named(name)
        QTest.mouseClick(field.viewport() if hasattr(field, "viewport") else field, LEFT)
        field.setFocus()
        return self.press("Ctrl+A", *([] if text else ["Backspace"])).write(text)

    def choose(self, name, text):
        menu = self.named(name, QComboBox)
        places = [n for n in range(menu.count()) if menu.itemText(n).startswith(text)]
        assert places, f"no {text!r} among {[menu.itemText(n) for n in range(menu.count())]}"
        menu.setFocus()
        QTest.mouseClick(menu, LEFT)
        view = menu.view()
        QTest.keyClick(view, Qt.Key.Key_Home)
        for _ in range(places[0]):
            QTest.keyClick(view, Qt.Key.Key_Down)
        QTest.keyClick(view, Qt.Key.Key_Return)
        return self._count()

    def tab(self, title):
        (bar,) = self.shown(QTabBar)
        place = [bar.tabText(n) for n in range(bar.count())].index(title)
        QTest.mouseClick(bar, LEFT, pos=bar.tabRect(place).center())
        return self._count()

    def file(self, path):
        """Answers the file dialog."""
        assert isinstance(self.front, QFileDialog)
        self.front.findChild(QLineEdit, "fileNameEdit").setText(str(path))
        self.front.accept()
        return self.settle()

    def open(self, name, kind="All"):
        """From the library's first page into the builder or the editor."""
        return self.click(kind).fill("Search", name).row("What the library holds", name).press("Enter")

    @property
    def card(self):
        (view,) = self.shown(DatacardView)
        return describe(view.card)

    @property
    def words(self):
        return "\n".join(label.text() for label in self.shown(QLabel)).replace("\N{NO-BREAK SPACE}", " ")

"""Ctrl+K: any action, model or rule by its name."""

from collections.abc import Sequence

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QIcon, QKeyEvent
from PySide6.QtWidgets import (
    QApplication,
    QHeaderView,
    QLineEdit,
    QPlainTextEdit,
    QScroller,
    QTreeWidget,
    QTreeWidgetItem,
    QWidget,
)

from companion.rules.words import tr
from companion.ui import forms, theme
from companion.ui.fitting import fit
from companion.ui.kit.base import FINGER
from companion.ui.palette_entries import Entry, ranked

_MOST = 80
_STEERING = (Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_PageUp, Qt.Key.Key_PageDown)


class Palette(forms.Dialog):
    def __init__(self, parent: QWidget, entries: Sequence[Entry]) -> None:
        super().__init__(parent, tr("Find"))
        self._entries = entries
        self.shown: list[Entry] = []
        self.search = QLineEdit(placeholderText=tr("An action, a model or a rule"), clearButtonEnabled=True)
        self.search.setAccessibleName(tr("Find an action, a model or a rule"))
        self.search.installEventFilter(self)
        self.rows = QTreeWidget(columnCount=2)
        self.rows.setHeaderHidden(True)
        self.rows.setRootIsDecorated(False)
        self.rows.setUniformRowHeights(True)
        self.rows.setAccessibleName(tr("Found"))
        self.rows.setStyleSheet(f"QTreeView::item {{ min-height: {theme.px(FINGER - 8)}px; }}")
        self.rows.header().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        QScroller.grabGesture(self.rows.viewport(), QScroller.ScrollerGestureType.TouchGesture)
        self.about = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self.about.setAccessibleName(tr("About it"))
        self.about.setTabStopDistance(theme.px(72))
        self.go = forms.button(tr("Do it"), self._go, primary=True)
        hint = forms.label(tr("Up and Down choose. Enter or a click does it."), "quiet")
        foot = forms.row(hint, forms.STRETCH, forms.button(tr("Close"), self.reject), self.go)
        layout = forms.column(self.search, self.rows, self.about, foot, margin=12)
        layout.setStretch(1, 5)
        layout.setStretch(2, 2)
        self.setLayout(layout)
        fit(self, 720, 580)
        self.search.textChanged.connect(self._narrow)
        self.rows.currentItemChanged.connect(self._describe)
        self.rows.itemClicked.connect(self._go)
        self._narrow("")

    @property
    def current(self) -> Entry | None:
        row = self.rows.currentIndex().row()
        return self.shown[row] if 0 <= row < len(self.shown) else None

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress and event.key() in _STEERING:
            QApplication.sendEvent(self.rows, event)
            return True
        return False

    def _narrow(self, wanted: str) -> None:
        self.rows.clear()
        self.shown = ranked(self._entries, wanted)[:_MOST]
        for entry in self.shown:
            item = QTreeWidgetItem(self.rows, [entry.name, entry.whose])
            icon = theme.icon(entry.icon)
            lit = theme.pixmap(entry.icon, theme.px(18), theme.colours().on_accent)
            icon.addPixmap(lit, QIcon.Mode.Selected)
            item.setIcon(0, icon)
        if first := self.rows.topLevelItem(0):
            self.rows.setCurrentItem(first)
        self._describe()

    def _describe(self, *_: object) -> None:
        entry = self.current
        told = f"{entry.name}\n{entry.text}".strip() if entry else tr("Nothing goes by that name.")
        self.about.setPlainText(told)
        self.go.setEnabled(bool(entry and entry.does))

    def _go(self, *_: object) -> None:
        if (entry := self.current) and entry.does and self.isVisible():
            self.accept()
            entry.does()

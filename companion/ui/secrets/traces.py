"""What a private view would leave behind outside itself: the pointer's place, and copied text."""

from PySide6.QtCore import QObject, QPoint, Qt, QTimer
from PySide6.QtGui import QClipboard, QCursor, QGuiApplication
from PySide6.QtWidgets import QWidget


class Traces(QObject):
    """Made as a private view opens, and wiped as it closes. It belongs to the window, which outlives both."""

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self._window = window
        self._copied: set[QClipboard.Mode] = set()
        self._left_at = QPoint()
        self._watch = QTimer(self, interval=50)
        self._watch.timeout.connect(self._follow)
        QGuiApplication.clipboard().changed.connect(self._note)

    def wipe(self) -> None:
        clipboard, window = QGuiApplication.clipboard(), self._window
        clipboard.changed.disconnect(self._note)
        for mode in self._copied:  # on X11, selecting text is enough to copy it
            clipboard.clear(mode)
        self._left_at = QCursor.pos()
        if window.rect().contains(window.mapFromGlobal(self._left_at)):
            rest = window.mapToGlobal(QPoint(window.width() // 16, window.height() // 2))
            QCursor.setPos(window.screen(), rest)
            if (QCursor.pos() - rest).manhattanLength() > 2:
                # Wayland, and macOS without permission, let no program move the pointer.
                QGuiApplication.setOverrideCursor(Qt.CursorShape.BlankCursor)
                self._watch.start()
                return
        self.deleteLater()

    def _note(self, mode: QClipboard.Mode) -> None:
        self._copied.add(mode)

    def _follow(self) -> None:
        if (QCursor.pos() - self._left_at).manhattanLength() > self._window.height() // 3:
            self._watch.stop()
            QGuiApplication.restoreOverrideCursor()
            self.deleteLater()

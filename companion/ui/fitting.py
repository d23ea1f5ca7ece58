"""Keeping a window, with its title bar, on the screen."""

from PySide6.QtCore import QSize
from PySide6.QtGui import QScreen
from PySide6.QtWidgets import QApplication, QWidget

from companion.ui import theme

# No system tells the size of a window's frame before the window shows.
_FRAME = QSize(16, 40)


def room(screen: QScreen) -> QSize:
    if QApplication.platformName() == "offscreen":  # its screen is a made-up one
        return QSize(10_000, 10_000)
    return screen.availableSize() - _FRAME


def fit(window: QWidget, width: int, height: int) -> None:
    """That size at the present zoom, or what the screen has room for."""
    middle = window.geometry().center()
    window.resize(QSize(theme.px(width), theme.px(height)).boundedTo(room(window.screen())))
    if window.isVisible():
        frame, screen = window.frameGeometry(), window.screen().availableGeometry()
        corner = frame.topLeft() + middle - window.geometry().center()
        window.move(
            max(screen.left(), min(corner.x(), screen.right() + 1 - frame.width())),
            max(screen.top(), min(corner.y(), screen.bottom() + 1 - frame.height())),
        )

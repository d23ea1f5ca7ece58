"""Small helpers for screens made of stock widgets. Whatever they are given stays plain text."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from html import escape

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QBoxLayout,
    QDialog,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QMessageBox,
    QPushButton,
    QVBoxLayout,
    QWidget,
)

from companion.rules.errors import CompanionError
from companion.rules.words import tr
from companion.ui import theme

STRETCH = None
Part = QWidget | QLayout | None


class Dialog(QDialog):
    """Show it with `open()` or `show()`. `exec()` would nest an event loop."""

    def __init__(self, parent: QWidget | None, title: str) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setStyleSheet(theme.style_sheet())
        if parent:
            self.finished.connect(self.deleteLater)


def label(text: str = "", role: str = "", wrap: bool = False) -> QLabel:
    """Roles: title, heading, quiet, warning, good."""
    made = QLabel(text)
    made.setTextFormat(Qt.TextFormat.PlainText)
    made.setProperty("role", role)
    made.setWordWrap(wrap)
    return made


def button(text: str, pressed: Callable[[], object], icon: str = "", primary: bool = False) -> QPushButton:
    made = QPushButton(no_mnemonic(text))
    made.setAccessibleName(text)
    made.setProperty("primary", primary)
    made.setAutoDefault(primary)
    if icon:
        made.setIcon(theme.icon(icon, theme.colours().on_accent if primary else ""))
    made.clicked.connect(lambda: pressed())
    return made


def no_mnemonic(text: str) -> str:
    return text.replace("&", "&&")


def tooltip(text: str) -> str:
    """Qt guesses whether a tooltip is HTML, so always give it escaped HTML."""
    return f"<qt>{escape(text).replace(chr(10), '<br>')}</qt>" if text else ""


def row(*parts: Part, spacing: int = 8, margin: int = 0) -> QBoxLayout:
    return _fill(QHBoxLayout(), parts, spacing, margin)


def column(*parts: Part, spacing: int = 8, margin: int = 0) -> QBoxLayout:
    return _fill(QVBoxLayout(), parts, spacing, margin)


def panel(*parts: Part, spacing: int = 8, margin: int = 16) -> QFrame:
    frame = QFrame()
    frame.setProperty("panel", True)
    frame.setLayout(column(*parts, spacing=spacing, margin=margin))
    return frame


def tell(parent: QWidget | None, text: str) -> QMessageBox:
    box = QMessageBox(QMessageBox.Icon.NoIcon, tr("Tabletop Companion"), text, parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setStyleSheet(theme.style_sheet())
    box.finished.connect(box.deleteLater)
    box.open()
    return box


@contextmanager
def telling(parent: QWidget | None) -> Iterator[None]:
    """Shows a `CompanionError` as a message."""
    try:
        yield
    except CompanionError as error:
        tell(parent, str(error))


def _fill(layout: QBoxLayout, parts: tuple[Part, ...], spacing: int, margin: int) -> QBoxLayout:
    layout.setSpacing(theme.px(spacing))
    layout.setContentsMargins(*[theme.px(margin)] * 4)
    for part in parts:
        if part is STRETCH:
            layout.addStretch(1)
        elif isinstance(part, QLayout):
            layout.addLayout(part)
        elif part is not None:
            layout.addWidget(part)
    return layout

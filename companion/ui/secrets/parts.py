"""Small pieces that the hand-over's screens share."""

from collections.abc import Callable, Iterator, Sequence

from PySide6.QtCore import QEvent, QObject, QSize, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QBoxLayout, QLabel, QLayout, QPushButton, QScrollArea, QWidget

from companion.ui import forms, theme

ENTER = (Qt.Key.Key_Return, Qt.Key.Key_Enter)
_ACTING_KEYS = (*ENTER, Qt.Key.Key_Space, Qt.Key.Key_Escape)


def style_sheet() -> str:
    colours, px = theme.colours(), theme.px
    return f"""{theme.style_sheet()}
    QFrame[private="true"] {{ border: 2px solid {colours.private}; }}
    QLabel[role="huge"], QLabel[role="owner"] {{ font-size: {px(38)}px; font-weight: 600; }}
    QLabel[role="owner"], QLabel[role="private"] {{ color: {colours.private}; }}
    QLabel[role="private"] {{ font-size: {px(20)}px; font-weight: 600; }}
    QLabel[role="lead"] {{ font-size: {px(19)}px; }}
    QLabel[role="code"] {{ font-size: {px(64)}px; font-weight: 600; color: {colours.accent_text}; }}
    """


def is_go(event: QKeyEvent) -> bool:
    """Ctrl+Enter. Enter alone answers so much in play that a player may press it once too often."""
    return event.key() in ENTER and bool(event.modifiers() & Qt.KeyboardModifier.ControlModifier)


class Deliberate(QObject):
    """Keeps a held key from pressing anything, and lets Enter press the button that has the focus."""

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QKeyEvent) or event.key() not in _ACTING_KEYS:
            return False
        if event.isAutoRepeat():
            return True
        entered = event.type() == QEvent.Type.KeyPress and event.key() in ENTER and not is_go(event)
        if entered and isinstance(watched, QPushButton):
            watched.click()
            return True
        return False


def button(text: str, pressed: Callable[[], object], icon: str = "", primary: bool = False) -> QPushButton:
    made = forms.button(text, pressed, icon, primary)
    made.setAutoDefault(False)
    made.setIconSize(QSize(theme.px(17), theme.px(17)))
    made.installEventFilter(Deliberate(made))
    return made


def centred(text: str, role: str = "") -> QLabel:
    made = forms.label(text, role, wrap=True)
    made.setAlignment(Qt.AlignmentFlag.AlignCenter)
    return made


def picture(name: str, size: int, colour: str) -> QLabel:
    made = centred("")
    made.setPixmap(theme.pixmap(name, theme.px(size), colour))
    return made


def scrolling(layout: QLayout) -> QScrollArea:
    area, inside = QScrollArea(), QWidget()
    inside.setLayout(layout)
    area.setWidget(inside)
    area.setWidgetResizable(True)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    return area


def in_the_middle(width: int, *parts: forms.Part) -> QBoxLayout:
    panel = forms.panel(*parts, spacing=12, margin=28)
    panel.setFixedWidth(theme.px(width))
    middle = forms.column(forms.STRETCH, forms.row(forms.STRETCH, panel, forms.STRETCH), forms.STRETCH)
    return forms.column(scrolling(middle), margin=12)


def show_text(label: QLabel, lines: str | Sequence[str]) -> None:
    """A label with nothing to say takes no room."""
    text = lines if isinstance(lines, str) else "\n".join(lines)
    label.setText(text)
    if not text or label.parentWidget():
        label.setHidden(not text)


def discard(widget: QWidget) -> None:
    """Out of sight and out of the widget tree at once, though it may still be handling a click."""
    widget.hide()
    widget.setParent(None)
    widget.deleteLater()


def tab_stops(layout: QLayout) -> Iterator[QWidget]:
    """As laid out. Qt's own tab order is that of creation, and fields come and go."""
    for index in range(layout.count()):
        if (item := layout.itemAt(index)) is None:
            continue
        widget = item.widget()
        if isinstance(widget, QScrollArea):
            widget = widget.widget()
        if widget and widget.focusPolicy() & Qt.FocusPolicy.TabFocus:
            yield widget
        elif inner := widget.layout() if widget else item.layout():
            yield from tab_stops(inner)
